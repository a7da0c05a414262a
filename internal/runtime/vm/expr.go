package vm

import (
	"math"
	"reflect"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// expr is an expression that package typing has checked.
type expr struct {
	op       blob.Op
	typ      blob.Type
	args     []*expr
	constant value
	variable *Variable
	member   *Member
	axis     int
	// text spells a variable, or a term that reads the world, for the debugger.
	text string

	// worldly says that it reads the world or the clock, so agents cannot sleep.
	worldly bool
	// fallible says that it may have no value.
	fallible bool
	// eval, and for a path locate, are set once the record's layout is final.
	eval   evaluator
	locate locator
}

// opWiden turns an int into a float.
const opWiden blob.Op = 0xFF

// expression compiles e, which belongs to n, to give the type want. With
// auto it keeps its own.
func (c *compiler) expression(n *node, e blob.Expr, want blob.Type) (x *expr, err error) {
	if c.past != nil {
		x = c.recallExpression(n, e, want)
	} else {
		x, err = c.subexpression(e)
	}
	if err != nil {
		return nil, err
	}
	if want == blob.TypeFloat {
		x = widen(x)
	}
	c.expressions = append(c.expressions, ownedExpr{node: n, root: x})
	return x, nil
}

type ownedExpr struct {
	node *node
	root *expr
}

// finishExpression gives x and its arguments their evaluators.
func (c *compiler) finishExpression(n *node, x *expr) {
	for _, arg := range x.args {
		c.finishExpression(n, arg)
	}
	if x.isPath() {
		x.locate = x.locator(n)
	}
	x.eval = c.evaluator(n, x)
}

func (x *expr) isPath() bool { return syntax.IsPath(blob.Expr{Op: x.op}) }

func (c *compiler) subexpression(e blob.Expr) (*expr, error) {
	x := &expr{op: e.Op}
	types := make([]blob.Type, len(e.Args))
	for i, arg := range e.Args {
		a, err := c.subexpression(arg)
		if err != nil {
			return nil, err
		}
		x.args, types[i] = append(x.args, a), a.typ
		x.worldly, x.fallible = x.worldly || a.worldly, x.fallible || a.fallible
	}
	var err error
	switch e.Op {
	case blob.OpConst:
		x.typ, x.constant = e.Const.Type, valueOf(constantWords(e.Const))
	case blob.OpVar:
		x.variable = c.watch(e.Name)
		x.typ, x.text = x.variable.Type, "$"+e.Name
	case blob.OpField, blob.OpResource, blob.OpIndex, blob.OpHas, blob.OpTarget:
		err = c.resolve(x, e)
	case blob.OpLen:
		x.typ, x.text = blob.TypeInt, syntax.Format(e)
	case blob.OpNow:
		x.typ, x.text, x.worldly = blob.TypeDuration, syntax.Format(e), true
	case blob.OpAxis:
		x.typ, x.axis = blob.TypeFloat, strings.Index("XYZ", e.Name)
	default:
		x.worldly = x.worldly || e.Op == blob.OpAlive
		x.typ, err = e.Op.Result(types...)
		x.widenArgs()
	}
	return x, err
}

// resolve finds the member that a path, has or target names.
func (c *compiler) resolve(x *expr, e blob.Expr) (err error) {
	switch e.Op {
	case blob.OpResource:
		x.member, err = c.binder.Resource(e.Name)
	case blob.OpIndex:
		x.member, err = x.args[0].member.List.Element(e.Name)
	default:
		x.member, err = c.binder.Member(e.Name, e.Op == blob.OpField && len(e.Args) > 0)
	}
	if err != nil {
		return err
	}
	x.worldly, x.text = true, syntax.Format(e)
	if x.isPath() {
		x.typ, x.fallible = x.member.Type, true
		return nil
	}
	x.typ, err = e.Op.Result()
	return err
}

// widenArgs makes floats of the ints that meet anything but other ints.
func (x *expr) widenArgs() {
	operands := x.args
	if x.op == blob.OpCond {
		operands = operands[1:]
	}
	scaling := x.op == blob.OpMul || x.op == blob.OpDiv
	mixed := x.op == blob.OpList || x.op == blob.OpDiv
	for _, a := range operands {
		mixed = mixed || a.typ != blob.TypeInt
	}
	// A duration times or by an int stays exact.
	if !mixed || scaling && x.typ == blob.TypeDuration {
		return
	}
	for i, a := range operands {
		operands[i] = widen(a)
	}
	if x.op >= blob.OpEq && x.op <= blob.OpGe {
		matchPrecision(x.args[0], x.args[1])
		matchPrecision(x.args[1], x.args[0])
	}
	if x.op == blob.OpIn {
		for _, constant := range x.args[1:] {
			matchPrecision(x.args[0], constant)
		}
	}
}

func widen(x *expr) *expr {
	switch {
	case x.typ != blob.TypeInt:
		return x
	case x.op == blob.OpConst:
		return &expr{op: blob.OpConst, typ: blob.TypeFloat, constant: toFloat(x.constant)}
	}
	return &expr{op: opWiden, typ: blob.TypeFloat, args: []*expr{x}, worldly: x.worldly, fallible: x.fallible}
}

// matchPrecision rounds a constant that is compared with a float32 field, as Go
// does, so that a field set to 0.1 equals 0.1.
func matchPrecision(field, constant *expr) {
	if !field.isPath() || constant.op != blob.OpConst {
		return
	}
	words := constant.constant.words(constant.typ)
	for axis, part := range field.member.Parts {
		if part.Kind == reflect.Float32 {
			words[axis] = math.Float64bits(float64(float32(math.Float64frombits(words[axis]))))
		}
	}
	constant.constant = valueOf(words)
}
