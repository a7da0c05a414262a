package eval

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Unary is an operation on a value.
type Unary = func(v value.Value) value.Value

// Binary is an operation on two values, in the order that [Expr.Operands] gives.
type Binary = func(a, b value.Value) value.Value

var m Math

// Operands returns the two arguments of x, with a factor to the right of its duration or vector.
func (x *Expr) Operands() (left, right *Expr) {
	if x.Op == blob.OpMul && x.Args[0].Type != x.Type {
		return x.Args[1], x.Args[0]
	}
	return x.Args[0], x.Args[1]
}

// Unary returns what x makes of its first argument. Any others are constants.
func (x *Expr) Unary() Unary {
	switch t := x.Args[0].Type; {
	case x.Op == blob.OpIn:
		return among(t, x.Args[1:])
	case x.Op == blob.OpCurve:
		return curve(x.Args[1:])
	case x.Op == blob.OpAxis:
		axis := x.Axis
		return func(v value.Value) value.Value { return value.Value{X: [...]uint64{v.X, v.Y, v.Z}[axis]} }
	case x.Op == OpWiden:
		return toFloat
	case x.Op == blob.OpLength:
		return func(v value.Value) value.Value { return value.OfFloat(m.Length(v.Vector())) }
	case x.Op == blob.OpNot:
		return func(v value.Value) value.Value { return value.Value{X: v.X ^ 1} }
	case x.Op == blob.OpNormalize:
		return func(v value.Value) value.Value { return shaped(m.Normalized(v.Vector()), t) }
	case value.Width(t) > 1:
		return func(v value.Value) value.Value { return shaped(m.Opposite(v.Vector()), t) }
	case t == blob.TypeFloat:
		return floatFunctions[x.Op]
	}
	return intFunctions[x.Op]
}

var floatFunctions = map[blob.Op]Unary{
	blob.OpFloor: func(v value.Value) value.Value { return value.OfInt(m.Floor(v.Float())) },
	blob.OpNeg:   func(v value.Value) value.Value { return value.OfFloat(-v.Float()) },
	blob.OpAbs:   func(v value.Value) value.Value { return value.OfFloat(m.Abs(v.Float())) },
}

var intFunctions = map[blob.Op]Unary{
	blob.OpFloor: func(v value.Value) value.Value { return v },
	blob.OpNeg:   func(v value.Value) value.Value { return value.OfInt(-v.Int()) },
	blob.OpAbs:   func(v value.Value) value.Value { return value.OfInt(max(v.Int(), -v.Int())) },
}

func toFloat(v value.Value) value.Value { return value.OfFloat(float64(v.Int())) }

func shaped(v vector, t blob.Type) value.Value {
	if t == blob.TypeVec2 {
		v = m.Flat(v)
	}
	return v.Value()
}

// Binary returns what x makes of its two arguments.
func (x *Expr) Binary() Binary {
	left, right := x.Operands()
	onFloats, t := floatArithmetic[x.Op], x.Type
	switch {
	case t == blob.TypeBool:
		return comparison(x.Op, left.Type)
	case value.Width(left.Type) > 1:
		return onVectors(x.Op, t)
	case left.Type == blob.TypeDuration && right.Type == blob.TypeFloat:
		return func(a, b value.Value) value.Value { return value.OfInt(m.Round(onFloats(toFloat(a), b).Float())) }
	case left.Type == blob.TypeDuration && t == blob.TypeFloat:
		return func(a, b value.Value) value.Value { return onFloats(toFloat(a), toFloat(b)) }
	case t == blob.TypeFloat:
		return onFloats
	}
	return intArithmetic[x.Op]
}

func onVectors(op blob.Op, t blob.Type) Binary {
	switch op {
	case blob.OpDistance:
		return func(a, b value.Value) value.Value { return value.OfFloat(m.Distance(a.Vector(), b.Vector())) }
	case blob.OpDot:
		return func(a, b value.Value) value.Value { return value.OfFloat(m.Dot(a.Vector(), b.Vector())) }
	case blob.OpAdd:
		return func(a, b value.Value) value.Value { return m.Sum(a.Vector(), b.Vector()).Value() }
	case blob.OpSub:
		return func(a, b value.Value) value.Value { return m.Difference(a.Vector(), b.Vector()).Value() }
	case blob.OpMul:
		return func(a, b value.Value) value.Value { return shaped(m.Scaled(a.Vector(), b.Float()), t) }
	}
	return func(a, b value.Value) value.Value { return shaped(m.Divided(a.Vector(), b.Float()), t) }
}

