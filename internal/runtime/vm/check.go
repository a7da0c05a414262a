package vm

import (
	"cmp"
	"errors"
	"fmt"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

func (c *compiler) check(n *node, data blob.Data) (err error) {
	n.test, err = c.expression(n, data.Value, blob.TypeBool)
	return err
}

func (l *lowering) check(n *node, to exits) address {
	return l.keepAwakeFor(n, n.test, l.condition(n, n.test, to.success, to.failure, to.failure))
}

// keepAwakeFor is keepAwake before an expression that reads the world.
func (l *lowering) keepAwakeFor(n *node, x *expr, next address) address {
	if x.worldly {
		return l.keepAwake(n, next)
	}
	return next
}

// condition divides agents by a boolean expression; void is the way of those for
// which it has no value. Logic becomes jumps, as the composites do.
func (l *lowering) condition(n *node, x *expr, yes, no, void address) address {
	if test, outside := x.variableTest(); test != nil {
		if outside {
			yes, no = no, yes
		}
		return l.test(n, instruction{opcode: opVariable, operand: unsafe.Pointer(test), yes: yes, no: no})
	}
	switch fused := x.fieldTest(); {
	case fused != nil:
		if fused.outside {
			yes, no = no, yes
		}
		return l.test(n, instruction{opcode: opCompare, operand: unsafe.Pointer(fused), yes: yes, no: no, other: void})
	case x.op == blob.OpHas && len(x.args) == 0:
		return l.test(n, instruction{opcode: opHas, operand: unsafe.Pointer(x.member), yes: yes, no: no})
	case x.op == blob.OpNot:
		return l.condition(n, x.args[0], no, yes, void)
	case x.op == blob.OpAnd:
		return l.condition(n, x.args[0], l.condition(n, x.args[1], yes, no, void), no, void)
	case x.op == blob.OpOr:
		return l.condition(n, x.args[0], yes, l.condition(n, x.args[1], yes, no, void), void)
	}
	switch {
	case void == yes:
		return l.decide(n, x.is(false), no, yes)
	case void == no || !x.fallible:
		return l.decide(n, x.is(true), yes, no)
	}
	// Expressions change nothing, so one that has three ways on can be asked twice.
	return l.decide(n, x.is(true), yes, l.decide(n, x.is(false), no, void))
}

// is returns the question whether a boolean expression has that value.
//
//go:noinline
func (x *expr) is(want bool) decision {
	eval, word := x.eval, uint64(one(want))
	return func(b *Block, r Row) bool {
		v, ok := eval(b, r)
		return ok && v.x == word
	}
}

// assignment is one key of a set node.
type assignment struct {
	variable *Variable
	value    *expr
}

func (c *compiler) set(n *node, data blob.Data) error {
	var problems []error
	for _, arg := range data.Args {
		v := c.variables[arg.Name]
		value, err := c.expression(n, arg.Value, v.Type)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", arg.Name, err))
			continue
		}
		v.Enum = cmp.Or(v.Enum, value.enum())
		n.assigns = append(n.assigns, assignment{variable: v, value: value})
	}
	return errors.Join(problems...)
}

func (l *lowering) set(n *node, to exits) address {
	return l.keepAwake(n, l.decide(n, func(b *Block, r Row) bool { return b.assign(n.assigns, r) }, to.success, to.failure))
}

// assign evaluates everything before it stores anything, and stores nothing if
// a value is missing.
func (b *Block) assign(all []assignment, r Row) bool {
	first := all[0]
	v, ok := first.value.eval(b, r)
	if !ok || len(all) > 1 && !b.assign(all[1:], r) {
		return false
	}
	v.store(b.Target(first.variable, r), first.variable.Type)
	return true
}
