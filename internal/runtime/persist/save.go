package persist

import (
	"errors"
	"fmt"
	"io"

	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/savefile"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Save writes everything that the system owns, and changes nothing.
func Save(s *sim.System, to io.Writer) error {
	if err := s.Idle(); err != nil {
		return err
	}
	clock := &s.Clock
	saved := savefile.World{Seed: clock.Seed, Frame: clock.Frame, Step: clock.Step, Phases: clock.Phases, Members: savefile.Members{Now: clock.Now}}
	for _, v := range s.Registry().Variables.Shared {
		if v.Settled {
			saved.Shared = append(saved.Shared, *v)
		}
	}
	s.Commands.CopyTo(&saved.Commands)
	s.Census.LookAtAll(func(a sim.Agent, isNew bool) {
		agent, brain := savedAgent(a, isNew), brainOf(s, a.State.Owner)
		agent.BlankBrain = !isNew && a.HasIntents() && brain != nil && brain.Owner() != a.State.Owner
		saved.Agents = append(saved.Agents, agent)
	})
	s.Bodies.Each(func(b *body.Body, e value.Entity) { saved.Bodies = append(saved.Bodies, savedBody(s, b, e)) })
	data, err := savefile.WriteWorld(&saved, s.Registry().Types)
	if err != nil {
		return err
	}
	if _, err = to.Write(data); err != nil {
		return fmt.Errorf("thicket: writing the save: %w", err)
	}
	return nil
}

// Export returns one entity's agent and body.
func Export(s *sim.System, e value.Entity) ([]byte, error) {
	saved := savefile.Members{Now: s.Clock.Now}
	a, err := s.Look(e)
	if err == nil {
		saved.Agents = append(saved.Agents, savedAgent(a, a.IsNew()))
		s.Census.NoteExport(a)
	} else if errors.Is(err, sim.ErrBusy) {
		return nil, err
	}
	if b := s.Registry().BodyOf(e); s.Machines.Of(b) != nil {
		saved.Bodies = append(saved.Bodies, savedBody(s, b, e))
		s.Machines.Debt.Forget()
	} else if err != nil {
		return nil, err
	}
	return savefile.WriteAgent(&saved)
}

// Detach is Export, and then leaves the entity without a tree and a machine. No hook runs.
func Detach(s *sim.System, e value.Entity) ([]byte, error) {
	data, err := Export(s, e)
	if err != nil {
		return nil, err
	}
	if a, err := s.Agent(e); err == nil {
		a.Abandon()
	}
	if b := s.Registry().BodyOf(e); s.Machines.Of(b) != nil {
		*b = body.Body{}
	}
	return data, nil
}

func savedAgent(a sim.Agent, isNew bool) savefile.Agent {
	// Sleep changes no result, so a save need not know of it.
	a.Wake()
	s := a.System
	saved := savefile.Agent{State: *a.State, New: isNew, HasBrain: brainOf(s, a.State.Owner) != nil}
	saved.Stay = savedStay(s, vm.Call{Tree: a.Tree, Cursor: a.Cursor(), Record: a.Record()})
	s.Library.Attachments.Each(a.Attached(), func(held *value.Attachment) {
		switch {
		case held.Kind == value.FormerTree:
			former := s.ByID(held.Key)
			saved.Former = append(saved.Former, savefile.Stay{Version: former, Cursor: value.Nowhere, Record: former.Former.Record(uint32(held.Word))})
		case held.Kind == value.Cooldown && held.Word == value.Never, held.Kind == value.Limit && held.Word == 0:
		default:
			saved.Attachments = append(saved.Attachments, *held)
		}
	})
	return saved
}

// brainOf returns an entity's Brain, or nil.
func brainOf(s *sim.System, e value.Entity) *intent.Brain {
	return (*intent.Brain)(s.Registry().Columns.Brain.Of(e))
}

func savedStay(s *sim.System, in vm.Call) savefile.Stay {
	stay := savefile.Stay{Version: s.ByID(in.ID), Node: in.Node, Cursor: in.Cursor, Record: in.Record}
	in.EachCall(in.Record, func(c vm.Call) {
		if in.IsRunning(in.Cursor, in.Record, c.Node) {
			stay.Calls = append(stay.Calls, savedStay(s, c))
		}
	})
	return stay
}

func savedBody(s *sim.System, b *body.Body, e value.Entity) savefile.Body {
	return savefile.Body{Entity: e, Machine: s.Machines.Of(b), Progress: b.Progress(e)}
}
