package systems_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

const rigStep = 100 * time.Millisecond

// rig is a world and a system, with the actions Run, Win and Lose, which log
// their starts and ends.
type rig struct {
	t      testing.TB
	world  *ecs.World
	leaves *bt.Leaves
	ai     *systems.BehaviorTree
	state  ecs.ID
	log    []string
}

func newRig(t testing.TB, options ...systems.Option) *rig {
	return newRigIn(t, new(ecs.NewWorld()), options...)
}

func newRigIn(t testing.TB, world *ecs.World, options ...systems.Option) *rig {
	r := &rig{t: t, world: world, leaves: bt.NewLeaves(world), state: ecs.ComponentID[bt.BehaviorTreeState](world)}
	for name, status := range map[string]bt.Status{"Run": bt.Running, "Win": bt.Success, "Lose": bt.Failure} {
		r.leaves.Action(name, func(a bt.Agent) bt.Status {
			if a.Starting() {
				r.note(a, "%s start", name)
			}
			return status
		}, bt.OnEnd(func(a bt.Agent, why bt.Outcome) { r.note(a, "%s %s", name, why) }))
	}
	r.ai = systems.NewBehaviorTree(r.leaves, options...)
	t.Cleanup(r.ai.Close)
	return r
}

// firstID is that of a world's first entity, which differs between the ECSs.
var firstID = new(ecs.NewWorld()).NewEntity().ID()

// number counts a world's entities from 1.
func number(e ecs.Entity) int { return int(e.ID()-firstID) + 1 }

func (r *rig) note(a bt.Agent, format string, args ...any) {
	r.log = append(r.log, fmt.Sprintf("%d:", number(a.Entity()))+fmt.Sprintf(format, args...))
}

// logged returns the log since the last call.
func (r *rig) logged() string {
	text := strings.Join(r.log, ", ")
	r.log = nil
	return text
}

func (r *rig) bake(source string) *blob.Tree {
	r.t.Helper()
	store, err := load.Bytes("main.bt.yaml", []byte(source))
	require.NoError(r.t, err)
	if main := store.Named("main"); main != nil {
		return main
	}
	return store.Trees()[0]
}

func (r *rig) add(source string) *systems.Tree {
	r.t.Helper()
	tree, err := r.ai.Add(r.bake(source))
	require.NoError(r.t, err)
	return tree
}

func (r *rig) spawn(tree *systems.Tree, components ...ecs.ID) ecs.Entity {
	e := r.world.NewEntity(append(components, r.state)...)
	*r.stateOf(e) = tree.State()
	return e
}

func (r *rig) spawnMany(n int, tree *systems.Tree, components ...ecs.ID) []ecs.Entity {
	all := make([]ecs.Entity, n)
	for i := range all {
		all[i] = r.spawn(tree, components...)
	}
	return all
}

func (r *rig) stateOf(e ecs.Entity) *bt.BehaviorTreeState {
	return (*bt.BehaviorTreeState)(r.world.Get(e, r.state))
}

// tick runs n frames and returns what they logged.
func (r *rig) tick(n int) string {
	r.t.Helper()
	for range n {
		require.NoError(r.t, r.ai.Update(rigStep))
	}
	return r.logged()
}

// usage returns the records and the permits in use.
func (r *rig) usage() [2]int {
	records, permits := face.Behind(r.ai).Usage()
	return [2]int{records, permits}
}

func rigGet[T any](r *rig, e ecs.Entity) *T { return (*T)(r.world.Get(e, ecs.ComponentID[T](r.world))) }

// Traits is a component with a field of every kind that expressions read.
type Traits struct {
	HP, Max int32
	Small   uint8
	Big     int64
	Ratio   float32
	Exact   float64
	Angry   bool
	Rest    time.Duration
	Foe     ecs.Entity
	Mood    bt.Symbol
	At      struct{ X, Y float32 }
	Levels  [4]float32
	Name    string
}
