package vm

import (
	"math"

	"github.com/thicket/thicket/blob"
)

const signBit = 1 << 63

// operator builds the evaluator of an operation that needs all its arguments.
func operator(x *expr) evaluator {
	switch {
	case x.op == blob.OpIn:
		return unary(x.args[0], among(x.args[0].typ, constantsOf(x.args[1:])))
	case x.op == blob.OpCurve:
		return unary(x.args[0], curve(constantsOf(x.args[1:])))
	case x.op == blob.OpFloor && x.args[0].typ == blob.TypeInt:
		return x.args[0].eval
	case len(x.args) == 1:
		return unary(x.args[0], unaryFunction(x))
	case x.op == blob.OpClamp:
		atLeast := &expr{eval: binary(x.args[0], x.args[1], arithmetic(blob.OpMax, x.typ))}
		return binary(atLeast, x.args[2], arithmetic(blob.OpMin, x.typ))
	case x.op == blob.OpList:
		plane := binary(x.args[0], x.args[1], func(a, b value) value { return value{x: a.x, y: b.x} })
		if len(x.args) == 2 {
			return plane
		}
		return binary(&expr{eval: plane}, x.args[2], func(a, b value) value { return value{x: a.x, y: a.y, z: b.x} })
	}
	left, right := x.args[0], x.args[1]
	if x.op == blob.OpMul && left.typ != x.typ {
		// The factor goes to the right of the duration or vector.
		left, right = right, left
	}
	return binary(left, right, binaryFunction(x, left.typ, right.typ))
}

func unaryFunction(x *expr) func(value) value {
	switch {
	case x.op == blob.OpAxis:
		axis := x.axis
		return func(v value) value { return value{x: [...]uint64{v.x, v.y, v.z}[axis]} }
	case x.op == opWiden:
		return toFloat
	case x.op == blob.OpFloor:
		return floor
	case x.op == blob.OpLength:
		return length
	case x.op == blob.OpNormalize:
		return normalizer(x.typ)
	case x.op == blob.OpNot:
		return func(v value) value { return value{x: v.x ^ 1} }
	case x.op == blob.OpNeg && width(x.typ) > 1:
		return func(v value) value { return value{x: v.x ^ signBit, y: v.y ^ signBit, z: v.z ^ signBit} }
	case x.op == blob.OpNeg && x.typ == blob.TypeFloat:
		return func(v value) value { return value{x: v.x ^ signBit} }
	case x.op == blob.OpNeg:
		return func(v value) value { return intValue(-v.int()) }
	case x.typ == blob.TypeFloat:
		return func(v value) value { return value{x: v.x &^ signBit} }
	}
	return func(v value) value { return intValue(max(v.int(), -v.int())) }
}

func toFloat(v value) value { return floatValue(float64(v.int())) }

func binaryFunction(x *expr, left, right blob.Type) func(a, b value) value {
	onFloats := arithmetic(x.op, blob.TypeFloat)
	switch {
	case x.typ == blob.TypeBool:
		return comparison(x.op, left)
	case x.op == blob.OpDistance:
		return distance
	case x.op == blob.OpDot:
		return dot
	case left == blob.TypeDuration && right == blob.TypeFloat:
		return func(a, b value) value { return toDuration(onFloats(toFloat(a), b).float()) }
	case left == blob.TypeDuration && x.typ == blob.TypeFloat:
		return func(a, b value) value { return onFloats(toFloat(a), toFloat(b)) }
	case width(x.typ) > 1:
		return byAxis(onFloats, x.typ, right)
	}
	return arithmetic(x.op, x.typ)
}

// byAxis applies an operation on floats to a vector, and a vector or a number.
//
//go:noinline
func byAxis(fn func(a, b value) value, vector, right blob.Type) func(a, b value) value {
	return func(a, b value) value {
		if width(right) == 1 {
			b.y, b.z = b.x, b.x
		}
		result := value{x: fn(value{x: a.x}, value{x: b.x}).x, y: fn(value{x: a.y}, value{x: b.y}).x}
		if width(vector) > 2 {
			result.z = fn(value{x: a.z}, value{x: b.z}).x
		}
		return result
	}
}

