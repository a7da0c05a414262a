package persist

import (
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Snapshot is a copy of a system's memory.
type Snapshot struct {
	system *sim.System
	clock  sim.Clock
	// agents holds every state of the system, and those that had no tree.
	agents []placedState
	// strays are the Brains that the game has replaced, and the next frame is to mend.
	strays []placedBrain
	bodies []placedBody
	// machines is the number of their reloads so far.
	machines uint64
	versions []versionCopy
	// attachments is behind a pointer, since a Snapshot may be copied.
	attachments *value.Attachments
	commands    command.List
	shared      []bind.Shared
}

type placedState struct {
	entity   value.Entity
	hasBrain bool
	state    value.State
}

type placedBrain struct {
	entity value.Entity
	brain  intent.Brain
}

type placedBody struct {
	entity value.Entity
	body   body.Body
}

type versionCopy struct {
	*trees.Version
	index        uint16
	pool, former value.Pool
	calls        vm.CallPoolCopy
}

// Take copies everything that the system owns, into the space that the snapshot has.
func (to *Snapshot) Take(s *sim.System) error {
	if err := s.Idle(); err != nil {
		return err
	}
	to.system, to.clock, to.machines, to.bodies = s, s.Clock, s.Machines.Replaced, to.bodies[:0]
	to.copyStates(s)
	s.Bodies.Each(func(b *body.Body, e value.Entity) { to.bodies = append(to.bodies, placedBody{entity: e, body: *b}) })
	s.Commands.CopyTo(&to.commands)
	to.versions = slices.Grow(to.versions[:0], len(s.Live))[:len(s.Live)]
	for i, v := range s.Live {
		c := &to.versions[i]
		c.Version, c.index = v, v.Index
		c.pool.CopyFrom(&v.Pool)
		c.former.CopyFrom(&v.Former)
		v.CallRecords.CopyTo(&c.calls)
	}
	if to.attachments == nil {
		to.attachments = new(value.Attachments)
	}
	to.attachments.CopyFrom(&s.Library.Attachments)
	to.shared = to.shared[:0]
	for _, v := range s.Registry().Variables.Shared {
		to.shared = append(to.shared, *v)
	}
	return nil
}

func (to *Snapshot) copyStates(s *sim.System) {
	to.agents, to.strays = to.agents[:0], to.strays[:0]
	s.Census.EachState(func(state *value.State, e value.Entity, t *world.Table) {
		to.agents = append(to.agents, placedState{entity: e, hasBrain: t != nil && t.Columns[bind.BrainColumn] != nil, state: *state})
	})
	tables := s.OpenAgents()
	defer s.CloseAgents()
	for i := range tables {
		states := sim.StatesOf(&tables[i])
		for row := range states {
			if states[row].Tree == 0 {
				to.agents = append(to.agents, placedState{entity: tables[i].Entities[row]})
			}
		}
		if s.ShowsIntents {
			to.copyStrays(s, &tables[i])
		}
	}
}

func (to *Snapshot) copyStrays(s *sim.System, t *world.Table) {
	for row, brain := range world.Column[intent.Brain](t, bind.BrainColumn) {
		if e := t.Entities[row]; brain.Owner() != e {
			if a, _ := s.Registry().Peek(e); a.System == s && a.Version != nil && (a.HasIntents() || !brain.Idle()) {
				to.strays = append(to.strays, placedBrain{entity: e, brain: brain})
			}
		}
	}
}

// Rollback returns the system to the snapshot, or after an error does nothing.
func (to *Snapshot) Rollback(s *sim.System) error {
	if err := s.Idle(); err != nil {
		return err
	}
	if err := to.check(s); err != nil {
		return fmt.Errorf("thicket: cannot roll back: %w", err)
	}
	forgetAll(s)
	s.Clock = to.clock
	for i := range to.versions {
		was := &to.versions[i]
		if s.At(was.index) == nil {
			s.Revive(was.Version)
		}
		was.Pool.CopyFrom(&was.pool)
		was.Former.CopyFrom(&was.former)
		was.CallRecords.CopyFrom(&was.calls)
	}
	s.Library.Attachments.CopyFrom(to.attachments)
	s.Census.Recount()
	s.Commands.CopyFrom(&to.commands)
	// This also wakes the agents that sleep in the snapshot and may not have seen a value yet.
	variables := &s.Registry().Variables
	variables.ResetShared(false)
	for i := range to.shared {
		if was, v := &to.shared[i], variables.Shared[i]; was.Settled {
			v.Set(was.Value)
			v.Stored, v.HasStored = was.Stored, was.HasStored
		}
	}
	for i := range to.agents {
		if placed := &to.agents[i]; placed.state.Tree != 0 {
			s.Census.Place(placed.entity, placed.state, placed.hasBrain)
		} else if a, _ := s.Registry().Peek(placed.entity); a.System == s {
			*a.State = value.State{}
		}
	}
	for _, stray := range to.strays {
		*brainOf(s, stray.entity) = stray.brain
	}
	for i := range to.bodies {
		s.Bodies.Place(to.bodies[i].entity, to.bodies[i].body)
	}
	s.RenewProbes(func(e value.Entity) bool {
		return slices.ContainsFunc(to.agents, func(placed placedState) bool { return placed.entity == e })
	})
	s.Registry().World.Listen()
	return nil
}

func (to *Snapshot) check(s *sim.System) (err error) {
	if to.system != s {
		return errors.New("the snapshot was not taken of this system")
	}
	if to.machines != s.Machines.Replaced && len(to.bodies) > 0 {
		return errors.New("a machine has been reloaded since the snapshot")
	}
	for i := range to.versions {
		// An old version that its last agent has left since can be brought back.
		if was, now := to.versions[i].Version, s.At(to.versions[i].index); was != now && (now != nil || s.Check(was.Of) != nil) {
			return fmt.Errorf("tree %q has been reloaded or released since the snapshot", was.Name())
		}
	}
	for i := 0; i < len(to.agents) && err == nil; i++ {
		if to.agents[i].state.Tree != 0 {
			err = expect(s, to.agents[i].entity)
		}
	}
	for i := 0; i < len(to.bodies) && err == nil; i++ {
		err = expect(s, to.bodies[i].entity)
	}
	return err
}
