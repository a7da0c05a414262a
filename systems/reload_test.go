package systems_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/systems"
)

// reload replaces tree "a" of a small realm.
func (r *realm) reload(root string, mode systems.ReloadMode) {
	require.NoError(r.t, r.ai.Reload(bakeRealm(r.t, smallTree("a", root)).Named("a"), mode))
}

func TestReloadAtOnceHaltsAgainstTheOldTree(t *testing.T) {
	const root = "{finally: {set: {count: 5}}, do: {semaphore: gate, max: 9, do: {action: Toil}}}"
	r := smallRealm(t, root, root)
	agents, template := r.spawn(4), r.trees[0].State()
	r.run(1)
	require.NoError(t, r.ai.Pause(agents[3]))
	r.reload("{sequence: [{set: {count: $count + 1}}, {wait: 1h}]}", systems.AtOnce)
	assert.Equal(t, [2]int{4, 2}, r.usage())
	late := r.spawn(1)[0]
	*r.stateOf(late) = template
	r.run(1)

	for i, want := range []struct{ open, count int }{{1, 0}, {0, 6}, {1, 0}, {0, 5}} {
		assert.Equal(t, want.open, r.diaryOf(agents[i]).Open, "agent %d", i)
		assert.Equal(t, want.count, r.countOf(agents[i]), "agent %d", i)
	}
	assert.True(t, r.stateOf(agents[3]).Paused())
	assert.Equal(t, 1, r.countOf(late), "a state from before the reload gets the new tree")
	assert.NotEqual(t, r.trees[1].Baked().Hash(), r.trees[0].Baked().Hash())
}

// draining returns a realm whose first agent has 2 frames left in an old tree,
// which then sets count to 1. The new tree adds 10 to it.
func draining(t *testing.T) *realm {
	r := smallRealm(t, "{sequence: [{semaphore: gate, do: {timer: 200ms, do: {action: Toil}}}, {set: {count: 1}}]}")
	r.spawn(1)
	r.run(1)
	r.reload(drainedRoot, systems.WhenFinished)
	return r
}

const drainedRoot = "{sequence: [{set: {count: $count + 10}}, {wait: 1h}]}"

func TestReloadWhenFinishedWaitsForEachRoot(t *testing.T) {
	r := draining(t)
	old, late := r.rows()[0].Entity, r.spawn(1)[0]
	for _, want := range []struct{ open, count int }{{1, 0}, {0, 1}, {0, 11}} {
		r.run(1)
		assert.Equal(t, want.open, r.diaryOf(old).Open)
		assert.Equal(t, want.count, r.countOf(old))
		assert.Equal(t, 10, r.countOf(late))
	}
	assert.Equal(t, [2]int{2, 0}, r.usage())
}

func TestReloadAtOnceAlsoEndsOlderVersions(t *testing.T) {
	r := draining(t)
	r.reload(drainedRoot, systems.AtOnce)
	assert.Zero(t, r.rows()[0].Diary.Open)
	assert.Equal(t, [2]int{1, 0}, r.usage())
}

func TestARollbackBringsBackAnOldVersion(t *testing.T) {
	r := draining(t)
	var snapshot systems.Snapshot
	require.NoError(t, r.ai.Snapshot(&snapshot))
	dump := r.dump()
	r.run(5)
	want := r.save()
	for range 2 {
		require.NoError(t, r.rebuild(dump).ai.Rollback(&snapshot))
		assert.Equal(t, [2]int{1, 1}, r.usage())
		r.run(5)
		assert.Equal(t, want, r.save())
	}
}

func TestASaveDuringAReloadNeedsOnlyTheNewTree(t *testing.T) {
	r := draining(t)
	e := r.rows()[0].Entity
	require.NoError(t, r.count.Store(e, 5))
	dump, saved := r.dump(), r.save()
	require.NoError(t, r.restore(saved))
	r.run(3)
	assert.Equal(t, 11, r.countOf(e), "the old version is still there, and finishes")

	fresh := smallRealm(t, drainedRoot).rebuild(dump)
	require.NoError(t, fresh.restore(saved))
	fresh.run(1)
	assert.Equal(t, 15, fresh.countOf(e))
}

