package sim

import (
	"slices"
	"weak"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/world"
)

// A closed system can still be used, so its registry must go on finding it. Once
// it has neither agents nor bodies it is shelved: the registry then points at it
// weakly, and it goes when the game lets go of it.

// Close stops the workers. Later frames run on the caller's goroutine.
func (s *System) Close() {
	s.helpers.stop()
	s.closed = true
	s.registry.shelve()
}

func (r *Registry) shelve() {
	if r.Busy || r.World.Locked() {
		return
	}
	r.shelved = slices.DeleteFunc(r.shelved, func(p weak.Pointer[System]) bool { return p.Value() == nil })
	// A command's handler may be the caller, below a loop over the old slice.
	var kept []*System
	for _, s := range r.systems {
		if s.closed && !s.hasMembers() {
			s.shelved, r.shelved = true, append(r.shelved, weak.Make(s))
		} else {
			kept = append(kept, s)
		}
	}
	r.systems = kept
}

// unshelve notes that the system is in use.
func (s *System) unshelve() {
	if r := s.registry; s.shelved {
		r.shelved = slices.DeleteFunc(r.shelved, func(p weak.Pointer[System]) bool { return p.Value() == s })
		s.shelved, r.systems = false, append(r.systems, s)
	}
}

func (r *Registry) eachSystem(yield func(*System) bool) {
	for _, s := range r.systems {
		if !yield(s) {
			return
		}
	}
	for _, p := range r.shelved {
		if s := p.Value(); s != nil && !yield(s) {
			return
		}
	}
}

// hasMembers reports whether a state or a body in the world has one of the system's tags.
func (s *System) hasMembers() bool {
	agents, bodies := s.openAgents(), s.openBodies()
	defer s.agents.Close()
	defer s.bodies.Close()
	for i := range agents {
		for _, state := range statesOf(&agents[i]) {
			if s.answersTo(state.System) {
				return true
			}
		}
	}
	for i := range bodies {
		for _, b := range world.Column[body.Body](&bodies[i], bind.BodyColumn) {
			if s.answersTo(b.System()) {
				return true
			}
		}
	}
	return false
}
