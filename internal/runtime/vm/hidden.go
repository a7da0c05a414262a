package vm

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// An expression that stands as a setting, or under "bind", is computed into a
// hidden variable just before it is needed. From there on it is read as any
// variable is, by the node, its end hook and the game's systems.

// hiddenMark starts the name of a bound parameter's variable. No tree's name has it.
const hiddenMark = "\x00"

// hide returns a variable, as yet without storage, that lowering.readSettings sets to e.
func (c *compiler) hide(n *node, e blob.Expr, want blob.Type) (*Variable, error) {
	x, err := c.expression(n, e, want)
	if err != nil {
		return nil, err
	}
	v := &Variable{Type: x.typ, Source: syntax.Format(e), Enum: x.enum()}
	n.hidden = append(n.hidden, assignment{variable: v, value: x})
	return v, nil
}

// scratch gives a hidden variable storage that is not saved. It is the node's
// alone, since a guard's test overlaps the child that runs meanwhile.
func (c *compiler) scratch(v *Variable) { c.layout.place(ShapeOf(v.Type), false, &v.Offset) }

// boundLeaf is hostLeaf for a node that may have "bind". The host sees each such
// parameter as a variable under "with", and may turn an int one into a float.
func (c *compiler) boundLeaf(n *node, data blob.Data) (*Leaf, error) {
	defer func() { c.binding = nil }()
	data.Args = slices.Clone(data.Args)
	for i, arg := range data.Bind {
		v, err := c.hide(n, arg.Value, c.storedType(n, i))
		if err != nil {
			return nil, err
		}
		v.Name = hiddenMark + arg.Name
		c.binding = append(c.binding, v)
		data.Args = append(data.Args, blob.Arg{Name: arg.Name, Value: blob.Expr{Op: blob.OpVar, Name: v.Name}})
	}
	leaf, err := c.hostLeaf(n, n.kind, data)
	if err != nil {
		return nil, err
	}
	for _, hidden := range n.hidden {
		v := hidden.variable
		if v.Type != hidden.value.typ {
			*hidden.value = *widen(new(*hidden.value))
		}
		if leaf.acts() || leaf.Parent != nil {
			c.whileRunning(n, ShapeOf(v.Type), &v.Offset)
		} else {
			c.scratch(v)
		}
	}
	return leaf, nil
}

// bind computes a leaf's bound parameters. Without a value, it halts the leaf.
func (l *lowering) bind(n *node, next, failure address) address {
	if n.hidden != nil && n.rests {
		keep := uint16(Nowhere)
		if n.parent != nil {
			keep = n.parent.index
		}
		failure = l.moveIf(n, n.here(), func(b *Block, r Row) Row { return b.halt(r, keep) }, failure)
	}
	return l.readSettings(n, next, failure)
}

// explainVoid tells a trace which of n's expressions has no value.
func (l *lowering) explainVoid(n *node, next address) address {
	if !l.marked {
		return next
	}
	return l.do(n, func(b *Block, r Row) {
		if !(Agent{Block: b}).Traced() {
			return
		}
		for _, hidden := range n.hidden {
			if _, ok := hidden.value.eval(b, r); !ok {
				b.Trace.explain(n.index, hidden.variable.Source+" has no value")
				return
			}
		}
	}, next)
}

// Spelt returns the arguments of the leaf that is being bound, with the text of
// each bound expression in the place of its variable.
func (p *Program) Spelt(args []blob.Arg) []blob.Arg {
	args = slices.Clone(args)
	for i, arg := range args {
		if arg.Value.Op == blob.OpVar && strings.HasPrefix(arg.Value.Name, hiddenMark) {
			args[i].Value = syntax.Const(syntax.Symbol(p.Variable(arg.Value.Name).Source))
		}
	}
	return args
}

// Bindings describes the bound parameters of a leaf that is running.
func (p *Program) Bindings(node int, record unsafe.Pointer) (texts []string) {
	for _, hidden := range p.nodes[node].hidden {
		v := hidden.variable
		texts = append(texts, strings.TrimPrefix(v.Name, hiddenMark)+": "+v.Format(record))
	}
	return texts
}