func TestWhatAReloadCarriesOver(t *testing.T) {
	for _, mode := range []systems.ReloadMode{systems.AtOnce, systems.WhenFinished, systems.InPlace} {
		for test, want := range map[string]bt.Status{
			`{check: '$kept == 7 and $word == "wild" and $aim.Z == 3'}`: bt.Success,
			"{check: $retyped == 9.0 and $added == 4 and $tide == 8}":   bt.Success,
			"{signal: horn}": bt.Success,
			"{signal: bell}": bt.Failure,
			"{cooldown: 1h, key: maul, do: {always: success}}":    bt.Failure,
			"{cooldown: 100ms, key: maul, do: {always: success}}": bt.Success,
			"{cooldown: 1h, do: {always: success}}":               bt.Success,
			"{cooldown: 1h, key: howl, do: {always: success}}":    bt.Success,
			"{limit: 1, key: howl, do: {always: success}}":        bt.Failure,
			"{limit: 2, key: howl, do: {always: success}}":        bt.Success,
		} {
			r := newRealm(t).add(bakeRealm(t, `
name: a
vars: {kept: 0, word: calm, aim: [0, 0, 0], retyped: 0, dropped: 0, tide: {type: int, scope: shared}}
root:
  sequence:
    - set: {kept: 7, word: '"wild"', aim: "[1, 2, 3]", retyped: 9, dropped: 9, tide: 8}
    - {cooldown: 1h, key: maul, do: {cooldown: 1h, do: {limit: 5, key: howl, do: {always: success}}}}
    - invert: {signal: horn}`), 0)
			e := r.spawn(1)[0]
			r.run(1)
			require.NoError(t, r.ai.Signal(e, realmSignals[1]))
			require.NoError(t, r.ai.Reload(bakeRealm(t, `
name: a
vars: {added: 4, retyped: 0.5, aim: [0, 0, 0], word: calm, kept: 1, tide: {type: int, scope: shared, default: 2}}
root: `+test).Named("a"), mode))
			r.run(1)
			assert.Equal(t, want, r.stateOf(e).Status(), "%s in mode %d", test, mode)
		}
	}
}

func TestAReloadThatChangesNothingOrFailsHaltsNothing(t *testing.T) {
	r := smallRealm(t, "{semaphore: gate, do: {action: Toil}}")
	r.spawn(3)
	r.run(1)
	seen := r.view()
	r.reload("{name: labelled, semaphore: gate, do: {action: Toil}}", systems.AtOnce)
	before := r.save()
	assert.Equal(t, "labelled", r.trees[0].Baked().Source(0).Label)
	for want, baked := range map[string]*blob.Tree{
		`unknown action "Toyl"`: bakeRealm(t, smallTree("a", "{semaphore: gate, max: 3, do: {action: Toyl}}")).Named("a"),
		`cannot reload "other"`: bakeRealm(t, smallTree("other", "{action: Toil}")).Named("other"),
		"the tree is nil":       nil,
	} {
		assert.ErrorContains(t, r.ai.Reload(baked, systems.AtOnce), want)
	}
	assert.Equal(t, before, r.save())
	assert.Equal(t, seen, r.view())
	r.run(1)
	assert.Equal(t, [2]int{3, 1}, r.usage())

	r.reload("{semaphore: gate, max: 2, do: {action: Toil}}", systems.AtOnce)
	r.run(1)
	assert.Equal(t, [2]int{3, 2}, r.usage(), "a reload may change a semaphore's max")
}

func TestReleaseForgetsAnUnusedTree(t *testing.T) {
	r := smallRealm(t, "{semaphore: gate, do: {action: Toil}}")
	tree, e := r.trees[0], r.spawn(1)[0]
	template := tree.State()
	assert.ErrorContains(t, r.ai.Release(tree), `cannot release tree "a" while agents use it (1)`)
	r.run(1)
	r.reload("{wait: 1h}", systems.WhenFinished)
	assert.ErrorContains(t, r.ai.Release(tree), "while agents use it")

	r.world.RemoveEntity(e)
	require.NoError(t, r.ai.Release(tree))
	assert.Zero(t, r.usage())
	assert.Nil(t, r.ai.Tree("a"))
	assert.ErrorContains(t, r.ai.Release(tree), "has been released")

	e = r.add(bakeRealm(t, smallTree("a", "{semaphore: gate, max: 2, do: {action: Toil}}")), 0).spawn(1)[0]
	*r.stateOf(e) = template
	assert.ErrorContains(t, r.ai.Update(realmStep), "its tree has been released")
	assert.False(t, r.stateOf(e).HasTree())
}

// The soak does this under 100,000 agents.
func TestAThousandReloadsKeepTheHaltRuleAndLeakNothing(t *testing.T) {
	const agents = 500
	r := smallRealm(t, "{action: Toil}")
	r.spawn(agents)
	var heap [2]runtime.MemStats
	for i := range 1000 {
		mode := systems.ReloadMode(min(i%5, 1))
		r.reload(fmt.Sprintf("{selector: [{semaphore: gate%d, max: 50, do: {action: Act}}, {action: Act}]}", i), mode)
		r.step(time.Second)
		holders := 0
		for _, row := range r.rows() {
			node := r.stateOf(row.Entity).Node()
			if running := min(node+1, 1); row.Diary.Open != running {
				t.Fatalf("after reload %d, an agent at node %d has %d open actions", i, node, row.Diary.Open)
			}
			if node == 2 {
				holders++
			}
		}
		require.Equal(t, [2]int{agents, holders}, r.usage())
		if i%900 == 95 {
			runtime.GC()
			runtime.ReadMemStats(&heap[i/900])
		}
	}
	// Less than 100 bytes a reload.
	assert.Less(t, int64(heap[1].HeapAlloc)-int64(heap[0].HeapAlloc), int64(90_000))
}
