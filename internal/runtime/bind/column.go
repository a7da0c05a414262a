package bind

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Column is a component type that leaves or expressions use.
type Column struct {
	value.Column
	// Missing is the fault of an agent that lacks the component.
	Missing error

	ID    world.Component
	world world.World

	// A column that is both written and looked up is copied at the start of each frame
	// in which agents tick together, so that a look-up does not depend on who has been ticked.
	copier copier
	looked bool
	frozen []frozenTable

	roster roster
	set    *Columns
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

// Columns holds the components that leaves, expressions and Thicket itself use.
type Columns struct {
	// All and IDs have the same order, which is that of a table's columns in a
	// frame. They begin with State, Brain and Body.
	All []*Column
	IDs []world.Component
	// State, Brain and Body are Thicket's own components.
	State, Brain, Body *Column

	world world.World
	busy  *bool
	// inFrame is set from BeginFrame to Thaw.
	inFrame bool
}

// The places of Thicket's own components in [Columns.All].
const (
	StateColumn = iota
	BrainColumn
	BodyColumn
)

// Read returns the column of a component type.
func (cs *Columns) Read(t reflect.Type) *Column {
	mustBeIdle(*cs.busy)
	id := cs.world.Register(t)
	if i := slices.Index(cs.IDs, id); i >= 0 {
		return cs.All[i]
	}
	c := &Column{
		Column: value.Column{Index: indexOf(t), Size: t.Size()}, ID: id, world: cs.world, set: cs,
		Missing: value.Misuse(fmt.Sprintf("the entity has no component %s", t)),
	}
	cs.All, cs.IDs = append(cs.All, c), append(cs.IDs, id)
	return c
}

// Of returns an entity's component, or nil if the entity is dead or lacks it.
func (c *Column) Of(e value.Entity) unsafe.Pointer { return c.world.Get(e, c.ID) }

// Row returns the component of an agent whose leaf or hook runs, or nil.
func (c *Column) Row(a vm.Agent) unsafe.Pointer {
	return a.Block.Component(c.Column, a.Row)
}

// IsWritten reports whether some leaf may write the component.
func (c *Column) IsWritten() bool { return c.copier != nil }

// Written returns the column of a component that leaves write.
func Written[T any](cs *Columns) *Column {
	c := cs.Read(reflect.TypeFor[T]())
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

// Find returns an entity's component, or its copy while there is one, or nil.
func (c *Column) Find(e value.Entity) unsafe.Pointer {
	live := c.Of(e)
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

// BeginFrame comes before the leaves of a frame run. If agents tick together, it copies the
// columns that need it from their tables, which must have the columns of [Columns.IDs].
func (cs *Columns) BeginFrame(tables []world.Table, together bool) {
	if cs.inFrame = true; !together {
		return
	}
	for place, c := range cs.All {
		if !c.looked || c.copier == nil || c.Size == 0 {
			continue
		}
		c.copier.reset()
		offset := uintptr(0)
		for i := range tables {
			t := &tables[i]
			if first := t.Columns[place]; first != nil && !t.Excluded {
				size := uintptr(len(t.Entities)) * c.Size
				c.frozen = append(c.frozen, frozenTable{start: uintptr(first), end: uintptr(first) + size, offset: offset})
				c.copier.add(first, len(t.Entities))
				offset += size
			}
		}
		slices.SortFunc(c.frozen, func(a, b frozenTable) int { return cmp.Compare(a.start, b.start) })
	}
}

// Thaw lets look-ups read the world again. It must follow each time that the
// game's leaves or hooks have run.
func (cs *Columns) Thaw() {
	cs.inFrame = false
	for _, c := range cs.All {
		c.frozen = c.frozen[:0]
		c.roster.forget()
	}
}

// indexes numbers the component types of the process from 1. So a handle reaches its
// own type in any world, or else faults, and one that was never made faults too.
var indexes = struct {
	sync.Mutex
	of map[reflect.Type]uint16
}{of: map[reflect.Type]uint16{}}

func indexOf(t reflect.Type) uint16 {
	indexes.Lock()
	defer indexes.Unlock()
	if indexes.of[t] == 0 {
		if len(indexes.of) == vm.MaxColumns-1 {
			panic(value.Misuse(fmt.Sprintf("thicket: the leaves and trees of a process can use %d component types, and %s is one more", len(indexes.of), t)))
		}
		indexes.of[t] = uint16(len(indexes.of) + 1)
	}
	return indexes.of[t]
}
