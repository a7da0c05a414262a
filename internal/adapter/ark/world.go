// Package ark shows an Ark world to the runtime.
package ark

import (
	"reflect"
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	"github.com/thicket/thicket/internal/adapter/layout"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Entity returns the runtime's name for an entity.
func Entity(e ecs.Entity) value.Entity { return value.Entity{ID: e.ID(), Generation: e.Gen()} }

// Native returns Ark's name for an entity. Ark has no constructor for one, so
// this relies on its layout, which the look-up of entityPool checks.
func Native(e value.Entity) ecs.Entity { return *(*ecs.Entity)(unsafe.Pointer(&e)) }

var (
	worldType = reflect.TypeFor[ecs.World]()
	// entityPool has an element for each ID that was issued. That of a free ID
	// holds another ID. World.Alive reads beyond its end, and takes the next
	// generation of a free ID for alive.
	entityPool     = layout.Find[[]value.Entity](worldType, "storage", "entityPool", "entities")
	compType       = layout.Find[reflect.Type](reflect.TypeFor[ecs.Comp](), "tp")
	worldResources = layout.Find[[]any](worldType, "resources", "resources")
)

// firstID follows those of the zero entity and of Ark's wildcard.
const firstID = 2

// Comp is [ecs.C] for a type that is known only at run time.
func Comp(t reflect.Type) (c ecs.Comp) {
	*compType.In(unsafe.Pointer(&c)) = t
	return c
}

// World implements [world.World].
type World struct {
	game *ecs.World
	// ids holds the components that Register and Components have named.
	ids        [256]ecs.ID
	everything *ecs.Filter0
	lock       lock
	// spareCursor is a copy of a query for everything, as it was before its first step.
	spareCursor ecs.Query0
	resets      layout.ResetCounter
	// observer tells of removals. It was registered after that many resets.
	observer      *ecs.Observer
	observedSince uint32
}

// New returns the adapter for a world.
func New(game *ecs.World) *World {
	w := &World{game: game, everything: ecs.NewFilter0(game), resets: layout.NewResetCounter(worldResources.In(unsafe.Pointer(game)))}
	query := w.everything.Query()
	w.spareCursor = query
	query.Close()
	return w
}

// Game returns the Ark world behind an adapter of this package.
func Game(w world.World) *ecs.World { return w.(*World).game }

// EntityType implements [world.World].
func (*World) EntityType() reflect.Type { return reflect.TypeFor[ecs.Entity]() }

// Register implements [world.World].
func (w *World) Register(t reflect.Type) world.Component {
	id := ecs.TypeID(w.game, t)
	w.ids[id.Index()] = id
	return world.Component(id.Index())
}

// Components implements [world.World].
func (w *World) Components() (all []world.ComponentInfo) {
	for _, id := range ecs.ComponentIDs(w.game) {
		info, _ := ecs.ComponentInfo(w.game, id)
		w.ids[id.Index()] = id
		all = append(all, world.ComponentInfo{ID: world.Component(id.Index()), Type: info.Type, Relation: info.IsRelation})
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
	return e.ID >= firstID && uint(e.ID) < uint(len(issued)) && issued[e.ID] == e
}

// Get implements [world.World].
func (w *World) Get(e value.Entity, c world.Component) unsafe.Pointer {
	if !w.Alive(e) {
		return nil
	}
	return w.get(Native(e), c)
}

// get is Get for an entity that is alive.
func (w *World) get(e ecs.Entity, c world.Component) unsafe.Pointer {
	if !w.game.Unsafe().HasUnchecked(e, w.ids[c]) {
		return nil
	}
	return w.game.Unsafe().GetUnchecked(e, w.ids[c])
}

// Target implements [world.World].
func (w *World) Target(e value.Entity, relation world.Component) value.Entity {
	if w.Get(e, relation) == nil {
		return value.Entity{}
	}
	return Entity(w.game.Unsafe().GetRelationUnchecked(Native(e), w.ids[relation]))
}

// Add implements [world.World].
func (w *World) Add(e value.Entity, c world.Component) {
	ids := w.ids[c:][:1]
	w.game.Unsafe().AddRel(Native(e), ids, NoTargets(w.game, ids)...)
}

// NoTargets gives the relations among components the zero entity as their
// target, since Ark adds no relation without one.
func NoTargets(w *ecs.World, components []ecs.ID) (targets []ecs.Relation) {
	for _, id := range components {
		if info, _ := ecs.ComponentInfo(w, id); info.IsRelation {
			targets = append(targets, ecs.RelID(id, ecs.Entity{}))
		}
	}
	return targets
}

// Remove implements [world.World].
func (w *World) Remove(e value.Entity, c world.Component) {
	w.game.Unsafe().Remove(Native(e), w.ids[c:][:1]...)
}

// Despawn implements [world.World].
func (w *World) Despawn(e value.Entity) { w.game.RemoveEntity(Native(e)) }

// KeepsPointers implements [world.World].
func (*World) KeepsPointers() bool { return true }

// Resets implements [world.World].
func (w *World) Resets() uint32 { return w.resets.Count() }

// Address implements [world.World].
func (w *World) Address() uintptr { return uintptr(unsafe.Pointer(w.game)) }

// RegisterResource gives a resource type its number in a world of this package.
func RegisterResource[T any](w world.World) { ecs.ResourceID[T](Game(w)) }
