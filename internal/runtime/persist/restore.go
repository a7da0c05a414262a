package persist

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/savefile"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// LoadOptions holds the options of Restore and Import.
type LoadOptions struct {
	savefile.Policy
	Remap func(value.Entity) value.Entity
	// KeepTaken says that the game has saved the work on the intents that it has taken.
	KeepTaken bool
}

func target(s *sim.System, options LoadOptions) savefile.Target {
	return savefile.Target{Catalog: &s.Catalog, Registry: s.Registry().Registry, Channels: &s.Registry().Channels, Policy: options.Policy}
}

func readWorld(s *sim.System, from io.Reader, options LoadOptions) (saved *savefile.World, err error) {
	if options.Remap != nil {
		return nil, errors.New("the option Remap is for Import; a world keeps its entities")
	}
	data, err := io.ReadAll(from)
	if err != nil {
		return nil, err
	}
	return savefile.ReadWorld(data, target(s, options))
}

func cannotRestore(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("thicket: cannot restore the save: %w", err)
}

// CheckSave returns the error that Restore would, as far as that needs no entities.
func CheckSave(s *sim.System, from io.Reader, options LoadOptions) error {
	if s.Registry().Busy {
		return sim.ErrBusy
	}
	_, err := readWorld(s, from, options)
	return cannotRestore(err)
}

// Restore replaces everything that the system owns, or after an error nothing.
func Restore(s *sim.System, from io.Reader, options LoadOptions) error {
	if err := s.Idle(); err != nil {
		return err
	}
	saved, err := readWorld(s, from, options)
	if err != nil {
		return cannotRestore(err)
	}
	saved.DropLate(s.Registry().World.Alive)
	members := map[value.Entity]bool{}
	for i := range saved.Agents {
		members[saved.Agents[i].State.Owner], err = true, cmp.Or(err, expect(s, saved.Agents[i].State.Owner))
	}
	for i := range saved.Bodies {
		err = cmp.Or(err, expect(s, saved.Bodies[i].Entity))
	}
	if err != nil {
		return cannotRestore(err)
	}

	forgetAll(s)
	s.Clock = sim.Clock{Seed: saved.Seed, Now: saved.Now, Step: saved.Step, Frame: saved.Frame, Phases: saved.Phases}
	s.Clock.History[uint8(saved.Frame)] = saved.Now
	restoreShared(&s.Registry().Variables, saved.Shared)
	m := admit(s, &saved.Members)
	m.retune()
	for i := range saved.Agents {
		a := &saved.Agents[i]
		a.Remember()
		m.place(a, a.State.Owner, options)
	}
	for _, b := range saved.Bodies {
		s.Bodies.Place(b.Entity, b.Component(b.Entity))
	}
	s.Commands.CopyFrom(&saved.Commands)
	s.RenewProbes(func(e value.Entity) bool { return members[e] })
	m.moveBodies(saved.Bodies)
	m.moveAll()
	migrated := options.Migrate || len(m.report.Restarted) > 0
	if m.finish(migrated); migrated {
		s.Commands.Apply()
	}
	s.Registry().World.Listen()
	return nil
}

func expect(s *sim.System, e value.Entity) error {
	if !s.Registry().World.Alive(e) {
		return fmt.Errorf("%s is not in the world; bring the entities back first, as with World.LoadEntities", e)
	}
	return nil
}

func restoreShared(variables *bind.Variables, saved []bind.Shared) {
	variables.ResetShared(false)
	for _, v := range saved {
		if known := variables.SharedNamed(v.Name); known == nil {
			variables.Share(&v)
		} else if known.Type == v.Type {
			known.Set(v.Value)
			known.Stored, known.HasStored = v.Stored, v.HasStored
		}
	}
}

// forgetAll makes newcomers of all agents and bodies, without any hook: the past that they ran in is being replaced.
func forgetAll(s *sim.System) {
	s.Census.EachState(func(state *value.State, e value.Entity, _ *world.Table) {
		if v := s.For(state); v != nil {
			if v.HasIntents() {
				s.Registry().ClearBrain(e)
			}
			*state = value.Template(v.Of.Template().Tree, state.System)
		}
	})
	s.Bodies.Each(func(b *body.Body, _ value.Entity) { *b = s.Machines.Of(b).NewBody() })
	s.Machines.Debt.Forget()
	s.Commands.Drop()
	s.Census.Clear()
}

