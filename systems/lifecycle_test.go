package systems_test

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

const onePermit = "root: {semaphore: seat, max: 1, do: {action: Run}}"

func TestStateIsSmallAndFreeOfPointers(t *testing.T) {
	assert.LessOrEqual(t, unsafe.Sizeof(bt.BehaviorTreeState{}), uintptr(32))
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		if typ.Kind() != reflect.Struct {
			assert.LessOrEqual(t, typ.Kind(), reflect.Uint64, typ)
			return
		}
		for field := range typ.Fields() {
			visit(field.Type)
		}
	}
	visit(reflect.TypeFor[bt.BehaviorTreeState]())

	r := newRig(t)
	e := r.world.NewEntity(r.state)
	assert.Empty(t, r.tick(1))
	assert.Equal(t, []any{false, -1, "none"}, []any{r.stateOf(e).HasTree(), r.stateOf(e).Node(), r.stateOf(e).Status().String()})
}

func TestStopRestartPauseResume(t *testing.T) {
	r := newRig(t)
	e := r.spawn(r.add("root: {sequence: [{timeout: 1s, do: {action: Run}}]}"))
	r.tick(1)
	require.NoError(t, r.ai.Stop(e))
	assert.Equal(t, "1:Run halted", r.tick(2))
	assert.True(t, r.stateOf(e).Stopped())
	require.NoError(t, r.ai.Restart(e))
	assert.Equal(t, "1:Run start", r.tick(1))
	require.NoError(t, r.ai.Pause(e))
	assert.Empty(t, r.tick(20))
	assert.True(t, r.stateOf(e).Paused())
	require.NoError(t, r.ai.Resume(e))
	assert.Empty(t, r.tick(9), "the timeout stood still during the pause")
	assert.Equal(t, "1:Run halted", r.tick(1))
}

func TestSetTreeAndRunOnce(t *testing.T) {
	r := newRig(t)
	first, second := r.add("name: a\nvars: {n: 1}\n"+onePermit), r.add("name: b\nvars: {n: 2}\nroot: {action: Lose}")
	e, n := r.world.NewEntity(r.state), bt.NewVar[int](r.leaves, "n")
	require.NoError(t, r.ai.SetTree(e, first))
	require.NoError(t, n.Store(e, 5))
	r.tick(1)
	require.NoError(t, r.ai.RunOnce(e, second))
	assert.Equal(t, "1:Run halted, 1:Lose start, 1:Lose failed", r.tick(3))
	got, _ := n.Load(e)
	assert.Equal(t, []any{true, bt.Failure, 5, [2]int{1, 0}}, []any{r.stateOf(e).Stopped(), r.stateOf(e).Status(), got, r.usage()})
}

func TestRemovalsFreePermitsInTheNextUpdate(t *testing.T) {
	for name, c := range map[string]struct {
		remove func(r *rig, holder ecs.Entity)
		hooks  string
	}{
		"despawn":   {func(r *rig, e ecs.Entity) { require.NoError(t, r.ai.Despawn(e)) }, "1:Run halted"},
		"entity":    {func(r *rig, e ecs.Entity) { r.world.RemoveEntity(e) }, "1:Run halted"},
		"component": {func(r *rig, e ecs.Entity) { r.world.Remove(e, r.state) }, ""},
		"overwrite": {func(r *rig, e ecs.Entity) { *r.stateOf(e) = bt.BehaviorTreeState{} }, ""},
		"batch":     {func(r *rig, _ ecs.Entity) { r.world.Batch().RemoveEntities(ecs.All(r.state)) }, "1:Run halted"},
		"reset":     {func(r *rig, _ ecs.Entity) { r.world.Reset() }, ""},
		"listener": {func(r *rig, e ecs.Entity) {
			r.world.SetListener(ecs.Dispatch(systems.Listener(r.ai)))
			r.world.RemoveEntity(e)
		}, "1:Run halted"},
		"listener and batch": {func(r *rig, _ ecs.Entity) {
			r.world.SetListener(systems.Listener(r.ai))
			r.world.Batch().RemoveEntities(ecs.All(r.state))
		}, "1:Run halted"},
		"listener and despawn": {func(r *rig, e ecs.Entity) {
			r.world.SetListener(systems.Listener(r.ai))
			require.NoError(t, r.ai.Despawn(e))
		}, "1:Run halted"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			tree := r.add(onePermit)
			holder := r.spawn(tree)
			r.tick(1)
			c.remove(r, holder)
			assert.Equal(t, c.hooks, r.logged())
			next := r.spawn(tree)
			if err := r.ai.Update(rigStep); c.hooks == "" && name != "reset" {
				require.ErrorContains(t, err, "its state was removed or overwritten while it ran")
			} else {
				require.NoError(t, err)
			}
			assert.Equal(t, bt.Running, r.stateOf(next).Status())
			assert.Equal(t, [2]int{1, 1}, r.usage())
		})
	}
}

