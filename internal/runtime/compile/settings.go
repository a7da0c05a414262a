package compile

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// settings gives a node the operands for its Value and Upper.
func (c *compiler) settings(n *node) {
	n.Amount, n.Most = c.operand(n, kinds.SlotValue, n.Value), c.operand(n, kinds.SlotUpper, n.Upper)
}

// operand returns a setting as a constant or a variable. An expression is computed
// into a hidden variable just before it is needed; see lowering.readSettings.
func (c *compiler) operand(n *node, slot kinds.Slot, x *eval.Expr) *eval.Expr {
	if x == nil || x.IsPlain() {
		return x
	}
	data := c.Tree.Data(c.Tree.Node(int(n.Index)).DataID)
	hidden := &value.Variable{Type: x.Type, Source: syntax.Format(*kinds.At[blob.Expr](&data, slot)), Enum: x.Enum()}
	c.scratch(hidden)
	n.Computed = append(n.Computed, program.Assignment{To: hidden, From: x})
	return eval.Variable(hidden)
}

// hiddenLike returns a hidden variable, as yet without storage, for values of x.
func hiddenLike(x *eval.Expr) *value.Variable {
	return &value.Variable{Type: x.Type, Source: "a setting"}
}

// drawnSettings is settings for a node that uses what it draws from a range at once.
func (c *compiler) drawnSettings(n *node) {
	c.settings(n)
	if n.Most != nil {
		n.Drawn = hiddenLike(n.Amount)
		c.whileTicking(countShape, &n.Drawn.Offset)
	}
}

// amount returns what a node goes by once it has drawn.
func amount(n *node) *eval.Expr {
	if n.Drawn != nil {
		return eval.Variable(n.Drawn)
	}
	return n.Amount
}

// draw stands before the first use of a node's amount.
func (l *lowering) draw(n *node, next address) address {
	if n.Drawn == nil {
		return next
	}
	return l.do(n, program.DrawAmount, next)
}

// readSettings stands before the moment at which n reads its settings or its bound
// parameters, and computes those that are expressions. Agents for which one has no
// value go to void. Constants and variables need no instruction.
func (l *lowering) readSettings(n *node, next, void address) address {
	if n.Computed == nil {
		return next
	}
	return l.assign(n, n.Computed, next, l.explain(n, remark("%s has no value", program.ReadVoid), void))
}

func (l *lowering) assign(n *node, all []program.Assignment, next, void address) address {
	if all == nil {
		return next
	}
	return l.emit(n, instruction{Op: program.OpAssign, Assignments: all, Yes: next, No: void})
}

// copyTo stores a value that cannot be missing.
func (l *lowering) copyTo(n *node, to *value.Variable, from *eval.Expr, next address) address {
	return l.assign(n, []program.Assignment{{To: to, From: from}}, next, next)
}
