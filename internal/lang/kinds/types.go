package kinds

import "slices"

// ValueType describes a type of variables and expressions.
type ValueType struct {
	Name string
	// Int, Text and Floats say which parts of a blob.Value hold a constant.
	Int, Text bool
	Floats    int
	// Number says that it mixes with other numbers, and Ordered that "<" takes it.
	Number, Ordered bool
}

// ValueTypes is indexed by blob.Type. The caller must not change it.
var ValueTypes = []ValueType{
	{Name: "auto"},
	{Name: "bool", Int: true},
	{Name: "int", Int: true, Number: true, Ordered: true},
	{Name: "float", Floats: 1, Number: true, Ordered: true},
	{Name: "duration", Int: true, Ordered: true},
	{Name: "entity"},
	{Name: "symbol", Text: true},
	{Name: "vec2", Floats: 2},
	{Name: "vec3", Floats: 3},
}

// TypeNumber returns the blob.Type with that name, or that of auto if there is none.
func TypeNumber(name string) uint8 {
	return uint8(max(0, slices.IndexFunc(ValueTypes, func(t ValueType) bool { return t.Name == name })))
}
