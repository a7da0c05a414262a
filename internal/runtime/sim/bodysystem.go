package sim

import (
	"fmt"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// AddMachine binds a machine to the game's hooks.
func (s *System) AddMachine(baked *blob.Machine) (*body.Machine, error) {
	if s.registry.Busy {
		return nil, ErrBusy
	}
	return s.machines.Add(baked)
}

// UpdateBodies advances every body of the system's machines.
func (s *System) UpdateBodies(dt time.Duration) error {
	if err := s.idle(); err != nil {
		return err
	}
	if dt < 0 || dt > body.MaxElapsed {
		return fmt.Errorf("thicket: cannot advance the bodies by %v", dt)
	}
	if s.debug.held {
		return nil
	}
	s.unshelve()
	s.advanceBodies(dt)
	return s.faultsAnd(s.conclude("the hook of a state"))
}

func (s *System) advanceBodies(dt time.Duration) {
	tables := s.openBodies()
	defer s.bodies.Close()
	s.registry.Columns.Freeze(tables)
	s.registry.Busy = true
	defer s.endTick()
	for _, w := range s.workers {
		w.Now, w.Step, w.newcomers = s.clock.now, int64(dt), w.newcomers[:0]
	}
	f, main := &s.bodyFrame, s.workers[0]
	f.plan(tables, s.blockRows())
	if !s.helpers.available() || len(f.jobs) < 2 {
		for i := range f.pages {
			main.advancePage(&f.pages[i], alone)
		}
		return
	}
	s.helpers.run(main, len(f.jobs), (*worker).advanceJob)
	for _, w := range s.workers {
		for i := range w.newcomers {
			main.advancePage(&w.newcomers[i], alone)
		}
	}
}

func (w *worker) advanceJob(i int) {
	f := &w.system.bodyFrame
	for p := f.jobs[i].first; p < f.jobs[i].end; p++ {
		w.advancePage(&f.pages[p], first)
	}
}

// advancePage advances a page's bodies. Beside other workers it leaves out those
// whose agents are newcomers, since only one goroutine may allocate records.
func (w *worker) advancePage(pg *page, p pass) {
	s, dt := w.system, time.Duration(w.Step)
	t := &s.bodyFrame.tables[pg.table]
	bodies, states := world.Column[body.Body](t, bind.BodyColumn)[pg.first:], statesOf(t)
	mapped := false
	for offset, e := range t.Entities[pg.first:][:pg.rows] {
		b := &bodies[offset]
		m := s.machines.Of(b)
		if m == nil || b.Owner() == e && m.Idles(b, dt) {
			continue
		}
		owner, adopted := bodyAgent{offset: offset}, false
		if states != nil {
			owner.first = &states[pg.first]
			owner.agent, adopted = s.registry.peekAt(&states[int(pg.first)+offset], e)
		}
		if owner.version != nil && !adopted {
			if p != alone {
				w.newcomers = append(w.newcomers, page{table: pg.table, first: pg.first + int32(offset), rows: 1})
				continue
			}
			owner.agent = owner.adopt(e)
		}
		if !mapped {
			w.pointAt(t, int(pg.first))
			mapped = true
		}
		w.act(m, b, e, owner, func(a body.Actor) { a.Advance(dt) })
	}
}

// eachBody calls fn with every body of the system's machines.
func (s *System) eachBody(fn func(*body.Body, vm.Entity)) {
	tables := s.openBodies()
	defer s.bodies.Close()
	for i := range tables {
		bodies := world.Column[body.Body](&tables[i], bind.BodyColumn)
		for row, e := range tables[i].Entities {
			if s.machines.Of(&bodies[row]) != nil {
				fn(&bodies[row], e)
			}
		}
	}
}

// bodyAgent is the agent of a body in a block's first page. Its version is nil if
// the entity has no tree.
type bodyAgent struct {
	agent
	// first is the state of the page's first row, and offset the body's row.
	first  *vm.State
	offset int
}

// act calls fn for a body outside a tick.
func (w *worker) act(m *body.Machine, b *body.Body, e vm.Entity, owner bodyAgent, fn func(body.Actor)) {
	if owner.version != nil {
		hooked := w.outside(owner.first, owner.Program)
		hooked.Row, w.Disturbed = vm.Row(owner.offset), false
		fn(m.Act(b, hooked))
		if w.Disturbed {
			owner.wake()
		}
		return
	}
	random := *b.Random()
	if random == 0 || b.Owner() != e {
		random = vm.NewStream(w.system.clock.seed+w.system.clock.frame, e)
	}
	standIn := &w.standIns[owner.offset]
	*standIn = vm.State{Owner: e, Random: random}
	hooked := w.outside(&w.standIns[0], nil)
	hooked.Row = vm.Row(owner.offset)
	fn(m.Act(b, hooked))
	if standIn.Random != random && b.Owner() == e {
		*b.Random() = standIn.Random
	}
}

// withBody calls fn for an entity's body between frames, if it has one.
func (s *System) withBody(e vm.Entity, fn func(body.Actor)) (found bool) {
	b := s.registry.bodyOf(e)
	m := s.machines.Of(b)
	if m != nil {
		s.actOutside(m, b, e, fn)
	}
	return m != nil
}

func (s *System) actOutside(m *body.Machine, b *body.Body, e vm.Entity, fn func(body.Actor)) {
	w := s.focus(e)
	defer s.unfocus()
	owner, _ := s.registry.find(e)
	w.act(m, b, e, bodyAgent{agent: owner, first: owner.state}, fn)
}

// RequestState asks an entity's body for a state, between frames.
func (s *System) RequestState(e vm.Entity, state vm.Symbol, force bool) (accepted bool, err error) {
	if s.registry.Busy {
		return false, ErrBusy
	}
	found := s.withBody(e, func(a body.Actor) { accepted, err = a.Request(state, force) })
	switch {
	case !found:
		return false, fmt.Errorf("thicket: %s is dead or has no Body with a machine of this system", e)
	case err != nil:
		return false, err
	}
	return accepted, s.settleHooks()
}

// dismissBody runs the exit hooks of a body that is about to be removed.
func (r *Registry) dismissBody(e vm.Entity) {
	b := r.bodyOf(e)
	if b == nil || b.Owner() != e {
		return
	}
	if s := r.system(b.System()); s != nil {
		s.withBody(e, body.Actor.Dismiss)
	}
}