func TestCopyIsANewAgentEvenInTheSameRow(t *testing.T) {
	r := newRig(t)
	original := r.spawn(r.add("vars: {n: 1}\n" + onePermit))
	n := bt.NewVar[int](r.leaves, "n")
	require.NoError(t, n.Store(original, 5))
	r.tick(1)
	copied := *r.stateOf(original)
	r.world.RemoveEntity(original)
	twin := r.world.NewEntity(r.state)
	*r.stateOf(twin) = copied
	assert.Equal(t, "1:Run halted, 1:Run start", r.tick(1))
	got, _ := n.Load(twin)
	assert.Equal(t, []any{1, [2]int{1, 1}}, []any{got, r.usage()})
}

func TestStateThatIsPutBackLaterStartsAnew(t *testing.T) {
	r := newRig(t)
	tree := r.add(onePermit)
	e := r.spawn(tree)
	r.tick(1)
	old := *r.stateOf(e)
	r.world.Remove(e, r.state)
	require.ErrorContains(t, r.ai.Update(rigStep), "its state was removed")
	r.spawn(tree) // takes the record that old names
	r.tick(1)
	r.world.Add(e, r.state)
	*r.stateOf(e) = old
	assert.Empty(t, r.tick(2))
	assert.Equal(t, []any{bt.Failure, [2]int{2, 1}}, []any{r.stateOf(e).Status(), r.usage()})
}

type packOf ecs.Relation

func TestFilterPausesAndRelationsSplitTables(t *testing.T) {
	world := ecs.NewWorld()
	pack := ecs.ComponentID[packOf](&world)
	leaders := []ecs.Entity{world.NewEntity(), world.NewEntity(), world.NewEntity()}
	filter := ecs.NewRelationFilter(ecs.All(pack), leaders[1])
	for _, f := range []ecs.Filter{&filter, new(world.Cache().Register(&filter))} {
		r := newRigIn(t, &world, systems.Filter(f))
		agents := r.spawnMany(30, r.add("vars: {n: 1}\nroot: {action: Run}"), pack)
		for i, e := range agents {
			world.Relations().Set(e, pack, leaders[i%3])
		}
		r.tick(1)
		for i, e := range agents {
			assert.Equal(t, i%3 == 1, r.stateOf(e).Status() == bt.Running, i)
		}
		world.Relations().Set(agents[1], pack, leaders[0])
		assert.Empty(t, r.tick(2))
		world.Relations().Set(agents[1], pack, leaders[1])
		assert.Empty(t, r.tick(2), "it runs on, with no halt and no new start")
		assert.Equal(t, [2]int{10, 0}, r.usage())
	}
}

func TestSystemsShareAWorld(t *testing.T) {
	a := newRig(t)
	b := newRigIn(t, a.world)
	a.spawn(a.add("root: {action: Win}"))
	b.spawn(b.add("root: {action: Lose}"))
	assert.Equal(t, "1:Win start, 1:Win succeeded", a.tick(1))
	assert.Equal(t, "2:Lose start, 2:Lose failed", b.tick(1))
}
