package value

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Variable is a tree's variable, resolved to its storage.
type Variable struct {
	Name string
	Type blob.Type
	// Offset is its place in the record, unless it is Shared.
	Offset  uint32
	Shared  *Shared
	Default Value
	// Watched says that the tree's own nodes read it, so a change must wake.
	Watched bool
	// Written says that a node or a leaf's parameter of the tree can change it.
	Written bool
	// Source spells the expression of a hidden variable, which no tree can name.
	Source string
	// Enum is set if the tree gives the variable values that have names.
	Enum *Enum
}

// Address returns where the variable lies for the agent with that record.
func (v *Variable) Address(record unsafe.Pointer) unsafe.Pointer {
	if v.Shared != nil {
		return unsafe.Pointer(&v.Shared.Value)
	}
	return unsafe.Add(record, v.Offset)
}

// Load returns the variable's value for the agent with that record.
func (v *Variable) Load(record unsafe.Pointer) Value { return Load(v.Address(record), v.Type) }

// Size returns the bytes of the variable's storage.
func (v *Variable) Size() uint32 { return typeShapes[v.Type].Size }

// Bytes returns the variable's storage for the agent with that record.
func (v *Variable) Bytes(record unsafe.Pointer) []byte {
	return BytesAt(v.Address(record), 0, v.Size())
}

// Format returns the variable's value as text.
func (v *Variable) Format(record unsafe.Pointer) string { return v.Load(record).Format(v.Type, v.Enum) }

// Spelling returns what the tree's author wrote for the variable.
func (v *Variable) Spelling() string { return cmp.Or(v.Source, "$"+v.Name) }

// Misfit says why a variable cannot take over a value of that type, or "" if it can. It may be nil.
func (v *Variable) Misfit(had blob.Type) string {
	switch {
	case v == nil:
		return "is gone"
	case v.Shared != nil:
		return "is now shared"
	case !v.Type.Accepts(had):
		return fmt.Sprintf("has changed from %s to %s", had, v.Type)
	}
	return ""
}

// Storage holds a value of any type, laid out as its [ShapeOf].
type Storage [3]uint64

// Storage returns the value as a type is laid out.
func (v Value) Storage(t blob.Type) (s Storage) {
	v.Store(unsafe.Pointer(&s), t)
	return s
}

// Load is the reverse of [Value.Storage].
func (s *Storage) Load(t blob.Type) Value { return Load(unsafe.Pointer(s), t) }

// Shared is the storage of a variable that all agents share, or of a constant.
type Shared struct {
	Value Storage
	Name  string
	Type  blob.Type
	// Settled says that a tree's default, a leaf or the game has given it a value.
	Settled bool
	// Index is its place among the game's shared variables, or Constant or Unbound.
	Index int
	// Version counts the changes of Value, and Changes those of all the game's shared variables.
	Version uint64
	Changes *uint64
}

// A leaf's parameter that no variable is bound to has one of these as its Index.
// Setting a Constant is a fault; setting an Unbound one does nothing.
const (
	Constant = -1
	Unbound  = -2
)

// Set changes the value, and reports whether it was another.
func (s *Shared) Set(to Storage) (changed bool) {
	s.Settled = true
	if changed = s.Value != to; changed {
		s.Value = to
		s.Version++
		*s.Changes++
	}
	return changed
}
