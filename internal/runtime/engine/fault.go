package engine

import (
	"fmt"
	"runtime/debug"
)

// Fault is a failure of the game's code in one node.
type Fault struct {
	Program *Program
	Node    int
	Entity  Entity
	Cause   error
	// Stack is that of the panic, if there was one.
	Stack []byte
}

// Misuse is what a handle panics with when a leaf uses it wrongly.
type Misuse string

func (m Misuse) Error() string { return string(m) }

// maxFaults bounds the report of a frame in which everything goes wrong.
const maxFaults = 16

// unreported says whether a fault in o would be news, before time is spent on it.
func (b *Block) unreported(o *op) bool {
	for _, f := range b.Faults {
		if f.Program == b.Program && f.Node == int(o.index) {
			return false
		}
	}
	return len(b.Faults) < maxFaults
}

func (b *Block) fault(o *op, r Row, cause error, stack []byte) {
	b.Faults = append(b.Faults, Fault{b.Program, int(o.index), b.state(r).Owner, cause, stack})
}

// panicked must be called while the panicking stack is still there.
func (b *Block) panicked(o *op, r Row, value any) {
	b.Rouse(r)
	if b.Trace != nil {
		b.Trace.explain(o, r, PanicError(value).Error())
	}
	if b.unreported(o) {
		b.fault(o, r, PanicError(value), debug.Stack())
	}
}

// PanicError turns a recovered value into an error.
func PanicError(value any) error {
	switch value := value.(type) {
	case Misuse:
		return value
	case error:
		return fmt.Errorf("panic: %w", value)
	}
	return fmt.Errorf("panic: %v", value)
}
