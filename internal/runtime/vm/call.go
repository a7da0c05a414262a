package vm

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// This file holds the rule of run: how a call begins and ends. callee.go ticks it.

// MaxCalls is how deep calls may nest.
const MaxCalls = 8

var errTooDeep = fmt.Errorf("calls nest more than %d deep", MaxCalls)

// invocation is the storage of a run node. It is never shared with other nodes,
// so that the calls of an agent that has vanished can be read from its record alone.
type invocation struct {
	// program is the callee's id, or 0 if there is no call. A run node that is running
	// without one has lost its callee to a reload, and calls anew.
	program uint32
	// slot is the callee's frame, and cursor that of its root's lane.
	slot   uint32
	cursor uint16
	// A tick that is suspended in the callee goes on at resumeAt, with resumeCursor.
	resumeCursor uint16
	resumeAt     address
}

func (n *node) invocation(record unsafe.Pointer) *invocation { return within[invocation](record, n.at) }

// param is a variable that a run node may pass.
type param struct {
	name     Symbol
	variable *Variable
	out      bool
}

// argument is an entry of a run node's "with" or "bind". The callee decides its type.
type argument struct {
	name Symbol
	// value is nil for a constant. variable is set if "with" gives one.
	value    *expr
	variable *Variable
	// constants holds what a constant is as each type.
	constants [blob.TypeVec3 + 1]struct {
		value value
		err   error
	}
}

func (c *compiler) run(n *node, data blob.Data) error {
	c.runs, n.rests, n.onHalt = append(c.runs, n), true, (*Block).haltCall
	c.layout.place(Shape{Size: uint32(unsafe.Sizeof(invocation{})), Align: 4}, false, &n.at)
	var err error
	n.test, err = c.expression(n, data.Value, blob.TypeSymbol)
	problems := []error{err}
	for i, given := range slices.Concat(data.Args, data.Bind) {
		arg, with := argument{name: Intern(given.Name)}, i < len(data.Args)
		if with && given.Value.Op == blob.OpVar {
			arg.variable = c.variables[given.Value.Name]
		}
		if with && arg.variable == nil {
			for t := blob.TypeBool; t <= blob.TypeVec3; t++ {
				constant, err := c.binder.Constant(given.Value, t)
				arg.constants[t].value, arg.constants[t].err = valueOf(constantWords(constant)), err
			}
		} else {
			arg.value, err = c.expression(n, given.Value, blob.TypeAuto)
			problems = append(problems, err)
		}
		n.arguments = append(n.arguments, arg)
	}
	return errors.Join(problems...)
}

func (l *lowering) run(n *node, to exits) address {
	// Any callee may come to take a permit, and Go code cannot be suspended.
	l.exclusive = l.exclusive || l.nesting > 0
	entry := l.emit(n, instruction{opcode: opCall, yes: to.success, no: to.failure, other: to.running})
	if l.calleesMay(sleeps) {
		return entry
	}
	return l.keepAwake(n, entry)
}

// beginCall gives a run node its call, and reports whether it could.
func (b *Block) beginCall(n *node, r Row, call *invocation) bool {
	b.KeepAwake(r)
	name, ok := n.test.eval(b, r)
	if !ok {
		return false
	}
	callee := b.Program.library.find(Symbol(name.x))
	if callee == nil || b.depth == MaxCalls {
		b.refuseCall(n, r, Symbol(name.x))
		return false
	}
	*call = invocation{program: callee.id, slot: callee.Frames.hands[b.Worker].take(), cursor: Nowhere}
	for i := range n.arguments {
		arg := &n.arguments[i]
		if to := callee.param(arg.name); to != nil && !b.passArgument(n, r, arg, to, callee.Frames.record(call.slot)) {
			b.endCall(call)
			return false
		}
	}
	return true
}

func (b *Block) refuseCall(n *node, r Row, name Symbol) {
	switch {
	case !b.unreported(n):
	case b.depth == MaxCalls:
		b.fault(n, r, errTooDeep, nil)
	default:
		b.fault(n, r, b.Program.library.unknown(name), nil)
	}
}

func (p *Program) param(name Symbol) *param {
	for i := range p.params {
		if p.params[i].name == name {
			return &p.params[i]
		}
	}
	return nil
}

// passArgument stores an argument in the callee's frame, and reports whether it could.
func (b *Block) passArgument(n *node, r Row, arg *argument, to *param, frame unsafe.Pointer) bool {
	t := to.variable.Type
	v, ok := arg.constants[t].value, arg.constants[t].err == nil
	if arg.value != nil {
		ok = t.Accepts(arg.value.typ) && (!to.out || arg.variable == nil || arg.variable.Type.Accepts(t))
	}
	if !ok {
		if b.unreported(n) {
			b.fault(n, r, arg.misfit(t), nil)
		}
		return false
	}
	if arg.value != nil {
		v, ok = arg.value.eval(b, r)
		v = v.convert(arg.value.typ, t)
	}
	v.store(to.variable.Address(frame), t)
	return ok
}

func (arg *argument) misfit(want blob.Type) error {
	if arg.value == nil {
		return fmt.Errorf("parameter %q: %w", arg.name, arg.constants[want].err)
	}
	return fmt.Errorf("parameter %q has type %s in the called tree, but is given the type %s", arg.name, want, arg.value.typ)
}

// convert makes a value of one type fit another that accepts it.
func (v value) convert(from, to blob.Type) value {
	if from == blob.TypeInt && to == blob.TypeFloat {
		return toFloat(v)
	}
	return v
}

// finishCall ends a call whose tree has finished, and hands back its results.
func (b *Block) finishCall(n *node, r Row, call *invocation) {
	callee := b.Program.library.programs[call.program]
	for i := range n.arguments {
		to := n.arguments[i].variable
		if to == nil {
			continue
		}
		// A reload may have made it an out parameter since the start.
		if from := callee.param(n.arguments[i].name); from != nil && from.out && to.Type.Accepts(from.variable.Type) {
			t := from.variable.Type
			loadValue(from.variable.Address(callee.Frames.record(call.slot)), t).convert(t, to.Type).store(b.Target(to, r), to.Type)
		}
	}
	b.endCall(call)
}

func (b *Block) endCall(call *invocation) {
	b.Program.library.programs[call.program].Frames.hands[b.Worker].give(call.slot)
	call.program = 0
}

// haltCall halts all that runs in n's callee.
func (b *Block) haltCall(n *node, r Row) {
	call := n.invocation(b.Record(r))
	if call.program == 0 {
		return
	}
	b.enterCall(n, r, call)
	if call.cursor != Nowhere {
		b.halt(r.WithCursor(call.cursor), Nowhere)
	}
	b.leaveCall(r, call)
	b.endCall(call)
}

// HaltCalls halts the first row's calls of the programs that match, outside a tick.
// Their run nodes stay running, and call anew in the next tick.
func (b *Block) HaltCalls(p *Program, match func(*Program) bool) {
	b.useOutside(p)
	b.haltCalls(0, match)
}

func (b *Block) haltCalls(r Row, match func(*Program) bool) {
	for _, n := range b.Program.runs {
		switch call := n.invocation(b.Record(r)); {
		case call.program == 0:
		case match(b.Program.library.programs[call.program]):
			b.haltCall(n, r)
		default:
			b.enterCall(n, r, call)
			b.haltCalls(r, match)
			b.leaveCall(r, call)
		}
	}
}
