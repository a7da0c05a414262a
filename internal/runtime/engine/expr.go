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
	constant []uint64
	variable *Variable
	member   *Member
	axis     int

	// worldly says that it reads components or entities, so agents cannot sleep.
	worldly bool
	// fallible says that it reads another entity, which may be gone.
	fallible bool
	// reads lists the agent's own components, at the root of an expression only.
	reads []*Member
	// fused, if set, is the same comparison as a range test on a column.
	fused *rangeTest
	// scratch is the most words for each row that evaluating it takes.
	scratch int
}

// opWiden turns an int into a float.
const opWiden blob.Op = 0xFF

// expression compiles e to give the type want.
func (c *compiler) expression(e blob.Expr, want blob.Type) (*expr, error) {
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
	x.reads = x.ownMembers(nil)
	return x, nil
}

func (c *compiler) subexpression(e blob.Expr) (*expr, error) {
	x := &expr{op: e.Op, worldly: e.Op == blob.OpField || e.Op == blob.OpAlive}
	types := make([]blob.Type, len(e.Args))
	for i, arg := range e.Args {
		a, err := c.subexpression(arg)
		if err != nil {
			return nil, err
		}
		x.args, types[i] = append(x.args, a), a.typ
		x.worldly, x.fallible = x.worldly || a.worldly, x.fallible || a.fallible
		x.scratch = max(x.scratch, a.scratch+4*(i+1))
	}
	x.scratch += 4
	var err error
	switch e.Op {
	case blob.OpConst:
		x.typ, x.constant = e.Const.Type, constantWords(e.Const)
	case blob.OpVar:
		x.variable = c.watch(e.Name)
		x.typ = x.variable.Type
	case blob.OpField:
		if _, err = e.Op.Result(types...); err != nil {
			return nil, fmt.Errorf("%s is read from a value of type %s, want entity", e.Name, types[0])
		}
		if x.member, err = c.binder.Member(e.Name, len(e.Args) > 0); err == nil {
			x.typ, x.fallible = x.member.Type, len(e.Args) > 0
		}
	case blob.OpAxis:
		x.axis = strings.Index("XYZ", e.Name)
		if x.typ, err = e.Op.Result(types...); err == nil && (x.axis < 0 || x.axis >= width(types[0])) {
			err = fmt.Errorf("a %s has no %s", types[0], e.Name)
		}
	default:
		if x.typ, err = e.Op.Result(types...); err == nil {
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
		return &expr{op: blob.OpConst, typ: blob.TypeFloat, scratch: x.scratch,
			constant: []uint64{math.Float64bits(float64(int64(x.constant[0])))}}
	}
	return &expr{op: opWiden, typ: blob.TypeFloat, args: []*expr{x}, worldly: x.worldly, fallible: x.fallible, scratch: x.scratch}
}

// matchPrecision rounds a constant that is compared with a float32 field, as Go
// does, so that a field set to 0.1 equals 0.1.
func matchPrecision(field, constant *expr) {
	if field.op != blob.OpField || constant.op != blob.OpConst {
		return
	}
	for axis, part := range field.member.Parts {
		if part.Kind == reflect.Float32 {
			constant.constant[axis] = math.Float64bits(float64(float32(math.Float64frombits(constant.constant[axis]))))
		}
	}
}

func (x *expr) ownMembers(found []*Member) []*Member {
	if x.op == blob.OpField && len(x.args) == 0 {
		found = append(found, x.member)
	}
	for _, a := range x.args {
		found = a.ownMembers(found)
	}
	return found
}
