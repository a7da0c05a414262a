package host

import (
	"fmt"
	"time"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
)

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
	tables := s.bodies.open()
	defer s.bodies.close()
	s.registry.freeze(tables)
	s.registry.busy = true
	defer s.endTick()
	w := s.workers[0]
	w.Now, w.Step = s.clock.now, int64(dt)
	for i := range tables {
		query, bodies := tables[i].query, column[Body](&tables[i], s.registry.body)
		for row := range bodies {
			if row > 0 {
				query.Next()
			}
			m := s.machineOf(&bodies[row])
			if m == nil || bodies[row].owner == own(query.Entity()) && m.idles(&bodies[row], dt) {
				continue
			}
			w.pointAt(&query)
			s.act(m, &bodies[row], query.Entity(), func(a actor) { a.advance(dt) })
		}
	}
}

// idles lets time pass for a body if no hook can run in this frame.
func (m *Machine) idles(body *Body, dt time.Duration) bool {
	if body.state == 0 {
		return false
	}
	path := m.states[body.state-1].path
	for depth, st := range path {
		if st.update != nil || st.Next >= 0 && body.elapsed[depth]+dt >= st.Duration {
			return false
		}
	}
	for depth := range path {
		body.elapsed[depth] += dt
	}
	return true
}

// act calls fn for a body outside a tick. The first worker's columns must point
// at the entity's row.
func (s *System) act(m *Machine, body *Body, e ecs.Entity, fn func(actor)) {
	w := s.workers[0]
	owner, isAgent := s.registry.find(e)
	if isAgent {
		w.States = unsafe.Slice(owner.state, 1)
		w.Detach(owner.Program)
	} else {
		s.standIn[0] = engine.State{Owner: own(e), Random: engine.NewStream(s.clock.seed+s.clock.frame, own(e))}
		w.States = s.standIn[:]
		w.Detach(nil)
	}
	w.Disturbed = false
	fn(actor{m, body, engine.Agent{Block: &w.Block}})
	if isAgent && w.Disturbed {
		owner.wake()
	}
}

// withBody calls fn for an entity's body between frames.
func (s *System) withBody(e ecs.Entity, fn func(actor)) bool {
	body := (*Body)(s.registry.component(e, s.registry.body))
	m := s.machineOf(body)
	if m != nil {
		s.focus(e, &s.standIn[0])
		defer s.unfocus()
		s.act(m, body, e, fn)
	}
	return m != nil
}

// RequestState asks an entity's body for a state, between frames.
func (s *System) RequestState(e ecs.Entity, state engine.Symbol, force bool) (accepted bool, err error) {
	if s.registry.busy {
		return false, ErrBusy
	}
	found := s.withBody(e, func(a actor) {
		if st := a.byName[state]; st != nil {
			a.start()
			accepted = a.request(st, force)
		} else {
			err = fmt.Errorf("thicket: machine %q has no state %q", a.baked.Name(), state)
		}
	})
	switch {
	case !found:
		return false, fmt.Errorf("thicket: %s is dead or has no Body with a machine of this system", own(e))
	case err != nil:
		return false, err
	}
	return accepted, s.settleHooks()
}

// dismissBody runs the exit hooks of a body that is about to be removed.
func (r *Registry) dismissBody(e ecs.Entity) {
	body := (*Body)(r.component(e, r.body))
	if body == nil || body.owner != own(e) || r.system(body.system) == nil {
		return
	}
	r.system(body.system).withBody(e, func(a actor) {
		a.leave(0)
		*a.body = Body{}
	})
}
