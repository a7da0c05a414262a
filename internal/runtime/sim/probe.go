package sim

import (
	"slices"
	"weak"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Probe traces one agent in each frame. The agent stays awake, so that each frame
// shows its reasons. A probe ends with its entity. It goes on if a rollback or a
// restore brings that back, as long as somebody has held on to it.
type Probe struct {
	probes *probes
	entity value.Entity
	// era is that of the world in which the entity is the agent.
	era      uint32
	observer Observer
	stopped  bool
}

// Observer is called at the end of each frame. It must not keep the trace. The
// agent is nil if it is gone.
type Observer func(agent *View, trace *vm.Trace)

type probes struct {
	// all is replaced, never changed, so that an observer may stop a probe.
	all   []*Probe
	ended []weak.Pointer[Probe]
	// traces hold what has happened to each agent since the last frame's end.
	traces map[value.Entity]*vm.Trace
	// flagged are the agents' states during a tick.
	flagged []*value.State
}

// Probe starts tracing one of the system's agents.
func (d *Debugger) Probe(e value.Entity, observer Observer) (*Probe, error) {
	if _, err := d.system.Look(e); err != nil {
		return nil, err
	}
	p := &Probe{probes: &d.probes, entity: e, era: d.system.registry.Era, observer: observer}
	d.probes.add(p)
	return p, nil
}

func (ps *probes) add(p *Probe) {
	ps.all = append(slices.Clip(ps.all), p)
	if ps.traces == nil {
		ps.traces = map[value.Entity]*vm.Trace{}
	}
	if ps.traces[p.entity] == nil {
		ps.traces[p.entity] = &vm.Trace{}
	}
}

func (ps *probes) remove(p *Probe) {
	ps.all = slices.DeleteFunc(slices.Clone(ps.all), func(other *Probe) bool { return other == p })
	if !slices.ContainsFunc(ps.all, func(other *Probe) bool { return other.entity == p.entity }) {
		delete(ps.traces, p.entity)
	}
}

// Stop ends the tracing for good.
func (p *Probe) Stop() {
	p.stopped = true
	p.probes.remove(p)
}

// Agent returns the one that is probed, or nil if that is gone.
func (p *Probe) Agent(s *System) *View {
	if view, err := s.View(p.entity); err == nil && p.era == s.registry.Era {
		return &view
	}
	return nil
}

// RenewProbes follows a rollback or a restore. The probes of the agents that it has brought back go on.
func (d *Debugger) RenewProbes(brought func(value.Entity) bool) {
	ps := &d.probes
	ps.ended = slices.DeleteFunc(ps.ended, func(ended weak.Pointer[Probe]) bool {
		p := ended.Value()
		back := p != nil && !p.stopped && brought(p.entity)
		if back {
			ps.add(p)
		}
		return back || p == nil || p.stopped
	})
	for _, p := range ps.all {
		if p.era != d.system.registry.Era && brought(p.entity) {
			p.era = d.system.registry.Era
		}
	}
}

// flag finds and marks the agents before a tick.
func (ps *probes) flag(s *System) {
	for _, p := range ps.all {
		if a, adopted := s.registry.Peek(p.entity); a.Version != nil && a.System == s && p.era == s.registry.Era {
			if adopted {
				a.Wake()
			}
			a.State.Flags |= value.Traced
			ps.flagged = append(ps.flagged, a.State)
		}
	}
}

func (ps *probes) unflag() {
	for _, state := range ps.flagged {
		state.Flags &^= value.Traced
	}
	ps.flagged = ps.flagged[:0]
}

// reportTraces calls the observers of traps and probes after a frame.
func (d *Debugger) reportTraces() {
	s, ps := d.system, &d.probes
	for _, t := range d.traps {
		if e, trace := t.Take(); trace != nil {
			t.observer(e, (&Probe{entity: e, era: s.registry.Era}).Agent(s), trace)
		}
	}
	if len(ps.all) == 0 {
		return
	}
	for _, p := range ps.all {
		trace := ps.traces[p.entity]
		if trace == nil {
			continue
		}
		agent := p.Agent(s)
		if p.era != s.registry.Era {
			trace = &vm.Trace{} // it may be a stranger's
		}
		if p.observer(agent, trace); p.era != s.registry.Era || !s.world.Alive(p.entity) {
			ps.end(p)
		}
	}
	for _, trace := range ps.traces {
		trace.Reset()
	}
}

func (ps *probes) end(p *Probe) {
	ps.remove(p)
	if len(ps.ended) == cap(ps.ended) {
		ps.ended = slices.DeleteFunc(ps.ended, func(ended weak.Pointer[Probe]) bool { return ended.Value() == nil })
	}
	ps.ended = append(ps.ended, weak.Make(p))
}
