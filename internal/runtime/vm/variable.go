package vm

import (
	"cmp"
	"math"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Variable is a tree's variable, resolved to its storage.
type Variable struct {
	Name string
	Type blob.Type
	// Offset is its place in the record, unless it is Shared.
	Offset uint32
	Shared *Shared
	// Watched says that the tree's own nodes read it, so a change must wake.
	Watched bool
	// Source spells the expression of a hidden variable, which no tree can name.
	Source string
	// Enum is set if the tree gives the variable values that have names.
	Enum *Enum
}

// Storage holds a value of any type, laid out as its [ShapeOf].
type Storage [3]uint64

// Shared is the storage of a variable that all agents share, or of a constant.
type Shared struct {
	Value Storage
	Name  string
	Type  blob.Type
	// Index is its place in Block.Writes, or Constant or Unbound.
	Index int
	// Version counts the changes of Value.
	Version uint64
}

// A leaf's parameter that no variable is bound to has one of these as its Index.
// Setting a Constant is a fault; setting an Unbound one does nothing.
const (
	Constant = -1
	Unbound  = -2
)

// Write is a pending write to a shared variable. Of those in a frame, the last
// one by the entity with the highest ID takes effect.
type Write struct {
	Value Storage
	// By is the writer's ID, or 0 if there was no write.
	By uint32
}

// Address returns where the variable lies for the agent with that record.
func (v *Variable) Address(record unsafe.Pointer) unsafe.Pointer {
	if v.Shared != nil {
		return unsafe.Pointer(&v.Shared.Value)
	}
	return unsafe.Add(record, v.Offset)
}

// Bytes returns the variable's storage for the agent with that record.
func (v *Variable) Bytes(record unsafe.Pointer) []byte {
	return bytesAt(v.Address(record), 0, v.size())
}

// spelling returns what the tree's author wrote for the variable.
func (v *Variable) spelling() string { return cmp.Or(v.Source, "$"+v.Name) }

func (v *Variable) size() uint32 { return typeShapes[v.Type].Size }

func (v *Variable) word(record unsafe.Pointer, axis int) uint64 {
	return loadWord(v.Address(record), v.Type, axis)
}

// Target returns where the row's write to v must go.
func (b *Block) Target(v *Variable, r Row) unsafe.Pointer {
	if v.Shared != nil {
		return b.SharedTarget(v.Shared, r)
	}
	if v.Watched {
		b.KeepAwake(r)
		b.Disturbed = true
	}
	return unsafe.Add(b.Record(r), v.Offset)
}

// SharedTarget is [Block.Target] for a shared variable.
func (b *Block) SharedTarget(shared *Shared, r Row) unsafe.Pointer {
	switch shared.Index {
	case Constant:
		panic(Misuse("the leaf sets a parameter that the tree gives as a constant"))
	case Unbound:
		return unsafe.Pointer(&b.overruled)
	}
	b.KeepAwake(r)
	write, id := &b.Writes[shared.Index], b.state(r).Owner.ID
	if id < write.By {
		return unsafe.Pointer(&b.overruled)
	}
	write.By = id
	return unsafe.Pointer(&write.Value)
}

// Encode stores a constant as its type is laid out.
func Encode(to unsafe.Pointer, v blob.Value) {
	for axis, word := range constantWords(v) {
		storeWord(to, v.Type, axis, word)
	}
}

func constantWords(v blob.Value) []uint64 {
	switch v.Type {
	case blob.TypeSymbol:
		return []uint64{uint64(Intern(v.Text))}
	case blob.TypeFloat, blob.TypeVec2, blob.TypeVec3:
		words := make([]uint64, width(v.Type))
		for axis := range words {
			words[axis] = math.Float64bits(v.Float[axis])
		}
		return words
	}
	return []uint64{uint64(v.Int)}
}

// width returns how many words a value of the type takes in an expression.
func width(t blob.Type) int {
	switch t {
	case blob.TypeVec2:
		return 2
	case blob.TypeVec3:
		return 3
	}
	return 1
}
