package value

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Value is what an expression gives. A vector has a float for each axis, and zero for
// one that it lacks. Any other value is one word in X: a float by its bits, an entity
// by both its numbers, and the rest as an int64. A Value stays in registers.
type Value struct{ X, Y, Z uint64 }

// OfFloat returns a float as a value.
func OfFloat(f float64) Value { return Value{X: math.Float64bits(f)} }

// OfInt returns an int or a duration as a value.
func OfInt(n int64) Value { return Value{X: uint64(n)} }

// OfBool returns a bool as a value.
func OfBool(b bool) Value { return Value{X: uint64(One(b))} }

// OfConstant returns a tree's constant as a value.
func OfConstant(c blob.Value) Value {
	switch c.Type {
	case blob.TypeSymbol:
		return Value{X: uint64(Intern(c.Text))}
	case blob.TypeFloat:
		return OfFloat(c.Float[0])
	case blob.TypeVec2:
		return Vector{X: c.Float[0], Y: c.Float[1]}.Value()
	case blob.TypeVec3:
		return Vector{X: c.Float[0], Y: c.Float[1], Z: c.Float[2]}.Value()
	}
	return OfInt(c.Int)
}

// Float reads the value as a float.
func (v Value) Float() float64 { return math.Float64frombits(v.X) }

// Int reads the value as an int or a duration.
func (v Value) Int() int64 { return int64(v.X) }

// Vector is a vec2 or a vec3.
type Vector struct{ X, Y, Z float64 }

// Vector reads the value as a vector.
func (v Value) Vector() Vector {
	return Vector{math.Float64frombits(v.X), math.Float64frombits(v.Y), math.Float64frombits(v.Z)}
}

// Value returns the vector as a value.
func (v Vector) Value() Value {
	return Value{math.Float64bits(v.X), math.Float64bits(v.Y), math.Float64bits(v.Z)}
}

// Convert makes a value of one type fit another that accepts it.
func (v Value) Convert(from, to blob.Type) Value {
	if from == blob.TypeInt && to == blob.TypeFloat {
		return OfFloat(float64(v.Int()))
	}
	return v
}

// Key returns one word for all the values of a scalar type that are the [Value.Same].
func (v Value) Key(t blob.Type) uint64 {
	switch x := v.Float(); {
	case t != blob.TypeFloat:
	case x == 0:
		return 0 // -0 equals 0
	case math.IsNaN(x):
		return math.Float64bits(math.NaN()) // processors differ in theirs
	}
	return v.X
}

// Same is equality, except that NaN is the same as itself.
func (v Value) Same(w Value, t blob.Type) bool {
	if v == w || t != blob.TypeFloat && Width(t) == 1 {
		return v == w
	}
	a, b := v.Vector(), w.Vector()
	return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z)) == 0
}

// Width returns how many words a value of the type has.
func Width(t blob.Type) int {
	switch t {
	case blob.TypeVec2:
		return 2
	case blob.TypeVec3:
		return 3
	}
	return 1
}

// Load reads storage that is laid out as the type's [ShapeOf].
func Load(at unsafe.Pointer, t blob.Type) Value {
	switch t {
	case blob.TypeBool:
		return Value{X: uint64(*(*uint8)(at))}
	case blob.TypeSymbol:
		return Value{X: uint64(*(*Symbol)(at))}
	case blob.TypeEntity:
		return Value{X: (*Entity)(at).Bits()}
	case blob.TypeVec2:
		return Value{X: *(*uint64)(at), Y: *Within[uint64](at, 8)}
	case blob.TypeVec3:
		return *(*Value)(at)
	}
	return Value{X: *(*uint64)(at)}
}

// Store is the reverse of [Load].
func (v Value) Store(at unsafe.Pointer, t blob.Type) {
	switch t {
	case blob.TypeBool:
		*(*bool)(at) = v.X != 0
	case blob.TypeSymbol:
		*(*Symbol)(at) = Symbol(v.X)
	case blob.TypeEntity:
		*(*Entity)(at) = EntityOf(v.X)
	case blob.TypeVec2:
		*(*[2]uint64)(at) = [2]uint64{v.X, v.Y}
	case blob.TypeVec3:
		*(*Value)(at) = v
	default:
		*(*uint64)(at) = v.X
	}
}

// Format spells the value. enum may be nil.
func (v Value) Format(t blob.Type, enum *Enum) string {
	switch t {
	case blob.TypeBool:
		return strconv.FormatBool(v.X != 0)
	case blob.TypeInt:
		return cmp.Or(enum, &Enum{}).format(v.Int())
	case blob.TypeDuration:
		return time.Duration(v.X).String()
	case blob.TypeEntity:
		return EntityOf(v.X).String()
	case blob.TypeSymbol:
		return strconv.Quote(Symbol(v.X).String())
	}
	axes := v.Vector()
	var texts []string
	for _, axis := range []float64{axes.X, axes.Y, axes.Z}[:Width(t)] {
		texts = append(texts, strconv.FormatFloat(axis, 'g', 6, 64))
	}
	if len(texts) == 1 {
		return texts[0]
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

// Entity reads the value as an entity.
func (v Value) Entity() Entity { return EntityOf(v.X) }
