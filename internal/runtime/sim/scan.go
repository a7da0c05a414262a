package sim

import (
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// pass says what a worker may do about a job's newcomers.
type pass uint8

const (
	// alone is the only pass when one goroutine does all the work.
	alone pass = iota
	first
	// admitted repeats the first pass for the jobs that were waiting.
	admitted
)

// scan maps a job's pages, and lists the rows that are due in the sieve. It can
// be repeated until they tick.
func (w *worker) scan(j *job, p pass) {
	sieve, tables, pages := &w.sieve, w.system.frame.tables, w.system.frame.pages[j.first:j.end]
	sieve.Reset()
	sieve.Gates, w.probed = w.system.frame.gates, false
	for number := range pages {
		if ahead := number + pagesAhead; len(pages) > fewPages && ahead < len(pages) && pages[ahead].first == 0 {
			prefetchStart(&tables[pages[ahead].table])
		}
		pg := &pages[number]
		t := &tables[pg.table]
		entities := &t.Entities[pg.first]
		if !w.Shows(uint8(number), entities) {
			w.Map(uint8(number), t.Columns, int(pg.first), entities)
		}
		if w.system.showsIntents {
			w.system.checkBrains(t, pg)
		}
		index, done := number*vm.PageRows, 0
		if pg.rows < smallPage && !t.Excluded {
			done = sieve.SiftAwake(w.State(vm.Row(index)), entities, index, int(pg.rows))
		}
		if done < int(pg.rows) {
			w.scanPage(j, p, pg, index, done)
		}
	}
	w.UsePages(len(pages), pages[0].table == pages[len(pages)-1].table)
}

// smallPage is the number of rows below which the vector code does not repay its call.
const smallPage = 12

// scanPage scans a page from its ith row on. index is that of its first in the block.
func (w *worker) scanPage(j *job, p pass, pg *page, index, i int) {
	s, sieve, t := w.system, &w.sieve, &w.system.frame.tables[pg.table]
	if t.Excluded {
		sieve.Awake, sieve.Asleep = vm.Shut, vm.Shut
	}
	states, entities := statesOf(t)[pg.first:][:pg.rows], t.Entities[pg.first:][:pg.rows]
	for i = sieve.Sift(states, entities, index, i); i < len(states); i = sieve.Sift(states, entities, index, i) {
		// Agents that need care, such as those of another system, come in runs.
		for system, flags := states[i].System, states[i].Flags; i < len(states) && states[i].System == system && states[i].Flags == flags; i++ {
			state := &states[i]
			if w.admit(j, p, t, state, entities[i]) {
				sieve.Add(index+i, state)
			}
			sieve.Slots += one(state.Slot != 0 && state.Owner == entities[i] && state.System == s.tag)
		}
	}
	sieve.Awake, sieve.Asleep = s.frame.gates.Awake, s.frame.gates.Asleep
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// admit deals with a row that is not plainly due, and reports whether it is.
func (w *worker) admit(j *job, p pass, t *world.Table, state *vm.State, entity vm.Entity) bool {
	s := w.system
	if !s.has(state) {
		return false
	}
	a := agent{version: s.versionFor(state), system: s, state: state}
	switch {
	case a.version == nil:
		w.loseTree(state, entity)
		return false
	case state.Owner != entity && t.Excluded:
		return false
	case state.Owner != entity, state.Flags&vm.Outdated != 0 && state.Node == vm.Nowhere:
		if p != alone && (a.Pool.RecordSize() > 0 || a.retired()) {
			j.waiting = true
			return false
		}
		a = a.settle(entity)
	}
	if a.retired() && !a.seen.Load() {
		a.seen.Store(true)
	}
	if state.Flags&vm.Asleep != 0 && (a.stirred || t.Excluded || state.Due(vm.Beat(s.clock.now))) {
		a.wake()
	}
	w.probed = w.probed || state.Flags&vm.Traced != 0
	return state.Flags&(vm.Paused|vm.Stopped|vm.Asleep) == 0 && !t.Excluded &&
		(state.Period == 0 || state.Phase == s.frame.due[state.Period])
}

func (w *worker) loseTree(state *vm.State, entity vm.Entity) {
	*state = vm.State{}
	if w.stray.ID == 0 {
		w.stray = entity
	}
}
