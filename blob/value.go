package blob

import (
	"github.com/thicket/thicket/internal/lang/kinds"
)

// Type is the type of a variable or an expression. The numbers are stored in
// .btb files and saves.
type Type uint8

// The types.
const (
	// TypeAuto is a type that is known only once the tree meets the game.
	TypeAuto Type = iota
	TypeBool
	TypeInt
	TypeFloat
	TypeDuration
	TypeEntity
	TypeSymbol
	TypeVec2
	TypeVec3
)

// String returns the type's name in a tree file.
func (t Type) String() string {
	if !t.valid() {
		return unnamed("type", t)
	}
	return t.row().Name
}

func (t Type) valid() bool { return int(t) < len(kinds.ValueTypes) }

// row returns that of auto for an unknown type.
func (t Type) row() *kinds.ValueType {
	if !t.valid() {
		t = TypeAuto
	}
	return &kinds.ValueTypes[t]
}

func (t Type) number() bool  { return t.row().Number }
func (t Type) ordered() bool { return t.row().Ordered }
func (t Type) vector() bool  { return t.row().Floats > 1 }

// Value is a constant. The fields that its type does not use are zero. The
// only constant entity is no entity.
type Value struct {
	Type Type
	// Int holds a bool as 0 or 1, an int, or a duration in nanoseconds.
	Int int64
	// Float holds a float in its first element, or a vector.
	Float [3]float64
	// Text holds a symbol.
	Text string
}
