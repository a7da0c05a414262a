package vm

import (
	"fmt"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// MaxCalls is how deep calls may nest.
const MaxCalls = 8

var errTooDeep = fmt.Errorf("calls nest more than %d deep", MaxCalls)

// invocation is the storage of a run node.
type invocation struct {
	// tree is the callee's ID, or 0 if there is no call. A run node that is running
	// without one has lost its callee to a reload, and calls anew.
	tree uint32
	// slot is the callee's record, and cursor that of its root's lane.
	slot   uint32
	cursor uint16
	// A tick that is suspended in the callee goes on at resumeAt, with resumeCursor.
	resumeCursor uint16
	resumeAt     address
}

var _ [program.CallSize]byte = [unsafe.Sizeof(invocation{})]byte{}

func invocationOf(n *program.Node, record unsafe.Pointer) *invocation {
	return value.Within[invocation](record, n.Call)
}

// param is a variable that a run node may pass.
type param struct {
	name     value.Symbol
	variable *value.Variable
	out      bool
}

func (t *Tree) param(name value.Symbol) *param {
	for i := range t.params {
		if t.params[i].name == name {
			return &t.params[i]
		}
	}
	return nil
}

// caller is a block as it begins, ticks and ends the calls of run nodes.
type caller struct{ b *Block }

// begin gives a run node its call, and reports whether it could.
func (c caller) begin(n *program.Node, r Row, call *invocation) bool {
	b, f := c.b, Rules(c).formulas(n)
	b.KeepAwake(r)
	name, ok := f.callee(b, r)
	if !ok {
		return false
	}
	callee := b.library.named[value.Symbol(name.X)]
	if b.depth == MaxCalls {
		b.fault(n, r, func() error { return errTooDeep })
		return false
	} else if callee == nil {
		b.fault(n, r, func() error { return b.library.unknown(value.Symbol(name.X)) })
		return false
	}
	*call = invocation{tree: callee.ID, slot: callee.CallRecords.hands[b.Worker].take(), cursor: value.Nowhere}
	for i := range n.Arguments {
		if to := callee.param(n.Arguments[i].Name); to != nil && !c.pass(n, r, i, to, callee.CallRecords.record(call.slot)) {
			c.end(call)
			return false
		}
	}
	return true
}

// pass stores an argument in the callee's record, and reports whether it could.
func (c caller) pass(n *program.Node, r Row, i int, to *param, record unsafe.Pointer) (ok bool) {
	arg, t := &n.Arguments[i], to.variable.Type
	var v value.Value
	switch {
	case arg.From == nil && arg.Constants[t].Err != nil:
		c.b.fault(n, r, func() error { return fmt.Errorf("parameter %q: %w", arg.Name, arg.Constants[t].Err) })
	case arg.From == nil:
		v, ok = arg.Constants[t].Value, true
	case !t.Accepts(arg.From.Type) || to.out && arg.Variable != nil && !arg.Variable.Type.Accepts(t):
		c.b.fault(n, r, func() error {
			return fmt.Errorf("parameter %q has type %s in the called tree, but is given the type %s", arg.Name, t, arg.From.Type)
		})
	default:
		v, ok = Rules(c).formulas(n).arguments[i](c.b, r)
		v = v.Convert(arg.From.Type, t)
	}
	if ok {
		v.Store(to.variable.Address(record), t)
	}
	return ok
}

// finish ends a call whose tree has finished, and hands back its results.
func (c caller) finish(n *program.Node, r Row, call *invocation) {
	callee := c.b.library.byID[call.tree]
	for _, arg := range n.Arguments {
		// A reload may have made it an out parameter since the start.
		if from, to := callee.param(arg.Name), arg.Variable; to != nil && from != nil && from.out && to.Type.Accepts(from.variable.Type) {
			result := from.variable.Load(callee.CallRecords.record(call.slot))
			c.b.Set(to, r, result.Convert(from.variable.Type, to.Type).Storage(to.Type))
		}
	}
	c.end(call)
}

func (c caller) end(call *invocation) {
	c.b.library.byID[call.tree].CallRecords.hands[c.b.Worker].give(call.slot)
	call.tree = 0
}

// halt halts all that runs in n's callee.
func (c caller) halt(n *program.Node, r Row) {
	call := invocationOf(n, c.b.Record(r))
	if call.tree == 0 {
		return
	}
	c.enter(n, r, call)
	if call.cursor != value.Nowhere {
		c.b.halt(r.WithCursor(call.cursor), value.Nowhere)
	}
	c.leave(r, call)
	c.end(call)
}

// visit calls fn in the current tree, and then in each call that fn has left there, at any depth.
func (c caller) visit(r Row, fn func()) {
	fn()
	for _, n := range c.b.scope.tree.Runs {
		if call := invocationOf(n, c.b.Record(r)); call.tree != 0 {
			c.enter(n, r, call)
			c.visit(r, fn)
			c.leave(r, call)
		}
	}
}

// HaltCalls halts the first row's calls of the trees that match, outside a tick.
// Their run nodes stay running, and call anew in the next tick.
func (b *Block) HaltCalls(t *Tree, match func(*Tree) bool) {
	b.useOutside(t)
	caller{b}.visit(0, func() {
		for _, n := range b.scope.tree.Runs {
			if call, ok := b.scope.tree.CallAt(n, b.Record(0)); ok && match(call.Tree) {
				caller{b}.halt(n, 0)
			}
		}
	})
}