// admit installs the versions that a save has brought along, and begins their migration.
func admit(s *sim.System, saved *savefile.Members) *migration {
	for _, v := range saved.Recalled {
		s.Admit(v)
	}
	m := newMigration(s, saved.Recalled)
	m.restarting, m.report.Dropped = saved.Restarting, saved.Dropped
	for _, restart := range saved.Restarted {
		m.restarted(restart.Entity, restart.Reason)
	}
	return m
}

// place gives an entity an agent that was read.
func (m *migration) place(saved *savefile.Agent, e value.Entity, options LoadOptions) {
	s, state := m.system, saved.State
	if current := saved.Of.Current(); saved.New && current != nil {
		s.Census.Place(e, value.Template(current.Index, 0), saved.HasBrain)
		return
	}
	state.Owner, state.Tree, state.Node = e, saved.Index, saved.Cursor
	if state.Slot = s.Census.Enrol(saved.Version, e, saved.Record, saved.Cursor); saved.Retired() {
		state.Flags |= value.Outdated
	}
	record := saved.Pool.Record(state.Slot)
	placeCalls(saved.Tree, record, saved.Calls)
	sim.EnterPermits(saved.Tree, record)
	if !options.KeepTaken {
		intent.OfferAgain(saved.Tree, record)
	}
	a := s.Census.Place(e, state, saved.HasBrain)
	if saved.BlankBrain {
		s.Registry().ClearBrain(e)
	}
	for _, held := range saved.Attachments {
		if a.Attach(held); held.Kind == value.TimeScale {
			a.State.Flags |= value.Scaled
		}
	}
	for _, former := range saved.Former {
		a.LeaveRecord(former.Version, former.Record)
	}
	a.UpdateFormerTrees((*trees.Version).Retired, false)
	if saved.Obstacle != "" {
		m.obstacles[e] = saved.Obstacle
	}
}

func placeCalls(t *vm.Tree, record unsafe.Pointer, calls []savefile.Stay) {
	for _, c := range calls {
		placeCalls(c.Tree, t.PlaceCall(record, vm.Call{Tree: c.Tree, Node: c.Node, Cursor: c.Cursor, Record: c.Record}), c.Calls)
	}
}

// moveBodies comes before the agents move, since a clean-up may ask for a state.
func (m *migration) moveBodies(saved []savefile.Body) {
	for _, b := range saved {
		if b.Moves {
			m.moveBody(b.Entity, b.Machine, b.Heir, b.Restarts)
		}
	}
}

// Import gives an entity an exported agent and body, in place of its own.
func Import(s *sim.System, e value.Entity, data []byte, options LoadOptions) error {
	r := s.Registry()
	if err := s.Idle(); err != nil {
		return err
	}
	if !r.World.Alive(e) {
		return sim.NoAgent(e)
	}
	saved, err := savefile.ReadAgent(data, target(s, options), e, s.Clock.Now, options.Remap)
	if err != nil {
		return fmt.Errorf("thicket: cannot import the agent: %w", err)
	}
	// As in a despawn, the actions end before the states.
	if a, adopted := r.Peek(e); adopted && len(saved.Agents) > 0 {
		a.Halt()
	}
	for _, b := range saved.Bodies {
		r.DismissBody(e)
		s.Bodies.Place(e, b.Component(e))
	}

	m := admit(s, saved)
	for i := range saved.Agents {
		r.Vacate(e, r.Columns.State.ID)
		m.welcome(&saved.Agents[i], e, s.Clock.Now-saved.Now, options)
	}
	m.moveBodies(saved.Bodies)
	if a, adopted := r.Peek(e); adopted && len(saved.Agents) > 0 {
		m.move(a)
	}
	m.finish(true)
	s.Commands.Apply()
	return nil
}

// welcome places an agent from a world whose clock is that much behind.
func (m *migration) welcome(saved *savefile.Agent, e value.Entity, behind int64, options LoadOptions) {
	s := m.system
	saved.State.Flags &^= value.Rescheduled
	saved.State.Phase = s.NextPhase(saved.State.Period)
	saved.Remember()
	moveClock(s, saved, behind)
	m.place(saved, e, options)
	a, _ := s.Agent(e)
	if a.State.Random = saved.State.Random; !a.ExceedsPermits() {
		return
	}
	if s.Census.FreeExported(); a.ExceedsPermits() {
		m.obstacles[e] = "a permit that it held is not free here"
	}
}
