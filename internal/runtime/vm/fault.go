package vm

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

// unreported says whether a fault in n would be noted, before time is spent on it.
func (b *Block) unreported(n *node) bool { return b.Trace != nil || b.isNews(n) }

func (b *Block) isNews(n *node) bool {
	for _, f := range b.Faults {
		if f.Program == b.Program && f.Node == int(n.index) {
			return false
		}
	}
	return len(b.Faults) < maxFaults
}

func (b *Block) fault(n *node, r Row, cause error, stack []byte) {
	if b.Trace != nil {
		b.traceFault(n, cause)
	}
	if b.isNews(n) {
		b.Faults = append(b.Faults, Fault{Program: b.Program, Node: int(n.index), Entity: b.state(r).Owner, Cause: cause, Stack: stack})
	}
}

// panicked must be called while the panicking stack is still there.
func (b *Block) panicked(n *node, r Row, value any) {
	b.KeepAwake(r)
	if b.Trace != nil {
		b.Trace.explain(n.index, PanicError(value).Error())
	}
	if b.isNews(n) {
		b.fault(n, r, PanicError(value), debug.Stack())
	} else if b.Trace != nil {
		b.fault(n, r, PanicError(value), nil)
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
