package sim

import (
	"cmp"
	"slices"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// run ticks the rows of a job that are due.
func (w *worker) run(j *job, p pass) {
	found := w.scan(j, p)
	if p == first && j.waiting {
		return
	}
	if p != contested {
		w.records += found.records
	}
	if found.due == 0 {
		return
	}
	s, rows := w.system, w.sieve.Rows[:found.due]
	w.States = statesOf(j.table)[j.start:j.end]
	w.pointAt(j.table, j.start)
	w.Trace = s.debug.probes.traceIn(w.States)
	if found.mixed || s.versionAt(uint16(w.sieve.Trees[0])) == nil {
		rows = w.countTrees(rows)
	}
	switch {
	case len(rows) == 0:
	case s.inOrder:
		clear(w.counts)
		for i := range rows {
			w.sorted[0] = rows[i]
			w.tick(j, p, s.versions[w.sieve.Trees[i]], w.sorted[:1])
		}
	case found.mixed:
		w.tickGroups(j, p, rows)
	default:
		w.tick(j, p, s.versions[w.sieve.Trees[0]], rows)
	}
	w.Trace = nil
}

// countTrees fills in counts and present, and drops the rows whose tree is gone.
func (w *worker) countTrees(rows []engine.Row) []engine.Row {
	trees, counts := w.sieve.Trees[:len(rows)], w.counts
	w.present = w.present[:0]
	for i := 0; i < len(trees); i++ {
		tree := trees[i]
		if int(tree) >= len(counts) || counts[tree] == 0 {
			v := w.system.versionAt(uint16(tree))
			if v == nil {
				state := &w.States[rows[i].Index()]
				w.loseTree(state, state.Owner)
				rows, trees = slices.Delete(rows, i, i+1), slices.Delete(trees, i, i+1)
				i--
				continue
			}
			w.present = append(w.present, v)
		}
		counts[tree]++
	}
	return rows
}

// tickGroups sorts rows by tree and ticks each group.
func (w *worker) tickGroups(j *job, p pass, rows []engine.Row) {
	trees, counts, sorted := w.sieve.Trees[:len(rows)], w.counts, w.sorted
	if slices.ContainsFunc(w.present, func(v *version) bool { return v.Contested }) {
		// Who gets a permit must not depend on the order in which trees were added.
		slices.SortFunc(w.present, func(a, b *version) int {
			ha, hb := a.Tree.Hash(), b.Tree.Hash()
			return cmp.Or(cmp.Compare(a.Tree.Name(), b.Tree.Name()), slices.Compare(ha[:], hb[:]))
		})
	}
	start := int32(0)
	for _, v := range w.present {
		start, counts[v.index] = start+counts[v.index], start
	}
	for i, tree := range trees {
		sorted[counts[tree]] = rows[i]
		counts[tree]++
	}
	start = 0
	for _, v := range w.present {
		end := counts[v.index]
		counts[v.index] = 0
		w.tick(j, p, v, sorted[start:end])
		start = end
	}
}

func (w *worker) tick(j *job, p pass, v *version, rows []engine.Row) {
	switch {
	case v.Contested && (p == first || p == admitted):
		j.contested = true
		return
	case !v.Contested && p == contested:
		return
	case v.Pool.RecordSize() > 0:
		rows = w.dropDispossessed(v, rows)
	}
	if v.Sleeps() {
		for _, r := range rows {
			agent{v, w.system, &w.States[r.Index()]}.wake()
		}
	}
	w.Run(v.Program, rows)
}

// dropDispossessed leaves out the rows whose record is not theirs. They start
// afresh in the next frame.
func (w *worker) dropDispossessed(v *version, rows []engine.Row) []engine.Row {
	kept := rows[:0]
	for _, r := range rows {
		if state := &w.States[r.Index()]; v.Pool.Owns(state) {
			kept = append(kept, r)
		} else {
			w.records -= one(state.Slot != 0)
			*state = template(state.Tree, state.System)
		}
	}
	return kept
}
