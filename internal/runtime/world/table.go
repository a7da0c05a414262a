package world

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Table holds entities that have the same components, in contiguous columns. It
// is valid until its query is closed, and only the query may change it.
type Table struct {
	// Entities is the ECS's own column, with an element for each row. As long as it
	// begins at the same address, Columns stay the same.
	Entities []value.Entity
	// Columns points at the first row of each component that was asked for, in
	// that order. It is nil for a component that the table lacks.
	Columns []unsafe.Pointer
	// Excluded says that the table is outside the query's filter.
	Excluded bool
}

// Column returns the table's ith column, whose type must be T, or nil.
func Column[T any](t *Table, i int) []T {
	if t.Columns[i] == nil {
		return nil
	}
	return unsafe.Slice((*T)(t.Columns[i]), len(t.Entities))
}

// Tables is the space that a [Query] reuses for its result.
type Tables struct {
	// all were filled in for columns. The first used are the result, and the first
	// kept were the last one.
	all        []Table
	used, kept int
	columns    []Component
}

// Reset empties the result, whose tables will have those columns.
func (t *Tables) Reset(columns []Component) {
	if !slices.Equal(columns, t.columns) {
		t.all, t.used, t.columns = nil, 0, slices.Clone(columns)
	}
	t.used, t.kept = 0, t.used
}

// Keep appends the table that the last result had in this place, if that still has
// those entities. It is the usual case of Add, and small enough to be inlined.
func (t *Tables) Keep(entities *value.Entity, rows int) bool {
	if t.used >= t.kept || unsafe.SliceData(t.all[t.used].Entities) != entities || len(t.all[t.used].Entities) != rows {
		return false
	}
	t.used++
	return true
}

// Add appends a table, and says whether the caller must fill in its Columns.
//
// They are still right if the last result had the same entity column in this
// place, since an ECS moves all of a table's columns together. That column's
// address cannot have been reused, because the last result kept it alive.
func (t *Tables) Add(entities *value.Entity, rows int) (_ *Table, moved bool) {
	if t.used == len(t.all) {
		t.grow()
	}
	table := &t.all[t.used]
	t.used++
	moved = unsafe.SliceData(table.Entities) != entities
	if moved || len(table.Entities) != rows {
		table.Entities = unsafe.Slice(entities, rows)
	}
	return table, moved
}

func (t *Tables) grow() {
	more, width := max(len(t.all), 16), len(t.columns)
	pointers := make([]unsafe.Pointer, more*width)
	t.all = slices.Grow(t.all, more)
	for i := range more {
		t.all = append(t.all, Table{Columns: pointers[i*width:][:width:width]})
	}
}

// All returns the result.
func (t *Tables) All() []Table { return t.all[:t.used] }
