package host

import (
	"errors"
	"fmt"

	"github.com/thicket/thicket/internal/engine"
)

// Snapshot is a copy of a system's memory.
type Snapshot struct {
	system *System
	epoch  uint64
	clock  clock
	states []engine.State
	bodies []savedBody
	// pools is indexed like System.versions.
	pools  []engine.Pool
	shared []engine.Storage
}

// Snapshot copies everything that the system owns, into the space that to has.
func (s *System) Snapshot(to *Snapshot) error {
	if err := s.idle(); err != nil {
		return err
	}
	s.applyCommands()
	to.system, to.epoch, to.clock = s, s.epoch, s.clock
	to.states, to.bodies = s.appendStates(to.states[:0]), s.appendBodies(to.bodies[:0])
	for len(to.pools) < len(s.versions) {
		to.pools = append(to.pools, engine.Pool{})
	}
	for v := range s.eachVersion {
		to.pools[v.index].CopyFrom(&v.Pool)
	}
	to.shared = to.shared[:0]
	for _, v := range s.registry.shared {
		to.shared = append(to.shared, v.Value)
	}
	return nil
}

// appendStates appends the states of all agents, newcomers included.
func (s *System) appendStates(states []engine.State) []engine.State {
	tables := s.agents.open()
	defer s.agents.close()
	records, settled := 0, true
	for i := range tables {
		query, column := tables[i].query, s.states(&tables[i])
		for row := range column {
			if row > 0 {
				query.Next()
			}
			if state := &column[row]; state.System == s.tag {
				settled = settled && state.Owner == own(query.Entity())
				records += one(state.Slot != 0)
				states = append(states, *state)
			}
		}
	}
	if !settled || records != s.recordsUsed() {
		// The world has changed since the last frame.
		states = states[:0]
		s.visitAgents(tables, func(a agent) { states = append(states, *a.state) })
	}
	return states
}

// Rollback returns the system to a snapshot, or after an error does nothing.
func (s *System) Rollback(to *Snapshot) error {
	if err := s.idle(); err != nil {
		return err
	}
	if err := s.checkSnapshot(to); err != nil {
		return fmt.Errorf("thicket: cannot roll back: %w", err)
	}
	s.forgetAgents()
	s.clock = to.clock
	for v := range s.eachVersion {
		v.Pool.CopyFrom(&to.pools[v.index])
	}
	for i := range to.shared {
		// The agents that sleep in the snapshot may not have seen this value yet.
		s.registry.shared[i].Value = to.shared[i]
		s.registry.shared[i].Version++
	}
	for i := range to.states {
		if state := &to.states[i]; s.versionAt(state.Tree) != nil && s.versions[state.Tree].Pool.Owns(state) {
			s.place(state, false)
		}
	}
	for i := range to.bodies {
		s.placeBody(&to.bodies[i])
	}
	return nil
}

func (s *System) checkSnapshot(snapshot *Snapshot) error {
	switch {
	case snapshot.system != s:
		return errors.New("the snapshot was not taken of this system")
	case snapshot.epoch != s.epoch:
		return errors.New("trees have been added, reloaded or released since the snapshot")
	}
	for i := range snapshot.states {
		if err := s.expect(snapshot.states[i].Owner); err != nil {
			return err
		}
	}
	return s.expectBodies(snapshot.bodies)
}
