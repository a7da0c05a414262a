package sim

import (
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
)

// StateComponent is the BehaviorTreeState component, with its fields hidden.
type StateComponent struct{ state value.State }

// State returns the fields.
func (c *StateComponent) State() *value.State { return &c.state }

// ComponentOf returns the component for a new agent of a tree.
func ComponentOf(t *trees.Tree) StateComponent { return StateComponent{t.Template()} }
