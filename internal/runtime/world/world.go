// Package world is the seam between the runtime and an ECS. The runtime sees a
// [World], and the packages under internal/adapter each provide one.
package world

import (
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Component is the world's own number for a component type.
type Component uint8

// ComponentInfo describes a component type.
type ComponentInfo struct {
	ID   Component
	Type reflect.Type
	// Relation says that an entity with the component has a target for it.
	Relation bool
}

// Resource is a value of which the world holds at most one.
type Resource struct {
	Type reflect.Type
	// Get returns the value, or nil while the world has none. It allocates
	// nothing, and several goroutines may call it at once.
	Get func() unsafe.Pointer
}

// NewResource returns the resource that get finds. Its Get gives nil unless
// that is a pointer to a t, since an ECS stores whatever it is given.
func NewResource(t reflect.Type, get func() any) Resource {
	pointer := reflect.PointerTo(t)
	return Resource{Type: t, Get: func() unsafe.Pointer {
		value := get()
		if reflect.TypeOf(value) != pointer {
			return nil
		}
		return reflect.ValueOf(value).UnsafePointer()
	}}
}

// Filter is a filter of the adapter's ECS, which only the adapter reads.
type Filter any

// World holds entities and their components.
//
// Alive, Get and Target take any entity, even one that the world never issued.
// They allocate nothing, and several goroutines may call them at once.
type World interface {
	// EntityType returns the ECS's type for an entity, which is laid out like [value.Entity].
	EntityType() reflect.Type
	// Register returns the number of a component type, and gives it one if need be.
	Register(reflect.Type) Component
	// Components lists the registered component types.
	Components() []ComponentInfo
	// Resources lists the registered resource types.
	Resources() []Resource

	// Alive reports whether the entity is in the world.
	Alive(value.Entity) bool
	// Get returns an entity's component, or nil if the entity is dead or lacks it.
	Get(value.Entity, Component) unsafe.Pointer
	// Target returns an entity's target for a component that is a relation, or the
	// zero entity if it is dead or lacks that. The target may have died.
	Target(e value.Entity, relation Component) value.Entity

	// Add gives a live entity the zero value of a component that it lacks.
	Add(value.Entity, Component)
	// Remove takes a component from a live entity that has it.
	Remove(value.Entity, Component)
	// Despawn removes a live entity.
	Despawn(value.Entity)

	// KeepsPointers reports whether the collector keeps what a component points at.
	KeepsPointers() bool

	// OnRemoval sets the function that is called before the world removes an entity,
	// but not in a Reset. The world is locked then, and the entity's components can be
	// read. The world holds on to fn, and to nothing else of the adapter.
	OnRemoval(fn func(value.Entity))
	// Listen brings back that call, which ends when the game sets a listener on arche
	// or resets an Ark world. It allocates nothing unless that has happened.
	Listen()

	// Lock forbids Add, Remove and Despawn until Unlock. It does not nest.
	Lock()
	Unlock()
	// Locked reports whether Lock or an open query, the game's too, forbids them.
	Locked() bool
	// Locks returns how many of the ECS's locks are in use.
	Locks() int
	// Recovered must be told, once and at once, of each panic that is recovered from the
	// game's code. It reports whether too many queries were open, after which an Ark
	// world would otherwise hang. Several goroutines may call it at once.
	//
	// Lock, Unlock, Open and Close work even when the game holds all locks.
	Recovered(cause any) (outOfLocks bool)
	// Resets counts the times that the world has started over, after which it issues
	// the same entities again. Several between two calls may count as one.
	Resets() uint32
	// Address tells the world from the others that exist, whichever adapter shows it.
	Address() uintptr
	// Query returns a query for the tables that have a component. The filter,
	// which may be nil, only decides [Table.Excluded].
	Query(with Component, filter Filter) Query
}

// Query finds tables. It holds nothing in the world while it is closed.
type Query interface {
	// Open locks the world until Close, and returns the tables that have rows, in
	// the order of the ECS's own queries. Each has the columns asked for. Open
	// allocates only for more tables than ever before, or for other columns.
	Open(columns []Component) []Table
	Close()
}
