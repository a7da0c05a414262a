package ark

import (
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

type query struct {
	world        *World
	component    ecs.ID
	with, filter *ecs.Filter0
	// A cursor unlocks the world when it leaves the last table, so it cannot be the lock.
	lock, cursor lock
	included     tableSet
	tables       world.Tables
}

// Query implements [world.World]. The filter must be an [*ecs.Filter0].
func (w *World) Query(with world.Component, filter world.Filter) world.Query {
	info, _ := ecs.ComponentInfo(w.game, w.ids[with])
	q := &query{world: w, component: w.ids[with], with: ecs.NewFilter0(w.game).With(Comp(info.Type))}
	if filter != nil {
		q.filter = filter.(*ecs.Filter0)
	}
	return q
}

func (q *query) Open(columns []world.Component) []world.Table {
	cursor := &q.cursor.query
	if q.filter != nil && q.cursor.take(q.world, q.filter) {
		q.included.read(cursor, cap(*entityPool.In(unsafe.Pointer(q.world.game))))
	}
	q.lock.take(q.world, q.with)
	q.tables.Reset(columns)
	if q.cursor.take(q.world, q.with) {
		for cursor.NextTable() {
			if entities := cursor.Entities(); q.included.changed || !q.tables.Keep(first(entities), len(entities)) {
				q.add(entities, columns)
			}
		}
	} else {
		q.addWithoutLock(columns)
	}
	return q.tables.All()
}

// addWithoutLock serves while all of Ark's locks are in use. It walks a copy of an
// old cursor, and stops before that would give back its lock a second time.
func (q *query) addWithoutLock(columns []world.Component) {
	cursor := q.world.spareCursor
	for left := cursor.Count(); left > 0 && cursor.NextTable(); {
		entities := cursor.Entities()
		left -= len(entities)
		if q.world.game.Unsafe().HasUnchecked(entities[0], q.component) {
			q.add(entities, columns)
		}
	}
}

func (q *query) add(entities []ecs.Entity, columns []world.Component) {
	t, moved := q.tables.Add(first(entities), len(entities))
	if q.filter != nil {
		t.Excluded = !q.included.has(entities)
	}
	for i := 0; moved && i < len(columns); i++ {
		t.Columns[i] = q.world.get(entities[0], columns[i])
	}
}

func first(entities []ecs.Entity) *value.Entity {
	return (*value.Entity)(unsafe.Pointer(&entities[0]))
}

func (q *query) Close() { q.lock.release() }

// tableSet holds the tables of a filter, for which Ark has no names.
type tableSet struct {
	// columns are their columns of entities, and changed says that they differ from the last.
	columns []*value.Entity
	changed bool
	// bits has the ID of each table's first entity, if indexed. Reading those misses
	// the cache, so it waits until somebody asks.
	bits    []uint64
	indexed bool
	// ids lets the bits be cleared at a cost by the tables, not by the entities.
	ids []uint32
}

// read replaces the set by a query's tables, whose entities have IDs below a limit.
func (s *tableSet) read(cursor *ecs.Query0, limit int) {
	last := s.columns
	s.columns, s.changed, s.indexed = last[:0], false, false
	for i := 0; cursor.NextTable(); i++ {
		column := first(cursor.Entities())
		s.changed = s.changed || i >= len(last) || last[i] != column
		s.columns = append(s.columns, column)
	}
	s.changed = s.changed || len(s.columns) != len(last)
	if words := limit/64 + 1; len(s.bits) < words {
		s.bits = make([]uint64, words)
	}
}

func (s *tableSet) has(table []ecs.Entity) bool {
	if !s.indexed {
		s.index()
	}
	id := table[0].ID()
	return int(id/64) < len(s.bits) && s.bits[id/64]&(1<<(id%64)) != 0
}

func (s *tableSet) index() {
	for _, id := range s.ids {
		s.bits[id/64] = 0
	}
	s.ids, s.indexed = s.ids[:0], true
	for _, e := range s.columns {
		if int(e.ID/64) < len(s.bits) {
			s.bits[e.ID/64] |= 1 << (e.ID % 64)
			s.ids = append(s.ids, e.ID)
		}
	}
}
