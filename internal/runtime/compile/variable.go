package compile

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
)

// The nodes that test and set variables.

func init() {
	rules[blob.KindCheck] = rule{lower: (*lowering).check, reasons: []program.Reason{remark("%s", program.ReadOperands)}}
	rules[blob.KindSet] = rule{lower: (*lowering).set}
	rules[blob.KindBest] = rule{lower: (*lowering).best, reasons: []program.Reason{refusal("no element fits"), remark("%s", program.ReadElement)}}
}

func (l *lowering) check(n *node, to exits) address {
	return l.condition(n, n.Value, to.success, to.failure, to.failure)
}

// condition divides agents by a boolean expression; void is the way of those for
// which it has no value. Logic becomes jumps, as the composites do.
func (l *lowering) condition(n *node, x *eval.Expr, yes, no, void address) address {
	switch x.Op {
	case blob.OpNot:
		return l.condition(n, x.Args[0], no, yes, void)
	case blob.OpNe:
		return l.condition(n, eval.Apply(blob.OpEq, x.Type, x.Args...), no, yes, void)
	case blob.OpAnd:
		return l.condition(n, x.Args[0], l.condition(n, x.Args[1], yes, no, void), no, void)
	case blob.OpOr:
		return l.condition(n, x.Args[0], yes, l.condition(n, x.Args[1], yes, no, void), void)
	}
	if !x.Fallible {
		void = no
	}
	return l.emit(n, instruction{Op: program.OpCheck, X: x, Yes: yes, No: no, Other: void})
}

func (l *lowering) set(n *node, to exits) address {
	if !slices.ContainsFunc(n.Assignments, func(a program.Assignment) bool { return a.To.Shared != nil }) {
		return l.assign(n, n.Assignments, to.success, to.failure)
	}
	entry := l.ask(n, program.SetShared, to.success, to.failure)
	if n.Accumulates() {
		return l.suspend(n, entry)
	}
	return entry
}

func (l *lowering) best(n *node, to exits) address {
	return l.emit(n, instruction{Op: program.OpBest, Yes: to.success, No: to.failure})
}
