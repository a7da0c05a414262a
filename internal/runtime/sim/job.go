package sim

import (
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// run ticks the rows of a job that are due.
func (w *worker) run(j *job, p pass) {
	w.Abandon()
	w.scan(j, p)
	if p == first && j.waiting {
		return
	}
	if kernel.HasAVX2 {
		w.lookAhead(j)
	} else {
		w.warmUp(j)
	}
	w.records += w.sieve.Slots
	rows, trees := w.sieve.Rows[:w.sieve.Due], w.sieve.Trees[:w.sieve.Due]
	if w.system.needsCare || int(w.sieve.Highest) >= w.Trees() {
		rows, trees = w.prepare(rows, trees)
	}
	if w.probed || w.system.debug.trapping {
		w.runProbed(rows, trees)
	} else {
		w.Run(rows, trees)
	}
	w.keepSuspended(j)
}

// prepare wakes rows. It leaves out those whose tree has been released, and those
// whose record is not theirs, which start afresh in the next frame.
func (w *worker) prepare(rows []vm.Row, trees []uint32) ([]vm.Row, []uint32) {
	s, kept := w.system, w.CountReady(rows, trees)
	trees = trees[:len(rows)]
	for i := kept; i < len(rows); i++ {
		r := rows[i]
		switch v, state := s.versionAt(uint16(trees[i])), w.State(r); {
		case v == nil:
			w.loseTree(state, state.Owner)
		case !v.Pool.Owns(state):
			w.records -= one(state.Slot != 0)
			*state = template(state.Tree, state.System)
		default:
			if state.Flags&vm.Asleep != 0 {
				agent{version: v, system: s, state: state}.wake()
			}
			rows[kept], trees[kept] = r, trees[i]
			kept++
		}
	}
	return rows[:kept], trees[:kept]
}

// runProbed ticks rows of which some are traced or may meet a trap, each of those by itself.
func (w *worker) runProbed(rows []vm.Row, trees []uint32) {
	plain := 0
	for i, r := range rows {
		state := w.State(r)
		// A leaf may have stopped the probe.
		traced := state.Flags&vm.Traced != 0 && w.system.debug.probes.traces[state.Owner] != nil
		if !traced && (!w.system.debug.trapping || !w.system.versions[trees[i]].Trapped()) {
			rows[plain], trees[plain] = r, trees[i]
			plain++
			continue
		}
		if w.Exclusive {
			w.Run(rows[:plain], trees[:plain])
			plain = 0
		}
		if traced {
			w.RunTraced(r, trees[i], w.system.debug.probes.traces[state.Owner])
		} else {
			w.RunTrapped(r, trees[i])
		}
	}
	w.Run(rows[:plain], trees[:plain])
}

// keepSuspended notes where the job's suspended agents lie, since the block will
// map other pages before they go on.
func (w *worker) keepSuspended(j *job) {
	for _, s := range w.Suspended {
		w.suspended = append(w.suspended, suspended{Suspension: s, page: j.first + int(s.Row.Page()), worker: w})
	}
	w.Suspended = w.Suspended[:0]
}
