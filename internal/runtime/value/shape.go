package value

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Class says how a stored number is carried to another process or world.
type Class uint8

// The classes. Saves store their numbers.
const (
	Unsigned Class = iota
	Signed
	Bool
	// Time is a reading of the system's clock.
	Time
	EntityClass
	SymbolClass
	// Float32 and Float64 are carried by their bits, with one NaN for all.
	Float32
	Float64
	// NodeIndex is a node of the agent's tree, or 0 for none.
	NodeIndex
)

// Field is one number in a [Shape].
type Field struct {
	Offset uint32
	Size   uint8
	Class  Class
}

// Shape describes pointer-free storage.
type Shape struct {
	Size, Align uint32
	Fields      []Field
	// Owner names the node, if the game chooses the sizes of the fields. A save does
	// not record those, so a number in it may be too large without any damage.
	Owner string
}

// Scalar returns the shape of one number.
func Scalar(size uint8, class Class) Shape {
	return Shape{Size: uint32(size), Align: uint32(size), Fields: []Field{{0, size, class}}}
}

// Array returns the shape of n unsigned numbers.
func Array(n uint32, size uint8) Shape {
	shape := Shape{Size: n * uint32(size), Align: uint32(size)}
	for i := range n {
		shape.Fields = append(shape.Fields, Field{i * uint32(size), size, Unsigned})
	}
	return shape
}

// ShapeOf returns how a variable of the given type is stored.
func ShapeOf(t blob.Type) Shape { return typeShapes[t] }

var typeShapes = [...]Shape{
	blob.TypeBool:     Scalar(1, Bool),
	blob.TypeInt:      Scalar(8, Signed),
	blob.TypeFloat:    floats(1),
	blob.TypeDuration: Scalar(8, Signed),
	blob.TypeEntity:   Scalar(8, EntityClass),
	blob.TypeSymbol:   Scalar(4, SymbolClass),
	blob.TypeVec2:     floats(2),
	blob.TypeVec3:     floats(3),
}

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
		*(*Entity)(at) = EntityOf(word)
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

// Within returns the T at an offset in a record.
func Within[T any](record unsafe.Pointer, offset uint32) *T { return (*T)(unsafe.Add(record, offset)) }

// BytesAt returns some bytes of a record.
func BytesAt(record unsafe.Pointer, offset, size uint32) []byte {
	return unsafe.Slice(Within[byte](record, offset), size)
}

// Bits is a set of small numbers in a record.
type Bits struct{ first *uint8 }

// BitsAt returns the set at an offset in a record.
func BitsAt(record unsafe.Pointer, offset uint32) Bits { return Bits{Within[uint8](record, offset)} }

// BitsSize returns the bytes of a set of the numbers below n.
func BitsSize(n int) uint32 { return uint32(n+7) / 8 }

func (s Bits) byteOf(i int) *uint8 { return (*uint8)(unsafe.Add(unsafe.Pointer(s.first), i>>3)) }

// Has reports whether i is in the set. The zero Bits is empty.
func (s Bits) Has(i int) bool { return s.first != nil && *s.byteOf(i)&(1<<(i&7)) != 0 }

// Add puts i in the set, unless that is the zero Bits.
func (s Bits) Add(i int) {
	if s.first != nil {
		*s.byteOf(i) |= 1 << (i & 7)
	}
}

// One returns 1 for true and 0 for false, without a branch.
func One(b bool) int {
	if b {
		return 1
	}
	return 0
}

func floats(n uint32) Shape {
	shape := Array(n, 8)
	for i := range shape.Fields {
		shape.Fields[i].Class = Float64
	}
	return shape
}
