package ark

import (
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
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
		q.included.reset(cap(*entityPool.In(unsafe.Pointer(q.world.game))))
		for cursor.NextTable() {
			q.included.add(cursor.Entities())
		}
	}
	q.lock.take(q.world, q.with)
	q.tables.Reset(columns)
	if q.cursor.take(q.world, q.with) {
		for cursor.NextTable() {
			q.add(cursor.Entities(), columns)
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
	t, moved := q.tables.Add((*engine.Entity)(unsafe.Pointer(&entities[0])), len(entities))
	if q.filter != nil {
		t.Excluded = !q.included.has(entities)
	}
	for i := 0; moved && i < len(columns); i++ {
		t.Columns[i] = q.world.get(entities[0], columns[i])
	}
}

func (q *query) Close() { q.lock.release() }

// tableSet knows a table by the ID of its first entity, since Ark gives it no name.
type tableSet struct {
	bits []uint64
	// members lets reset cost by the tables, not by the entities.
	members []uint32
}

// reset empties the set, and makes room for IDs below a limit.
func (s *tableSet) reset(limit int) {
	for _, id := range s.members {
		s.bits[id/64] = 0
	}
	s.members = s.members[:0]
	if words := limit/64 + 1; len(s.bits) < words {
		s.bits = make([]uint64, words)
	}
}

func (s *tableSet) add(table []ecs.Entity) {
	id := table[0].ID()
	s.bits[id/64] |= 1 << (id % 64)
	s.members = append(s.members, id)
}

func (s *tableSet) has(table []ecs.Entity) bool {
	id := table[0].ID()
	return int(id/64) < len(s.bits) && s.bits[id/64]&(1<<(id%64)) != 0
}
