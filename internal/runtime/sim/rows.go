package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Everything that points a block at rows is here, or in [bind.Column.Row].

// workerOf returns the worker whose block that is.
func workerOf(b *engine.Block) *worker { return b.Host.(*worker) }

// pointAt makes a table's row the first of the block's columns.
func (w *worker) pointAt(t *world.Table, row int) {
	for i, c := range w.system.registry.Columns.All {
		first := t.Columns[i]
		if first != nil {
			first = unsafe.Add(first, uintptr(row)*c.Size)
		}
		w.Columns[c.Index] = first
	}
}

// pointAtState makes one state the block's only row, outside a tick. p may be nil.
func (w *worker) pointAtState(state *engine.State, p *engine.Program) {
	w.States = unsafe.Slice(state, 1)
	w.Detach(p)
}

// focus lets the game's hooks run for one entity between frames, until unfocus.
func (s *System) focus(e engine.Entity, state *engine.State) *worker {
	w := s.workers[0]
	w.States, w.Now = unsafe.Slice(state, 1), s.clock.now
	for _, c := range s.registry.Columns.All {
		w.Columns[c.Index] = c.Of(e)
	}
	s.world.Lock()
	s.registry.Busy = true
	return w
}

func (s *System) unfocus() {
	s.registry.Busy = false
	s.world.Unlock()
}

// openAgents locks the world until s.agents is closed, and returns the tables
// that have states, with the columns of [bind.Columns.All].
func (s *System) openAgents() []world.Table { return s.agents.Open(s.registry.Columns.IDs) }

// openBodies is openAgents for s.bodies.
func (s *System) openBodies() []world.Table { return s.bodies.Open(s.registry.Columns.IDs) }

func statesOf(t *world.Table) []engine.State { return world.Column[engine.State](t, bind.StateColumn) }
