package arche

import (
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/adapter/layout"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// arche's API gives a table's rows one by one, and tells neither where it ends nor
// where its entities lie. So its tables are read directly. They belong to nodes,
// one for each set of components, which has one table, or with a relation one for
// each target.
var (
	worldNodes = layout.Find[[]unsafe.Pointer](reflect.TypeFor[ecs.World](), "nodePointers")

	nodeType    = layout.TypeOf(reflect.TypeFor[ecs.World](), "nodePointers").Elem().Elem()
	nodeMask    = layout.Find[ecs.Mask](nodeType, "Mask")
	nodeRelated = layout.Find[bool](nodeType, "HasRelation")
	nodeData    = layout.Find[unsafe.Pointer](nodeType, "nodeData")

	dataType   = layout.TypeOf(nodeType, "nodeData").Elem()
	dataTable  = layout.Find[unsafe.Pointer](dataType, "archetype")
	dataPages  = layout.Find[[]layout.Slice](dataType, "archetypes", "pages")
	dataTables = layout.Find[int32](dataType, "archetypes", "len")

	tableType     = layout.TypeOf(dataType, "archetype").Elem()
	tableSize     = tableType.Size()
	tableRows     = layout.Find[uint32](tableType, "len")
	tableEntities = layout.Find[unsafe.Pointer](tableType, "archetypeAccess", "entityPointer")
	tableMask     = layout.Find[ecs.Mask](tableType, "archetypeAccess", "Mask")
	tableTarget   = layout.Find[ecs.Entity](tableType, "archetypeAccess", "RelationTarget")
	tableRelated  = layout.Find[bool](tableType, "archetypeAccess", "HasRelationComponent")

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
	// nodes are those that have the component, of the first seen of the world's.
	nodes  []node
	seen   int
	tables world.Tables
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

type node struct {
	data    unsafe.Pointer
	related bool
	// table is the only one of a node without a relation, once it has been made.
	table unsafe.Pointer
}

func (q *query) Open(columns []world.Component) []world.Table {
	q.world.Lock()
	q.learnNodes()
	q.tables.Reset(columns)
	for i := range q.nodes {
		n := &q.nodes[i]
		if n.table == nil {
			if n.related {
				q.addRelated(n, columns)
				continue
			}
			if n.table = *dataTable.In(n.data); n.table == nil {
				continue
			}
		}
		if rows := int(*tableRows.In(n.table)); rows > 0 && (q.filter != nil || !q.tables.Keep(entitiesOf(n.table), rows)) {
			q.add(n.table, columns)
		}
	}
	return q.tables.All()
}

func (q *query) addRelated(n *node, columns []world.Component) {
	left := int(*dataTables.In(n.data))
	for _, page := range *dataPages.In(n.data) {
		for i := range uintptr(min(page.Len, left)) {
			table := unsafe.Add(page.First, i*tableSize)
			if rows := int(*tableRows.In(table)); rows > 0 && (q.filter != nil || !q.tables.Keep(entitiesOf(table), rows)) {
				q.add(table, columns)
			}
		}
		left -= page.Len
	}
}

// learnNodes looks at the nodes that are new. A world only ever appends them.
func (q *query) learnNodes() {
	all := *worldNodes.In(unsafe.Pointer(q.world.game))
	for _, n := range all[q.seen:] {
		if nodeMask.In(n).Contains(&q.with) {
			q.nodes = append(q.nodes, node{data: *nodeData.In(n), related: *nodeRelated.In(n)})
		}
	}
	q.seen = len(all)
}

func (q *query) add(table unsafe.Pointer, columns []world.Component) {
	t, moved := q.tables.Add(entitiesOf(table), int(*tableRows.In(table)))
	if q.filter != nil {
		t.Excluded = !q.matches(table)
	}
	for i := 0; moved && i < len(columns); i++ {
		t.Columns[i] = q.world.game.GetUnchecked(Native(t.Entities[0]), q.world.ids[columns[i]])
	}
}

func entitiesOf(table unsafe.Pointer) *value.Entity {
	return (*value.Entity)(*tableEntities.In(table))
}

// matches decides as World.Query does, for which a target says nothing about
// the tables that have no relation.
func (q *query) matches(table unsafe.Pointer) bool {
	if q.relation != nil && *tableRelated.In(table) && *tableTarget.In(table) != q.relation.Target {
		return false
	}
	return q.filter.Matches(tableMask.In(table))
}

func (q *query) Close() { q.world.Unlock() }
