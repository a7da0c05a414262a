// Package likearche offers an Ark world under the names of arche's packages ecs,
// generic, listener and event, as far as the tests use them. With it
// ark/internal/twin runs on Ark the tests that are written for arche.
//
// A test that needs more of arche adds it here. One that is about arche itself
// goes into a file named *_arche_test.go.
//
//nolint:revive // arche documents these names
package likearche

import (
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/ark"
)

type (
	Entity         = ecs.Entity
	EntityDump     = ecs.EntityDump
	ID             = ecs.ID
	ResID          = ecs.ResID
	RelationMarker = ecs.RelationMarker
)

type World struct {
	*ecs.World
	// observers stand for the listener.
	observers []*ecs.Observer
}

func NewWorld(capacity ...int) World { return World{World: ecs.NewWorld(capacity...)} }

func ComponentID[T any](w *World) ID { return ecs.ComponentID[T](w.World) }

func ResourceID[T any](w *World) ResID { return ecs.ResourceID[T](w.World) }

func AddResource[T any](w *World, resource *T) ResID { return ecs.AddResource(w.World, resource) }

func GetResource[T any](w *World) *T { return ecs.GetResource[T](w.World) }

func (w *World) NewEntity(ids ...ID) Entity {
	return w.Unsafe().NewEntityRel(ids, adapter.NoTargets(w.World, ids)...)
}

func (w *World) Add(e Entity, ids ...ID) {
	if len(ids) > 0 {
		w.Unsafe().AddRel(e, ids, adapter.NoTargets(w.World, ids)...)
	}
}

func (w *World) Remove(e Entity, ids ...ID) { w.Unsafe().Remove(e, ids...) }

func (w *World) Has(e Entity, id ID) bool { return w.Unsafe().Has(e, id) }

func (w *World) Get(e Entity, id ID) unsafe.Pointer {
	if !w.Has(e, id) {
		return nil
	}
	return w.Unsafe().Get(e, id)
}

func (w *World) DumpEntities() EntityDump { return w.Unsafe().DumpEntities() }

func (w *World) LoadEntities(dump *EntityDump) { w.Unsafe().LoadEntities(dump) }

// Reset keeps the listener, as arche does.
func (w *World) Reset() {
	observers := w.observers
	w.listen(nil)
	w.World.Reset()
	w.listen(observers)
}

type Relations struct{ world *World }

func (w *World) Relations() Relations { return Relations{w} }

func (r Relations) Get(e Entity, id ID) Entity { return r.world.Unsafe().GetRelation(e, id) }

func (r Relations) Set(e Entity, id ID, target Entity) {
	r.world.Unsafe().SetRelations(e, ecs.RelID(id, target))
}

type Batch struct{ world *World }

func (w *World) Batch() Batch { return Batch{w} }

func (b Batch) New(count int, ids ...ID) {
	for range count {
		b.world.NewEntity(ids...)
	}
}

func (b Batch) RemoveEntities(filter Filter) {
	b.world.RemoveEntities(filter.describe().on(b.world.World).Batch(), nil)
}

type Builder struct {
	world    *World
	ids      []ID
	relation ID
}

func NewBuilder(w *World, ids ...ID) *Builder { return &Builder{world: w, ids: ids} }

func (b *Builder) WithRelation(id ID) *Builder {
	b.relation = id
	return b
}

func (b *Builder) New(target ...Entity) Entity {
	if len(target) == 0 {
		return b.world.NewEntity(b.ids...)
	}
	return b.world.Unsafe().NewEntityRel(b.ids, ecs.RelID(b.relation, target[0]))
}

// Dispatch is any listener. It hears only of removed entities.
type Dispatch struct{ observers []*ecs.Observer }

type EntityEvent struct{ Entity Entity }

const EntityRemoved = ecs.OnRemoveEntity

func NewDispatch(observers ...*ecs.Observer) Dispatch { return Dispatch{observers} }

func NewCallback(fn func(*World, EntityEvent), event ecs.EventType) Dispatch {
	return NewDispatch(ecs.Observe(event).Do(func(e Entity) { fn(nil, EntityEvent{e}) }))
}

// SetListener takes a *Dispatch, a system's observer, or nil.
func (w *World) SetListener(listener any) {
	switch listener := listener.(type) {
	case nil:
		w.listen(nil)
	case *Dispatch:
		w.listen(listener.observers)
	default:
		w.listen([]*ecs.Observer{listener.(*ecs.Observer)})
	}
}

func (w *World) listen(observers []*ecs.Observer) {
	for _, o := range w.observers {
		o.Unregister(w.World)
	}
	w.observers = observers
	for _, o := range observers {
		o.Register(w.World)
	}
}
