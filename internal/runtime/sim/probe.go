package sim

import (
	"slices"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// Probe traces one agent in each frame. The agent stays awake, so that each frame
// shows its reasons.
type Probe struct {
	system   *System
	entity   engine.Entity
	observer Observer
	// state is where the agent lies during this frame's tick, or nil.
	state *engine.State
	trace engine.Trace
}

// Observer is called at the end of each frame. It may keep the trace's visits.
// The agent is nil if it is gone.
type Observer func(agent *View, trace *engine.Trace)

type probes []*Probe

// Probe starts tracing one of the system's agents.
func (s *System) Probe(e engine.Entity, observer Observer) (*Probe, error) {
	if _, err := s.agent(e); err != nil {
		return nil, err
	}
	p := &Probe{system: s, entity: e, observer: observer}
	s.debug.probes = append(s.debug.probes, p)
	return p, nil
}

// Stop ends the tracing.
func (p *Probe) Stop() {
	all := &p.system.debug.probes
	*all = slices.DeleteFunc(*all, func(other *Probe) bool { return other == p })
}

// aim finds and flags the agents before a tick.
func (all probes) aim() {
	for _, p := range all {
		p.state, p.trace = nil, engine.Trace{}
		if a, ok := p.system.registry.find(p.entity); ok && a.system == p.system {
			a.wake()
			a.state.Flags |= engine.Traced
			p.state = a.state
		}
	}
}

// traceOf returns the trace of the first probe of the agent with that state, or nil.
func (all probes) traceOf(state *engine.State) *engine.Trace {
	for _, p := range all {
		if p.state == state {
			return &p.trace
		}
	}
	return nil
}

// land undoes aim after the tick, and lets the probes of one agent share its trace.
func (all probes) land() {
	for _, p := range all {
		if p.state != nil {
			p.state.Flags &^= engine.Traced
			p.trace = *all.traceOf(p.state)
		}
	}
}

// report calls the observers after a frame.
func (all probes) report() {
	for _, p := range all {
		var view *View
		if a, adopted := p.system.registry.peek(p.entity); adopted {
			view = new(a.view())
		}
		p.observer(view, &p.trace)
	}
}
