package host

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// Column is a component type that leaves or expressions use.
type Column struct {
	// Index is its place in Block.Columns. It follows the world's numbering, and 0
	// is given out last, so that a handle of the world's other Leaves, or one that
	// was never made, faults rather than reach another component.
	Index uint8
	// Missing is the fault of an agent that lacks the component.
	Missing error

	registry *Registry
	id       ecs.ID
	size     uintptr

	// A column that is both written and looked up is copied at the start of each
	// frame, so that a look-up does not depend on who has been ticked.
	copier copier
	looked bool
	frozen []frozenTable
}

// frozenTable maps one table's column to its place in the copy.
type frozenTable struct {
	start, end, offset uintptr
}

// copier keeps the copy under its real type, for the garbage collector's sake.
type copier interface {
	reset()
	add(first unsafe.Pointer, rows int)
	base() unsafe.Pointer
}

type typedCopy[T any] struct{ items []T }

func (c *typedCopy[T]) reset() { c.items = c.items[:0] }

func (c *typedCopy[T]) add(first unsafe.Pointer, rows int) {
	c.items = append(c.items, unsafe.Slice((*T)(first), rows)...)
}

func (c *typedCopy[T]) base() unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(c.items)) }

// Column returns the column of a component type.
func (r *Registry) Column(t reflect.Type) *Column {
	r.mustBeIdle()
	id := ecs.TypeID(r.world, t)
	for _, c := range r.columns {
		if c.id == id {
			return c
		}
	}
	c := &Column{
		Index: uint8(slices.Index(ecs.ComponentIDs(r.world), id) + 1), registry: r, id: id, size: t.Size(),
		Missing: engine.Misuse(fmt.Sprintf("the entity has no component %s", t)),
	}
	r.columns = append(r.columns, c)
	return c
}

// WrittenColumn returns the column of a component that leaves write.
func WrittenColumn[T any](r *Registry) *Column {
	c := r.Column(reflect.TypeFor[T]())
	if c.copier == nil {
		c.copier = &typedCopy[T]{}
	}
	return c
}

// Looked notes that the column is read on other entities.
func (c *Column) Looked() *Column {
	c.looked = true
	return c
}

// Find returns an entity's component as it was when the frame began, or nil.
func (c *Column) Find(e ecs.Entity) unsafe.Pointer {
	live := c.registry.component(e, c)
	if len(c.frozen) == 0 {
		return live
	}
	at := uintptr(live)
	i, _ := slices.BinarySearchFunc(c.frozen, at+1, func(t frozenTable, at uintptr) int { return cmp.Compare(t.end, at) })
	if i == len(c.frozen) || at < c.frozen[i].start {
		return live
	}
	return unsafe.Add(c.copier.base(), c.frozen[i].offset+at-c.frozen[i].start)
}

// freeze copies the columns that need it, from the tables that will be ticked.
func (r *Registry) freeze(tables []table) {
	for _, c := range r.columns {
		if !c.looked || c.copier == nil || c.size == 0 {
			continue
		}
		c.copier.reset()
		offset := uintptr(0)
		for i := range tables {
			t := &tables[i]
			if first := t.query.Get(c.id); first != nil && !t.excluded {
				size := uintptr(t.rows) * c.size
				c.frozen = append(c.frozen, frozenTable{uintptr(first), uintptr(first) + size, offset})
				c.copier.add(first, t.rows)
				offset += size
			}
		}
		slices.SortFunc(c.frozen, func(a, b frozenTable) int { return cmp.Compare(a.start, b.start) })
	}
}

func (r *Registry) thaw() {
	for _, c := range r.columns {
		c.frozen = c.frozen[:0]
	}
}
