package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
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
	s, sieve := w.system, &w.sieve
	open, shut := s.gates()
	sieve.Due, sieve.Slots, w.probed = 0, 0, false
	for number, pg := range s.frame.pages[j.first:j.end] {
		t := pg.table
		w.Map(uint8(number), t.Columns, pg.first)
		sieve.Gates = open
		if t.Excluded {
			sieve.Gates = shut
		}
		states, entities := statesOf(t)[pg.first:pg.end], t.Entities[pg.first:pg.end]
		index, before := number*engine.PageRows, sieve.Due
		for i := sieve.Sift(states, entities, index, 0); i < len(states); i = sieve.Sift(states, entities, index, i+1) {
			state := &states[i]
			if w.admit(j, p, t, state, entities[i]) {
				sieve.Add(index+i, state)
			}
			sieve.Slots += one(state.Slot != 0 && state.Owner == entities[i] && state.System == s.tag)
		}
		// For scattered rows, prefetching costs more in page walks than it saves.
		if sieve.Due-before >= engine.PageRows/4 && len(s.frame.jobs) > 1 {
			w.prefetch(pg)
		}
	}
}

// prefetchBytes bounds what is prefetched for each row, since a tick may not use it.
const prefetchBytes = 128

// prefetch asks for a page's smaller components, which then arrive during the scan.
func (w *worker) prefetch(pg page) {
	budget := uintptr(prefetchBytes)
	for i, c := range w.system.registry.Columns.All {
		base := pg.table.Columns[i]
		if base != nil && i != bind.StateColumn && c.Size > 0 && c.Size <= min(budget, prefetchBytes/2) {
			kernel.Prefetch(unsafe.Add(base, uintptr(pg.first)*c.Size), uintptr(pg.end-pg.first)*c.Size)
			budget -= c.Size
		}
	}
}

// gates returns the sieve's gates for the tables inside and outside the filter.
func (s *System) gates() (open, shut engine.Gates) {
	shut = engine.Gates{Awake: engine.Shut, Asleep: engine.Shut, Beat: engine.Beat(s.clock.now), Phases: &s.frame.due}
	open = shut
	open.Awake = engine.Gate(s.tag, 0)
	if !s.frame.stirred {
		open.Asleep = engine.Gate(s.tag, engine.Asleep)
	}
	return open, shut
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// admit deals with a row that is not plainly due, and reports whether it is.
func (w *worker) admit(j *job, p pass, t *world.Table, state *engine.State, entity engine.Entity) bool {
	s := w.system
	if state.System != s.tag {
		return false
	}
	a := agent{version: s.versionAt(state.Tree), system: s, state: state}
	switch {
	case a.version == nil:
		w.loseTree(state, entity)
		return false
	case state.Owner != entity && t.Excluded:
		return false
	case state.Owner != entity, state.Flags&engine.Outdated != 0 && state.Node == engine.Nowhere:
		if p != alone && (a.Pool.RecordSize() > 0 || a.retired()) {
			j.waiting = true
			return false
		}
		a = a.settle(entity)
	}
	if a.retired() && !a.seen.Load() {
		a.seen.Store(true)
	}
	if state.Flags&engine.Asleep != 0 && (a.stirred || t.Excluded || state.Due(engine.Beat(s.clock.now))) {
		a.wake()
	}
	w.probed = w.probed || state.Flags&engine.Traced != 0
	return state.Flags&(engine.Paused|engine.Stopped|engine.Asleep) == 0 && !t.Excluded &&
		(state.Period == 0 || state.Phase == s.frame.due[state.Period])
}

func (w *worker) loseTree(state *engine.State, entity engine.Entity) {
	*state = engine.State{}
	if w.stray.ID == 0 {
		w.stray = entity
	}
}
