package systems

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Bodies is the system that runs state machines. It belongs to a [BehaviorTree],
// whose trees can request its states and whose saves include its bodies.
type Bodies struct{ system *sim.System }

// NewBodies returns the body system of ai.
func NewBodies(ai *BehaviorTree) *Bodies { return &Bodies{ai.system()} }

// Add binds a baked machine to the hooks of the leaves. Add it before the trees
// that name its states.
func (s *Bodies) Add(baked *blob.Machine) (*Machine, error) {
	machine, err := s.system.AddMachine(baked)
	return (*Machine)(machine), err
}

// Reload replaces the machine of the same name. A body stays in the states that
// still have their name, with the time that it has spent there. It leaves those that
// are gone, through their exit hooks, for the initial state of what is left.
// [BehaviorTree.LastMigration] tells which did.
//
// Reload a machine before the trees that name its states. After an error the old
// machine runs on.
func (s *Bodies) Reload(baked *blob.Machine) error { return s.system.ReloadMachine(baked) }

// Update lets dt pass for every body, whether or not it has a tree and whatever
// the [Filter]. It follows up the states that end, runs the update hooks and applies
// their commands. Call it after [BehaviorTree.Update]. With several [Workers], hooks
// run on several goroutines at once, as leaves do.
func (s *Bodies) Update(dt time.Duration) error { return s.system.UpdateBodies(dt) }

// Request asks an entity's body for a state, as a request_state node does, and
// reports whether the machine agreed. With force it overrides a state's lock.
func (s *Bodies) Request(e ecs.Entity, state bt.Symbol, force bool) (bool, error) {
	return s.system.RequestState(adapter.Entity(e), vm.Symbol(state), force)
}

// Machine is a state machine that has been added to a system. It stays valid across reloads.
type Machine body.Machine

// Body returns the component for a new body. Give it to any number of entities.
func (m *Machine) Body() bt.Body { return bt.Body((*body.Machine)(m).NewBody()) }
