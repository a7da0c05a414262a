package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/host"
)

// ErrNoAgent is wrapped by the error of a call for an entity that is dead, or
// that has no tree of the system.
var ErrNoAgent = host.ErrNoAgent

// Fault reports that a leaf or hook panicked, gave no valid status, or reached
// for a component or variable that its agent lacks. Find it with errors.As.
type Fault struct {
	// Tree and Node say where. They are "" and -1 for a state's hook or a
	// command's handler.
	Tree string
	Node int
	// Entity is the first one affected.
	Entity ecs.Entity
	Err    error
	// Stack is that of the panic, if there was one.
	Stack []byte

	text string
}

func publish(f *host.Fault) error {
	return &Fault{f.Tree, f.Node, host.Entity(f.Entity), f.Cause, f.Stack, f.Error()}
}

// Error returns the position, tree, node, entity, cause and stack.
func (f *Fault) Error() string { return f.text }

// Unwrap returns the cause.
func (f *Fault) Unwrap() error { return f.Err }
