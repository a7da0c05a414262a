package sim

import (
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

func (w *worker) runFirst(i int) { w.run(&w.system.frame.jobs[i], first) }

func (w *worker) runAdmitted(i int) {
	if j := &w.system.frame.jobs[i]; j.waiting {
		w.run(j, admitted)
	}
}

// run ticks the rows of a job that are due.
func (w *worker) run(j *job, p pass) {
	s := w.system
	included, from := w.show(j), 0
	if s.inOrder && s.Library.HasCompiled() && !s.trapping && !s.profiling {
		if from = w.runPlain(included); from == (j.end-j.first)*vm.PageRows {
			return
		}
	}
	w.scan(j, p, vm.Row(from))
	if p == first && j.waiting {
		return
	}
	w.attend(j)
	if !s.inOrder {
		w.fetchAhead(j)
	}
	w.records, w.asleep = w.records+w.sieve.Slots, w.asleep+w.sieve.Sleeping
	rows, trees := w.sieve.Rows[:w.sieve.Due], w.sieve.Trees[:w.sieve.Due]
	if s.NeedsCare || int(w.sieve.Highest) >= s.Library.Size() {
		rows, trees = w.prepare(rows, trees)
	}
	watching := w.Writes.Watching
	done := w.tickRows(rows, trees)
	if watching && !w.Writes.Watching {
		w.tickRows(w.addWatchers(j, rows, trees, done))
	}
	for _, waiting := range w.Suspended {
		// The block will map other pages before they go on.
		w.suspended = append(w.suspended, suspended{Suspension: waiting, page: j.first + int(waiting.Row.Page()), worker: w})
	}
	clear(w.Suspended)
	w.Suspended = w.Suspended[:0]
}

// prepare wakes rows. It leaves out those whose tree has been released, and those
// whose record is not theirs or disagrees, which start afresh in the next frame.
func (w *worker) prepare(rows []vm.Row, trees []uint32) ([]vm.Row, []uint32) {
	s, kept := w.system, w.CountReady(rows, trees)
	for i := kept; i < len(rows); i++ {
		switch v, state := s.At(uint16(trees[i])), w.State(rows[i]); {
		case v == nil && s.For(state) == nil:
			w.loseTree(state, state.Owner)
		case v == nil:
		case v.Pool.Agrees(state):
			if state.Flags&value.Asleep != 0 {
				Agent{Version: v, System: s, State: state}.Wake()
			}
			rows[kept], trees[kept] = rows[i], trees[i]
			kept++
		case v.Pool.Owns(state):
			w.overwritten = append(w.overwritten, state.Owner)
		default:
			w.records -= value.One(state.Slot != 0)
			*state = value.Template(state.Tree, state.System)
		}
	}
	return rows[:kept], trees[:kept]
}

// tickRows returns how many it has ticked: all, unless one has changed a shared variable that sleepers watch.
func (w *worker) tickRows(rows []vm.Row, trees []uint32) (done int) {
	if w.probed || w.system.trapping {
		done = w.runProbed(rows, trees)
	} else {
		done = w.Run(rows, trees)
	}
	w.ticked += done
	return done
}

// addWatchers follows the first change of a shared variable in a plain loop. It wakes the
// job's later agents that could tell, and returns them with the rows that are still due.
func (w *worker) addWatchers(j *job, rows []vm.Row, trees []uint32, done int) ([]vm.Row, []uint32) {
	s, last := w.system, rows[done-1].Index()
	s.stirWatchers()
	// The new list is built from its end, behind what is left of the old.
	all, allTrees, left := w.sieve.Rows, w.sieve.Trees, len(rows)
	at := len(all)
	for number := j.end - j.first - 1; number >= last/vm.PageRows; number-- {
		for offset := int(s.frame.pages[j.first+number].rows) - 1; offset >= 0 && number*vm.PageRows+offset > last; offset-- {
			r := vm.Row(number*vm.PageRows + offset)
			if left > done && rows[left-1].Index() == r.Index() {
				left, at = left-1, at-1
				all[at], allTrees[at] = rows[left], trees[left]
			} else if state := w.State(r); w.stir(state) {
				at--
				all[at], allTrees[at] = r.WithCursor(state.Node), uint32(state.Tree)
			}
		}
	}
	return all[at:], allTrees[at:]
}

// stir wakes a sleeper that watches, and reports whether it is its turn.
func (w *worker) stir(state *value.State) bool {
	s := w.system
	v := s.At(state.Tree)
	if state.Flags&value.Asleep == 0 || state.System != s.tag || v == nil || !v.Stirred || !v.Pool.Agrees(state) {
		return false
	}
	Agent{Version: v, System: s, State: state}.Wake()
	w.asleep--
	return w.hasTurn(state)
}

// runProbed is Run for rows of which some are traced or may meet a trap, each of those by itself.
func (w *worker) runProbed(rows []vm.Row, trees []uint32) int {
	s, plain, watching := w.system, 0, w.Writes.Watching
	for i, r := range rows {
		state := w.State(r)
		// A leaf may have stopped the probe.
		switch {
		case state.Flags&value.Traced != 0 && s.probes.traces[state.Owner] != nil:
			w.RunTraced(r, trees[i], s.probes.traces[state.Owner])
		case s.trapping && s.At(uint16(trees[i])).Trapped():
			w.RunTrapped(r, trees[i])
		case w.Exclusive:
			w.Run(rows[i:i+1], trees[i:i+1])
		default:
			rows[plain], trees[plain] = r, trees[i]
			plain++
		}
		if watching && !w.Writes.Watching {
			return i + 1
		}
	}
	w.Run(rows[:plain], trees[:plain])
	return len(rows)
}

// runPlain ticks a job's first rows without a scan, as far as generated code can. It returns the index of the next.
func (w *worker) runPlain(pages int) int {
	s, watching := w.system, w.Writes.Watching
	next, ticked, records := w.RunPlain(pages, s.frame.gates.Awake)
	w.ticked, w.records = w.ticked+ticked, w.records+records
	if watching && !w.Writes.Watching {
		s.stirWatchers()
	}
	return next
}

// stirWatchers follows the first change of a shared variable in a plain loop.
func (s *System) stirWatchers() {
	s.StirWatchers()
	s.frame.gates.Asleep = vm.Shut
}
