package ticks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/value"
)

// expression spells x in the type that goType gives, as an operand that needs no parentheses.
// What can lack a value, or must not be evaluated in every case, becomes statements before it.
//
// Each float that is read or multiplied is converted, which stops a fused multiply-add.
func (p *piece) expression(x *eval.Expr) string {
	switch x.Op {
	case blob.OpConst:
		return p.constant(x)
	case blob.OpVar:
		return p.load(x.Variable)
	case blob.OpNow:
		return p.method("Now")
	case blob.OpSelf:
		return p.method("Self", p.row)
	case blob.OpField, blob.OpResource, blob.OpIndex:
		return p.read(x)
	case blob.OpHas:
		if len(x.Args) == 0 {
			return "(" + p.ownColumn(x).pointer + " != nil)"
		}
		return "(" + p.whole(x) + ".Find(" + p.expression(x.Args[0]) + ") != nil)"
	case blob.OpTarget:
		return p.whole(x) + ".Target(" + p.expression(cmp.Or(append(slices.Clone(x.Args), &eval.Expr{Op: blob.OpSelf})...)) + ")"
	case blob.OpLen:
		return "int64(len(" + p.hold(p.locate(x.Args[0])+"[:]") + "))"
	case blob.OpAlive:
		return p.method("Alive", p.expression(x.Args[0]))
	case blob.OpAnd, blob.OpOr, blob.OpCond:
		return p.choice(x)
	}
	args := make([]string, len(x.Args))
	for i, arg := range x.Args {
		// Go would compute with constants exactly, and refuse what overflows.
		if args[i] = p.expression(arg); i == 0 && !slices.ContainsFunc(x.Args, isVariable) {
			args[i] = p.hold(args[i])
		}
	}
	return p.operation(x, args)
}

func isVariable(x *eval.Expr) bool { return x.Op != blob.OpConst }

// places returns where a variable's numbers lie.
func (p *piece) places(v *value.Variable) (all []string) {
	record, offset := p.record, v.Offset
	if v.Shared != nil {
		record, offset = p.entry(p.compiled+".Record", "%s.Shared(%d)", p.binding, slices.Index(p.Variables, v)), 0
	}
	accessor := source.Upper(strings.TrimPrefix(p.goType(v.Type), p.compiled+"."))
	if value.Width(v.Type) > 1 {
		accessor = "Float64"
	}
	for axis := range uint32(value.Width(v.Type)) {
		all = append(all, fmt.Sprintf("*%s.%s(%d)", record, accessor, offset+8*axis))
	}
	return all
}

func (p *piece) load(v *value.Variable) string { return p.value(v.Type, p.places(v)) }

// value spells one of a type, given its numbers in any Go type.
func (p *piece) value(t blob.Type, numbers []string) string {
	if len(numbers) == 1 {
		return p.goType(t) + "(" + numbers[0] + ")"
	}
	var axes []string
	for axis, number := range numbers {
		axes = append(axes, fmt.Sprintf("%c: float64(%s)", "XYZ"[axis], number))
	}
	return "(" + p.goType(t) + "{" + strings.Join(axes, ", ") + "})"
}

// read spells a path's value.
func (p *piece) read(x *eval.Expr) string {
	place := p.locate(x)
	if x.Type == blob.TypeEntity {
		return fmt.Sprintf("%s.As[%s](%s)", p.compiled, p.goType(x.Type), place)
	}
	var numbers []string
	for _, axis := range axesOf(p.described[x.Member]) {
		numbers = append(numbers, place+selector(axis))
	}
	return p.value(x.Type, numbers)
}

// selector spells some steps, which the binder has found among the fields of Go types.
func selector(steps ...string) (text string) {
	for _, step := range steps {
		if step != "" && step[0] != '[' {
			text += "."
		}
		text += step
	}
	return text
}

// locate spells where a path's member lies.
func (p *piece) locate(x *eval.Expr) string {
	steps, whole := syntax.Steps(x.Name), ""
	switch {
	case x.Op == blob.OpIndex:
		list := p.hold(p.locate(x.Args[0]) + "[:]")
		index := p.hold(p.expression(x.Args[1]))
		p.unless(fmt.Sprintf("uint64(%s) >= uint64(len(%s))", index, list))
		return list + "[" + index + "]" + selector(steps...)
	case x.IsOwnField():
		whole = p.own(p.ownColumn(x))
	case x.Op == blob.OpResource:
		whole = p.hold(p.whole(x) + ".Resource()")
		p.unless(whole + " == nil")
	default:
		whole = p.hold(p.whole(x) + ".Find(" + p.expression(x.Args[0]) + ")")
		p.unless(whole + " == nil")
	}
	return "(*" + whole + ")" + selector(steps[1:]...)
}

// unless gives up on the expression where something is missing.
func (p *piece) unless(missing string) {
	p.say("if %s {", missing)
	p.void()
	p.say("}")
}

