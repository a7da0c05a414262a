package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	urlVariable   = "ZONES_TEST_NATS"
	pointVariable = "ZONES_TEST_KILL"
	lastWords     = "killed "
)

// killPoints are all the moments at which what NATS holds for a zone changes.
var killPoints = []string{"before the save", "after the save", "between two sends", "after the sends", "after the purge"}

// TestMain lets the test's binary be the zone that is killed.
func TestMain(m *testing.M) {
	if point := os.Getenv(pointVariable); point != "" {
		log.Fatal(runDoomed(os.Getenv(urlVariable), point))
	}
	m.Run()
}

func TestAKilledZoneLosesAndDoublesNoMob(t *testing.T) {
	for _, point := range killPoints {
		t.Run(point, func(t *testing.T) {
			url, store := startServer(t)
			stop := background(t, func(ctx context.Context) error { return runZones(ctx, store, []string{"west", "east"}, quick) })
			// The second process is killed while it makes up for the first.
			for range 2 {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				middle := exec.CommandContext(ctx, os.Args[0])
				middle.Env = append(os.Environ(), urlVariable+"="+url, pointVariable+"="+point)
				output, err := middle.CombinedOutput()
				cancel()
				require.Error(t, err)
				require.Equal(t, lastWords+point, strings.TrimSpace(string(output)))
			}
			stop()

			before := census(t, store)
			require.Len(t, before, len(zoneNames)*quick.mobs)
			// Two more trips take at least one new answer, so no mob hangs in its request.
			playUntil(t, store, quick, func(after map[string]int) bool {
				require.Len(t, after, len(before))
				for name, trips := range before {
					require.GreaterOrEqual(t, after[name], trips, "%s has lost its variables", name)
					if after[name] < trips+2 {
						return false
					}
				}
				return true
			})
			info, err := store.handovers.Info(t.Context())
			require.NoError(t, err)
			assert.Less(t, info.State.Msgs, info.State.LastSeq, "the stream is never purged")
		})
	}
}

// runDoomed runs the middle zone until the point comes in a busy checkpoint.
func runDoomed(url, point string) error {
	ctx := context.Background()
	store, _, err := connect(ctx, url)
	if err != nil {
		return err
	}
	z, err := openZone(ctx, "middle", store, quick)
	if err != nil {
		return err
	}
	k := &killer{zone: z, point: point, saved: z.Read}
	store.js, store.saves, store.handovers = doomedSender{store.js, k}, doomedSaves{store.saves, k}, doomedStream{store.handovers, k}
	return z.run(ctx, quick)
}

type killer struct {
	zone  *zone
	point string
	// saved is what the zone had read at its last save.
	saved uint64
	// busy says that this checkpoint has mobs that leave, mobs that have arrived, and unanswered requests.
	busy bool
}

func (k *killer) pass(point string) {
	if k.busy && point == k.point {
		fmt.Println(lastWords + point)
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}
}

type doomedSaves struct {
	jetstream.KeyValue
	*killer
}

func (d doomedSaves) Update(ctx context.Context, key string, value []byte, revision uint64) (uint64, error) {
	z := d.zone
	d.busy, d.saved = len(z.Outbox) > 1 && z.Read > d.saved && z.ai.Stats().Intents > 0, z.Read
	d.pass("before the save")
	defer d.pass("after the save")
	return d.KeyValue.Update(ctx, key, value, revision)
}

type doomedSender struct {
	jetstream.JetStream
	*killer
}

func (d doomedSender) Publish(ctx context.Context, subject string, data []byte, options ...jetstream.PublishOpt) (*jetstream.PubAck, error) {
	defer d.pass("between two sends")
	return d.JetStream.Publish(ctx, subject, data, options...)
}

type doomedStream struct {
	jetstream.Stream
	*killer
}

func (d doomedStream) Purge(ctx context.Context, options ...jetstream.StreamPurgeOpt) error {
	d.pass("after the sends")
	defer d.pass("after the purge")
	return d.Stream.Purge(ctx, options...)
}
