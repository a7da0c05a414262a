package sim

import (
	"fmt"
	"math"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// change applies fn to an agent between frames, then whatever its hooks queued.
func (s *System) change(e value.Entity, fn func(Agent)) error {
	a, err := s.Agent(e)
	if err != nil {
		return err
	}
	a.Wake()
	fn(a)
	return s.settleHooks()
}

// settleHooks applies the commands of hooks that ran between frames and reports
// their faults, unless that has to wait for a caller further up or for Update.
func (s *System) settleHooks() error {
	if s.registry.Busy || s.Commands.applying || s.world.Locked() {
		return nil
	}
	return s.faults.take(s, s.conclude(""))
}

// Stop halts the agent and ticks it no more.
func (s *System) Stop(e value.Entity) error {
	return s.change(e, func(a Agent) {
		a.Halt()
		a.State.Flags = a.State.Flags&^value.Once | value.Stopped
	})
}

// Restart halts the agent and lets its root start in the next tick.
func (s *System) Restart(e value.Entity) error { return s.change(e, Agent.restart) }

func (a Agent) restart() {
	if a.Halt(); a.State.Flags&value.Stopped != 0 {
		a.SetLastTick(a.Record(), a.System.Clock.lastFrame()) // or its first step would span the stop
	}
	a.State.Flags &^= value.Stopped | value.Once
	a.State.Status = 0
}

// SetPaused pauses or resumes the agent.
func (s *System) SetPaused(e value.Entity, paused bool) error {
	return s.change(e, func(a Agent) { a.setFlag(value.Paused, paused) })
}

func (a Agent) setFlag(flag value.Flags, on bool) {
	if a.State.Flags &^= flag; on {
		a.State.Flags |= flag
	}
}

// SetTimeScale makes the agent's own time run that fast.
func (s *System) SetTimeScale(e value.Entity, scale float64) error {
	if !(scale >= 0 && scale <= value.MaxTimeScale) {
		return fmt.Errorf("thicket: a time scale lies between 0 and %.0f, which %v does not", value.MaxTimeScale, scale)
	}
	a, err := s.Agent(e)
	if err != nil {
		return err
	}
	a.Wake()
	if scale != 1 {
		a.Attach(value.Attachment{Kind: value.TimeScale, Word: int64(math.Float64bits(math.Abs(scale)))})
	} else if a.Attached() != 0 {
		s.Library.Attachments.Filter(a.attached(), func(held *value.Attachment) bool { return held.Kind != value.TimeScale })
	}
	a.setFlag(value.Scaled, scale != 1)
	return nil
}

// SetTree halts the agent and starts it on t, for good or once.
func (s *System) SetTree(e value.Entity, t *trees.Tree, once bool) error {
	if s.registry.Busy {
		return ErrBusy
	}
	if err := s.Check(t); err != nil {
		return err
	}
	if state := s.registry.StateOf(e); state != nil && state.Tree == 0 {
		*state = t.Template()
	}
	return s.change(e, func(a Agent) {
		if a.restart(); a.Retired() {
			a.Follow()
		}
		if a.Of != t {
			a.changeTree(t.Current())
		}
		a.setFlag(value.Once, once)
	})
}

// SetRate lets the agent tick in every nth frame. Its next tick comes no later than
// the largest rate since its last one says, or changing rates could starve it.
func (s *System) SetRate(e value.Entity, n int) error {
	if n < 1 || n > math.MaxUint8 {
		return fmt.Errorf("thicket: an agent can tick in every 1st to %dth frame, not every %dth", math.MaxUint8, n)
	}
	period := uint8(n * value.One(n > 1))
	a, err := s.Agent(e)
	if err != nil || a.State.Period == period {
		return err
	}
	a.Wake()
	last, most := a.State.Gap()
	if a.State.Flags&value.Rescheduled == 0 {
		last, most = uint8(s.Clock.lastTurn(a.State)), a.State.Period
	}
	a.State.SetGap(last, max(most, uint8(n)))
	a.State.Period, a.State.Phase = period, s.NextPhase(period)
	return nil
}

// NextPhase deals the frames of a period out in turn.
func (s *System) NextPhase(period uint8) uint8 {
	if period == 0 {
		return 0
	}
	phase := s.Clock.Phases[period] % period
	s.Clock.Phases[period] = phase + 1
	s.frame.usePeriod(period)
	return phase
}

// Signal gives the agent a signal.
func (s *System) Signal(e value.Entity, signal value.Symbol) error {
	a, err := s.Agent(e)
	if err == nil {
		a.signal(signal, blob.TypeAuto, value.Storage{})
	}
	return err
}

// Despawn halts what the entity runs and removes it from the world.
func (s *System) Despawn(e value.Entity) error {
	switch {
	case s.registry.Busy:
		return ErrBusy
	case s.world.Locked():
		return s.registry.checkUnlocked()
	case !s.world.Alive(e):
		return NoAgent(e)
	}
	s.registry.despawn(e)
	s.registry.flush()
	return s.settleHooks()
}

func (r *Registry) despawn(e value.Entity) {
	// The handler of a parting event may remove the entity, or reset the world.
	era := r.Era
	r.Dismiss(e)
	if r.noticeReset(); r.Era == era && r.World.Alive(e) {
		r.World.Despawn(e)
	}
}

// Dismiss runs the end and exit hooks of an entity that is about to be removed, and
// then the handlers of the events that those have sent to it.
func (r *Registry) Dismiss(e value.Entity) {
	if r.Busy {
		return
	}
	// The actions end first, and the exit hooks can still read the variables.
	if a, adopted := r.Peek(e); adopted {
		a.Halt()
	}
	r.DismissBody(e)
	for s := range r.eachSystem {
		s.Commands.deliverPartings(e)
	}
	r.Vacate(e, r.Columns.State.ID)
}

// Vacate halts what runs in a component that is about to be replaced or removed.
func (r *Registry) Vacate(e value.Entity, id world.Component) {
	switch id {
	case r.Columns.State.ID:
		if a, adopted := r.Peek(e); adopted {
			a.Dismiss()
		}
	case r.Columns.Body.ID:
		r.DismissBody(e)
	}
}
