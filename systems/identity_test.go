package systems_test

import (
	"runtime"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// These tests are about telling agents, trees and systems apart as time goes on.

func (r *rig) spawnCopy(state bt.BehaviorTreeState) ecs.Entity {
	e := r.world.NewEntity(r.state)
	*r.stateOf(e) = state
	return e
}

func (r *rig) reload(source string, mode systems.ReloadMode) {
	r.t.Helper()
	require.NoError(r.t, r.ai.Reload(r.bake(source), mode))
}

func TestACopyFromAReloadIsAnAgentOfItsTree(t *testing.T) {
	r := newRig(t)
	e := r.spawn(r.add("name: wolf\nroot: {wait: 200ms}"))
	r.tick(1)
	r.reload("name: wolf\nroot: {action: Win}", systems.WhenFinished)
	prefab := *r.stateOf(e)
	r.tick(5)
	require.NoError(t, r.ai.Stop(e))

	for _, meanwhile := range []func(){
		func() {},
		func() { r.add("name: door\nroot: {action: Run}") },
		func() { r.reload("name: door\nroot: {action: Lose}", systems.WhenFinished) },
		func() { r.reload("name: wolf\nroot: {sequence: [{action: Win}]}", systems.WhenFinished) },
	} {
		meanwhile()
		copied := r.spawnCopy(prefab)
		assert.Regexp(t, `^\d:Win start, \d:Win succeeded$`, r.tick(1))
		r.world.RemoveEntity(copied)
	}
}

func TestACopyOnAReissuedEntityIsANewAgent(t *testing.T) {
	for records, source := range []string{"root: {action: Bare}", "vars: {x: 0}\nroot: {action: Bare}"} {
		for framesBetween := range 2 {
			r := newRig(t)
			r.leaves.Action("Bare", func(a bt.Agent) bt.Status {
				if a.Starting() {
					r.note(a, "Bare start")
				}
				return bt.Running
			})
			x := bt.NewVar[int](r.leaves, "x")
			e := r.spawn(r.add(source))
			_ = x.Store(e, 42) // one of the trees has no variables, and so no records
			r.tick(1)
			prefab := *r.stateOf(e)
			for range 3 {
				r.world.Reset()
				r.tick(framesBetween)
				require.Equal(t, e, r.spawnCopy(prefab))
				value, _ := x.Load(e)
				assert.Zero(t, value)
				assert.Equal(t, "1:Bare start", r.tick(2))
				assert.Equal(t, [2]int{records, 0}, r.usage())
			}
		}
	}
}

func TestABodyOnAReissuedEntityStartsAnew(t *testing.T) {
	r := newRig(t)
	r.leaves.Hook("Enter", func(a bt.Agent) { r.note(a, "enters") })
	motor, spawn := r.addBodies("states: {idle: {enter: Enter}}")
	e := spawn()
	require.NoError(t, motor.Update(time.Second))
	prefab := *rigGet[bt.Body](r, e)
	r.world.Reset()
	require.Equal(t, e, spawn())
	*rigGet[bt.Body](r, e) = prefab
	require.NoError(t, motor.Update(time.Second))
	assert.Equal(t, "1:enters, 1:enters", r.logged())
	assert.Equal(t, time.Second, rigGet[bt.Body](r, e).Elapsed())
}

func TestAStateThatACommandPutsBackStartsAnew(t *testing.T) {
	r := newRig(t)
	own, edit := bt.Read[bt.BehaviorTreeState](r.leaves), bt.Edit[bt.BehaviorTreeState](r.leaves)
	r.leaves.Action("PutBack", func(a bt.Agent) bt.Status {
		if a.Starting() {
			r.note(a, "start")
		} else {
			edit.Add(a, a.Entity(), *own.Of(a))
		}
		return bt.Running
	}, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { r.note(a, "end") }))
	r.spawn(r.add("root: {action: PutBack}"))
	assert.Equal(t, "1:start, 1:end, 1:start", r.tick(3))
}

func TestAClosedSystemGoesOnceItsAgentsAreGone(t *testing.T) {
	r := newRig(t)
	baked := r.bake("vars: {x: 0}\nroot: {action: Run}")
	var levels []weak.Pointer[sim.System]
	for level := range 6 {
		ai := systems.NewBehaviorTree(r.leaves, systems.Workers(2))
		tree, err := ai.Add(baked)
		require.NoError(t, err)
		r.spawn(tree)
		require.NoError(t, ai.Update(rigStep))
		if level%2 == 0 {
			ai.Close()
		}
		r.world.Reset()
		if level%2 == 1 {
			ai.Close()
		}
		levels = append(levels, weak.Make(face.Behind(ai)))
	}
	runtime.GC()
	for level, system := range levels {
		assert.True(t, system.Value() == nil, "level %d", level)
	}
}

