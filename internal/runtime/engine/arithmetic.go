package engine

import (
	"math"

	"github.com/thicket/thicket/blob"
)

// binary applies x's operator to n values on each side, in place.
func binary(x *expr, left, right []uint64, n int) []uint64 {
	l, r := x.args[0].typ, x.args[1].typ
	switch {
	case x.typ == blob.TypeBool:
		return comparison(x.op, l, left, right, n)
	case x.op == blob.OpDistance:
		return distance(left, right, n)
	case x.op == blob.OpMul && l != x.typ:
		// The factor goes to the right of the duration or vector.
		left, right, l, r = right, left, r, l
	}
	switch {
	case l == blob.TypeDuration && r == blob.TypeFloat:
		scaleDurations(x.op, left, right)
	case l == blob.TypeDuration && x.typ == blob.TypeFloat:
		toFloats(left)
		toFloats(right)
		arithmetic(x.op, x.typ, left, right)
	default:
		for start := 0; start < len(left); start += len(right) {
			arithmetic(x.op, x.typ, left[start:][:len(right)], right)
		}
	}
	return left
}

func arithmetic(op blob.Op, t blob.Type, left, right []uint64) {
	switch {
	case op == blob.OpMod && isFloat(t):
		combine(Recast[float64](left), Recast[float64](right), func(a, b float64) float64 {
			if b == 0 {
				return 0
			}
			return math.Mod(a, b)
		})
	case op == blob.OpMod:
		combine(Recast[int64](left), Recast[int64](right), func(a, b int64) int64 {
			if b == 0 {
				return 0
			}
			return a % b
		})
	case isFloat(t):
		calculate(op, Recast[float64](left), Recast[float64](right))
	default:
		calculate(op, Recast[int64](left), Recast[int64](right))
	}
}

func calculate[T int64 | float64](op blob.Op, left, right []T) {
	left = left[:len(right)]
	switch op {
	case blob.OpAdd:
		for i, b := range right {
			left[i] += b
		}
	case blob.OpSub:
		for i, b := range right {
			left[i] -= b
		}
	case blob.OpMul:
		for i, b := range right {
			left[i] *= b
		}
	case blob.OpDiv:
		for i, b := range right {
			if b == 0 {
				left[i] = 0
			} else {
				left[i] /= b
			}
		}
	case blob.OpMin:
		for i, b := range right {
			left[i] = min(left[i], b)
		}
	case blob.OpMax:
		for i, b := range right {
			left[i] = max(left[i], b)
		}
	}
}

func combine[T any](left, right []T, fn func(a, b T) T) {
	for i, b := range right {
		left[i] = fn(left[i], b)
	}
}

func toFloats(words []uint64) {
	apply(words, func(w uint64) uint64 { return math.Float64bits(float64(int64(w))) })
}

// scaleDurations multiplies or divides by floats. Go leaves the conversion of
// NaN and of huge floats to the processor, so they are settled here.
func scaleDurations(op blob.Op, durations, factors []uint64) {
	toFloats(durations)
	arithmetic(op, blob.TypeFloat, durations, factors)
	apply(durations, func(w uint64) uint64 {
		switch v := math.Round(math.Float64frombits(w)); {
		case math.IsNaN(v):
			return 0
		case v >= math.MaxInt64:
			return math.MaxInt64
		default:
			return uint64(int64(max(v, math.MinInt64)))
		}
	})
}

func distance(left, right []uint64, n int) []uint64 {
	from, to := Recast[float64](left), Recast[float64](right)
	for i := range n {
		sum := 0.0
		for at := i; at < len(from); at += n {
			d := from[at] - to[at]
			// The conversion stops a fused multiply-add, which rounds differently.
			sum += float64(d * d)
		}
		from[i] = math.Sqrt(sum)
	}
	return left[:n]
}

func comparison(op blob.Op, t blob.Type, left, right []uint64, n int) []uint64 {
	if isFloat(t) {
		compare(op, Recast[float64](left), Recast[float64](right), left)
	} else {
		compare(op, Recast[int64](left), Recast[int64](right), left)
	}
	for start := n; start < len(left); start += n {
		for i, word := range left[start:][:n] {
			if op == blob.OpEq {
				left[i] &= word
			} else {
				left[i] |= word
			}
		}
	}
	return left[:n]
}

func compare[T int64 | float64](op blob.Op, left, right []T, out []uint64) {
	if op == blob.OpGt || op == blob.OpGe {
		left, right = right, left
	}
	left, out = left[:len(right)], out[:len(right)]
	switch op {
	case blob.OpEq, blob.OpNe:
		negate := one(op == blob.OpNe)
		for i, b := range right {
			out[i] = uint64(one(left[i] == b) ^ negate)
		}
	case blob.OpLt, blob.OpGt:
		for i, b := range right {
			out[i] = uint64(one(left[i] < b))
		}
	default:
		for i, b := range right {
			out[i] = uint64(one(left[i] <= b))
		}
	}
}
