package vm

import (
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

	// Column indexes Block.Columns, and Stride is the component's size.
	Column uint8
	Stride uintptr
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

// locator finds the whole that a path's member lies in. It gives nil for no value.
type locator func(*Block, Row) unsafe.Pointer

// locator builds that of a path, whose arguments are finished. Faults are n's.
func (x *expr) locator(n *node) locator {
	m := x.member
	switch {
	case x.op == blob.OpResource:
		return func(*Block, Row) unsafe.Pointer { return m.Resource() }
	case x.op == blob.OpIndex:
		return elementLocator(x.args[0], x.args[1].eval)
	case len(x.args) == 0:
		column := Column{Index: m.Column, Size: m.Stride}
		return func(b *Block, r Row) unsafe.Pointer {
			component := b.Component(column, r)
			if component == nil {
				b.lacks(n.index, r, m)
			}
			return component
		}
	}
	entity := x.args[0].eval
	return func(b *Block, r Row) unsafe.Pointer {
		e, ok := entity(b, r)
		if !ok {
			return nil
		}
		return m.Find(entityOf(e.x))
	}
}

//go:noinline
func elementLocator(list *expr, index evaluator) locator {
	return func(b *Block, r Row) unsafe.Pointer {
		all, ok := list.elements(b, r)
		if !ok {
			return nil
		}
		i, ok := index(b, r)
		if !ok || i.x >= uint64(all.len) {
			return nil
		}
		return all.address(int(i.x))
	}
}

//go:noinline
func pathEvaluator(n *node, x *expr) evaluator {
	m, locate := x.member, x.locate
	if x.op == blob.OpField && len(x.args) == 0 {
		// The commonest path does without the locator's call.
		column := Column{Index: m.Column, Size: m.Stride}
		return func(b *Block, r Row) (value, bool) {
			component := b.Component(column, r)
			if component == nil {
				b.lacks(n.index, r, m)
				return value{}, false
			}
			return m.read(component), true
		}
	}
	return func(b *Block, r Row) (value, bool) {
		whole := locate(b, r)
		if whole == nil {
			return value{}, false
		}
		return m.read(whole), true
	}
}

func hasEvaluator(x *expr) evaluator {
	m := x.member
	if len(x.args) == 0 {
		column := m.Column
		return func(b *Block, r Row) (value, bool) { return boolValue(b.Columns[column][r.Page()] != nil), true }
	}
	return unary(x.args[0], func(e value) value { return boolValue(m.Find(entityOf(e.x)) != nil) })
}

//go:noinline
func targetEvaluator(x *expr) evaluator {
	target := x.member.Target
	if len(x.args) == 0 {
		return func(b *Block, r Row) (value, bool) { return value{x: target(b.state(r).Owner).Bits()}, true }
	}
	return unary(x.args[0], func(e value) value { return value{x: target(entityOf(e.x)).Bits()} })
}

// lacks reports that an agent does not have the component that a node reads.
func (b *Block) lacks(node uint16, r Row, m *Member) {
	if n := &b.Program.nodes[node]; b.unreported(n) {
		b.fault(n, r, m.Missing, nil)
	}
}

func (m *Member) read(whole unsafe.Pointer) (v value) {
	v.x = m.Parts[0].load(whole)
	if len(m.Parts) > 1 {
		v.y = m.Parts[1].load(whole)
	}
	if len(m.Parts) > 2 {
		v.z = m.Parts[2].load(whole)
	}
	return v
}
