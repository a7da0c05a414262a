package systems_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/systems"
)

// FuzzLoad seals its input, so that it gets past the checksum. What is accepted
// must tick, save again, and give back all that it holds.
func FuzzLoad(f *testing.F) {
	store := bakeRealm(f, string(readGoldenFile(f, "saved.bt.yaml")))
	fuzzLoads(f, store, store, "agent.save", systems.RestartChanged())
}

// FuzzMigrate is FuzzLoad for a game whose trees and machine have all changed.
func FuzzMigrate(f *testing.F) {
	source := string(readGoldenFile(f, "saved2.bt.yaml"))
	fuzzLoads(f, bakeRealm(f, source), bakeRealm(f, golden2Patch.Replace(source)), "agent2.save", systems.MapTree("sentry", ""))
}

// FuzzLoadCalls is FuzzLoad for the nodes that format version 2 has brought.
func FuzzLoadCalls(f *testing.F) {
	store := bakeRealm(f, string(readGoldenFile(f, "saved2.bt.yaml")))
	fuzzLoads(f, store, store, "agent2.save", systems.Migrate())
}

func fuzzLoads(f *testing.F, before, after *blob.Store, agentFile string, lenient systems.LoadOption) {
	small := newRealm(f).add(before, 0)
	small.spawn(4)
	small.play(1, 0, 12)
	dump, old := small.dump(), small.save()
	for _, saved := range [][]byte{old, readGoldenFile(f, agentFile)} {
		f.Add(saved[:len(saved)-4], false)
		f.Add(saved[:len(saved)-4], true)
	}
	f.Fuzz(func(t *testing.T, content []byte, isLenient bool) {
		r := newRealm(t, systems.BlockSize(4)).add(after, 0).rebuild(dump)
		require.NoError(t, r.restore(old, systems.Migrate()))
		world, seen := r.save(), r.view()
		var options []systems.LoadOption
		if isLenient {
			options = append(options, lenient)
		}
		saved := resealed(content)
		if r.restore(saved, options...) != nil && r.ai.Import(dump.Rows[0].Entity, saved, options...) != nil {
			require.Equal(t, world, r.save())
			require.Equal(t, seen, r.view())
			return
		}
		for range 12 {
			// A forged status is a fault, and a forged clock may be at its end. Nothing may panic.
			var fault *systems.Fault
			if err := errors.Join(r.ai.Update(realmStep), r.bodies.Update(realmStep)); errors.As(err, &fault) {
				require.NotContains(t, err.Error(), "runtime error")
			}
		}
		require.NoError(t, r.restore(r.save()))
		for _, row := range dump.Rows {
			require.NoError(t, r.ai.Despawn(row.Entity))
		}
		require.Zero(t, r.usage())
	})
}
