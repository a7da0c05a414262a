package ecs

import (
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Column reaches a component of the agents that a leaf is called for. Reaching for a component that the
// entity lacks is a fault.
type Column[T any] struct {
	column *bind.Column
	index  uint16
}

// Read returns the column of a component that leaves only read. With Workers, a
// write through it would make [Lookup] depend on the order of agents.
func Read[T any](leaves *Leaves) Column[T] {
	c := leaves.registry().Columns.Read(reflect.TypeFor[T]())
	return Column[T]{c, c.Index}
}

// Write returns the column of a component that leaves change.
func Write[T any](leaves *Leaves) Column[T] {
	c := bind.Written[T](&leaves.registry().Columns)
	return Column[T]{c, c.Index}
}

// Has reports whether the agent has the component.
func (c Column[T]) Has(a Agent) bool {
	return a.inner.Block.Columns[c.index%vm.MaxColumns][uint8(a.inner.Row>>8)] != nil
}

// Of, In and At call nothing, because the compiler would then not inline them
// into a game's leaves. They spell out vm.Row's Page and Offset, and spare
// Block.Columns its checks for nil.

const pointerSize = unsafe.Sizeof(uintptr(0))

// Of returns the agent's component.
func (c Column[T]) Of(a Agent) *T {
	pages := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(a.inner.Block), uintptr(c.index)*pointerSize))
	first := *(**T)(unsafe.Add(pages, uintptr(uint8(a.inner.Row>>8))*pointerSize))
	if first == nil {
		panic(c.column.Missing)
	}
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(uint8(a.inner.Row))*unsafe.Sizeof(*first)))
}

// In returns the components of a batch's agents.
func (c Column[T]) In(b Batch) Components[T] {
	pages := *(*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(b.inner.Block), uintptr(c.index)*pointerSize))
	if *(**T)(unsafe.Add(pages, uintptr(uint8(*b.inner.Rows>>8))*pointerSize)) == nil {
		panic(c.column.Missing)
	}
	return Components[T]{pages: pages, rows: unsafe.Pointer(b.inner.Rows), n: b.inner.Len}
}

// Components is a view of one component for each agent of a [Batch].
type Components[T any] struct {
	_ incomparable
	// pages is an *vm.Pages, and rows the first of n vm.Row.
	pages, rows unsafe.Pointer
	n           int
}

// At returns the component of agent i.
func (c Components[T]) At(i int) *T {
	if uint(i) >= uint(c.n) {
		panic(vm.ErrNoSuchAgent)
	}
	row := *(*vm.Row)(unsafe.Add(c.rows, 4*i))
	first := *(**T)(unsafe.Add(c.pages, uintptr(uint8(row>>8))*pointerSize))
	return (*T)(unsafe.Add(unsafe.Pointer(first), uintptr(uint8(row))*unsafe.Sizeof(*first)))
}

// Finder reads a component of any entity.
type Finder[T any] struct{ column *bind.Column }

// Lookup returns a finder for a component. It sees what earlier agents of the frame have
// written. With Workers it sees the component as it was when the frame began.
func Lookup[T any](leaves *Leaves) Finder[T] {
	return Finder[T]{leaves.registry().Columns.Read(reflect.TypeFor[T]()).Looked()}
}

// Get returns the entity's component, or false if the entity is dead or lacks it.
func (f Finder[T]) Get(e ecs.Entity) (component T, ok bool) {
	if found := f.column.Find(adapter.Entity(e)); found != nil {
		return *(*T)(found), true
	}
	return component, false
}

// Each goes over every entity that has the component, in the order of the ECS's
// queries, and gives what [Finder.Get] would:
//
//	for e, health := range healths.Each {
//
// Leaves use it in place of a query. It works on several workers, allocates
// nothing in a leaf, and leaves no lock behind after a break, a return or a panic.
func (f Finder[T]) Each(yield func(ecs.Entity, T) bool) {
	bind.Each(f.column, func(e value.Entity, component *T) bool { return yield(adapter.Native(e), *component) })
}

// KeptAlive declares that the game holds on to the slices in the component T for as long
// as the component does. arche does not show them to Go's collector, so without this a
// system refuses a tree that reads one. Ark needs no such declaration.
func KeptAlive[T any](leaves *Leaves) { leaves.registry().KeepAlive(reflect.TypeFor[T]()) }
