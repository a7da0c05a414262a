//go:build ark

//nolint:revive // arche documents these names
package ecs

import (
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/ark"
)

type (
	Entity     = ecs.Entity
	EntityDump = ecs.EntityDump
	ID         = ecs.ID
	ResID      = ecs.ResID
	Listener   = *ecs.Observer

	// Relation is the underlying type of a relation.
	Relation = struct{ ecs.RelationMarker }
)

// OnArk says which ECS this is.
const OnArk = true

// Native returns the ECS's name for an entity of the runtime.
var Native = adapter.Native

func Generation(e Entity) uint32 { return e.Gen() }

type World struct {
	*ecs.World
	listener Listener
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
	listener := w.listener
	w.SetListener(nil)
	w.World.Reset()
	w.SetListener(listener)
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
	b.world.RemoveEntities(filter.On(b.world.World).Batch(), nil)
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

// OnRemoval returns a listener that calls fn before an entity is removed.
func OnRemoval(fn func(Entity)) Listener { return ecs.Observe(ecs.OnRemoveEntity).Do(fn) }

// Dispatch returns a listener that passes events on to another.
func Dispatch(to Listener) Listener { return to }

func (w *World) SetListener(listener Listener) {
	if w.listener != nil {
		w.listener.Unregister(w.World)
	}
	if w.listener = listener; listener != nil {
		listener.Register(w.World)
	}
}
