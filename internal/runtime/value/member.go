package value

import (
	"reflect"
	"strconv"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Member is a part of a component, of a resource or of a list's element, as an
// expression reads it. Its offsets count from the start of that whole.
type Member struct {
	// Type is auto if the part is no value.
	Type blob.Type
	// Parts has an element for each axis of a vector, else one.
	Parts []Part
	// Enum is set for an int whose values have names, and List for an array or a slice.
	Enum *Enum
	List *List

	// Whole is the type of the component or the resource.
	Whole  reflect.Type
	Column Column
	// Missing is the fault of an agent that lacks the component.
	Missing error
	// Find returns another entity's component, or nil.
	Find func(Entity) unsafe.Pointer
	// Target, for a relation, returns an entity's live target or else no entity.
	Target func(Entity) Entity

	// Resource returns the resource, or nil while the world has none.
	Resource func() unsafe.Pointer
}

// List describes an array or a slice.
type List struct {
	// Stride is the size of an element.
	Offset, Stride uintptr
	Slice          bool
	// Length is that of an array.
	Length int
	// Element resolves a path, which may be empty, within an element.
	Element func(path string) (*Member, error)
}

// Enum holds the names of an integer type's values.
type Enum struct {
	Name   string
	Values map[string]int64
}

// Number returns what a name stands for. A nil Enum has no names.
func (e *Enum) Number(name string) (number int64, known bool) {
	if e != nil {
		number, known = e.Values[name]
	}
	return number, known
}

// format returns a value's name, the first in the alphabet, or else its number.
func (e *Enum) format(number int64) string {
	first := ""
	for name, n := range e.Values {
		if n == number && (first == "" || name < first) {
			first = name
		}
	}
	if first == "" {
		return strconv.FormatInt(number, 10)
	}
	return first
}

// Read returns the member's value, given the whole that it lies in.
func (m *Member) Read(whole unsafe.Pointer) (v Value) {
	v.X = m.Parts[0].Load(whole)
	if len(m.Parts) > 1 {
		v.Y = m.Parts[1].Load(whole)
	}
	if len(m.Parts) > 2 {
		v.Z = m.Parts[2].Load(whole)
	}
	return v
}

// Column is a component that blocks map.
type Column struct {
	// Index is the same for a Go type in every world of the process.
	Index uint16
	Size  uintptr
}
