package ark

import (
	"reflect"
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	"github.com/thicket/thicket/internal/adapter/layout"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Ark's API gives a table's columns only by their static types, or by looking up
// one of its entities twice for each.
var (
	queryType  = reflect.TypeFor[ecs.Query0]()
	queryTable = layout.Find[unsafe.Pointer](queryType, "table")

	tableType     = layout.TypeOf(queryType, "table").Elem()
	tableID       = layout.Find[uint32](tableType, "id")
	tableRows     = layout.Find[uint32](tableType, "len")
	tableEntities = layout.Find[unsafe.Pointer](tableType, "entities", "pointer")

	// byComponent has, for each component, the column of each table by its ID.
	worldType   = reflect.TypeFor[ecs.World]()
	byComponent = layout.Find[[]struct{ columns []unsafe.Pointer }](worldType, "storage", "components")
	columnType  = layout.TypeOf(layout.TypeOf(worldType, "storage", "components").Elem(), "columns").Elem().Elem()
	columnBase  = layout.Find[unsafe.Pointer](columnType, "pointer")
)

type query struct {
	world        *World
	with, filter *ecs.Filter0
	// included says, by a table's ID, whether the filter matched it.
	included []bool
	lock     ecs.Query0
	tables   world.Tables
}

// Query implements [world.World]. The filter must be an [*ecs.Filter0].
func (w *World) Query(with world.Component, filter world.Filter) world.Query {
	info, _ := ecs.ComponentInfo(w.game, w.ids[with])
	q := &query{world: w, with: ecs.NewFilter0(w.game).With(Comp(info.Type))}
	if filter != nil {
		q.filter = filter.(*ecs.Filter0)
	}
	return q
}

func (q *query) Open(columns []world.Component) []world.Table {
	if q.filter != nil {
		q.markIncluded()
	}
	// The cursor unlocks the world when it leaves the last table.
	q.lock = q.with.Query()
	cursor := q.with.Query()
	q.tables.Reset(columns)
	components := *byComponent.In(unsafe.Pointer(q.world.game))
	for cursor.NextTable() {
		table := *queryTable.In(unsafe.Pointer(&cursor))
		id := int(*tableID.In(table))
		t, moved := q.tables.Add((*engine.Entity)(*tableEntities.In(table)), int(*tableRows.In(table)))
		t.Excluded = q.filter != nil && (id >= len(q.included) || !q.included[id])
		for i := 0; moved && i < len(columns); i++ {
			column := components[columns[i]].columns[id]
			if column != nil {
				column = *columnBase.In(column)
			}
			t.Columns[i] = column
		}
	}
	return q.tables.All()
}

func (q *query) markIncluded() {
	clear(q.included)
	cursor := q.filter.Query()
	for cursor.NextTable() {
		id := int(*tableID.In(*queryTable.In(unsafe.Pointer(&cursor))))
		for len(q.included) <= id {
			q.included = append(q.included, false)
		}
		q.included[id] = true
	}
}

func (q *query) Close() { q.lock.Close() }
