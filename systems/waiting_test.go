package systems_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// newWatchPost returns a rig with the listener, in which a guard that ends is relieved.
func newWatchPost(t *testing.T) (*rig, *systems.Tree) {
	r := newRig(t)
	var tree *systems.Tree
	relief := bt.NewSpawner(r.leaves, func(e ecs.Entity, _ int) { *r.stateOf(e) = tree.State() }, r.state)
	reliefs := bt.NewShared[int](r.leaves, "reliefs")
	r.leaves.Action("Guard", func(a bt.Agent) bt.Status {
		if a.Starting() {
			r.note(a, "guards after %d", reliefs.Get())
		}
		return bt.Running
	}, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) {
		relief.Spawn(a, 0)
		reliefs.Set(a, reliefs.Get()+1)
	}))
	tree = r.add("vars: {x: 0}\nroot: {action: Guard}")
	r.world.SetListener(systems.Listener(r.ai))
	return r, tree
}

// relieved returns a post of two guards, one of whom has just been removed.
func relieved(t *testing.T) *rig {
	r, tree := newWatchPost(t)
	guards := r.spawnMany(2, tree)
	r.tick(1)
	r.world.RemoveEntity(guards[0])
	return r
}

func TestASaveRestoresWhetherTheEntitiesAreStoredBeforeOrAfter(t *testing.T) {
	for _, dumpFirst := range []bool{true, false} {
		r := relieved(t)
		var file bytes.Buffer
		entities := r.world.DumpEntities()
		require.NoError(t, r.ai.Save(new(bytes.Buffer)))
		require.NoError(t, r.ai.Save(&file))
		if !dumpFirst {
			entities = r.world.DumpEntities()
		}
		assert.Equal(t, "1:guards after 1", r.tick(1))

		loaded, _ := newWatchPost(t)
		loaded.world.LoadEntities(&entities)
		require.NoError(t, loaded.ai.Restore(bytes.NewReader(file.Bytes())))
		var again bytes.Buffer
		require.NoError(t, loaded.ai.Save(&again))
		assert.Equal(t, file.Bytes(), again.Bytes())
		assert.Equal(t, "1:guards after 1", loaded.tick(1))
		assert.Equal(t, r.usage(), loaded.usage())
	}
}

func TestASnapshotKeepsWaitingCommands(t *testing.T) {
	r := relieved(t)
	var snapshot systems.Snapshot
	entities := r.world.DumpEntities()
	require.NoError(t, r.ai.Snapshot(&snapshot))
	for range 3 {
		assert.Equal(t, "1:guards after 1", r.tick(2))
		r.world.Reset()
		r.world.LoadEntities(&entities)
		require.NoError(t, r.ai.Rollback(&snapshot))
	}
}

func TestFlushAppliesWhatIsWaitingAndTicksNobody(t *testing.T) {
	r := relieved(t)
	other := systems.NewBehaviorTree(r.leaves)
	require.NoError(t, other.Flush())
	query := r.world.Query(ecs.All(r.state))
	assert.Equal(t, 2, query.Count())
	assert.ErrorContains(t, r.ai.Flush(), "locked by an open query")
	query.Close()
	assert.Empty(t, r.logged())
	assert.Equal(t, rigStep, r.ai.Now())
}

func TestWaitingCommandsDoNotOutliveAReset(t *testing.T) {
	r := relieved(t)
	r.world.Reset()
	assert.Empty(t, r.tick(2))
}

func TestAHandlerMayResetTheWorld(t *testing.T) {
	r := newRig(t)
	var arrivals []ecs.Entity
	nextLevel := bt.NewEvent(r.leaves, func(_, _ ecs.Entity, _ struct{}) {
		r.world.Reset()
		arrivals = append(arrivals, r.world.NewEntity())
	})
	r.leaves.Action("Leave", func(a bt.Agent) bt.Status {
		nextLevel.Post(a, struct{}{})
		a.Despawn(a.Entity())
		return bt.Success
	})
	r.spawnMany(2, r.add("root: {action: Leave}"))
	r.tick(1)
	require.Len(t, arrivals, 1)
	assert.True(t, r.world.Alive(arrivals[0]))
}

func TestAnEndHooksEventsOutlastItsAgent(t *testing.T) {
	for name, remove := range map[string]func(*rig, ecs.Entity) error{
		"Despawn":  func(r *rig, e ecs.Entity) error { return r.ai.Despawn(e) },
		"listener": func(r *rig, e ecs.Entity) error { r.world.RemoveEntity(e); return r.ai.Flush() },
	} {
		r := newRig(t)
		r.world.SetListener(systems.Listener(r.ai))
		var released [][2]ecs.Entity
		release := bt.NewEvent(r.leaves, func(from, to ecs.Entity, _ int) { released = append(released, [2]ecs.Entity{from, to}) })
		r.leaves.Action("Claim", func(bt.Agent) bt.Status { return bt.Running }, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) {
			release.Send(a, a.Entity(), 0)
			release.Post(a, 0)
		}))
		e := r.spawn(r.add("root: {action: Claim}"))
		r.tick(1)
		require.NoError(t, remove(r, e))
		assert.Equal(t, [][2]ecs.Entity{{e, e}, {e, {}}}, released, name)
	}
}
