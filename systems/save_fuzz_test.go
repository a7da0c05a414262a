package systems_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/systems"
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
		var options []systems.LoadOption
		if isLenient {
			options = append(options, lenient)
		}
		r := newRealm(t, systems.BlockSize(4)).add(after, 0)
		r.tryForged(dump, old, resealed(content), options...)
	})
}

// tryForged goes back to a save, and then loads a forged one. It reports whether that was accepted.
func (r *realm) tryForged(dump realmDump, old, saved []byte, options ...systems.LoadOption) bool {
	t := r.t
	require.NoError(t, r.rebuild(dump).restore(old, systems.Migrate()))
	world, seen := r.save(), r.view()
	if r.restore(saved, options...) != nil && r.ai.Import(dump.Rows[0].Entity, saved, options...) != nil {
		require.Equal(t, world, r.save())
		require.Equal(t, seen, r.view())
		return false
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
	return true
}

func TestAForgedSaveIsRefusedOrMigratesSafely(t *testing.T) {
	source := string(readGoldenFile(t, "saved2.bt.yaml"))
	before, after := golden2Realm(t, false), newRealm(t).add(bakeRealm(t, golden2Patch.Replace(source)), 0)
	before.spawn(8)
	before.run(12)
	dump, saved := before.dump(), before.save()
	accepted, tried := 0, 0
	for at := 0; at < 8*(len(saved)-4); at += 211 {
		forged := slices.Clone(saved[:len(saved)-4])
		forged[at/8] ^= 1 << (at % 8)
		if after.tryForged(dump, saved, resealed(forged), systems.Migrate()) {
			accepted++
		}
		tried++
	}
	assert.Positive(t, accepted)
	assert.Less(t, accepted, tried/2)
}
