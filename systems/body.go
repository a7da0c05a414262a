package systems

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/persist"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Bodies is the system that runs state machines. It belongs to a [BehaviorTree],
// whose trees can request its states and whose saves include its bodies.
type Bodies struct{ system *sim.System }

// NewBodies returns the body system of ai.
func NewBodies(ai *BehaviorTree) *Bodies { return &Bodies{ai.system()} }

// Add binds a baked machine to the hooks of the leaves. Add it before the trees
// that name its states.
func (s *Bodies) Add(baked *blob.Machine) (*Machine, error) {
	if err := s.system.AddAll([]*blob.Machine{baked}, nil); err != nil {
		return nil, err
	}
	return s.Machine(baked.Name()), nil
}

// Reload replaces the machine of the same name. A body stays in the states that
// still have their name, with the time that it has spent there. It leaves those that
// are gone, through their exit hooks, for the initial state of what is left.
// [BehaviorTree.LastMigration] tells which did.
//
// [BehaviorTree.Patch] replaces machines and trees together. After an error the old
// machine runs on.
func (s *Bodies) Reload(baked *blob.Machine) error {
	return persist.Reload(s.system, []*blob.Machine{baked}, nil, persist.InPlace)
}

// Update lets dt pass for every body, by its agent's own time if it has a tree. It follows
// up the states that end, runs the update hooks and applies their commands. Call it after
// [BehaviorTree.Update]. With several [Workers], hooks run on several goroutines at once, as leaves do.
func (s *Bodies) Update(dt time.Duration) error { return s.system.Bodies.Update(dt) }

// Request asks an entity's body for a state, as a request_state node does, and
// reports whether the machine agreed. With force it overrides a state's lock.
func (s *Bodies) Request(e ecs.Entity, state bt.Symbol, force bool) (bool, error) {
	return s.system.Bodies.Request(adapter.Entity(e), value.Symbol(state), force)
}

// Machine is a state machine that has been added to a system. It stays valid across reloads.
type Machine body.Machine

// Body returns the component for a new body. Give it to any number of entities.
func (m *Machine) Body() bt.Body { return bt.Body((*body.Machine)(m).NewBody()) }

// Machine returns the machine that was added under a name, or nil.
func (s *Bodies) Machine(name string) *Machine { return (*Machine)(s.system.Machines.Named(name)) }
