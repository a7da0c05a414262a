// Package catalog declares the list of leaves: what a game offers its trees.
// The game writes it as JSON, and the tools read it.
package catalog

import (
	"encoding/json"
	"io"
)

// Version is that of the lists that this release writes. Version 1 has only leaves.
const Version = 2

// The kinds of leaves.
const (
	Action    = "action"
	Condition = "condition"
	Scorer    = "scorer"
	Parent    = "parent"
	Intent    = "intent"
	Hook      = "hook"
)

// Any is the type of what cannot be checked: a parameter that the leaf decodes
// itself, or an element of a type that holds a list of itself.
const Any = "any"

// List is what a leaves file holds. Each part is sorted by name.
type List struct {
	Version int    `json:"version"`
	Leaves  []Leaf `json:"leaves"`
	// Components go by their names in expressions. Two may have one name, which
	// is an error only for a tree that uses it.
	Components []Field  `json:"components,omitempty"`
	Resources  []Field  `json:"resources,omitempty"`
	Enums      []Enum   `json:"enums,omitempty"`
	Signals    []Signal `json:"signals,omitempty"`
	// Variables are those for which the game has a handle.
	Variables []Variable `json:"variables,omitempty"`
}

// Leaf is something that the game has bound to a name.
type Leaf struct {
	Name   string  `json:"name"`
	Kind   string  `json:"kind"`
	Params []Param `json:"params,omitempty"`
	// Open says that the leaf takes any parameters.
	Open bool `json:"open,omitempty"`
}

// Param is a parameter of a leaf.
type Param struct {
	Name string `json:"name"`
	// Type is the name of a variable type, or [Any].
	Type string `json:"type"`
	// Enum names the enum of an int, if it has one.
	Enum    string `json:"enum,omitempty"`
	Default any    `json:"default,omitempty"`
	Out     bool   `json:"out,omitempty"`
	// Var says that the leaf reads and writes the variable itself, so their types must be equal.
	Var bool `json:"var,omitempty"`
	// Shape is the Go type, where Type does not say which values fit it.
	Shape *Shape `json:"shape,omitempty"`
}

// Shape describes the Go type of a parameter, or of a part of one.
type Shape struct {
	// Name is set for the field of a struct, and Axis if that is the X, Y or Z of a vector.
	Name string `json:"name,omitempty"`
	Axis string `json:"axis,omitempty"`
	// Kind is a variable type, a sized number such as "uint8", [Any], "none", or
	// one of "struct", "slice", "array", "map" and "ptr".
	Kind string `json:"kind"`
	// Text says that the type decodes text itself.
	Text    bool    `json:"text,omitempty"`
	Fields  []Shape `json:"fields,omitempty"`
	Element *Shape  `json:"element,omitempty"`
	Length  int     `json:"length,omitempty"`
}

// Field is a component, a resource, or a part of one.
type Field struct {
	// Name is empty for the element of a list.
	Name string `json:"name,omitempty"`
	// GoType spells the type for messages. It is optional.
	GoType string `json:"go,omitempty"`
	// Type names the variable type as which an expression reads the whole field.
	// It is empty if there is none, as for most structs and for a string.
	Type string `json:"type,omitempty"`
	// Enum names the enum of an int, if it has one.
	Enum string `json:"enum,omitempty"`
	// Fields are the exported fields of a struct, promoted ones too. A struct
	// that is a vector has both a Type and Fields.
	Fields []Field `json:"fields,omitempty"`
	// Element is set for an array or a slice, and Length for an array.
	Element *Field `json:"element,omitempty"`
	Length  int    `json:"length,omitempty"`
	// Relation says that a component has a target.
	Relation bool `json:"relation,omitempty"`
}

// Enum is an integer type whose values have names.
type Enum struct {
	Name   string           `json:"name"`
	Values map[string]int64 `json:"values"`
}

// Signal is a signal that carries a value.
type Signal struct {
	Name string `json:"name"`
	// Type is the name of a variable type.
	Type string `json:"type"`
}

// Variable is a variable of trees that the game reads or writes by its name.
type Variable struct {
	Name string `json:"name"`
	// Type is the name of a variable type.
	Type string `json:"type"`
}

// Write writes the list as a leaves file.
func (l *List) Write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(l)
}