// choice spells and, or and the conditional, which evaluate only what they need.
func (p *piece) choice(x *eval.Expr) string {
	result := p.hold(p.expression(x.Args[0]))
	question := result
	switch x.Op {
	case blob.OpOr:
		question = negated(result)
	case blob.OpCond:
		result = p.temporary()
		p.say("var %s %s", result, p.goType(x.Type))
	}
	p.say("if %s {", question)
	if p.say("%s = %s", result, p.expression(x.Args[1])); x.Op == blob.OpCond {
		p.say("} else {")
		p.say("%s = %s", result, p.expression(x.Args[2]))
	}
	p.say("}")
	return result
}

func (p *piece) math(function string, args ...string) string {
	return "(" + p.compiled + ".Math{})." + function + "(" + strings.Join(args, ", ") + ")"
}

var comparisons = map[blob.Op]string{blob.OpEq: "==", blob.OpNe: "!=", blob.OpLt: "<", blob.OpLe: "<=", blob.OpGt: ">", blob.OpGe: ">="}

// operation spells what eval's Unary and Binary compute.
func (p *piece) operation(x *eval.Expr, args []string) string {
	switch x.Op {
	case eval.OpWiden:
		return "float64(" + args[0] + ")"
	case blob.OpNot:
		return negated(args[0])
	case blob.OpAxis:
		return args[0] + "." + "XYZ"[x.Axis:x.Axis+1]
	case blob.OpList:
		return p.value(x.Type, args)
	case blob.OpIn:
		return fmt.Sprintf("%s.Among(%s)", p.compiled, strings.Join(args, ", "))
	case blob.OpCurve:
		return p.math("Curve", args...)
	case blob.OpClamp:
		return p.clamped(args[0], args[1], args[2])
	case blob.OpMin, blob.OpMax:
		return p.compiled + map[blob.Op]string{blob.OpMin: ".Min(", blob.OpMax: ".Max("}[x.Op] + strings.Join(args, ", ") + ")"
	}
	if sign, compares := comparisons[x.Op]; compares {
		return "(" + args[0] + " " + sign + " " + args[1] + ")"
	}
	if len(args) == 1 {
		return p.unary(x, args[0])
	}
	left, right := x.Operands()
	operand := left.Type
	if left != x.Args[0] {
		slices.Reverse(args)
	}
	switch {
	case value.Width(operand) > 1:
		return p.onVectors(x, args...)
	case operand == blob.TypeDuration && right.Type == blob.TypeFloat:
		return p.math("Round", p.arithmetic(x.Op, true, "float64("+args[0]+")", args[1]))
	case operand == blob.TypeDuration && x.Type == blob.TypeFloat:
		return p.arithmetic(x.Op, true, "float64("+args[0]+")", "float64("+args[1]+")")
	}
	return p.arithmetic(x.Op, x.Type == blob.TypeFloat, args[0], args[1])
}

func (p *piece) unary(x *eval.Expr, arg string) string {
	switch isFloat := x.Args[0].Type == blob.TypeFloat; {
	case value.Width(x.Args[0].Type) > 1:
		return p.onVectors(x, arg)
	case x.Op == blob.OpNeg:
		return "(-" + arg + ")"
	case x.Op == blob.OpFloor && isFloat:
		return p.math("Floor", arg)
	case x.Op == blob.OpFloor:
		return arg
	case isFloat:
		return p.math("Abs", arg)
	}
	arg = p.hold(arg)
	return p.compiled + ".Max(" + arg + ", -" + arg + ")"
}

var vectorFunctions = map[blob.Op]string{
	blob.OpAdd: "Sum", blob.OpSub: "Difference", blob.OpMul: "Scaled", blob.OpDiv: "Divided", blob.OpNeg: "Opposite",
	blob.OpDot: "Dot", blob.OpDistance: "Distance", blob.OpLength: "Length", blob.OpNormalize: "Normalized",
}

func (p *piece) onVectors(x *eval.Expr, args ...string) string {
	if x.Type == blob.TypeVec2 {
		return p.math("Flat", p.math(vectorFunctions[x.Op], args...))
	}
	return p.math(vectorFunctions[x.Op], args...)
}

func (p *piece) arithmetic(op blob.Op, onFloats bool, a, b string) string {
	text := "(" + a + " " + map[blob.Op]string{blob.OpAdd: "+", blob.OpSub: "-", blob.OpMul: "*"}[op] + " " + b + ")"
	switch function := map[blob.Op]string{blob.OpDiv: "Quotient", blob.OpMod: "Remainder"}[op]; {
	case function != "" && onFloats:
		return "float64(" + p.math(function, a, b) + ")"
	case function != "":
		return p.math("Int"+function, a, b)
	case onFloats && op == blob.OpMul:
		return "float64" + text
	}
	return text
}

func (p *piece) clamped(x, least, most string) string {
	return fmt.Sprintf("%s.Min(%[1]s.Max(%s, %s), %s)", p.compiled, x, least, most)
}
