package sim

import (
	"fmt"
	"math"

	"github.com/thicket/thicket/internal/runtime/vm"
)

// change applies fn to an agent between frames, then whatever its hooks queued.
func (s *System) change(e vm.Entity, fn func(agent)) error {
	a, err := s.agent(e)
	if err != nil {
		return err
	}
	a.wake()
	fn(a)
	return s.settleHooks()
}

// settleHooks applies the commands of hooks that ran between frames and reports
// their faults, unless that has to wait for a caller further up or for Update.
func (s *System) settleHooks() error {
	if s.idle() != nil {
		return nil
	}
	return s.faultsAnd(s.conclude(""))
}

// Stop halts the agent and ticks it no more.
func (s *System) Stop(e vm.Entity) error {
	return s.change(e, func(a agent) {
		a.halt()
		a.state.Flags = a.state.Flags&^vm.Once | vm.Stopped
	})
}

// Restart halts the agent and lets its root start in the next tick.
func (s *System) Restart(e vm.Entity) error { return s.change(e, agent.restart) }

func (a agent) restart() {
	a.halt()
	a.state.Flags &^= vm.Stopped | vm.Once
	a.state.Status = 0
}

// SetPaused pauses or resumes the agent.
func (s *System) SetPaused(e vm.Entity, paused bool) error {
	return s.change(e, func(a agent) {
		a.state.Flags &^= vm.Paused
		if paused {
			a.state.Flags |= vm.Paused
		}
	})
}

// SetTree halts the agent and starts it on t, for good or once.
func (s *System) SetTree(e vm.Entity, t *Tree, once bool) error {
	if s.registry.Busy {
		return ErrBusy
	}
	if err := s.checkTree(t); err != nil {
		return err
	}
	if state := s.registry.stateOf(e); state != nil && state.Tree == 0 {
		*state = template(t.index, s.tag)
	}
	return s.change(e, func(a agent) {
		a.restart()
		if a.version != t.current {
			a.migrate(t.current)
		}
		if once {
			a.state.Flags |= vm.Once
		}
	})
}

// SetRate lets the agent tick in every nth frame.
func (s *System) SetRate(e vm.Entity, n int) error {
	if n < 1 || n > math.MaxUint8 {
		return fmt.Errorf("thicket: an agent can tick in every 1st to %dth frame, not every %dth", math.MaxUint8, n)
	}
	period := uint8(n * one(n > 1))
	a, err := s.agent(e)
	if err != nil || a.state.Period == period {
		return err
	}
	a.wake()
	a.state.Period, a.state.Phase = period, s.nextPhase(period)
	return nil
}

// nextPhase deals the frames of a period out in turn.
func (s *System) nextPhase(period uint8) uint8 {
	if period == 0 {
		return 0
	}
	phase := s.clock.phases[period] % period
	s.clock.phases[period], s.rated = phase+1, true
	return phase
}

// Signal gives the agent a signal.
func (s *System) Signal(e vm.Entity, signal vm.Symbol) error {
	a, err := s.agent(e)
	if err == nil {
		a.signal(signal, nil)
	}
	return err
}

func (a agent) signal(signal vm.Symbol, content *vm.Storage) {
	a.Send(a.record(), signal, content, a.system.clock.now)
	a.wake()
}

// Despawn halts what the entity runs and removes it from the world.
func (s *System) Despawn(e vm.Entity) error {
	switch {
	case s.registry.Busy:
		return ErrBusy
	case s.world.Locked():
		return s.registry.checkUnlocked()
	case !s.world.Alive(e):
		return noAgent(e)
	}
	s.registry.despawn(e)
	s.registry.flush()
	return s.settleHooks()
}

func (r *Registry) despawn(e vm.Entity) {
	r.Dismiss(e)
	r.World.Despawn(e)
}

// Dismiss runs the end and exit hooks of an entity that is about to be removed.
func (r *Registry) Dismiss(e vm.Entity) {
	if r.Busy {
		return
	}
	// The actions end first, and the exit hooks can still read the variables.
	a, adopted := r.peek(e)
	if adopted {
		a.halt()
	}
	r.dismissBody(e)
	r.vacate(e, r.Columns.State.ID)
}

// Registry returns the leaves that the system uses.
func (s *System) Registry() *Registry { return s.registry }
