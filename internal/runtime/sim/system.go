package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
	"weak"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Config holds a system's options.
type Config struct {
	Seed   uint64
	Filter world.Filter
	// Workers is 0 for a plain loop. From 1 on, agents tick together.
	Workers   int
	BlockSize int
	InOrder   bool
	NoSleep   bool
	// Publish, if set, gives a fault its public type.
	Publish func(*Fault) error
}

// System ticks the agents of one world that have its trees.
type System struct {
	trees.Catalog
	Clock    Clock
	Census   Census
	Commands Dispatcher
	Bodies   Bodies
	Debugger
	tagging
	// Migrated tells what the latest migration has done.
	Migrated Report

	registry *Registry
	world    world.World
	// agents finds the tables that have states.
	agents world.Query
	crew   crew
	frame  frame
	faults faultReport
	audits audits
	stats  Stats
	// inOrder says that each agent finishes its tick before the next begins.
	inOrder bool

	self         weak.Pointer[System]
	kept, closed bool
}

// Clock is the part of a system that a rollback simply copies.
type Clock struct {
	Seed      uint64
	Now, Step int64
	// Frame counts the frames that are over.
	Frame uint64
	// History holds the time of recent frames, by the low byte of their number.
	History [256]int64
	// Phases holds the next phase to hand out for each period.
	Phases [256]uint8
}

// Report tells what a migration has done.
type Report struct {
	Continued []value.Entity
	Restarted []Restart
	Dropped   []string
}

// Restart is an agent or a body that could not go on.
type Restart struct {
	Entity value.Entity
	Reason string
}

// Stats counts what happened in a frame.
type Stats struct{ Ticked, Asleep, Paused, Faults, Commands, Permits, Intents int }

// NewSystem returns a system without trees.
func NewSystem(r *Registry, config Config) *System {
	r.MustBeIdle()
	s := &System{
		registry: r, world: r.World, Clock: Clock{Seed: config.Seed}, agents: r.World.Query(r.Columns.State.ID, config.Filter),
		inOrder: config.InOrder || config.Workers < 1,
	}
	s.self, s.Census.system, s.Commands.system, s.Debugger, s.audits.system = weak.Make(s), s, s, Debugger{system: s}, s
	s.Bodies = Bodies{system: s, query: r.World.Query(r.Columns.Body.ID, config.Filter)}
	s.frame.blockSize, s.faults.publish = min(config.BlockSize, vm.MaxRows), config.Publish
	if s.inOrder {
		config.Workers = 1
	}
	s.crew.start(s, config.Workers, config.NoSleep)
	s.chooseTag()
	s.Init(r.Registry, body.NewMachines(r.Registry, s.tag, s.reportHook), s.tag, config.Workers)
	s.Installed = s.installed
	// The new slice leaves a caller's loop over the old one alone.
	r.systems = slices.DeleteFunc(slices.Clone(r.systems), func(entry registered) bool { return entry.weak.Value() == nil })
	r.systems = append(r.systems, registered{weak: s.self})
	return s
}

func (s *System) installed(v *trees.Version) {
	s.profile(v)
	s.audits.begin(v)
	for _, w := range s.crew.workers {
		w.PrepareCalls(value.One(v.Calls()))
	}
}

// Registry returns the leaves that the system uses.
func (s *System) Registry() *Registry { return s.registry }

// Now returns the clock.
func (s *System) Now() time.Duration { return time.Duration(s.Clock.Now) }

// Frame returns the number of frames that are over.
func (s *System) Frame() uint64 { return s.Clock.Frame }

// Add binds a tree to the system's leaves.
func (s *System) Add(baked *blob.Tree) (*trees.Tree, error) {
	if err := s.AddAll(nil, []*blob.Tree{baked}); err != nil {
		return nil, err
	}
	return s.Tree(baked.Name()), nil
}

// AddAll binds some machines and trees, or after an error none.
func (s *System) AddAll(machines []*blob.Machine, all []*blob.Tree) error {
	if s.registry.Busy {
		return ErrBusy
	}
	stage := s.Stage(false)
	for _, m := range machines {
		stage.Machine(m)
	}
	for _, t := range all {
		stage.Tree(t)
	}
	err := stage.Err()
	if err == nil {
		stage.Commit()
	}
	return err
}

// Idle returns an error unless the world may be changed at will.
func (s *System) Idle() error {
	switch {
	case s.registry.Busy:
		return ErrBusy
	case s.Commands.applying:
		return errors.New("thicket: not allowed while commands are being applied")
	}
	s.registry.noticeReset()
	return s.registry.checkUnlocked()
}

// Update advances the clock and ticks every agent that is due.
func (s *System) Update(dt time.Duration) error {
	if err := s.Idle(); err != nil {
		return err
	}
	clock := &s.Clock
	if dt < 0 || clock.Now > math.MaxInt64/2-int64(dt) {
		return fmt.Errorf("thicket: cannot advance the clock by %v", dt)
	}
	if s.held = s.between != nil && !s.between(); s.held {
		return nil
	}
	s.stats = Stats{}
	s.world.Listen() // a command's handler may remove an entity
	s.registry.applyAbandoned()
	s.Commands.Apply()
	clock.Step = int64(dt)
	clock.Now += int64(dt)
	s.tick()
	clock.Frame++
	clock.History[uint8(clock.Frame)] = clock.Now
	s.Census.endFrame()
	s.DropUnseen()
	leftOpen := s.conclude(unnamedLeaf)
	s.reportTraces()
	s.world.Listen()
	return s.faults.take(s, leftOpen)
}

// Stats returns the counts of the last frame, with the permits and intents as they are now.
func (s *System) Stats() Stats {
	stats := s.stats
	if !s.registry.Busy {
		s.registry.noticeReset()
		stats.Intents = s.registry.Intents.CountWaiting(func(state *value.State) bool { return state.System == s.tag })
	}
	stats.Permits = s.Permits()
	return stats
}

// Close stops the workers, and applies the commands that are waiting. Later frames run on the caller's goroutine.
func (s *System) Close() {
	s.crew.stop()
	if s.closed = true; s.Idle() == nil {
		s.Commands.Apply()
	}
}

// keepIfNeeded tells the registry whether the system may owe the game something.
func (s *System) keepIfNeeded() {
	if needed := s.Census.records > 0 || s.Bodies.started || s.Machines.Asked || s.Commands.waiting(); needed != s.kept {
		s.registry.keep(s, needed)
	}
}

// OpenAgents locks the world until CloseAgents, and returns the tables that have
// states, with the columns of [bind.Columns.All].
func (s *System) OpenAgents() []world.Table {
	s.registry.noticeReset()
	return s.agents.Open(s.registry.Columns.IDs)
}

// CloseAgents follows OpenAgents.
func (s *System) CloseAgents() { s.agents.Close() }

// StatesOf returns a table's states, or nil.
func StatesOf(t *world.Table) []value.State { return world.Column[value.State](t, bind.StateColumn) }
