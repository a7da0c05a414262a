package ticks

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// This file prints the calls of leaves.

func (p *piece) test(in *program.Instruction, n *program.Node) {
	if p.announce(); p.isOpaque(n.Leaf) {
		p.fork("("+p.method("Leaf", p.row)+" != 0)", in.Yes, in.No)
	} else {
		p.fork(p.call(n.Leaf), in.Yes, in.No)
	}
}

// act goes on at once where the result leaves the cursor as it is, and owes no end hook.
func (p *piece) act(in *program.Instruction, n *program.Node) {
	switch p.announce(); {
	case p.isOpaque(n.Leaf):
		p.say("%s = %s", p.status, p.method("Leaf", p.row))
	case p.calls[n.Leaf.Number].Result == source.NoResult:
		p.say("%s\n%s = %d", p.call(n.Leaf), p.status, value.Success)
	default:
		p.say("%s = %s.Status(%s)", p.status, p.compiled, p.call(n.Leaf))
	}
	p.say("if %s == %d && %s {\n%s\n}", p.status, value.Running, p.within(n.Here()), p.jump(in.Other))
	if p.endsQuietly(n.Leaf) {
		p.say("if %s == %d && !%s {\n%s\n}", p.status, value.Success, p.within(n.Here()), p.jump(in.Yes))
	}
	p.say("%s", p.leave(labelSettle))
}

func (p *piece) score(in *program.Instruction, n *program.Node) {
	cell := fmt.Sprintf("*%s.Float64(%d)", p.record, in.Cell)
	switch {
	case n.Scorer == nil:
		p.void = func() { p.say("%s = %s.NaN()\n%s", cell, p.compiled, p.jump(in.Yes)) }
		p.say("%s = %s", cell, p.expression(n.Score))
	case p.isOpaque(n.Scorer):
		p.say("%s = %s", cell, p.method("Score", p.row, p.node(n)))
	default:
		p.announce()
		p.say("%s = float64(%s)", cell, p.call(n.Scorer))
	}
	p.goOn(in.Yes)
}

// tend spares an action that goes on running the call of the step, if that would at most count the tick.
func (p *piece) tend(n *program.Node, step string) {
	switch {
	case n.Leaf.Remembered != nil:
		p.say("%s", step)
	case n.Leaf.Timed:
		p.say("if %s {\n%s\n} else {\n%s\n}", p.within(n.Here()), p.method("Count", p.record+".Int64("+p.site(n.Leaf)+".Ticks)"), step)
	default:
		p.say("if %s {\n%s\n}", negated(p.within(n.Here())), step)
	}
}

func (p *piece) site(leaf *program.Leaf) string {
	return p.entry(p.compiled+".Site", "%s.Site(%d)", p.binding, leaf.Number)
}

// call spells that of one of the package's functions.
func (p *piece) call(leaf *program.Leaf) string {
	c := p.calls[leaf.Number]
	args := make([]string, len(c.Func.Args))
	for i, arg := range c.Func.Args {
		if arg.Kind == source.ComponentArg {
			args[i] = p.own(p.column(arg.Type))
		}
	}
	filled := ""
	for i, arg := range c.Func.Args {
		switch arg.Kind {
		case source.AgentArg:
			args[i] = fmt.Sprintf("%s.As[%s](%s)", p.compiled, p.Names.Type(arg.Type), p.method("Agent", p.row, "&"+p.site(leaf)))
		case source.MemoryArg:
			args[i] = fmt.Sprintf("(*%s)(%s.At(%s.Memory))", p.Names.Type(arg.Type), p.record, p.site(leaf))
		case source.ParamArg:
			if args[i] = p.parameter(leaf, arg.Param); args[i] != "" {
				continue
			}
			if filled == "" {
				filled = p.hold(fmt.Sprintf("(*%s)(%s)", c.ParamsType, p.method("Params", p.row, strconv.Itoa(leaf.Number))))
			}
			args[i] = filled + "." + arg.Param.Field
		}
	}
	if c.Func.Receiver == nil {
		return c.Func.Call("", args)
	}
	return c.Func.Call(p.game+"."+c.Func.Receiver.Ident, args)
}

// parameter spells the value of one, or gives "" if the runtime has to fill it in.
func (p *piece) parameter(leaf *program.Leaf, param *source.Param) string {
	c := p.calls[leaf.Number]
	if v := c.args[param].Variable; v != nil && param.Var == nil {
		return p.converted(v, param.Type)
	}
	literal := p.agreed(func(t *tree) string {
		if arg, given := t.calls[leaf.Number].args[param]; given {
			return p.Literal(param, &arg.Value)
		}
		return p.Literal(param, nil)
	})
	switch {
	case literal == "":
		return p.entry(p.Names.Type(param.Type), "(*%s)(%s.Params(%d)).%s", c.ParamsType, p.binding, leaf.Number, param.Field)
	case p.TypeOf(param.Type) == blob.TypeFloat:
		return p.variable(param.Type, literal)
	}
	return literal
}

// converted spells a variable as a Go type, as value.Part.Store fills one. It gives "" where that takes more than a conversion.
func (p *piece) converted(v *value.Variable, to types.Type) string {
	typ, name := p.TypeOf(to), p.Names.Type(to)
	if !p.IsPlain(to) || !typ.Accepts(v.Type) {
		return ""
	}
	switch under := to.Underlying().(type) {
	case *types.Array:
		return name + "{" + p.axes(v, func(int) (string, types.Type) { return "", under.Elem() }) + "}"
	case *types.Struct:
		if typ == blob.TypeEntity {
			return fmt.Sprintf("%s.As[%s](%s)", p.compiled, name, p.load(v))
		}
		for i := range under.NumFields() {
			if under.NumFields() != value.Width(typ) || under.Field(i).Name() != "XYZ"[i:i+1] {
				return ""
			}
		}
		return name + "{" + p.axes(v, func(i int) (string, types.Type) { return under.Field(i).Name() + ": ", under.Field(i).Type() }) + "}"
	case *types.Basic:
		return name + "(" + p.fitted(p.load(v), typ, under) + ")"
	}
	return ""
}

func (p *piece) axes(v *value.Variable, part func(axis int) (key string, _ types.Type)) string {
	var all []string
	for axis, place := range p.places(v) {
		key, t := part(axis)
		all = append(all, key+p.Names.Type(t)+"("+place+")")
	}
	return strings.Join(all, ", ")
}

// fitted readies a value for its conversion to a basic type.
func (p *piece) fitted(x string, typ blob.Type, to *types.Basic) string {
	bounds := map[types.BasicKind][2]string{
		types.Int8: {"MinInt8", "MaxInt8"}, types.Int16: {"MinInt16", "MaxInt16"}, types.Int32: {"MinInt32", "MaxInt32"}, types.Int: {"MinInt", "MaxInt"},
		types.Uint8: {"", "MaxUint8"}, types.Uint16: {"", "MaxUint16"}, types.Uint32: {"", "MaxUint32"}, types.Uint: {"", "MaxInt"}, types.Uint64: {"", "MaxInt64"},
	}
	switch bound, clamps := bounds[to.Kind()]; {
	case to.Kind() == types.String:
		return p.compiled + ".Text(" + x + ")"
	case typ == blob.TypeFloat:
		return "float64(" + x + ")"
	case typ == blob.TypeInt && clamps && bound[0] == "":
		return p.clamped(x, "0", p.Names.Import("math", "math")+"."+bound[1])
	case typ == blob.TypeInt && clamps:
		return p.clamped(x, p.Names.Import("math", "math")+"."+bound[0], p.Names.Import("math", "math")+"."+bound[1])
	}
	return x
}
