// Package arche shows an arche world to the runtime.
package arche

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/adapter/layout"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Entity returns the runtime's name for an entity.
func Entity(e ecs.Entity) value.Entity { return value.Entity{ID: e.ID(), Generation: e.Generation()} }

// Native returns arche's name for an entity. arche has no constructor for one,
// so this relies on its layout, which the look-up of entityPool checks.
func Native(e value.Entity) ecs.Entity { return *(*ecs.Entity)(unsafe.Pointer(&e)) }

// entityPool has an element for each ID that was issued. That of a free ID holds
// another ID. World.Alive panics beyond its end, and takes the next generation
// of a free ID for alive.
var entityPool = layout.Find[[]value.Entity](reflect.TypeFor[ecs.World](), "entityPool", "entities")

var worldResources = layout.Find[[]any](reflect.TypeFor[ecs.World](), "resources", "resources")

// World implements [world.World].
type World struct {
	game *ecs.World
	// ids holds the components that Register and Components have named.
	ids    [ecs.MaskTotalBits]ecs.ID
	resets layout.ResetCounter

	// lockers counts Lock and the open queries, which share lock.
	lockers   atomic.Int32
	lock      ecs.Query
	holdsLock bool

	// relay is the last one that hook was put into.
	hook  *removalHook
	relay *relay
}

// New returns the adapter for a world.
func New(w *ecs.World) *World {
	return &World{game: w, resets: layout.NewResetCounter(worldResources.In(unsafe.Pointer(w)))}
}

// EntityType implements [world.World].
func (*World) EntityType() reflect.Type { return reflect.TypeFor[ecs.Entity]() }

// Register implements [world.World].
func (w *World) Register(t reflect.Type) world.Component {
	id := ecs.TypeID(w.game, t)
	number := 0
	for ids := ecs.ComponentIDs(w.game); ids[number] != id; {
		number++
	}
	w.ids[number] = id
	return world.Component(number)
}

// Components implements [world.World].
func (w *World) Components() (all []world.ComponentInfo) {
	for number, id := range ecs.ComponentIDs(w.game) {
		info, _ := ecs.ComponentInfo(w.game, id)
		w.ids[number] = id
		all = append(all, world.ComponentInfo{ID: world.Component(number), Type: info.Type, Relation: info.IsRelation})
	}
	return all
}

// Resources implements [world.World].
func (w *World) Resources() (all []world.Resource) {
	for _, id := range ecs.ResourceIDs(w.game) {
		t, _ := ecs.ResourceType(w.game, id)
		all = append(all, world.NewResource(t, func() any { return w.game.Resources().Get(id) }))
	}
	return all
}

// Alive implements [world.World].
func (w *World) Alive(e value.Entity) bool {
	issued := *entityPool.In(unsafe.Pointer(w.game))
	return e.ID != 0 && uint(e.ID) < uint(len(issued)) && issued[e.ID] == e
}

// Get implements [world.World].
func (w *World) Get(e value.Entity, c world.Component) unsafe.Pointer {
	if !w.Alive(e) {
		return nil
	}
	return w.game.GetUnchecked(Native(e), w.ids[c])
}

// Target implements [world.World].
func (w *World) Target(e value.Entity, relation world.Component) value.Entity {
	if w.Get(e, relation) == nil {
		return value.Entity{}
	}
	return Entity(w.game.Relations().GetUnchecked(Native(e), w.ids[relation]))
}

// Add implements [world.World].
func (w *World) Add(e value.Entity, c world.Component) { w.game.Add(Native(e), w.ids[c:][:1]...) }

// Remove implements [world.World].
func (w *World) Remove(e value.Entity, c world.Component) {
	w.game.Remove(Native(e), w.ids[c:][:1]...)
}

// Despawn implements [world.World].
func (w *World) Despawn(e value.Entity) { w.game.RemoveEntity(Native(e)) }

// KeepsPointers implements [world.World]. arche moves components as plain bytes,
// behind the collector's back.
func (*World) KeepsPointers() bool { return false }

// Resets implements [world.World].
func (w *World) Resets() uint32 { return w.resets.Count() }

// Address implements [world.World].
func (w *World) Address() uintptr { return uintptr(unsafe.Pointer(w.game)) }

// RegisterResource gives a resource type its number in a world of this package.
func RegisterResource[T any](w world.World) { ecs.ResourceID[T](w.(*World).game) }
