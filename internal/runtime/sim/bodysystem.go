package sim

import (
	"fmt"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/engine"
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
	if dt < 0 {
		return fmt.Errorf("thicket: cannot advance the bodies by %v", dt)
	}
	if s.debug.held {
		return nil
	}
	s.advanceBodies(dt)
	return s.settleHooks()
}

func (s *System) advanceBodies(dt time.Duration) {
	tables := s.openBodies()
	defer s.bodies.Close()
	s.registry.Columns.Freeze(tables)
	s.registry.Busy = true
	defer s.endTick()
	w := s.workers[0]
	w.Now, w.Step = s.clock.now, int64(dt)
	for i := range tables {
		bodies := world.Column[body.Body](&tables[i], bind.BodyColumn)
		for row, e := range tables[i].Entities {
			b := &bodies[row]
			m := s.machines.Of(b)
			if m == nil || b.Owner() == e && m.Idles(b, dt) {
				continue
			}
			w.pointAt(&tables[i], row)
			s.act(m, b, e, func(a body.Actor) { a.Advance(dt) })
		}
	}
}

// eachBody calls fn with every body of the system's machines.
func (s *System) eachBody(fn func(*body.Body, engine.Entity)) {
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

// act calls fn for a body outside a tick. The first worker's columns must point
// at the entity's row.
func (s *System) act(m *body.Machine, b *body.Body, e engine.Entity, fn func(body.Actor)) {
	w := s.workers[0]
	owner, isAgent := s.registry.find(e)
	var agent engine.Agent
	if isAgent {
		agent = w.outside(owner.state, owner.Program)
	} else {
		s.standIn = engine.State{Owner: e, Random: engine.NewStream(s.clock.seed+s.clock.frame, e)}
		agent = w.outside(&s.standIn, nil)
	}
	w.Disturbed = false
	fn(m.Act(b, agent))
	if isAgent && w.Disturbed {
		owner.wake()
	}
}

// withBody calls fn for an entity's body between frames, if it has one.
func (s *System) withBody(e engine.Entity, fn func(body.Actor)) (found bool) {
	b := s.registry.bodyOf(e)
	m := s.machines.Of(b)
	if m != nil {
		s.focus(e)
		defer s.unfocus()
		s.act(m, b, e, fn)
	}
	return m != nil
}

// RequestState asks an entity's body for a state, between frames.
func (s *System) RequestState(e engine.Entity, state engine.Symbol, force bool) (accepted bool, err error) {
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
func (r *Registry) dismissBody(e engine.Entity) {
	b := r.bodyOf(e)
	if b == nil || b.Owner() != e {
		return
	}
	if s := r.system(b.System()); s != nil {
		s.withBody(e, body.Actor.Dismiss)
	}
}
