package blob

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

var typeNames = [...]string{"auto", "bool", "int", "float", "duration", "entity", "symbol", "vec2", "vec3"}

// String returns the type's name in a tree file.
func (t Type) String() string { return nameOf(typeNames[:], "type", t) }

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
