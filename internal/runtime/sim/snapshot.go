package sim

import (
	"errors"
	"fmt"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Snapshot is a copy of a system's memory.
type Snapshot struct {
	system *System
	clock  clock
	states []vm.State
	// runs divides states by the table that they came from.
	runs []stateRun
	// treeless holds the entities whose state was zero.
	treeless []vm.Entity
	bodies   []placedBody
	// machines is the number of their reloads so far.
	machines uint64
	waiting  backlog
	// versions, pools and frames are indexed like catalog.versions.
	versions []*version
	pools    []vm.Pool
	frames   []vm.FramesCopy
	shared   []bind.Shared
}

// placedBody is a body with the entity that has it.
type placedBody struct {
	entity vm.Entity
	body   body.Body
}

type stateRun struct {
	end      int
	hasBrain bool
}

// Snapshot copies everything that the system owns, into the space that to has.
func (s *System) Snapshot(to *Snapshot) error {
	if err := s.idle(); err != nil {
		return err
	}
	s.mendBrains()
	if !s.copyStates(to) {
		// The world has changed since the last frame.
		s.eachAgent(func(agent) {})
		s.copyStates(to)
	}
	s.copyWaiting(&to.waiting)
	to.system, to.clock, to.bodies = s, s.clock, to.bodies[:0]
	s.eachBody(func(b *body.Body, e vm.Entity) { to.bodies = append(to.bodies, placedBody{entity: e, body: *b}) })
	to.machines = s.machines.Replaced
	to.versions = append(to.versions[:0], s.versions...)
	for len(to.pools) < len(s.versions) {
		to.pools, to.frames = append(to.pools, vm.Pool{}), append(to.frames, vm.FramesCopy{})
	}
	for index, v := range s.versions {
		if v == nil {
			to.pools[index], to.frames[index] = vm.Pool{}, vm.FramesCopy{}
		} else {
			to.pools[index].CopyFrom(&v.Pool)
			v.Frames.CopyTo(&to.frames[index])
		}
	}
	to.shared = to.shared[:0]
	for _, v := range s.registry.Variables.Shared {
		to.shared = append(to.shared, *v)
	}
	return nil
}

// copyStates copies the states of adopted agents. It reports whether there are
// no others, and no records of agents that are gone.
func (s *System) copyStates(to *Snapshot) (settled bool) {
	tables := s.openAgents()
	defer s.agents.Close()
	states, records, newcomers := to.states[:0], 0, false
	to.runs, to.treeless = to.runs[:0], to.treeless[:0]
	for i := range tables {
		column, hasBrain := statesOf(&tables[i]), tables[i].Columns[bind.BrainColumn] != nil
		for row, entity := range tables[i].Entities {
			switch state := &column[row]; {
			case state.Tree == 0:
				to.treeless = append(to.treeless, entity)
			case !s.has(state):
			case s.versionFor(state) == nil, state.Owner != entity, !s.versions[state.Tree].Pool.Owns(state):
				newcomers = true
			default:
				records += one(state.Slot != 0)
				states = append(states, *state)
			}
		}
		to.runs = append(to.runs, stateRun{len(states), hasBrain})
	}
	to.states = states
	return !newcomers && records == s.recordsUsed()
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
	s.putWaiting(&to.waiting)
	for _, e := range to.treeless {
		if state := s.registry.stateOf(e); state != nil && s.has(state) {
			*state = vm.State{}
		}
	}
	s.clock = to.clock
	s.rollBackPools(to)
	// This also wakes the agents that sleep in the snapshot and may not have seen a value yet.
	s.registry.Variables.ResetShared()
	for i := range to.shared {
		if was := &to.shared[i]; was.Settled {
			s.registry.Variables.Shared[i].Set(&was.Value)
		}
	}
	start := 0
	for _, run := range to.runs {
		for i := start; i < run.end; i++ {
			state := &to.states[i]
			if v := to.versionAt(state.Tree); v != nil && v.Pool.Owns(state) {
				s.place(state, run.hasBrain)
			}
		}
		start = run.end
	}
	for i := range to.bodies {
		s.placeBody(to.bodies[i].entity, to.bodies[i].body)
	}
	return nil
}

func (snapshot *Snapshot) versionAt(index uint16) *version {
	if int(index) < len(snapshot.versions) {
		return snapshot.versions[index]
	}
	return nil
}

func (s *System) rollBackPools(to *Snapshot) {
	for index, v := range s.versions {
		was := to.versionAt(uint16(index))
		if was != nil && v == nil {
			s.revive(was)
		}
		switch {
		case was != nil:
			was.Pool.CopyFrom(&to.pools[index])
			was.Refit()
			was.Frames.CopyFrom(&to.frames[index])
		case v != nil && v.Pool.Used()+v.Frames.Used() > 0:
			v.Pool = v.Pool.Blank()
			v.Frames.CopyFrom(&vm.FramesCopy{})
		}
	}
}

func (s *System) checkSnapshot(snapshot *Snapshot) error {
	if snapshot.system != s {
		return errors.New("the snapshot was not taken of this system")
	}
	if snapshot.machines != s.machines.Replaced && len(snapshot.bodies) > 0 {
		return errors.New("a machine has been reloaded since the snapshot")
	}
	for index, was := range snapshot.versions {
		// An old version that its last agent has left since can be brought back.
		if now := s.versions[index]; was != nil && was != now && (now != nil || s.checkTree(was.tree) != nil) {
			return fmt.Errorf("tree %q has been reloaded or released since the snapshot", was.Tree.Name())
		}
	}
	for i := range snapshot.states {
		if err := s.expect(snapshot.states[i].Owner); err != nil {
			return err
		}
	}
	for i := range snapshot.bodies {
		if err := s.expect(snapshot.bodies[i].entity); err != nil {
			return err
		}
	}
	return nil
}