// arithmetic returns an operation on two floats, or else on two ints or durations.
func arithmetic(op blob.Op, t blob.Type) func(a, b value) value {
	if t == blob.TypeFloat {
		return floatArithmetic[op]
	}
	return intArithmetic[op]
}

var floatArithmetic = map[blob.Op]func(a, b value) value{
	blob.OpAdd: func(a, b value) value { return floatValue(a.float() + b.float()) },
	blob.OpSub: func(a, b value) value { return floatValue(a.float() - b.float()) },
	blob.OpMul: func(a, b value) value { return floatValue(a.float() * b.float()) },
	blob.OpMin: func(a, b value) value { return floatValue(min(a.float(), b.float())) },
	blob.OpMax: func(a, b value) value { return floatValue(max(a.float(), b.float())) },
	blob.OpDiv: func(a, b value) value {
		if b.float() == 0 {
			return value{}
		}
		return floatValue(a.float() / b.float())
	},
	blob.OpMod: func(a, b value) value {
		if b.float() == 0 {
			return value{}
		}
		return floatValue(math.Mod(a.float(), b.float()))
	},
}

var intArithmetic = map[blob.Op]func(a, b value) value{
	blob.OpAdd: func(a, b value) value { return intValue(a.int() + b.int()) },
	blob.OpSub: func(a, b value) value { return intValue(a.int() - b.int()) },
	blob.OpMul: func(a, b value) value { return intValue(a.int() * b.int()) },
	blob.OpMin: func(a, b value) value { return intValue(min(a.int(), b.int())) },
	blob.OpMax: func(a, b value) value { return intValue(max(a.int(), b.int())) },
	blob.OpDiv: func(a, b value) value {
		if b.int() == 0 {
			return value{}
		}
		return intValue(a.int() / b.int())
	},
	blob.OpMod: func(a, b value) value {
		if b.int() == 0 {
			return value{}
		}
		return intValue(a.int() % b.int())
	},
}

// toDuration rounds to nanoseconds.
func toDuration(nanoseconds float64) value { return saturate(math.Round(nanoseconds)) }

// comparison returns a comparison of two values of a type.
//
//go:noinline
func comparison(op blob.Op, t blob.Type) func(a, b value) value {
	switch {
	case width(t) > 1:
		equal := op == blob.OpEq
		return func(a, b value) value {
			ax, ay, az := a.axes()
			bx, by, bz := b.axes()
			return boolValue((ax == bx && ay == by && az == bz) == equal)
		}
	case t == blob.TypeFloat:
		return floatComparisons[op]
	}
	return intComparisons[op]
}

var floatComparisons = map[blob.Op]func(a, b value) value{
	blob.OpEq: func(a, b value) value { return boolValue(a.float() == b.float()) },
	blob.OpNe: func(a, b value) value { return boolValue(a.float() != b.float()) },
	blob.OpLt: func(a, b value) value { return boolValue(a.float() < b.float()) },
	blob.OpLe: func(a, b value) value { return boolValue(a.float() <= b.float()) },
	blob.OpGt: func(a, b value) value { return boolValue(a.float() > b.float()) },
	blob.OpGe: func(a, b value) value { return boolValue(a.float() >= b.float()) },
}

var intComparisons = map[blob.Op]func(a, b value) value{
	blob.OpEq: func(a, b value) value { return boolValue(a.x == b.x) },
	blob.OpNe: func(a, b value) value { return boolValue(a.x != b.x) },
	blob.OpLt: func(a, b value) value { return boolValue(a.int() < b.int()) },
	blob.OpLe: func(a, b value) value { return boolValue(a.int() <= b.int()) },
	blob.OpGt: func(a, b value) value { return boolValue(a.int() > b.int()) },
	blob.OpGe: func(a, b value) value { return boolValue(a.int() >= b.int()) },
}
