package reference

import (
	"math"

	"github.com/thicket/thicket/blob"
)

// arithmetic builds the operations whose operands have one type. The parts of a
// [Value] that a type does not use are zero and stay so, which lets one
// function serve ints, floats and vectors.
func arithmetic(op blob.Op, typ blob.Type, x, y, z evaluator) evaluator {
	switch op {
	case blob.OpNeg:
		return func(a *Agent) Value { v := x(a); return Value{Int: -v.Int, X: -v.X, Y: -v.Y, Z: -v.Z} }
	case blob.OpAbs:
		return func(a *Agent) Value { v := x(a); return Value{Int: max(v.Int, -v.Int), X: math.Abs(v.X)} }
	case blob.OpAdd:
		return func(a *Agent) Value { return sum(x(a), y(a)) }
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
		return func(a *Agent) Value { return Value{X: length(difference(x(a), y(a)))} }
	case blob.OpLength:
		return func(a *Agent) Value { return Value{X: length(x(a))} }
	case blob.OpDot:
		return func(a *Agent) Value { return Value{X: dot(x(a), y(a))} }
	case blob.OpNormalize:
		return func(a *Agent) Value {
			v := x(a)
			size := length(v)
			v.X, v.Y = quotient(v.X, size), quotient(v.Y, size)
			if typ == blob.TypeVec3 {
				v.Z = quotient(v.Z, size)
			}
			return v
		}
	}
	panic("reference: no rule for the operation " + op.String())
}

// The conversions keep each product rounded on every processor.
func dot(v, w Value) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

func length(v Value) float64 { return math.Sqrt(dot(v, v)) }

func floor(x expression) evaluator {
	if x.typ == blob.TypeInt {
		return x.eval
	}
	return func(a *Agent) Value { return Value{Int: nearest(math.Floor(x.eval(a).X))} }
}

func curve(x evaluator, points []blob.Expr) evaluator {
	return func(a *Agent) Value {
		at, left := x(a).X, points[0].Const.Float
		switch {
		case math.IsNaN(at):
			return Value{X: at}
		case at <= left[0]:
			return Value{X: left[1]}
		}
		for _, point := range points[1:] {
			right := point.Const.Float
			if at < right[0] {
				share := (at - left[0]) / (right[0] - left[0])
				return Value{X: left[1] + float64(share*(right[1]-left[1]))}
			}
			left = right
		}
		return Value{X: left[1]}
	}
}

func difference(v, w Value) Value {
	return Value{Int: v.Int - w.Int, X: v.X - w.X, Y: v.Y - w.Y, Z: v.Z - w.Z}
}
func sum(v, w Value) Value {
	return Value{Int: v.Int + w.Int, X: v.X + w.X, Y: v.Y + w.Y, Z: v.Z + w.Z}
}
func least(v, w Value) Value { return Value{Int: min(v.Int, w.Int), X: min(v.X, w.X)} }
func most(v, w Value) Value  { return Value{Int: max(v.Int, w.Int), X: max(v.X, w.X)} }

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
		return func(a *Agent) Value { return Value{Int: nearest(apply(float64(x(a).Int), y(a).X))} }
	case floats(typ) == 0 && op == blob.OpDiv:
		return func(a *Agent) Value { return Value{Int: quotient(x(a).Int, y(a).Int)} }
	case floats(typ) == 0:
		return func(a *Agent) Value { return Value{Int: x(a).Int * y(a).Int} }
	case typ == blob.TypeFloat:
		return func(a *Agent) Value { return Value{X: apply(x(a).X, y(a).X)} }
	}
	return func(a *Agent) Value {
		v, factor := x(a), y(a).X
		v.X, v.Y = apply(v.X, factor), apply(v.Y, factor)
		if typ == blob.TypeVec3 {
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

// nearest rounds to the nearest int that exists. NaN gives 0.
func nearest(v float64) int64 {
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
