package engine

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Member is a value inside a component, as an expression reads it.
type Member struct {
	Path string
	Type blob.Type
	// Parts has an element for each axis of a vector, else one.
	Parts []Part
	// Column indexes Block.Columns, and Stride is the component's size.
	Column uint8
	Stride uintptr
	// Missing is the fault of an agent that lacks the component.
	Missing error
	// Find returns another entity's component, or nil.
	Find func(Entity) unsafe.Pointer
}

// expr is a type-checked expression.
type expr struct {
	op       blob.Op
	typ      blob.Type
	args     []*expr
	constant value
	variable *Variable
	member   *Member
	axis     int

	// worldly says that it reads components or entities, so agents cannot sleep.
	worldly bool
	// fallible says that it may have no value.
	fallible bool
	// fused, if set, is the same comparison as a range test on a column.
	fused *rangeTest
	// eval is set once the record's layout is final.
	eval evaluator
}

// opWiden turns an int into a float.
const opWiden blob.Op = 0xFF

// expression compiles e, which belongs to n, to give the type want.
func (c *compiler) expression(n *node, e blob.Expr, want blob.Type) (*expr, error) {
	x, err := c.subexpression(e)
	if err != nil {
		return nil, err
	}
	if want == blob.TypeFloat {
		x = widen(x)
	}
	if x.typ != want {
		return nil, fmt.Errorf("the expression has type %s, want %s", x.typ, want)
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
	x.eval = c.evaluator(n, x)
}

func (c *compiler) subexpression(e blob.Expr) (*expr, error) {
	x := &expr{op: e.Op, worldly: e.Op == blob.OpField || e.Op == blob.OpAlive, fallible: e.Op == blob.OpField}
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
		x.typ = x.variable.Type
	case blob.OpField:
		if _, err := e.Op.Result(types...); err != nil {
			return nil, fmt.Errorf("%s is read from a value of type %s, want entity", e.Name, types[0])
		}
		x.member, err = c.binder.Member(e.Name, len(e.Args) > 0)
		if err == nil {
			x.typ = x.member.Type
		}
	case blob.OpAxis:
		x.axis = strings.Index("XYZ", e.Name)
		x.typ, err = e.Op.Result(types...)
		if err == nil && (x.axis < 0 || x.axis >= width(types[0])) {
			err = fmt.Errorf("a %s has no %s", types[0], e.Name)
		}
	default:
		if e.Op > blob.OpAlive {
			return nil, fmt.Errorf("the engine cannot compute %s", e.Op)
		}
		x.typ, err = e.Op.Result(types...)
		if err == nil {
			x.widenArgs()
			x.fuse()
		}
	}
	return x, err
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
	if field.op != blob.OpField || constant.op != blob.OpConst {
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
