package sim

import (
	"errors"
	"fmt"
	"time"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Bodies runs the state machines of a system.
type Bodies struct {
	system *System
	query  world.Query
	frame  frame
	// started says that some body may be in a state, and so owe its exit hook.
	started bool
	// unseen says that some body has been loaded with states that its agent has yet to see.
	unseen bool
	// step is that of the present update.
	step int64
}

func (bs *Bodies) open() []world.Table {
	bs.system.registry.noticeReset()
	return bs.query.Open(bs.system.registry.Columns.IDs)
}

// Update advances every body by its agent's own step.
func (bs *Bodies) Update(dt time.Duration) error {
	s := bs.system
	if err := s.Idle(); err != nil {
		return err
	}
	if dt < 0 || dt > body.MaxElapsed {
		return fmt.Errorf("thicket: cannot advance the bodies by %v", dt)
	}
	if s.held {
		return nil
	}
	owed, met := s.Machines.Debt.Owed(), 0
	bs.advance(int64(dt))
	for _, w := range s.crew.workers {
		met += w.exits
	}
	if s.Machines.Debt.Settle(owed, met) {
		s.faults.note("a body", value.Entity{}, errBodyVanished)
	}
	s.world.Listen()
	return s.faults.take(s, s.conclude("the hook of a state"))
}

var errBodyVanished = errors.New("it was removed or overwritten in a state, whose exit hook could not run; use Despawn, bt.Edit or Detach")

func (bs *Bodies) advance(step int64) {
	s, tables := bs.system, bs.open()
	defer bs.query.Close()
	bs.step, bs.started = step, len(tables) > 0
	for _, w := range s.crew.workers {
		w.begin(step, s.inOrder)
	}
	s.beginLeaves(tables)
	defer s.endLeaves()
	f, main := &bs.frame, s.crew.main()
	f.plan(tables, s.blockRows())
	if !s.crew.hasHelpers() || len(f.jobs) < 2 {
		for i := range f.pages {
			bs.advancePage(main, &f.pages[i], alone)
		}
		return
	}
	s.crew.share(len(f.jobs), advanceJob)
	for _, w := range s.crew.workers {
		for i := range w.newcomers {
			bs.advancePage(main, &w.newcomers[i], alone)
		}
	}
}

func advanceJob(w *worker, i int) {
	bs := &w.system.Bodies
	for p := bs.frame.jobs[i].first; p < bs.frame.jobs[i].end; p++ {
		bs.advancePage(w, &bs.frame.pages[p], first)
	}
}

// advancePage advances a page's bodies. Beside other workers it leaves out those
// whose agents are newcomers, since only one goroutine may allocate records.
func (bs *Bodies) advancePage(w *worker, pg *page, p pass) {
	s, t := bs.system, &bs.frame.tables[pg.table]
	bodies, states := world.Column[body.Body](t, bind.BodyColumn)[pg.first:], StatesOf(t)
	mapped := false
	for offset, e := range t.Entities[pg.first:][:pg.rows] {
		b, owner := &bodies[offset], bodyAgent{offset: offset}
		m := s.Machines.Of(b)
		if m == nil {
			if b.System() != 0 && w.isForeign(b.System()) {
				noteFault(&w.Faults, "a new body", e, errForeign)
			}
			continue
		}
		var state *value.State
		if states != nil {
			owner.first, state = &states[pg.first], &states[int(pg.first)+offset]
		}
		exits := m.Exits(b) * value.One(b.Owner() == e)
		w.exits += exits
		dt, runs := bs.ownStep(state, e, t.Excluded)
		if !runs || b.Owner() == e && m.Idles(b, dt, w.Shortfall) {
			continue
		}
		var adopted bool
		if owner.Agent, adopted = s.registry.peekAt(state, e); owner.Version != nil && !adopted {
			if p != alone {
				w.newcomers = append(w.newcomers, page{table: pg.table, first: pg.first + int32(offset), rows: 1})
				w.exits -= exits
				continue
			}
			owner.Agent = owner.adopt(e)
		}
		if !mapped {
			w.pointAt(t, int(pg.first))
			mapped = true
		}
		w.Step = int64(dt)
		w.act(m, b, e, owner, func(a body.Actor) { a.Advance(dt) })
		w.Step = bs.step
	}
}

// ownStep returns the time that passes for a body, which is its agent's, and whether it runs at all. state may be nil.
func (bs *Bodies) ownStep(state *value.State, e value.Entity, excluded bool) (_ time.Duration, runs bool) {
	s := bs.system
	if state == nil || state.Tree == 0 {
		return time.Duration(bs.step), true
	}
	if excluded && s.answersTo(state.System) || state.Owner == e && state.Flags&value.Paused != 0 {
		return 0, false
	}
	if state.Flags&value.Scaled != 0 {
		if a, adopted := s.registry.peekAt(state, e); adopted {
			return min(time.Duration(a.System.Library.OwnStep(a.Attached(), bs.step)), body.MaxElapsed), true
		}
	}
	return time.Duration(bs.step), true
}

// noteSeen ends a tick: the agents whose turn it was have seen what their bodies went through.
func (bs *Bodies) noteSeen(tables []world.Table) {
	s := bs.system
	if !s.Machines.Asked || len(s.frame.periods) == 0 && !bs.unseen {
		return
	}
	for i := range tables {
		bodies, states := world.Column[body.Body](&tables[i], bind.BodyColumn), StatesOf(&tables[i])
		for row := 0; row < len(bodies) && !tables[i].Excluded; row++ {
			if state := &states[row]; state.System == s.tag && state.Flags&value.Paused == 0 && state.Phase == s.frame.due[state.Period] {
				bodies[row].Seen()
			}
		}
	}
}

// Each calls fn with every body of the system's machines.
func (bs *Bodies) Each(fn func(*body.Body, value.Entity)) {
	tables := bs.open()
	defer bs.query.Close()
	for i := range tables {
		bodies := world.Column[body.Body](&tables[i], bind.BodyColumn)
		for row, e := range tables[i].Entities {
			if bs.system.Machines.Of(&bodies[row]) != nil {
				fn(&bodies[row], e)
			}
		}
	}
}

// Place gives an entity a body that goes on from where it was.
func (bs *Bodies) Place(e value.Entity, b body.Body) {
	r := bs.system.registry
	b.Renew(r.Era)
	bs.unseen = bs.unseen || b.Unseen()
	bs.system.Machines.Debt.Forget()
	*(*body.Body)(r.Ensure(e, r.Columns.Body.ID)), bs.started = b, true
	bs.system.keepIfNeeded()
}

// bodyAgent is the agent of a body in a block's first page. Its version is nil if
// the entity has no tree.
type bodyAgent struct {
	Agent
	// first is the state of the page's first row, and offset the body's row.
	first  *value.State
	offset int
}

// act calls fn for a body outside a tick.
func (w *worker) act(m *body.Machine, b *body.Body, e value.Entity, owner bodyAgent, fn func(body.Actor)) {
	outside := func(first *value.State, t *vm.Tree) body.Actor {
		w.MapState(first)
		hooked := w.Outside(t)
		hooked.Row = vm.Row(owner.offset)
		return m.Act(b, hooked)
	}
	if owner.Version != nil {
		w.Disturbed = false
		if fn(outside(owner.first, owner.Tree)); w.Disturbed {
			owner.Wake()
		}
		return
	}
	random := *b.Random()
	if random == 0 || b.Owner() != e {
		random = value.NewStream(w.system.Clock.Seed+w.system.Clock.Frame, e)
	}
	standIn := &w.standIns[owner.offset]
	*standIn = value.State{Owner: e, Random: random}
	if fn(outside(&w.standIns[0], nil)); standIn.Random != random && b.Owner() == e {
		*b.Random() = standIn.Random
	}
}

// Act calls fn for an entity's body between frames, as one of that machine.
func (bs *Bodies) Act(m *body.Machine, e value.Entity, fn func(body.Actor)) {
	s := bs.system
	owner, adopted := s.registry.Peek(e)
	if owner.Version != nil && !adopted {
		owner = owner.adopt(e)
	}
	bs.started = true
	w := s.crew.focus(e)
	defer s.crew.unfocus()
	w.act(m, s.registry.BodyOf(e), e, bodyAgent{Agent: owner, first: owner.State}, fn)
}

// Request asks an entity's body for a state, between frames.
func (bs *Bodies) Request(e value.Entity, state value.Symbol, force bool) (accepted bool, err error) {
	s := bs.system
	if s.registry.Busy {
		return false, ErrBusy
	}
	m := s.Machines.Of(s.registry.BodyOf(e))
	if m == nil {
		return false, fmt.Errorf("thicket: %s is dead or has no Body with a machine of this system", e)
	}
	if bs.Act(m, e, func(a body.Actor) { accepted, err = a.Request(state, force) }); err != nil {
		return false, err
	}
	return accepted, s.settleHooks()
}

// DismissBody runs the exit hooks of a body that is about to be removed.
func (r *Registry) DismissBody(e value.Entity) {
	b := r.BodyOf(e)
	if b == nil || b.Owner() != e {
		return
	}
	if s := r.system(b.System()); s != nil && s.Machines.Of(b) != nil {
		s.Bodies.Act(s.Machines.Of(b), e, body.Actor.Dismiss)
	}
}
