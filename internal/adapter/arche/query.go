package arche

import (
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/adapter/layout"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/world"
)

// arche's API tells neither where a table ends nor where its entities lie.
var (
	queryType  = reflect.TypeFor[ecs.Query]()
	queryTable = layout.Find[unsafe.Pointer](queryType, "access")
	queryLast  = layout.Find[uint32](queryType, "entityIndexMax")

	tableType     = layout.TypeOf(queryType, "access").Elem()
	tableEntities = layout.Find[unsafe.Pointer](tableType, "entityPointer")
	tableMask     = layout.Find[ecs.Mask](tableType, "Mask")
	tableTarget   = layout.Find[ecs.Entity](tableType, "RelationTarget")
	tableRelated  = layout.Find[bool](tableType, "HasRelationComponent")

	cachedFilter = layout.Find[ecs.Filter](reflect.TypeFor[ecs.CachedFilter](), "filter")
)

// query does without arche's filter cache. That keeps retired tables for a
// relation filter, and indexes all tables anew when the first one retires.
type query struct {
	world  *World
	with   ecs.Mask
	filter ecs.Filter
	// relation is the filter again, if it has a target.
	relation *ecs.RelationFilter
	lock     ecs.Query
	tables   world.Tables
}

// Query implements [world.World]. The filter must be an [ecs.Filter].
func (w *World) Query(with world.Component, filter world.Filter) world.Query {
	q := &query{world: w, with: ecs.All(w.ids[with])}
	if filter != nil {
		q.filter = filter.(ecs.Filter)
	}
	if cached, ok := q.filter.(*ecs.CachedFilter); ok {
		q.filter = *cachedFilter.In(unsafe.Pointer(cached))
	}
	q.relation, _ = q.filter.(*ecs.RelationFilter)
	return q
}

func (q *query) Open(columns []world.Component) []world.Table {
	// The cursor unlocks the world when it leaves the last table.
	q.lock = q.world.game.Query(nil)
	cursor := q.world.game.Query(&q.with)
	q.tables.Reset(columns)
	for more := cursor.Next(); more; {
		table := *queryTable.In(unsafe.Pointer(&cursor))
		rows := int(*queryLast.In(unsafe.Pointer(&cursor))) + 1
		t, moved := q.tables.Add((*engine.Entity)(*tableEntities.In(table)), rows)
		t.Excluded = q.filter != nil && !q.matches(table)
		for i := 0; moved && i < len(columns); i++ {
			t.Columns[i] = cursor.Get(q.world.ids[columns[i]])
		}
		more = cursor.Step(rows)
	}
	return q.tables.All()
}

// matches decides as World.Query does, for which a target says nothing about
// the tables that have no relation.
func (q *query) matches(table unsafe.Pointer) bool {
	if q.relation != nil && *tableRelated.In(table) && *tableTarget.In(table) != q.relation.Target {
		return false
	}
	return q.filter.Matches(tableMask.In(table))
}

func (q *query) Close() { q.lock.Close() }
