package memory

import (
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// mask says which components a table has.
type mask [256]bool

type table struct {
	has      mask
	entities []value.Entity
	// columns holds a slice at the number of each component that the table has.
	columns []reflect.Value
}

func (w *World) tableFor(has mask) *table {
	if t := w.byMask[has]; t != nil {
		return t
	}
	t := &table{has: has, columns: make([]reflect.Value, len(w.components))}
	for id, c := range w.components {
		if has[id] {
			t.columns[id] = reflect.MakeSlice(reflect.SliceOf(c.Type), 0, 0)
		}
	}
	w.tables, w.byMask[has] = append(w.tables, t), t
	return t
}

// at returns a component of a row, or nil.
func (t *table) at(c world.Component, row int) unsafe.Pointer {
	if !t.has[c] {
		return nil
	}
	return t.columns[c].Index(row).Addr().UnsafePointer()
}

// add appends a row of zero values.
func (t *table) add(e value.Entity) (row int) {
	for id, column := range t.columns {
		if t.has[id] {
			t.columns[id] = reflect.Append(column, reflect.Zero(column.Type().Elem()))
		}
	}
	t.entities = append(t.entities, e)
	return len(t.entities) - 1
}

// remove fills a row with the last one, whose entity it returns.
func (t *table) remove(row int) value.Entity {
	last := len(t.entities) - 1
	for id, column := range t.columns {
		if t.has[id] {
			column.Index(row).Set(column.Index(last))
			t.columns[id] = column.Slice(0, last)
		}
	}
	moved := t.entities[last]
	t.entities[row] = moved
	t.entities = t.entities[:last]
	return moved
}

// Without is the filter of a [World]. It leaves out the tables with that component.
type Without world.Component

type query struct {
	world  *World
	with   world.Component
	filter world.Filter
	tables world.Tables
}

// Query implements [world.World]. The filter must be a [Without].
func (w *World) Query(with world.Component, filter world.Filter) world.Query {
	return &query{world: w, with: with, filter: filter}
}

func (q *query) Open(columns []world.Component) []world.Table {
	q.world.Lock()
	q.tables.Reset(columns)
	for _, found := range q.world.tables {
		if !found.has[q.with] || len(found.entities) == 0 {
			continue
		}
		// Each column here grows by itself.
		t, _ := q.tables.Add(&found.entities[0], len(found.entities))
		t.Excluded = q.filter != nil && found.has[q.filter.(Without)]
		for i, c := range columns {
			t.Columns[i] = found.at(c, 0)
		}
	}
	return q.tables.All()
}

func (q *query) Close() { q.world.Unlock() }
