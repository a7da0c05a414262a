package eval

import (
	"math"

	"github.com/thicket/thicket/internal/runtime/value"
)

type vector = value.Vector

// Math has the operations that Go lacks, or defines otherwise. They are methods so
// that generated code, which calls them as the interpreter does, needs one name for all.
//
// The conversions to float64 stop a fused multiply-add, which rounds differently
// on some processors.
type Math struct{}

// Quotient divides, and gives 0 for a division by zero.
func (Math) Quotient(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// Remainder is math.Mod, and gives 0 for a division by zero.
func (Math) Remainder(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return math.Mod(a, b)
}

// IntQuotient is Quotient for ints.
func (Math) IntQuotient(a, b int64) int64 {
	if b == 0 {
		return 0
	}
	return a / b
}

// IntRemainder is Remainder for ints.
func (Math) IntRemainder(a, b int64) int64 {
	if b == 0 {
		return 0
	}
	return a % b
}

// Abs drops the sign.
func (Math) Abs(x float64) float64 { return math.Abs(x) }

// Floor rounds down to an int.
func (Math) Floor(x float64) int64 { return saturate(math.Floor(x)) }

// Round rounds to the nearest int, as a duration is to nanoseconds.
func (Math) Round(x float64) int64 { return saturate(math.Round(x)) }

// saturate makes an int of a whole number. Go leaves the conversion of NaN and of
// huge floats to the processor, so they are settled here.
func saturate(whole float64) int64 {
	switch {
	case math.IsNaN(whole):
		return 0
	case whole >= math.MaxInt64:
		return math.MaxInt64
	}
	return int64(max(whole, math.MinInt64))
}

// Sum adds two vectors.
func (Math) Sum(a, b vector) value.Vector { return vector{X: a.X + b.X, Y: a.Y + b.Y, Z: a.Z + b.Z} }

// Difference subtracts two vectors.
func (Math) Difference(a, b vector) value.Vector {
	return vector{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z}
}

// Opposite negates a vector.
func (Math) Opposite(v vector) value.Vector { return vector{X: -v.X, Y: -v.Y, Z: -v.Z} }

// Scaled multiplies a vector by a number.
func (Math) Scaled(v vector, by float64) value.Vector {
	return vector{X: float64(v.X * by), Y: float64(v.Y * by), Z: float64(v.Z * by)}
}

// Divided divides a vector by a number, as Quotient does.
func (Math) Divided(v vector, by float64) value.Vector {
	if by == 0 {
		return vector{}
	}
	return vector{X: v.X / by, Y: v.Y / by, Z: v.Z / by}
}

// Flat makes a vec2 of a result, whose Z an infinite factor may have made NaN.
func (Math) Flat(v vector) value.Vector { return vector{X: v.X, Y: v.Y} }

// Dot returns the dot product.
func (Math) Dot(a, b vector) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Length returns a vector's length.
func (m Math) Length(v vector) float64 { return math.Sqrt(m.Dot(v, v)) }

// Distance returns that between two points.
func (Math) Distance(a, b vector) float64 {
	x, y, z := a.X-b.X, a.Y-b.Y, a.Z-b.Z
	return math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
}

// Normalized returns the direction of a vector, or zero if it has none.
func (m Math) Normalized(v vector) value.Vector { return m.Divided(v, m.Length(v)) }

// Curve returns the height at x of the line through points whose X ascend.
func (Math) Curve(x float64, points ...vector) float64 {
	if math.IsNaN(x) {
		return x
	}
	from := points[0]
	if x <= from.X {
		return from.Y
	}
	for _, to := range points[1:] {
		if x < to.X {
			return from.Y + float64((to.Y-from.Y)*((x-from.X)/(to.X-from.X)))
		}
		from = to
	}
	return from.Y
}

// Leads reports whether the score a beats b by more than margin. Any number beats NaN.
func (Math) Leads(a, b, margin float64) bool { return a > b+margin || math.IsNaN(b) && !math.IsNaN(a) }
