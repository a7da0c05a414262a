package systems

import (
	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// ErrNoAgent is wrapped by the error of a call for an entity that is dead, or
// that has no tree of the system.
var ErrNoAgent = sim.ErrNoAgent

// Fault reports that a leaf or hook panicked, gave no valid status, or reached
// for a component or variable that its agent lacks. Find it with errors.As.
type Fault struct {
	// Tree and Node say where. They are "" and -1 for a state's hook or a
	// command's handler.
	Tree string
	Node int
	// Entity is the affected one with the lowest ID.
	Entity ecs.Entity
	// Count says how many times it happened there. A frame reports 16 places, and one more Fault counts all the rest.
	Count int
	Err   error
	// Stack is that of the panic, if there was one.
	Stack []byte

	text string
}

func publish(f *sim.Fault) error {
	return &Fault{Tree: f.Tree, Node: f.Node, Entity: adapter.Native(f.Entity), Count: f.Count, Err: f.Cause, Stack: f.Stack, text: f.Error()}
}

// Error returns the position, tree, node, entity, cause and stack.
func (f *Fault) Error() string { return f.text }

// Unwrap returns the cause.
func (f *Fault) Unwrap() error { return f.Err }
