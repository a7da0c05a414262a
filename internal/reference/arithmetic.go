package reference

import (
	"math"

	"github.com/thicket/thicket/blob"
)

// arithmetic builds the operations whose operands have one type. The parts of a
// [Value] that a type does not use are zero and stay so, which lets one
// function serve ints, floats and vectors.
func arithmetic(op blob.Op, x, y, z evaluator) evaluator {
	switch op {
	case blob.OpNeg:
		return func(a *Agent) Value { v := x(a); return Value{-v.Int, -v.X, -v.Y, -v.Z} }
	case blob.OpAbs:
		return func(a *Agent) Value { v := x(a); return Value{Int: max(v.Int, -v.Int), X: math.Abs(v.X)} }
	case blob.OpAdd:
		return func(a *Agent) Value { v, w := x(a), y(a); return Value{v.Int + w.Int, v.X + w.X, v.Y + w.Y, v.Z + w.Z} }
	case blob.OpSub:
		return func(a *Agent) Value { return difference(x(a), y(a)) }
	case blob.OpMod:
		return func(a *Agent) Value { return remainder(x(a), y(a)) }
	case blob.OpMin:
		return func(a *Agent) Value { return least(x(a), y(a)) }
	case blob.OpMax:
		return func(a *Agent) Value { return most(x(a), y(a)) }
	case blob.OpClamp:
		return func(a *Agent) Value { return least(most(x(a), y(a)), z(a)) }
	case blob.OpDistance:
		return func(a *Agent) Value {
			d := difference(x(a), y(a))
			// The conversions keep each product rounded on every processor.
			return Value{X: math.Sqrt(float64(d.X*d.X) + float64(d.Y*d.Y) + float64(d.Z*d.Z))}
		}
	}
	panic("reference: no rule for the operation " + op.String())
}

func difference(v, w Value) Value { return Value{v.Int - w.Int, v.X - w.X, v.Y - w.Y, v.Z - w.Z} }
func least(v, w Value) Value      { return Value{Int: min(v.Int, w.Int), X: min(v.X, w.X)} }
func most(v, w Value) Value       { return Value{Int: max(v.Int, w.Int), X: max(v.X, w.X)} }

func remainder(v, w Value) (rest Value) {
	if w.Int != 0 {
		rest.Int = v.Int % w.Int
	}
	if w.X != 0 {
		rest.X = math.Mod(v.X, w.X)
	}
	return rest
}

// product builds a multiplication or a division.
func product(op blob.Op, typ blob.Type, left, right expression) evaluator {
	if op == blob.OpMul && left.typ != typ {
		left, right = right, left
	}
	x, y, apply := left.eval, right.eval, func(v, w float64) float64 { return v * w }
	if op == blob.OpDiv {
		apply = quotient
	}
	switch {
	case left.typ == blob.TypeDuration && right.typ == blob.TypeDuration:
		return func(a *Agent) Value { return Value{X: quotient(float64(x(a).Int), float64(y(a).Int))} }
	case left.typ == blob.TypeDuration && right.typ == blob.TypeFloat:
		return func(a *Agent) Value { return Value{Int: nanoseconds(apply(float64(x(a).Int), y(a).X))} }
	case floats(typ) == 0 && op == blob.OpDiv:
		return func(a *Agent) Value { return Value{Int: quotient(x(a).Int, y(a).Int)} }
	case floats(typ) == 0:
		return func(a *Agent) Value { return Value{Int: x(a).Int * y(a).Int} }
	case typ == blob.TypeFloat:
		return func(a *Agent) Value { return Value{X: apply(x(a).X, y(a).X)} }
	}
	return func(a *Agent) Value {
		v, factor := x(a), y(a).X
		if v.X, v.Y = apply(v.X, factor), apply(v.Y, factor); typ == blob.TypeVec3 {
			v.Z = apply(v.Z, factor)
		}
		return v
	}
}

func quotient[T int64 | float64](v, w T) T {
	if w == 0 {
		return 0
	}
	return v / w
}

// nanoseconds rounds to the nearest duration that exists. NaN gives 0.
func nanoseconds(v float64) int64 {
	switch {
	case math.IsNaN(v):
		return 0
	case v >= 0x1p63:
		return math.MaxInt64
	case v <= -0x1p63:
		return math.MinInt64
	}
	return int64(math.Round(v))
}
