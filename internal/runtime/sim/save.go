package sim

import (
	"errors"
	"fmt"
	"io"

	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/savefile"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Save writes everything that the system owns.
func (s *System) Save(to io.Writer) error {
	if err := s.idle(); err != nil {
		return err
	}
	s.flushForSave()
	s.mendBrains()
	saved := savefile.World{Seed: s.clock.seed, Now: s.clock.now, Frame: s.clock.frame, Phases: s.clock.phases, Late: s.registry.late}
	for _, v := range s.registry.Variables.Shared {
		if v.Settled {
			saved.Shared = append(saved.Shared, v.Shared)
		}
	}
	s.eachAgent(func(a agent) { saved.Agents = append(saved.Agents, a.saved()) })
	s.eachBody(func(b *body.Body, e vm.Entity) { saved.Bodies = append(saved.Bodies, s.savedBody(b, e)) })
	data, err := savefile.WriteWorld(&saved)
	if err != nil {
		return err
	}
	_, err = to.Write(data)
	if err != nil {
		return fmt.Errorf("thicket: writing the save: %w", err)
	}
	return nil
}

// Export returns one entity's agent and body.
func (s *System) Export(e vm.Entity) ([]byte, error) {
	var saved savefile.Members
	a, err := s.agent(e)
	if err == nil {
		saved.Agents = append(saved.Agents, a.saved())
	} else if errors.Is(err, ErrBusy) {
		return nil, err
	}
	if b := s.registry.bodyOf(e); s.machines.Of(b) != nil {
		saved.Bodies = append(saved.Bodies, s.savedBody(b, e))
	} else if err != nil {
		return nil, err
	}
	return savefile.WriteAgent(&saved, s.clock.now)
}

func (a agent) saved() savefile.Agent {
	// Sleep changes no result, so a save need not know of it.
	a.wake()
	hasBrain := a.system.registry.Columns.Brain.Of(a.state.Owner) != nil
	calls := savedCalls(a.Program, a.state.Node, a.record())
	return savefile.Agent{Tree: a.savedTree(), State: *a.state, HasBrain: hasBrain, Calls: calls}
}

func (v *version) savedTree() savefile.Tree {
	return savefile.Tree{Program: v.Program, Retired: v.retired()}
}

func (s *System) savedBody(b *body.Body, e vm.Entity) savefile.Body {
	return savefile.Body{Entity: e, Machine: s.machines.Of(b), Progress: b.Progress(e)}
}
