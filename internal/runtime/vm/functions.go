package vm

import (
	"math"

	"github.com/thicket/thicket/blob"
)

// The conversions to float64 in this file stop a fused multiply-add, which
// rounds differently on some processors.

func dot(a, b value) value {
	ax, ay, az := a.axes()
	bx, by, bz := b.axes()
	return floatValue(float64(ax*bx) + float64(ay*by) + float64(az*bz))
}

func length(v value) value { return floatValue(math.Sqrt(dot(v, v).float())) }

func distance(a, b value) value {
	ax, ay, az := a.axes()
	bx, by, bz := b.axes()
	dx, dy, dz := ax-bx, ay-by, az-bz
	return floatValue(math.Sqrt(float64(dx*dx) + float64(dy*dy) + float64(dz*dz)))
}

// normalizer relies on a division by zero giving zero.
//
//go:noinline
func normalizer(vector blob.Type) func(value) value {
	divide := byAxis(floatArithmetic[blob.OpDiv], vector, blob.TypeFloat)
	return func(v value) value { return divide(v, length(v)) }
}

func floor(v value) value { return saturate(math.Floor(v.float())) }

// saturate makes an int of a whole number. Go leaves the conversion of NaN and of
// huge floats to the processor, so they are settled here.
func saturate(whole float64) value {
	switch {
	case math.IsNaN(whole):
		return value{}
	case whole >= math.MaxInt64:
		return intValue(math.MaxInt64)
	}
	return intValue(int64(max(whole, math.MinInt64)))
}

func constantsOf(args []*expr) []value {
	constants := make([]value, len(args))
	for i, arg := range args {
		constants[i] = arg.constant
	}
	return constants
}

// among returns the test of "in".
//
//go:noinline
func among(t blob.Type, constants []value) func(value) value {
	equal := comparison(blob.OpEq, t)
	return func(v value) value {
		for _, constant := range constants {
			if equal(v, constant).x != 0 {
				return boolValue(true)
			}
		}
		return boolValue(false)
	}
}

// curve returns the function through points whose X ascend.
//
//go:noinline
func curve(points []value) func(value) value {
	return func(v value) value {
		x := v.float()
		if math.IsNaN(x) {
			return v
		}
		x0, y0, _ := points[0].axes()
		if x <= x0 {
			return floatValue(y0)
		}
		for _, point := range points[1:] {
			x1, y1, _ := point.axes()
			if x < x1 {
				return floatValue(y0 + float64((y1-y0)*((x-x0)/(x1-x0))))
			}
			x0, y0 = x1, y1
		}
		return floatValue(y0)
	}
}
