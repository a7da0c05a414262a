//go:build ark

//nolint:revive // arche documents these names
package ecs

import (
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/ark"
)

type Filter interface {
	// On returns the filter for a world of Ark.
	On(*ecs.World) *ecs.Filter0
	describe() Mask
}

// Mask is any filter.
type Mask struct {
	with, without []ID
	target        *Entity
}

type CachedFilter = Mask

func All(ids ...ID) Mask { return Mask{with: ids} }

func (m Mask) Without(ids ...ID) Mask { return Mask{with: m.with, without: ids} }

func NewRelationFilter(filter Filter, target Entity) Mask {
	m := filter.describe()
	m.target = &target
	return m
}

func (m Mask) describe() Mask { return m }

func (m Mask) relations(w *ecs.World) (relations []ecs.Relation) {
	for _, id := range m.with {
		if info, _ := ecs.ComponentInfo(w, id); info.IsRelation && m.target != nil {
			relations = append(relations, ecs.RelID(id, *m.target))
		}
	}
	return relations
}

func (m Mask) On(w *ecs.World) *ecs.Filter0 {
	comps := func(ids []ID) (all []ecs.Comp) {
		for _, id := range ids {
			info, _ := ecs.ComponentInfo(w, id)
			all = append(all, adapter.Comp(info.Type))
		}
		return all
	}
	return ecs.NewFilter0(w).With(comps(m.with)...).Without(comps(m.without)...).Relations(m.relations(w)...)
}

type Cache struct{}

func (*World) Cache() Cache { return Cache{} }

func (Cache) Register(filter Filter) Mask { return filter.describe() }

type Query struct{ ecs.UnsafeQuery }

func (w *World) Query(filter Filter) Query {
	m := filter.describe()
	return Query{ecs.NewUnsafeFilter(w.World, m.with...).Without(m.without...).Query(m.relations(w.World)...)}
}

func (q *Query) Get(id ID) unsafe.Pointer {
	if !q.Has(id) {
		return nil
	}
	return q.UnsafeQuery.Get(id)
}

func (q *Query) Relation(id ID) Entity { return q.GetRelation(id) }

func (q *Query) Ids() (ids []ID) {
	all := q.IDs()
	for i := range all.Len() {
		ids = append(ids, all.Get(i))
	}
	return ids
}
