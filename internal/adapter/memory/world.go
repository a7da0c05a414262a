// Package memory is a plain world without an ECS, for what runs trees outside a
// game, and for the runtime's tests.
package memory

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Relation makes a relation of the component whose first field it is.
type Relation struct{}

// World implements [world.World]. Like arche, it numbers entities from 1 and
// reuses the ID that was freed last.
type World struct {
	components []world.ComponentInfo
	resources  []world.Resource
	tables     []*table
	byMask     map[mask]*table
	// places is indexed by an entity's ID.
	places    []place
	free      []uint32
	locks     int
	onRemoval func(value.Entity)
}

// place is where an entity lies. Its table is nil while the ID is free.
type place struct {
	generation uint32
	table      *table
	row        int
	targets    map[world.Component]value.Entity
}

// New returns an empty world.
func New() *World { return &World{byMask: map[mask]*table{}, places: make([]place, 1)} }

// EntityType implements [world.World].
func (*World) EntityType() reflect.Type { return reflect.TypeFor[value.Entity]() }

// Register implements [world.World].
func (w *World) Register(t reflect.Type) world.Component {
	if i := slices.IndexFunc(w.components, func(c world.ComponentInfo) bool { return c.Type == t }); i >= 0 {
		return world.Component(i)
	}
	if len(w.components) == len(mask{}) {
		panic("memory: the world has too many component types")
	}
	id := world.Component(len(w.components))
	related := t.Kind() == reflect.Struct && t.NumField() > 0 && t.Field(0).Type == reflect.TypeFor[Relation]()
	w.components = append(w.components, world.ComponentInfo{ID: id, Type: t, Relation: related})
	return id
}

// Components implements [world.World].
func (w *World) Components() []world.ComponentInfo { return slices.Clone(w.components) }

// AddResource adds the value that a pointer points at as a resource.
func (w *World) AddResource(pointer any) {
	w.resources = append(w.resources, world.NewResource(reflect.TypeOf(pointer).Elem(), func() any { return pointer }))
}

// Resources implements [world.World].
func (w *World) Resources() []world.Resource { return slices.Clone(w.resources) }

// Alive implements [world.World].
func (w *World) Alive(e value.Entity) bool {
	return uint(e.ID) < uint(len(w.places)) && w.places[e.ID].table != nil && w.places[e.ID].generation == e.Generation
}

// Get implements [world.World].
func (w *World) Get(e value.Entity, c world.Component) unsafe.Pointer {
	if !w.Alive(e) {
		return nil
	}
	return w.places[e.ID].table.at(c, w.places[e.ID].row)
}

// Target implements [world.World].
func (w *World) Target(e value.Entity, relation world.Component) value.Entity {
	if !w.Alive(e) {
		return value.Entity{}
	}
	return w.places[e.ID].targets[relation]
}

// SetTarget sets the target of a relation that a live entity has.
func (w *World) SetTarget(e value.Entity, relation world.Component, target value.Entity) {
	at := &w.places[e.ID]
	if at.targets == nil {
		at.targets = map[world.Component]value.Entity{}
	}
	at.targets[relation] = target
}

// Spawn creates an entity with the given values as its components.
func (w *World) Spawn(components ...any) value.Entity {
	w.mustBeUnlocked()
	id := uint32(len(w.places))
	if last := len(w.free) - 1; last >= 0 {
		id, w.free = w.free[last], w.free[:last]
	} else {
		w.places = append(w.places, place{})
	}
	var has mask
	for _, value := range components {
		has[w.Register(reflect.TypeOf(value))] = true
	}
	at := &w.places[id]
	e := value.Entity{ID: id, Generation: at.generation}
	at.table = w.tableFor(has)
	at.row = at.table.add(e)
	for _, value := range components {
		at.table.columns[w.Register(reflect.TypeOf(value))].Index(at.row).Set(reflect.ValueOf(value))
	}
	return e
}

// Add implements [world.World].
func (w *World) Add(e value.Entity, c world.Component) { w.move(e, c, true) }

// Remove implements [world.World].
func (w *World) Remove(e value.Entity, c world.Component) {
	w.move(e, c, false)
	delete(w.places[e.ID].targets, c)
}

// Despawn implements [world.World].
func (w *World) Despawn(e value.Entity) {
	w.mustBeUnlocked()
	if w.onRemoval != nil {
		w.Lock()
		w.onRemoval(e)
		w.Unlock()
	}
	w.vacate(w.places[e.ID])
	w.places[e.ID] = place{generation: e.Generation + 1}
	w.free = append(w.free, e.ID)
}

// OnRemoval implements [world.World].
func (w *World) OnRemoval(fn func(value.Entity)) { w.onRemoval = fn }

// Listen implements [world.World]. Nothing displaces this world's hook.
func (*World) Listen() {}

// KeepsPointers implements [world.World].
func (*World) KeepsPointers() bool { return true }

// Putter returns a function that gives a live entity a component with its value, or
// sets the one that it has.
func Putter[T any](w world.World) func(e value.Entity, value *T) {
	id := w.Register(reflect.TypeFor[T]())
	return func(e value.Entity, value *T) {
		if w.Get(e, id) == nil {
			w.Add(e, id)
		}
		*(*T)(w.Get(e, id)) = *value
	}
}

// move takes an entity to the table that has or lacks one more component.
func (w *World) move(e value.Entity, c world.Component, present bool) {
	w.mustBeUnlocked()
	from := w.places[e.ID]
	has := from.table.has
	has[c] = present
	to := w.tableFor(has)
	row := to.add(e)
	for id, column := range to.columns {
		if has[id] && from.table.has[id] {
			column.Index(row).Set(from.table.columns[id].Index(from.row))
		}
	}
	w.vacate(from)
	w.places[e.ID].table, w.places[e.ID].row = to, row
}

func (w *World) vacate(at place) {
	last := at.table.remove(at.row)
	w.places[last.ID].row = at.row
}

// Lock implements [world.World].
func (w *World) Lock() { w.locks++ }

// Unlock implements [world.World].
func (w *World) Unlock() { w.locks-- }

// Locked implements [world.World].
func (w *World) Locked() bool { return w.locks > 0 }

// Locks implements [world.World].
func (w *World) Locks() int { return w.locks }

// Recovered implements [world.World]. This world has no limit of locks.
func (*World) Recovered(any) (outOfLocks bool) { return false }

// Resets implements [world.World]. This world never starts over.
func (*World) Resets() uint32 { return 0 }

// Address implements [world.World].
func (w *World) Address() uintptr { return uintptr(unsafe.Pointer(w)) }

func (w *World) mustBeUnlocked() {
	if w.Locked() {
		panic("memory: attempt to modify a locked world")
	}
}
