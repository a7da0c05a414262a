package sim

import (
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// workerOf returns the worker whose block that is.
func workerOf(b *vm.Block) *worker { return b.Host.(*worker) }

// learnColumns tells the workers' blocks of the columns that the game has asked
// for since the last call.
func (s *System) learnColumns() {
	for _, w := range s.workers {
		for _, c := range s.registry.Columns.All[w.Mapped():] {
			w.AddColumn(vm.Column{Index: c.Index, Size: c.Size})
		}
	}
}

// pointAt makes a table's row the block's first.
func (w *worker) pointAt(t *world.Table, row int) { w.Map(0, t.Columns, row, nil) }

// outside returns the block's first row, with that state, as the agent of a hook
// that belongs to no node. p may be nil.
func (w *worker) outside(state *vm.State, p *vm.Program) vm.Agent {
	w.MapState(state)
	return w.Outside(p)
}

// focus lets the game's hooks run for one entity between frames, until unfocus.
func (s *System) focus(e vm.Entity) *worker {
	s.learnColumns()
	s.focused = s.focused[:0]
	for _, c := range s.registry.Columns.All {
		s.focused = append(s.focused, c.Of(e))
	}
	w := s.workers[0]
	w.Map(0, s.focused, 0, nil)
	w.Now, w.Exclusive = s.clock.now, true
	s.world.Lock()
	s.registry.Busy = true
	return w
}

func (s *System) unfocus() {
	s.workers[0].Trace = nil
	s.registry.Busy = false
	s.registry.Columns.Thaw()
	s.world.Unlock()
}

// openAgents locks the world until s.agents is closed, and returns the tables
// that have states, with the columns of [bind.Columns.All].
func (s *System) openAgents() []world.Table {
	s.registry.noticeReset()
	s.learnColumns()
	return s.agents.Open(s.registry.Columns.IDs)
}

// openBodies is openAgents for s.bodies.
func (s *System) openBodies() []world.Table {
	s.registry.noticeReset()
	s.learnColumns()
	return s.bodies.Open(s.registry.Columns.IDs)
}

func statesOf(t *world.Table) []vm.State { return world.Column[vm.State](t, bind.StateColumn) }