// comparison returns a comparison of two values of a type.
//
//go:noinline
func comparison(op blob.Op, t blob.Type) Binary {
	switch {
	case value.Width(t) > 1:
		equal := op == blob.OpEq
		return func(a, b value.Value) value.Value { return value.OfBool((a.Vector() == b.Vector()) == equal) }
	case t == blob.TypeFloat:
		return floatComparisons[op]
	}
	return intComparisons[op]
}

//go:noinline
func among(t blob.Type, constants []*Expr) Unary {
	equal := comparison(blob.OpEq, t)
	return func(v value.Value) value.Value {
		for _, c := range constants {
			if equal(v, c.Constant).X != 0 {
				return value.OfBool(true)
			}
		}
		return value.OfBool(false)
	}
}

//go:noinline
func curve(constants []*Expr) Unary {
	points := make([]vector, len(constants))
	for i, c := range constants {
		points[i] = c.Constant.Vector()
	}
	return func(v value.Value) value.Value { return value.OfFloat(m.Curve(v.Float(), points...)) }
}

var floatArithmetic = map[blob.Op]Binary{
	blob.OpAdd: func(a, b value.Value) value.Value { return value.OfFloat(a.Float() + b.Float()) },
	blob.OpSub: func(a, b value.Value) value.Value { return value.OfFloat(a.Float() - b.Float()) },
	blob.OpMul: func(a, b value.Value) value.Value { return value.OfFloat(a.Float() * b.Float()) },
	blob.OpMin: func(a, b value.Value) value.Value { return value.OfFloat(min(a.Float(), b.Float())) },
	blob.OpMax: func(a, b value.Value) value.Value { return value.OfFloat(max(a.Float(), b.Float())) },
	blob.OpDiv: func(a, b value.Value) value.Value { return value.OfFloat(m.Quotient(a.Float(), b.Float())) },
	blob.OpMod: func(a, b value.Value) value.Value { return value.OfFloat(m.Remainder(a.Float(), b.Float())) },
}

var intArithmetic = map[blob.Op]Binary{
	blob.OpAdd: func(a, b value.Value) value.Value { return value.OfInt(a.Int() + b.Int()) },
	blob.OpSub: func(a, b value.Value) value.Value { return value.OfInt(a.Int() - b.Int()) },
	blob.OpMul: func(a, b value.Value) value.Value { return value.OfInt(a.Int() * b.Int()) },
	blob.OpMin: func(a, b value.Value) value.Value { return value.OfInt(min(a.Int(), b.Int())) },
	blob.OpMax: func(a, b value.Value) value.Value { return value.OfInt(max(a.Int(), b.Int())) },
	blob.OpDiv: func(a, b value.Value) value.Value { return value.OfInt(m.IntQuotient(a.Int(), b.Int())) },
	blob.OpMod: func(a, b value.Value) value.Value { return value.OfInt(m.IntRemainder(a.Int(), b.Int())) },
}

var floatComparisons = map[blob.Op]Binary{
	blob.OpEq: func(a, b value.Value) value.Value { return value.OfBool(a.Float() == b.Float()) },
	blob.OpNe: func(a, b value.Value) value.Value { return value.OfBool(a.Float() != b.Float()) },
	blob.OpLt: func(a, b value.Value) value.Value { return value.OfBool(a.Float() < b.Float()) },
	blob.OpLe: func(a, b value.Value) value.Value { return value.OfBool(a.Float() <= b.Float()) },
	blob.OpGt: func(a, b value.Value) value.Value { return value.OfBool(a.Float() > b.Float()) },
	blob.OpGe: func(a, b value.Value) value.Value { return value.OfBool(a.Float() >= b.Float()) },
}

var intComparisons = map[blob.Op]Binary{
	blob.OpEq: func(a, b value.Value) value.Value { return value.OfBool(a.X == b.X) },
	blob.OpNe: func(a, b value.Value) value.Value { return value.OfBool(a.X != b.X) },
	blob.OpLt: func(a, b value.Value) value.Value { return value.OfBool(a.Int() < b.Int()) },
	blob.OpLe: func(a, b value.Value) value.Value { return value.OfBool(a.Int() <= b.Int()) },
	blob.OpGt: func(a, b value.Value) value.Value { return value.OfBool(a.Int() > b.Int()) },
	blob.OpGe: func(a, b value.Value) value.Value { return value.OfBool(a.Int() >= b.Int()) },
}