func TestAClosedSystemStillWorks(t *testing.T) {
	r := newRig(t, systems.Workers(2))
	tree := r.add("vars: {x: 0}\nroot: {action: Run}")
	r.ai.Close()
	runtime.GC()
	r.world.SetListener(systems.Listener(r.ai))
	bt.NewShared[int](r.leaves, "late")
	x, e := bt.NewVar[int](r.leaves, "x"), r.spawn(tree)
	require.NoError(t, x.Store(e, 1))
	assert.Equal(t, "1:Run start", r.tick(1))
	r.world.RemoveEntity(e)
	assert.Equal(t, "1:Run halted", r.tick(1))
}

func TestASemaphoreHasTheMaxOfATreeThatIsThere(t *testing.T) {
	const gate = "\nroot: {semaphore: s, do: {action: Run}, max: "
	for name, remove := range map[string]func(*rig){
		"at once":  func(r *rig) { r.reload("name: a\nroot: {action: Run}", systems.AtOnce) },
		"later":    func(r *rig) { r.reload("name: a\nroot: {action: Run}", systems.WhenFinished) },
		"released": func(r *rig) { require.NoError(t, r.ai.Release(r.ai.Tree("a"))) },
	} {
		r := newRig(t)
		r.add("name: a" + gate + "2}")
		b := r.add("name: b" + gate + "2}")
		r.reload("name: a"+gate+"5}", systems.AtOnce)
		remove(r)
		r.spawnMany(10, b)
		r.tick(1)
		assert.Equal(t, 2, r.usage()[1], name)
	}
}

func TestASemaphoreThatAReloadBringsBackIsCounted(t *testing.T) {
	const gated = "name: a\nroot: {semaphore: s, do: {action: Run}}"
	r := newRig(t)
	r.spawn(r.add("name: b\nroot: {wait: 1h}"))
	r.tick(1)
	r.reload("name: b\nroot: {wait: 2h}", systems.WhenFinished)
	r.spawn(r.add(gated))
	r.reload("name: a\nroot: {action: Run}", systems.AtOnce)
	r.reload(gated, systems.AtOnce)
	r.tick(1)
	assert.Equal(t, 1, r.usage()[1])
}

func TestARollbackOutlivesAnAdd(t *testing.T) {
	r := newRig(t)
	e := r.spawn(r.add("name: a\nroot: {semaphore: s, do: {wait: 300ms}}"))
	r.tick(1)
	r.reload("name: a\nroot: {wait: 1h}", systems.WhenFinished)
	var snapshot systems.Snapshot
	require.NoError(t, r.ai.Snapshot(&snapshot))
	r.tick(6)
	b := r.add("name: b\nroot: {semaphore: s, do: {action: Run}}")

	require.NoError(t, r.ai.Rollback(&snapshot))
	assert.Equal(t, 1, r.stateOf(e).Node())
	r.spawn(b)
	assert.Empty(t, r.tick(1), "the old version holds the one permit")
	assert.Equal(t, "2:Run start", r.tick(5))
}

func TestARollbackTakesBackAFirstTree(t *testing.T) {
	r := newRig(t)
	tree, e := r.add("root: {action: Run}"), r.world.NewEntity(r.state)
	var snapshot systems.Snapshot
	require.NoError(t, r.ai.Snapshot(&snapshot))
	require.NoError(t, r.ai.SetTree(e, tree))
	require.NoError(t, r.ai.Rollback(&snapshot))
	assert.False(t, r.stateOf(e).HasTree())
}

func TestAnArrivalGetsThePermitOfAnAgentThatIsGone(t *testing.T) {
	r := newRig(t)
	e := r.spawn(r.add("root: {semaphore: s, do: {action: Run}}"))
	r.tick(1)
	exported, err := r.ai.Export(e)
	require.NoError(t, err)
	r.world.Remove(e, r.state) // so that no end hook runs
	r.world.RemoveEntity(e)
	require.NoError(t, r.ai.Import(r.world.NewEntity(), exported))
	assert.Empty(t, r.tick(2))
	assert.Equal(t, [2]int{1, 1}, r.usage())
}
