package sim

import (
	"slices"

	"github.com/thicket/thicket/internal/runtime/vm"
)

// Probe traces one agent in each frame. The agent stays awake, so that each frame
// shows its reasons.
type Probe struct {
	system   *System
	entity   vm.Entity
	observer Observer
}

// Observer is called at the end of each frame. It must not keep the trace. The
// agent is nil if it is gone.
type Observer func(agent *View, trace *vm.Trace)

type probes struct {
	// all is replaced, never changed, so that an observer may stop a probe.
	all []*Probe
	// traces hold what has happened to each agent since the last frame's end.
	traces map[vm.Entity]*vm.Trace
	// flagged are the agents' states during a tick.
	flagged []*vm.State
}

// Probe starts tracing one of the system's agents.
func (s *System) Probe(e vm.Entity, observer Observer) (*Probe, error) {
	if _, err := s.agent(e); err != nil {
		return nil, err
	}
	p, probes := &Probe{system: s, entity: e, observer: observer}, &s.debug.probes
	probes.all = append(slices.Clip(probes.all), p)
	if probes.traces == nil {
		probes.traces = map[vm.Entity]*vm.Trace{}
	}
	if probes.traces[e] == nil {
		probes.traces[e] = &vm.Trace{}
	}
	return p, nil
}

// Stop ends the tracing.
func (p *Probe) Stop() {
	probes := &p.system.debug.probes
	probes.all = slices.DeleteFunc(slices.Clone(probes.all), func(other *Probe) bool { return other == p })
	if !slices.ContainsFunc(probes.all, func(other *Probe) bool { return other.entity == p.entity }) {
		delete(probes.traces, p.entity)
	}
}

// aim finds and flags the agents before a tick.
func (probes *probes) aim(s *System) {
	for _, p := range probes.all {
		if a, ok := s.registry.find(p.entity); ok && a.system == s {
			a.wake()
			a.state.Flags |= vm.Traced
			probes.flagged = append(probes.flagged, a.state)
		}
	}
}

// land undoes aim after the tick.
func (probes *probes) land() {
	for _, state := range probes.flagged {
		state.Flags &^= vm.Traced
	}
	probes.flagged = probes.flagged[:0]
}

// reportTraces calls the observers of traps and probes after a frame.
func (s *System) reportTraces() {
	for _, t := range s.debug.traps {
		if e, trace := t.Take(); trace != nil {
			t.observer(e, s.peekView(e), trace)
		}
	}
	probes := &s.debug.probes
	if len(probes.all) == 0 {
		return
	}
	for _, p := range probes.all {
		if trace := probes.traces[p.entity]; trace != nil {
			p.observer(s.peekView(p.entity), trace)
		}
	}
	for _, trace := range probes.traces {
		trace.Reset()
	}
}

func (s *System) peekView(e vm.Entity) *View {
	if a, adopted := s.registry.peek(e); adopted {
		return new(a.view())
	}
	return nil
}
