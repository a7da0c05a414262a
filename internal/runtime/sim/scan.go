package sim

import (
	"errors"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/value"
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

// scan lists the rows of a job's mapped pages that are due in the sieve, from one on. It can
// be repeated until they tick.
func (w *worker) scan(j *job, p pass, from vm.Row) {
	sieve, tables, pages := &w.sieve, w.system.frame.tables, w.system.frame.pages[j.first:j.end]
	sieve.Reset()
	sieve.Gates, w.probed, w.special = w.system.frame.gates, false, w.special[:0]
	for number, done := int(from.Page()), int(from.Offset()); number < len(pages); number, done = number+1, 0 {
		pg := &pages[number]
		t, index := &tables[pg.table], number*vm.PageRows
		if pg.rows < smallPage && done == 0 && !t.Excluded {
			done = sieve.SiftAwake(w.State(vm.Row(index)), &t.Entities[pg.first], index, int(pg.rows))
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
	states, entities := StatesOf(t)[pg.first:][:pg.rows], t.Entities[pg.first:][:pg.rows]
	for i = sieve.Sift(states, entities, index, i); i < len(states); i = sieve.Sift(states, entities, index, i) {
		// Agents that need care, such as those of another system, come in runs.
		for system, flags := states[i].System, states[i].Flags; i < len(states) && states[i].System == system && states[i].Flags == flags; i++ {
			state := &states[i]
			if w.admit(j, p, t, vm.Row(index+i), entities[i]) {
				sieve.Add(index+i, state)
			}
			sieve.Slots += value.One(state.Slot != 0 && state.Owner == entities[i] && state.System == s.tag)
		}
	}
	sieve.Awake, sieve.Asleep = s.frame.gates.Awake, s.frame.gates.Asleep
}

// admit deals with a row that is not plainly due, and reports whether it is.
func (w *worker) admit(j *job, p pass, t *world.Table, r vm.Row, entity value.Entity) bool {
	s, state := w.system, w.State(r)
	if !s.has(state) {
		if state.Tree != 0 && w.isForeign(state.System) {
			w.special = append(w.special, r)
		}
		return false
	}
	a := Agent{Version: s.For(state), System: s, State: state}
	switch {
	case a.Version == nil:
		w.loseTree(state, entity)
		return false
	case state.Owner != entity && t.Excluded:
		w.special = append(w.special, r)
		return false
	case state.Owner != entity, state.Flags&value.Outdated != 0 && state.Node == value.Nowhere:
		if p != alone && (!a.Optional || a.Retired()) {
			j.waiting = true
			return false
		}
		if state.Owner != entity || !a.Pool.Owns(state) {
			a = a.adopt(entity)
		} else if a.Pool.Agrees(state) {
			a.Follow()
		}
	}
	if a.Retired() && !a.Seen.Load() {
		a.Seen.Store(true)
	}
	if state.Flags&value.Asleep != 0 && (a.Stirred || t.Excluded || state.Flags&value.Scaled != 0 || state.Due(s.frame.gates.Beat)) {
		a.Wake()
	}
	w.probed = w.probed || state.Flags&value.Traced != 0
	if t.Excluded || state.Flags&(value.Paused|value.Stopped|value.Scaled|value.Rescheduled) != 0 {
		w.special = append(w.special, r)
	}
	w.sieve.Sleeping += value.One(state.Flags&value.Asleep != 0)
	return state.Flags&(value.Paused|value.Stopped|value.Asleep) == 0 && !t.Excluded && w.hasTurn(state)
}

// hasTurn reports whether an agent's rate lets it tick in this frame.
func (w *worker) hasTurn(state *value.State) bool {
	if last, most := state.Gap(); state.Flags&value.Rescheduled != 0 && uint8(w.Frame)-last >= most {
		return true
	}
	return state.Period == 0 || state.Phase == w.system.frame.due[state.Period]
}

// attend does for the special rows of a job what must happen only once in a frame, so a scan cannot.
func (w *worker) attend(j *job) {
	s := w.system
	for _, r := range w.special {
		state, pg := w.State(r), &s.frame.pages[j.first+int(r.Page())]
		t := &s.frame.tables[pg.table]
		if e := t.Entities[int(pg.first)+int(r.Offset())]; state.System != s.tag {
			noteFault(&w.Faults, "a new agent", e, errForeign)
			continue
		} else if state.Owner != e {
			w.paused++ // it is new, and outside the filter
			continue
		}
		if w.hasTurn(state) {
			state.Flags &^= value.Rescheduled
		}
		a, still := Agent{Version: s.At(state.Tree), System: s, State: state}, t.Excluded || state.Flags&value.Paused != 0
		w.paused += value.One(still)
		switch ticks := !still && state.Flags&value.Stopped == 0; {
		case !a.Pool.Owns(state):
		case !ticks && !a.Pool.Agrees(state):
			w.overwritten = append(w.overwritten, state.Owner)
		case still:
			a.postpone(w.Step)
		case state.Flags&value.Scaled != 0:
			a.postpone(w.Step - s.Library.OwnStep(a.Attached(), w.Step))
		}
	}
}

var (
	errReleased = errors.New("its tree has been released, so it is left without one")
	errForeign  = errors.New("it has been copied from a system of another world; take it from a tree or machine of this world's")
)

func (w *worker) loseTree(state *value.State, entity value.Entity) {
	*state = value.State{}
	noteFault(&w.Faults, "a new agent", entity, errReleased)
}

// isForeign reports whether no system of this world has had a tag.
func (w *worker) isForeign(tag uint16) bool {
	if tag != w.known && !w.system.registry.tags[tag] && !holdsTag(w.system.world, tag) {
		return true
	}
	w.known = tag
	return false
}

// checkBrains looks for the Brains in a page that the game has removed or replaced.
// The tick of an agent that sleeps would not find out.
func (w *worker) checkBrains(t *world.Table, pg *page) {
	s := w.system
	states, entities := StatesOf(t)[pg.first:][:pg.rows], t.Entities[pg.first:][:pg.rows]
	brains := world.Column[intent.Brain](t, bind.BrainColumn)
	if brains == nil {
		for i := range states {
			if state := &states[i]; state.Flags&value.Asleep != 0 && state.System == s.tag {
				w.wakeIfWaiting(state, entities[i])
			}
		}
		return
	}
	brains = brains[pg.first:][:len(entities)]
	for i, e := range entities {
		if brains[i].Owner() != e && s.has(&states[i]) {
			brains[i] = intent.Brain{}
			if a, adopted := s.registry.peekAt(&states[i], e); adopted {
				brains[i] = s.registry.Intents.BrainOf(a.holder())
			}
		}
	}
}

func (w *worker) wakeIfWaiting(state *value.State, e value.Entity) {
	if v := w.system.At(state.Tree); v != nil && v.HasIntents() && state.Owner == e && v.Pool.Owns(state) {
		a := Agent{Version: v, System: w.system, State: state}
		if _, waits := intent.Find(a.Tree, a.Record(), func(intent.Run) bool { return true }); waits {
			a.Wake()
		}
	}
}

// show maps a job's pages, and returns how many come before the first that is outside the filter.
func (w *worker) show(j *job) (included int) {
	tables, pages := w.system.frame.tables, w.system.frame.pages[j.first:j.end]
	included = len(pages)
	for number := range pages {
		pg := &pages[number]
		t := &tables[pg.table]
		if entities := &t.Entities[pg.first]; !w.Shows(uint8(number), entities) {
			w.Map(uint8(number), t.Columns, int(pg.first), entities)
		}
		if w.SetRows(uint8(number), int(pg.rows)); t.Excluded {
			included = min(included, number)
		}
		if w.system.ShowsIntents {
			w.checkBrains(t, pg)
		}
	}
	return included
}
