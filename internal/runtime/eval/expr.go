// Package eval holds typed expressions, and what their operators compute. Where
// an expression reads an agent or the world is up to whoever runs it.
package eval

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Expr is an expression whose names are resolved, and all of whose parts have a type.
type Expr struct {
	Op       blob.Op
	Type     blob.Type
	Args     []*Expr
	Constant value.Value
	Variable *value.Variable
	// Member is what a path, has or target names, and Name how the tree spells that.
	Member *value.Member
	Name   string
	Axis   int
	// Text spells a variable, or a term that reads the world, for the debugger.
	Text string
	// Worldly says that it reads the world or the clock, so agents cannot sleep.
	Worldly bool
	// Fallible says that it may have no value.
	Fallible bool
}

// The operations that no tree spells.
const (
	// OpVoid has no value. It stands for what an old tree read, and the game has lost.
	OpVoid blob.Op = 0xFE
	// OpWiden turns an int into a float.
	OpWiden blob.Op = 0xFF
)

// Constant returns the expression for a constant.
func Constant(t blob.Type, v value.Value) *Expr { return &Expr{Op: blob.OpConst, Type: t, Constant: v} }

// Int returns the expression for a whole number.
func Int(n int64) *Expr { return Constant(blob.TypeInt, value.OfInt(n)) }

// Variable returns the expression that reads a variable.
func Variable(v *value.Variable) *Expr {
	return &Expr{Op: blob.OpVar, Type: v.Type, Variable: v, Text: v.Spelling()}
}

// Void returns an expression that never has a value.
func Void(t blob.Type) *Expr {
	return &Expr{Op: OpVoid, Type: t, Member: &value.Member{}, Fallible: true}
}

// Apply returns an operation whose result has that type.
func Apply(op blob.Op, t blob.Type, args ...*Expr) *Expr {
	x := &Expr{Op: op, Type: t, Args: args}
	for _, arg := range args {
		x.Worldly, x.Fallible = x.Worldly || arg.Worldly, x.Fallible || arg.Fallible
	}
	return x
}

// OnInts is Apply for an operation on two ints, which it carries out if both are constants.
func OnInts(op blob.Op, a, b *Expr) *Expr {
	if a.Op == blob.OpConst && b.Op == blob.OpConst {
		return Constant(blob.TypeInt, intArithmetic[op](a.Constant, b.Constant))
	}
	return Apply(op, blob.TypeInt, a, b)
}

// Widen makes a float of an int, and leaves any other type alone.
func Widen(x *Expr) *Expr {
	switch {
	case x.Type != blob.TypeInt:
		return x
	case x.Op == blob.OpConst:
		return Constant(blob.TypeFloat, x.Constant.Convert(blob.TypeInt, blob.TypeFloat))
	}
	return Apply(OpWiden, blob.TypeFloat, x)
}

// IsPath reports whether x reads a member of a component, a resource or an element.
func (x *Expr) IsPath() bool { return syntax.IsPath(blob.Expr{Op: x.Op}) }

// IsOwnField reports whether x reads a component of the agent itself.
func (x *Expr) IsOwnField() bool { return x.Op == blob.OpField && len(x.Args) == 0 }

// IsPlain reports whether x is a constant or a variable, perhaps widened.
func (x *Expr) IsPlain() bool {
	return x.Op == blob.OpConst || x.Op == blob.OpVar || x.Op == OpWiden && x.Args[0].Op == blob.OpVar
}

// Plain returns the value of an expression that IsPlain, for the agent with that record.
func (x *Expr) Plain(record unsafe.Pointer) value.Value {
	switch x.Op {
	case blob.OpConst:
		return x.Constant
	case OpWiden:
		return toFloat(x.Args[0].Variable.Load(record))
	}
	return x.Variable.Load(record)
}

// Enum returns the names of x's values, if they have any.
func (x *Expr) Enum() *value.Enum {
	switch {
	case x.IsPath():
		return x.Member.Enum
	case x.Op == blob.OpVar:
		return x.Variable.Enum
	}
	return nil
}

// Any reports whether x, which may be nil, or a part of it matches. Parts come after the whole.
func (x *Expr) Any(match func(*Expr) bool) bool {
	return x != nil && (match(x) || slices.ContainsFunc(x.Args, func(arg *Expr) bool { return arg.Any(match) }))
}

// Spell writes x for a listing. A variable has its offset, and constant spells the constants.
func (x *Expr) Spell(constant func(*Expr) string) string {
	name := x.Op.String()
	switch x.Op {
	case blob.OpConst:
		return constant(x)
	case blob.OpVar:
		return SpellVariable(x.Variable)
	case OpVoid:
		return "void"
	case OpWiden:
		name = "float"
	case blob.OpField:
		name = x.Name
	case blob.OpAxis, blob.OpResource, blob.OpIndex, blob.OpHas, blob.OpTarget:
		name += " " + x.Name
	}
	if len(x.Args) == 0 {
		return name
	}
	for _, arg := range x.Args {
		name += " " + arg.Spell(constant)
	}
	return "(" + name + ")"
}

// SpellVariable writes a variable for a listing: its type and its place.
func SpellVariable(v *value.Variable) string {
	if v.Shared != nil {
		return fmt.Sprintf("%s@shared:%s", v.Type, v.Name)
	}
	return fmt.Sprintf("%s@%d", v.Type, v.Offset)
}
