package ark

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	"github.com/thicket/thicket/internal/adapter/layout"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// OnRemoval implements [world.World].
func (w *World) OnRemoval(fn func(value.Entity)) {
	if w.observer != nil {
		w.Listen()
		w.observer.Unregister(w.game)
	}
	w.observer = ecs.Observe(ecs.OnRemoveEntity).Do(func(e ecs.Entity) { fn(Entity(e)) }).Register(w.game)
	w.observedSince = w.Resets()
}

// Listen implements [world.World]. Only a Reset drops an observer.
func (w *World) Listen() {
	if resets := w.Resets(); resets != w.observedSince && w.observer != nil {
		w.observedSince = resets
		w.observeAgain()
	}
}

// observeAgain allows for a bug of Ark: Reset keeps all observers if one of them is
// for OnRemoveRelations. Only a panic tells that an observer is still registered.
func (w *World) observeAgain() {
	defer func() {
		if cause := recover(); cause != nil && cause != "observer is already registered" {
			panic(cause)
		}
	}()
	w.observer.Register(w.game)
}

// Putter returns a function that gives a live entity a component with its value, or
// sets the one that it has. Observers see what Map.Add or Map.Set shows them.
func Putter[T any](w world.World) func(e value.Entity, value *T) {
	components := ecs.NewMap[T](Game(w))
	targets := make([]ecs.Entity, len(NoTargets(Game(w), []ecs.ID{ecs.ComponentID[T](Game(w))})))
	return func(e value.Entity, value *T) {
		if components.Has(Native(e)) {
			components.Set(Native(e), value)
		} else {
			components.Add(Native(e), value, targets...)
		}
	}
}

// Creator returns a function that creates an entity, and lets setUp fill in its
// components before observers hear of it. The world is unlocked meanwhile.
func Creator[T any](w world.World, components []ecs.ID, setUp func(ecs.Entity, T)) func(payload T) {
	game := Game(w)
	if len(components) == 0 {
		return func(payload T) { setUp(game.NewEntity(), payload) }
	}
	mapper, targets := newUntypedMap(game, components), NoTargets(game, components)
	return func(payload T) {
		// NewEntityFn does not tell its callback the entity. It has a new ID, or the first free one.
		pool, id := entityPool.In(unsafe.Pointer(game)), int(*firstFreeID.In(unsafe.Pointer(game)))
		issued := len(*pool)
		mapper.NewEntityFn(func(*struct{}) {
			if len(*pool) > issued {
				id = issued
			}
			setUp(Native((*pool)[id]), payload)
		}, targets...)
	}
}

// untypedMap creates entities whose components are known only at run time.
// Unsafe.NewEntity does too, but calls the observers before anything is filled in.
type untypedMap = ecs.Map1[struct{}]

var (
	mapType    = reflect.TypeFor[untypedMap]()
	mapWorld   = layout.Find[*ecs.World](mapType, "world")
	mapIDs     = layout.Find[[]ecs.ID](mapType, "ids")
	mapMask    = layout.FindBytes(mapType, "mask")
	mapStorage = layout.Find[unsafe.Pointer](mapType, "storageA")

	storages    = layout.Find[layout.Slice](worldType, "storage", "components")
	storageSize = layout.TypeOf(worldType, "storage", "components").Elem().Size()
	firstFreeID = layout.Find[uint32](worldType, "storage", "entityPool", "next")
)

func newUntypedMap(w *ecs.World, components []ecs.ID) *untypedMap {
	mapper := new(untypedMap)
	base := unsafe.Pointer(mapper)
	*mapWorld.In(base), *mapIDs.In(base) = w, slices.Clone(components)
	*mapStorage.In(base) = unsafe.Add(storages.In(unsafe.Pointer(w)).First, uintptr(components[0].Index())*storageSize)
	// The mask only says which relations may have a target.
	for i := range mapMask.In(base) {
		mapMask.In(base)[i] = 0xff
	}
	return mapper
}
