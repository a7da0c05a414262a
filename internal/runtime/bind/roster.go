package bind

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// roster lists the tables that have a component, for as long as leaves run. The
// first leaf that asks fills it. It holds no lock of its own on the world, so a
// leaf that panics leaves none behind.
type roster struct {
	query   world.Query
	tables  []world.Table
	filled  atomic.Bool
	filling sync.Mutex
}

func (r *roster) list(c *Column) []world.Table {
	if r.filled.Load() {
		return r.tables
	}
	r.filling.Lock()
	defer r.filling.Unlock()
	if r.query == nil {
		r.query = c.world.Query(c.ID, nil)
	}
	if !r.filled.Load() {
		r.tables = r.query.Open(nil)
		r.query.Close()
		r.filled.Store(true)
	}
	return r.tables
}

func (r *roster) forget() {
	if r.filled.Load() {
		r.filled.Store(false)
	}
}

// Each yields every entity that has the column's component, a T, with what
// [Column.Find] gives for it.
func Each[T any](c *Column, yield func(value.Entity, *T) bool) {
	var tables []world.Table
	if *c.set.busy {
		tables = c.roster.list(c)
	} else {
		query := c.world.Query(c.ID, nil)
		tables = query.Open(nil)
		defer query.Close()
	}
	for i := range tables {
		entities := tables[i].Entities
		if c.set.inFrame {
			components := unsafe.Slice((*T)(c.Find(entities[0])), len(entities))
			for row, e := range entities {
				if !yield(e, &components[row]) {
					return
				}
			}
			continue
		}
		// A listener can run hooks while the ECS is halfway through removing a table's entities.
		for _, e := range entities {
			if component := (*T)(c.Of(e)); component != nil && !yield(e, component) {
				return
			}
		}
	}
}
