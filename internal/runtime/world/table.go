package world

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// Table holds entities that have the same components, in contiguous columns. It
// is valid until its query is closed.
type Table struct {
	// Entities is the ECS's own column, with an element for each row.
	Entities []engine.Entity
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
	// all have Columns of the current width, and the first used are the result.
	all         []Table
	used, width int
}

// Reset empties the result, whose tables will have that many columns.
func (t *Tables) Reset(width int) {
	if width != t.width {
		t.all, t.width = nil, width
	}
	t.used = 0
}

// Add appends a table, for the caller to fill in. Its Columns have their length.
func (t *Tables) Add() *Table {
	if t.used == len(t.all) {
		t.grow()
	}
	t.used++
	return &t.all[t.used-1]
}

func (t *Tables) grow() {
	more := max(len(t.all), 16)
	pointers := make([]unsafe.Pointer, more*t.width)
	t.all = slices.Grow(t.all, more)
	for i := range more {
		t.all = append(t.all, Table{Columns: pointers[i*t.width:][:t.width:t.width]})
	}
}

// All returns the result.
func (t *Tables) All() []Table { return t.all[:t.used] }
