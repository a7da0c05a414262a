package host

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// arche has no constructor for an entity, so Thicket relies on its layout: an
// ID and a generation of 32 bits each. A test holds arche to that.

// Entity returns arche's name for an engine's entity.
func Entity(e engine.Entity) ecs.Entity { return *(*ecs.Entity)(unsafe.Pointer(&e)) }

func own(e ecs.Entity) engine.Entity { return engine.Entity{ID: e.ID(), Generation: e.Generation()} }

// StateComponent is the BehaviorTreeState component, with its fields hidden.
type StateComponent struct{ state engine.State }

// State returns the fields.
func (c *StateComponent) State() *engine.State { return &c.state }

// template returns what is left of a state when it is copied.
func template(tree, system uint16) engine.State {
	return engine.State{Tree: tree, System: system, Node: engine.Nowhere}
}
