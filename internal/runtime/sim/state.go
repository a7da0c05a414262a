package sim

import "github.com/thicket/thicket/internal/runtime/engine"

// StateComponent is the BehaviorTreeState component, with its fields hidden.
type StateComponent struct{ state engine.State }

// State returns the fields.
func (c *StateComponent) State() *engine.State { return &c.state }

// template returns what is left of a state when it is copied.
func template(tree, system uint16) engine.State {
	return engine.State{Tree: tree, System: system, Node: engine.Nowhere}
}
