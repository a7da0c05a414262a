package systems_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// These saves have format version 2. If one of these tests fails, mend the code.

// golden2Patch tunes and inserts nodes in every tree, and removes one that haul may be running.
var golden2Patch = strings.NewReplacer(
	"{wait: 200ms}, {action: March}", "{action: Poke}, {wait: 300ms}, {action: March}",
	"{timeout: 900ms, do: {action: March}}", "{wait: 900ms}",
	"[100ms, 500ms]", "[200ms, 600ms]", "every: 700ms", "every: 500ms",
	"  idle: {update: Update}", "  hide: {}\n  idle: {update: Update}",
)

func golden2Realm(t testing.TB, patched bool) *realm {
	source := string(readGoldenFile(t, "saved2.bt.yaml"))
	if patched {
		source = golden2Patch.Replace(source)
	}
	return newRealm(t, systems.BlockSize(64), systems.Workers(1)).add(bakeRealm(t, source), 0)
}

// playOnGolden2World restores the world, which was saved after 40 frames of seed 1.
func playOnGolden2World(t testing.TB, patched bool) string {
	var dump realmDump
	require.NoError(t, json.Unmarshal(readGoldenFile(t, "world2.json"), &dump))
	r, saved := golden2Realm(t, patched).rebuild(dump), readGoldenFile(t, "world2.save")
	if !patched {
		require.NoError(t, r.restore(saved))
		return playOnGoldenWorld(r)
	}
	require.NoError(t, r.restore(saved, systems.Migrate()))
	assert.NotEmpty(t, r.ai.LastMigration().Continued)
	assert.NotEmpty(t, r.ai.LastMigration().Restarted)
	return playOnGoldenWorld(r)
}

func playOnGolden2Agent(t testing.TB) string {
	r := golden2Realm(t, false)
	r.run(3)
	prey, e := r.world.NewEntity(), r.spawn(1)[0]
	require.NoError(t, r.ai.Import(e, readGoldenFile(t, "agent2.save"), systems.Remap(func(ecs.Entity) ecs.Entity { return prey })))
	r.run(60)
	return describeViews(r.view())
}

func TestTheGoldenWorldOfVersion2GoesOnAsItDid(t *testing.T) {
	needEntityOne(t)
	assert.Equal(t, correctedFuture(t, "world2"), playOnGolden2World(t, false))
	assert.Equal(t, correctedFuture(t, "world2.patched"), playOnGolden2World(t, true))
}

func TestTheGoldenAgentOfVersion2GoesOnAsItDid(t *testing.T) {
	assert.Equal(t, string(readGoldenFile(t, "agent2.future")), playOnGolden2Agent(t))
}
