package sim

import (
	"errors"
	"fmt"
	"io"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/savefile"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Restore replaces everything that the system owns, or after an error nothing.
func (s *System) Restore(from io.Reader, options LoadOptions) error {
	if err := s.idle(); err != nil {
		return err
	}
	data, err := io.ReadAll(from)
	if err == nil {
		err = s.restore(data, options)
	}
	if err != nil {
		return fmt.Errorf("thicket: cannot restore the save: %w", err)
	}
	return nil
}

func (s *System) restore(data []byte, options LoadOptions) error {
	if options.Remap != nil {
		return errors.New("the option Remap is for Import; a world keeps its entities")
	}
	var saved *savefile.World
	recalled, err := s.load(options, func(target savefile.Target) (err error) {
		saved, err = savefile.ReadWorld(data, target)
		if err != nil {
			return err
		}
		saved.DropLate(s.world.Alive)
		return s.expectMembers(&saved.Members)
	})
	if err != nil {
		return err
	}

	s.forgetAgents()
	s.clock = clock{seed: saved.Seed, now: saved.Now, frame: saved.Frame, phases: saved.Phases}
	s.clock.history[uint8(saved.Frame)] = saved.Now
	s.restoreShared(saved.Shared)
	s.registry.late = saved.Late
	for v := range s.eachVersion {
		if pool := saved.Pools[v.Program]; pool != nil {
			v.Pool = *pool
		} else {
			v.Pool = v.Pool.Blank()
		}
		v.Frames.CopyFrom(&vm.FramesCopy{})
	}
	for i := range saved.Agents {
		a := &saved.Agents[i]
		a.State.Tree, a.State.System = versionOf(a.Tree.Program).index, s.tag
		placeCalls(a.Tree.Program, a.Tree.Pool.Record(a.State.Slot), a.Calls)
		s.place(&a.State, a.HasBrain)
	}
	for _, b := range saved.Bodies {
		s.placeBody(b.Entity, b.Component(b.Entity))
	}
	if options.Migrate {
		m := s.migrateLoaded(recalled, &saved.Members)
		m.obstacles = saved.Obstacles()
		m.moveAll()
		m.finish()
		s.applyCommands()
	}
	return nil
}

func (s *System) restoreShared(saved []vm.Shared) {
	variables := &s.registry.Variables
	variables.ResetShared()
	for _, v := range saved {
		if known := variables.SharedNamed(v.Name); known == nil {
			variables.Share(&bind.Shared{Shared: v, Settled: true})
		} else if known.Type == v.Type {
			known.Set(&v.Value)
		}
	}
}

func (s *System) expectMembers(saved *savefile.Members) error {
	for i := range saved.Agents {
		if err := s.expect(saved.Agents[i].State.Owner); err != nil {
			return err
		}
	}
	for i := range saved.Bodies {
		if err := s.expect(saved.Bodies[i].Entity); err != nil {
			return err
		}
	}
	return nil
}

func (s *System) expect(e vm.Entity) error {
	if !s.world.Alive(e) {
		return fmt.Errorf("%s is not in the world; bring the entities back first, as with World.LoadEntities", e)
	}
	return nil
}

// forgetAgents makes newcomers of all agents and bodies, without any hook: the
// past that they ran in is being replaced. The caller replaces the pools.
func (s *System) forgetAgents() {
	tables := s.openAgents()
	for i := range tables {
		states, brains := statesOf(&tables[i]), world.Column[Brain](&tables[i], bind.BrainColumn)
		for row := range states {
			if state := &states[row]; s.has(state) && s.versionFor(state) != nil {
				*state = template(s.versions[state.Tree].tree.index, s.tag)
				if brains != nil {
					brains[row] = Brain{}
				}
			}
		}
	}
	s.agents.Close()
	s.eachBody(func(b *body.Body, _ vm.Entity) { *b = s.machines.Of(b).NewBody() })
	for _, semaphore := range s.semaphores {
		semaphore.Clear()
	}
	s.dropCommands()
}

// place gives an entity its restored state, whose record is in the pool. It
// reports whether the agent's permits were still to be had.
func (s *System) place(state *vm.State, needsBrain bool) bool {
	r := s.registry
	if needsBrain {
		r.ensure(state.Owner, r.Columns.Brain.ID)
	}
	a := agent{version: s.versions[state.Tree], system: s, state: (*vm.State)(r.ensure(state.Owner, r.Columns.State.ID))}
	*a.state = *state
	a.state.System = s.tag
	s.rated = s.rated || state.Period != 0
	if a.hasIntents() {
		a.showIntents()
	}
	return a.ClaimPermits(a.record())
}

func (s *System) placeBody(e vm.Entity, b body.Body) {
	b.Renew(s.registry.Era)
	*(*body.Body)(s.registry.ensure(e, s.registry.Columns.Body.ID)) = b
}

// Import gives an entity an exported agent and body, in place of its own.
func (s *System) Import(e vm.Entity, data []byte, options LoadOptions) error {
	if err := s.idle(); err != nil {
		return err
	}
	if !s.world.Alive(e) {
		return noAgent(e)
	}
	var saved *savefile.Members
	recalled, err := s.load(options, func(target savefile.Target) (err error) {
		saved, err = savefile.ReadAgent(data, target, e, s.clock.now, options.Remap)
		return err
	})
	if err != nil {
		return fmt.Errorf("thicket: cannot import the agent: %w", err)
	}
	r := s.registry
	// As in Dismiss, the actions end before the states.
	if a, adopted := r.peek(e); adopted && len(saved.Agents) > 0 {
		a.halt()
	}
	for _, b := range saved.Bodies {
		r.dismissBody(e)
		s.placeBody(e, b.Component(e))
	}
	obstacle := ""
	for _, loaded := range saved.Agents {
		obstacle = loaded.Obstacle
		r.vacate(e, r.Columns.State.ID)
		v, state := versionOf(loaded.Tree.Program), loaded.State
		state.Tree, state.System = v.index, s.tag
		state.Owner, state.Slot = e, v.Pool.Adopt(e, saved.Pools[v.Program], state.Slot)
		state.Phase = s.nextPhase(state.Period)
		placeCalls(v.Program, v.Pool.Record(state.Slot), loaded.Calls)
		fits := s.place(&state, loaded.HasBrain) || s.recountPermits(e)
		a, _ := r.peek(e)
		a.offerIntents()
		if !fits {
			obstacle = "a permit that it held is not free here"
		}
	}
	if a, adopted := r.peek(e); options.Migrate {
		m := s.migrateLoaded(recalled, saved)
		if adopted && len(saved.Agents) > 0 {
			m.move(a, obstacle)
		}
		m.finish()
	} else if obstacle != "" {
		a.halt()
	}
	s.applyCommands()
	return nil
}
