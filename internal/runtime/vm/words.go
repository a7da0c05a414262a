package vm

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Expressions compute with words: a float by its bits, an entity by both its
// numbers, and everything else as an int64. This file moves words to and from
// typed memory. Its callers vouch that the address holds the stated type.

func loadWord(at unsafe.Pointer, t blob.Type, axis int) uint64 {
	switch t {
	case blob.TypeBool:
		return uint64(*(*uint8)(at))
	case blob.TypeSymbol:
		return uint64(*(*Symbol)(at))
	case blob.TypeEntity:
		return (*Entity)(at).Bits()
	}
	return *(*uint64)(unsafe.Add(at, 8*axis))
}

func storeWord(at unsafe.Pointer, t blob.Type, axis int, word uint64) {
	switch t {
	case blob.TypeBool:
		*(*bool)(at) = word != 0
	case blob.TypeSymbol:
		*(*Symbol)(at) = Symbol(word)
	case blob.TypeEntity:
		*(*Entity)(at) = entityOf(word)
	default:
		*(*uint64)(unsafe.Add(at, 8*axis)) = word
	}
}

type number interface {
	uint8 | uint16 | uint32 | uint | int8 | int16 | int32 | int | int64 | float32 | float64
}

// store writes a word of type t to the part of a struct. An int that the part
// cannot hold becomes the nearest that it can.
func (p Part) store(base unsafe.Pointer, word uint64, t blob.Type) {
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
		*(*Entity)(at) = entityOf(word)
	}
}

func (p Part) isInteger() bool { return p.Kind >= reflect.Int && p.Kind <= reflect.Uint64 }

func storeClamped[T number](at unsafe.Pointer, n, lo, hi int64) { *(*T)(at) = T(min(max(n, lo), hi)) }

// Load returns the field of the storage at base, sign-extended if it is signed.
func (f Field) Load(base unsafe.Pointer) uint64 {
	at := unsafe.Add(base, f.Offset)
	var word uint64
	switch {
	case f.Class == EntityClass:
		return (*Entity)(at).Bits()
	case f.Size == 1:
		word = uint64(*(*uint8)(at))
	case f.Size == 2:
		word = uint64(*(*uint16)(at))
	case f.Size == 4:
		word = uint64(*(*uint32)(at))
	default:
		word = *(*uint64)(at)
	}
	if spare := 64 - 8*f.Size; f.Class == Signed {
		word = uint64(int64(word<<spare) >> spare)
	}
	return word
}

// Store is the reverse of [Field.Load].
func (f Field) Store(base unsafe.Pointer, word uint64) {
	switch at := unsafe.Add(base, f.Offset); {
	case f.Class == EntityClass:
		*(*Entity)(at) = entityOf(word)
	case f.Class == Bool:
		*(*bool)(at) = word != 0
	case f.Size == 1:
		*(*uint8)(at) = uint8(word)
	case f.Size == 2:
		*(*uint16)(at) = uint16(word)
	case f.Size == 4:
		*(*uint32)(at) = uint32(word)
	default:
		*(*uint64)(at) = word
	}
}
