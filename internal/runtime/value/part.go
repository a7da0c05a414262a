package value

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Part locates one number in a Go struct. Its Kind is reflect.Struct for an
// entity, and reflect.String for a symbol's text.
type Part struct {
	Offset uintptr
	Kind   reflect.Kind
}

// Load reads the part of a struct as a word.
func (p Part) Load(base unsafe.Pointer) uint64 {
	switch at := unsafe.Add(base, p.Offset); p.Kind {
	case reflect.Float32:
		return math.Float64bits(float64(*(*float32)(at)))
	case reflect.Bool, reflect.Uint8:
		return uint64(*(*uint8)(at))
	case reflect.Uint16:
		return uint64(*(*uint16)(at))
	case reflect.Uint32:
		return uint64(*(*uint32)(at))
	case reflect.Uint:
		return uint64(*(*uint)(at))
	case reflect.Int8:
		return uint64(*(*int8)(at))
	case reflect.Int16:
		return uint64(*(*int16)(at))
	case reflect.Int32:
		return uint64(*(*int32)(at))
	case reflect.Int:
		return uint64(*(*int)(at))
	case reflect.Struct:
		return (*Entity)(at).Bits()
	default:
		return *(*uint64)(at)
	}
}

type number interface {
	uint8 | uint16 | uint32 | uint | int8 | int16 | int32 | int | int64 | float32 | float64
}

// Store writes a word of type t to the part of a struct. An int that the part
// cannot hold becomes the nearest that it can.
func (p Part) Store(base unsafe.Pointer, word uint64, t blob.Type) {
	at, n, x := unsafe.Add(base, p.Offset), int64(word), math.Float64frombits(word)
	if t == blob.TypeInt {
		x = float64(n)
	}
	switch p.Kind {
	case reflect.Bool:
		*(*bool)(at) = word != 0
	case reflect.Uint8:
		storeClamped[uint8](at, n, 0, math.MaxUint8)
	case reflect.Uint16:
		storeClamped[uint16](at, n, 0, math.MaxUint16)
	case reflect.Uint32:
		storeClamped[uint32](at, n, 0, math.MaxUint32)
	case reflect.Uint:
		storeClamped[uint](at, n, 0, math.MaxInt)
	case reflect.Uint64:
		*(*int64)(at) = max(n, 0)
	case reflect.Int8:
		storeClamped[int8](at, n, math.MinInt8, math.MaxInt8)
	case reflect.Int16:
		storeClamped[int16](at, n, math.MinInt16, math.MaxInt16)
	case reflect.Int32:
		storeClamped[int32](at, n, math.MinInt32, math.MaxInt32)
	case reflect.Int:
		storeClamped[int](at, n, math.MinInt, math.MaxInt)
	case reflect.Int64:
		*(*int64)(at) = n
	case reflect.Float32:
		*(*float32)(at) = float32(x)
	case reflect.Float64:
		*(*float64)(at) = x
	case reflect.String:
		*(*string)(at) = Symbol(word).String()
	case reflect.Struct:
		*(*Entity)(at) = EntityOf(word)
	}
}

// IsInteger reports whether the part is of one of Go's integer types.
func (p Part) IsInteger() bool { return p.Kind >= reflect.Int && p.Kind <= reflect.Uint64 }

func storeClamped[T number](at unsafe.Pointer, n, lo, hi int64) { *(*T)(at) = T(min(max(n, lo), hi)) }
