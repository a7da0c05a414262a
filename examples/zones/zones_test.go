package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
)

// patience bounds each wait. A healthy run needs a fraction of it.
const patience = time.Minute

var quick = settings{mobs: 30, frameEvery: time.Millisecond, saveEvery: 30 * time.Millisecond}

func connect(ctx context.Context, url string) (*store, *nats.Conn, error) {
	conn, err := nats.Connect(url)
	if err != nil {
		return nil, nil, err
	}
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, nil, err
	}
	store, err := openStore(ctx, js, 1)
	return store, conn, err
}

func startServer(t *testing.T) (url string, _ *store) {
	embedded, err := startNATS(t.TempDir())
	require.NoError(t, err)
	t.Cleanup(embedded.Shutdown)
	store, conn, err := connect(t.Context(), embedded.ClientURL())
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	return embedded.ClientURL(), store
}

func background(t *testing.T, run func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, run(ctx)) })
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

// census brings every mob that is on its way to its zone, without a frame or a save, and returns each one's trips.
func census(t *testing.T, store *store) map[string]int {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	// A request that was cancelled may still be on its way to the stream.
	require.NoError(t, store.js.Conn().Flush())
	var zones []*zone
	for _, name := range zoneNames {
		z, err := openZone(ctx, name, store, quick)
		require.NoError(t, err)
		for _, leaver := range z.Outbox {
			require.NoError(t, store.send(ctx, leaver))
		}
		zones = append(zones, z)
	}
	trips := map[string]int{}
	for _, z := range zones {
		arrivals, err := store.subscribe(ctx, z.name, z.Read)
		require.NoError(t, err)
		last, err := store.handovers.GetLastMsgForSubject(ctx, subjectPrefix+z.name)
		if err != nil {
			require.ErrorIs(t, err, jetstream.ErrMsgNotFound)
		}
		for last != nil && z.Read < last.Sequence {
			select {
			case message := <-arrivals:
				require.NoError(t, z.admit(message))
			case <-ctx.Done():
				require.FailNow(t, "a handover has not arrived")
			}
		}
		count := bt.NewVar[int](z.leaves, "trips")
		for query := z.allMobs.Query(); query.Next(); {
			name := query.Get().Name
			require.NotContains(t, trips, name, "a mob is there twice")
			trips[name], err = count.Load(query.Entity())
			require.NoError(t, err)
		}
	}
	return trips
}

// playUntil runs all zones in spells, until the census after one of them is right.
func playUntil(t *testing.T, store *store, with settings, done func(trips map[string]int) bool) {
	for start := time.Now(); time.Since(start) < patience; {
		stop := background(t, func(ctx context.Context) error { return runZones(ctx, store, zoneNames, with) })
		time.Sleep(500 * time.Millisecond)
		stop()
		if done(census(t, store)) {
			return
		}
	}
	require.FailNow(t, "some mobs make no progress")
}

func TestTheCommandPublishesStats(t *testing.T) {
	url, _ := startServer(t)
	for name, args := range map[string][]string{"embedded": {"-data", t.TempDir()}, "named server": {"-nats", url}} {
		t.Run(name, func(t *testing.T) {
			zoneStats.Init()
			background(t, func(ctx context.Context) error {
				return serve(ctx, append(args, "-http", "127.0.0.1:0", "-zones", "west", "-mobs", "7"))
			})
			require.Eventually(t, func() bool {
				var stats map[string]systems.Stats
				return json.Unmarshal([]byte(zoneStats.String()), &stats) == nil && stats["west"].Ticked+stats["west"].Asleep == 7
			}, patience, 5*time.Millisecond)
		})
	}
}

func TestAnEditReachesRunningMobsAndTheirSaves(t *testing.T) {
	_, store := startServer(t)
	tree, err := os.ReadFile("trees/mob.bt.yaml")
	require.NoError(t, err)
	watching := quick
	watching.trees = t.TempDir()
	file := filepath.Join(watching.trees, "mob.bt.yaml")
	require.NoError(t, os.WriteFile(file, tree, 0o600))
	// The other zones keep the old tree, so mobs cross between two versions.
	stopOthers := background(t, func(ctx context.Context) error { return runZones(ctx, store, []string{"west", "east"}, quick) })
	stop := background(t, func(ctx context.Context) error { return runZones(ctx, store, []string{"middle"}, watching) })
	require.Eventually(t, func() bool { _, err := store.saves.Get(t.Context(), "middle"); return err == nil }, patience, 5*time.Millisecond)

	const bonus = 1_000_000
	require.NoError(t, os.WriteFile(file, []byte(strings.Replace(string(tree), "$trips + 1", "$trips + 1_000_000", 1)), 0o600))
	require.Eventually(t, func() bool {
		west, err := openZone(t.Context(), "west", store, quick)
		if !assert.NoError(t, err) {
			return true
		}
		most, count := 0, bt.NewVar[int](west.leaves, "trips")
		for query := west.allMobs.Query(); query.Next(); {
			trips, _ := count.Load(query.Entity())
			most = max(most, trips)
		}
		return most >= bonus
	}, patience, 50*time.Millisecond)
	stop()
	stopOthers()
	assert.Len(t, census(t, store), len(zoneNames)*quick.mobs)
}

func TestOfTwoProcessesWithOneZoneOnlyOneGoesOn(t *testing.T) {
	_, store := startServer(t)
	first, err := openZone(t.Context(), "west", store, quick)
	require.NoError(t, err)
	second, err := openZone(t.Context(), "west", store, quick)
	require.NoError(t, err)
	require.NoError(t, first.checkpoint(t.Context()))
	require.ErrorIs(t, second.checkpoint(t.Context()), jetstream.ErrKeyRevisionMismatch)
	require.NoError(t, first.checkpoint(t.Context()))
}

func TestAMessageThatCannotBeImportedStopsTheZoneAndStays(t *testing.T) {
	_, store := startServer(t)
	require.NoError(t, store.send(t.Context(), handover{From: "east", To: "west", Number: 1, Agent: []byte("not an agent")}))
	require.ErrorContains(t, runZones(t.Context(), store, []string{"west"}, quick), `zone "west": thicket: cannot import the agent`)
	_, err := store.handovers.GetMsg(t.Context(), 1)
	require.NoError(t, err)
}
