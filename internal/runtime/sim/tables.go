package host

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// table is one of arche's tables. Its components lie in contiguous columns,
// which stay where they are while the world is locked.
type table struct {
	// query stands at the first row. Copies of it may move within the table, on
	// any goroutine; leaving the last table would unlock the world.
	query ecs.Query
	rows  int
	// excluded says that the table is outside the system's filter.
	excluded bool
}

// at returns a query that stands at a row.
func (t *table) at(row int) ecs.Query {
	query := t.query
	if row > 0 {
		query.Step(row)
	}
	return query
}

// column returns a table's components of type T, or nil.
func column[T any](t *table, c *Column) []T {
	first := t.query.Get(c.id)
	if first == nil {
		return nil
	}
	return unsafe.Slice((*T)(first), t.rows)
}

// tableFinder lists the tables of a filter. arche does not tell where a table
// ends, so it searches for the last row with the first one's mask and target.
type tableFinder struct {
	world  *ecs.World
	filter *ecs.CachedFilter
	lock   ecs.Query
	tables []table
	// relations holds the relation component of each mask that was met.
	relations map[ecs.Mask]relation
}

type relation struct {
	id      ecs.ID
	present bool
}

func (f *tableFinder) init(world *ecs.World, filter ecs.Filter) {
	f.world, f.relations = world, map[ecs.Mask]relation{}
	var cached bool
	if f.filter, cached = filter.(*ecs.CachedFilter); !cached {
		f.filter = new(world.Cache().Register(filter))
	}
}

// open locks the world until close, and returns the tables that have rows.
func (f *tableFinder) open() []table {
	f.lock = f.world.Query(f.filter)
	previous := f.tables
	f.tables = f.tables[:0]
	query, left := f.lock, f.lock.Count()
	if left > 0 {
		query.Next()
	}
	for left > 0 {
		guess := left
		if i := len(f.tables); i < len(previous) {
			guess = min(previous[i].rows, left)
		}
		t := table{query: query}
		t.rows = f.length(&t, guess, left)
		f.tables = append(f.tables, t)
		if left -= t.rows; left > 0 {
			query.Step(t.rows)
		}
	}
	return f.tables
}

func (f *tableFinder) close() { f.lock.Close() }

// length returns a table's rows, at most limit. A right guess takes two probes.
func (f *tableFinder) length(t *table, guess, limit int) int {
	mask, rel := t.query.Mask(), f.relationOf(&t.query)
	holds := func(rows int) bool {
		last := t.at(rows - 1)
		return last.Mask() == mask && (!rel.present || last.Relation(rel.id) == t.query.Relation(rel.id))
	}
	least, most := 1, limit
	if !holds(guess) {
		most = guess - 1
	} else if least = guess; guess == limit || !holds(guess+1) {
		return guess
	}
	for least < most {
		if middle := (least + most + 1) / 2; holds(middle) {
			least = middle
		} else {
			most = middle - 1
		}
	}
	return least
}

func (f *tableFinder) relationOf(query *ecs.Query) relation {
	rel, known := f.relations[query.Mask()]
	if !known {
		for _, id := range query.Ids() {
			if info, _ := ecs.ComponentInfo(f.world, id); info.IsRelation {
				rel = relation{id, true}
			}
		}
		f.relations[query.Mask()] = rel
	}
	return rel
}

// applyFilter marks the tables that the system's filter leaves out. It asks
// arche, because a mask alone does not tell a relation's target.
func (s *System) applyFilter(tables []table) {
	if s.filtered.filter == nil {
		return
	}
	clear(s.included)
	matching := s.filtered.open()
	for i := range matching {
		s.included[(*engine.State)(matching[i].query.Get(s.registry.state.id))] = struct{}{}
	}
	s.filtered.close()
	for i := range tables {
		_, included := s.included[&s.states(&tables[i])[0]]
		tables[i].excluded = !included
	}
}

func (s *System) states(t *table) []engine.State { return column[engine.State](t, s.registry.state) }
