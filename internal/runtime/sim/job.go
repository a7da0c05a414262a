package sim

import (
	"slices"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// run ticks the rows of a job that are due.
func (w *worker) run(j *job, p pass) {
	w.Abandon()
	w.scan(j, p)
	if p == first && j.waiting {
		return
	}
	w.records += w.sieve.Slots
	w.Due = w.sieve.Due
	rows, trees := w.sieve.Rows[:w.sieve.Due], w.sieve.Trees
	switch s := w.system; {
	case len(rows) == 0:
	case s.inOrder:
		for i := range rows {
			w.tick(s.versionAt(uint16(trees[i])), rows[i:i+1])
		}
	case w.sieve.Mixed():
		w.tickGroups(rows)
	default:
		w.tick(s.versionAt(uint16(trees[0])), rows)
	}
	w.keepSuspended(j)
}

// tickGroups sorts rows by tree and ticks each group.
func (w *worker) tickGroups(rows []engine.Row) {
	trees, counts, sorted, present := w.sieve.Trees[:len(rows)], w.counts, w.sorted, w.present[:0]
	for i, tree := range trees {
		if int(tree) >= len(counts) {
			tree, trees[i] = 0, 0 // no tree has that index either
		}
		if counts[tree] == 0 {
			present = append(present, uint16(tree))
		}
		counts[tree]++
	}
	start := int32(0)
	for _, tree := range present {
		start, counts[tree] = start+counts[tree], start
	}
	for i, tree := range trees {
		sorted[counts[tree]] = rows[i]
		counts[tree]++
	}
	start = 0
	for _, tree := range present {
		end := counts[tree]
		counts[tree] = 0
		w.tick(w.system.versions[tree], sorted[start:end])
		start = end
	}
}

// tick ticks rows that have one tree, which is nil if it has been released.
func (w *worker) tick(v *version, rows []engine.Row) {
	if v == nil {
		for _, r := range rows {
			w.loseTree(w.State(r), w.State(r).Owner)
		}
		return
	}
	if v.Pool.RecordSize() > 0 || v.Sleeps() {
		rows = w.prepare(v, rows)
	}
	if w.probed {
		rows = w.tickProbed(v, rows)
	}
	w.Run(v.Program, rows)
}

// prepare wakes rows, and leaves out those whose record is not theirs. These
// start afresh in the next frame.
func (w *worker) prepare(v *version, rows []engine.Row) []engine.Row {
	kept := rows[:0]
	for _, r := range rows {
		state := w.State(r)
		if !v.Pool.Owns(state) {
			w.records -= one(state.Slot != 0)
			*state = template(state.Tree, state.System)
			continue
		}
		if state.Flags&engine.Asleep != 0 {
			agent{version: v, system: w.system, state: state}.wake()
		}
		kept = append(kept, r)
	}
	return kept
}

// tickProbed ticks the rows that are traced, and returns the others.
func (w *worker) tickProbed(v *version, rows []engine.Row) []engine.Row {
	return slices.DeleteFunc(rows, func(r engine.Row) bool {
		state := w.State(r)
		if state.Flags&engine.Traced == 0 {
			return false
		}
		w.RunTraced(v.Program, r, w.system.debug.probes.traceOf(state))
		return true
	})
}

// keepSuspended notes where the job's suspended agents lie, since the block will
// map other pages before they go on.
func (w *worker) keepSuspended(j *job) {
	for _, s := range w.Suspended {
		w.suspended = append(w.suspended, suspended{Suspension: s, page: j.first + int(s.Row.Page()), worker: w})
	}
	w.Suspended = w.Suspended[:0]
}
