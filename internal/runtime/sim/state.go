package sim

import "github.com/thicket/thicket/internal/runtime/vm"

// StateComponent is the BehaviorTreeState component, with its fields hidden.
type StateComponent struct{ state vm.State }

// State returns the fields.
func (c *StateComponent) State() *vm.State { return &c.state }

// template returns what is left of a state when it is copied.
func template(tree, system uint16) vm.State {
	return vm.State{Tree: tree, System: system, Node: vm.Nowhere}
}
