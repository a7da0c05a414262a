package vm

import (
	"math/bits"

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
	// Float32 and Float64 are carried by their bits, like Unsigned. They are told
	// apart so that a save notices when a leaf's memory changes from one to another.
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

func scalar(size uint8, class Class) Shape {
	return Shape{Size: uint32(size), Align: uint32(size), Fields: []Field{{0, size, class}}}
}

func bitsetSize(bits int) uint32 { return uint32(bits+7) / 8 }

func array(n uint32, size uint8) Shape {
	shape := Shape{Size: n * uint32(size), Align: uint32(size)}
	for i := range n {
		shape.Fields = append(shape.Fields, Field{i * uint32(size), size, Unsigned})
	}
	return shape
}

// ShapeOf returns how a variable of the given type is stored.
func ShapeOf(t blob.Type) Shape { return typeShapes[t] }

var typeShapes = [...]Shape{
	blob.TypeBool:     scalar(1, Bool),
	blob.TypeInt:      scalar(8, Signed),
	blob.TypeFloat:    scalar(8, Unsigned),
	blob.TypeDuration: scalar(8, Signed),
	blob.TypeEntity:   scalar(8, EntityClass),
	blob.TypeSymbol:   scalar(4, SymbolClass),
	blob.TypeVec2:     array(2, 8),
	blob.TypeVec3:     array(3, 8),
}

// Cell is a piece of a record.
type Cell struct {
	Shape
	Offset uint32
	// Key, if set, names a kept cell across versions of a tree.
	Key string
	// initial is the first word of the cell in a new record.
	initial int64
}

// usage counts bytes for each alignment: 8, 4, 2 and 1. Giving each a region
// of its own leaves no padding between nodes.
type usage [4]uint32

// layout places storage in a record. Kept storage is a node's alone. Running
// storage is handed out like a stack, so branches that never run together
// overlap.
type layout struct {
	kept, running, peak usage
	placed              []placement
}

// placement is an offset that counts from the start of its region until finish.
type placement struct {
	offset  *uint32
	region  int
	running bool
}

func (l *layout) place(shape Shape, running bool, offsets ...*uint32) {
	region := 3 - bits.TrailingZeros32(min(max(shape.Align, 1), 8))
	used := &l.kept
	if running {
		used = &l.running
	}
	for _, offset := range offsets {
		*offset = used[region]
		l.placed = append(l.placed, placement{offset, region, running})
	}
	used[region] += shape.Size
	l.peak = l.peak.atLeast(l.running)
}

func (u usage) atLeast(other usage) usage {
	for i := range u {
		u[i] = max(u[i], other[i])
	}
	return u
}

// finish makes the offsets final and returns the size of a record.
func (l *layout) finish() uint32 {
	if len(l.placed) == 0 {
		return 0
	}
	var starts usage
	size := headerSize
	for region := range starts {
		starts[region] = size
		size += l.kept[region] + l.peak[region]
	}
	for _, p := range l.placed {
		*p.offset += starts[p.region]
		if p.running {
			*p.offset += l.kept[p.region]
		}
	}
	return (size + 7) &^ 7
}
