package sim

import (
	"errors"
	"fmt"
	"math"
	"time"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Config holds a system's options.
type Config struct {
	Seed      uint64
	Filter    world.Filter
	Workers   int
	BlockSize int
	InOrder   bool
	NoSleep   bool
	// Publish, if set, gives a fault its public type.
	Publish func(*Fault) error
}

// System ticks the agents of one world that have its trees.
type System struct {
	registry *Registry
	world    world.World
	tagging
	blockSize int
	inOrder   bool
	clock     clock

	catalog
	machines *body.Machines

	// agents and bodies find the tables that have those components.
	agents, bodies world.Query
	// focused holds the components of the entity whose hooks run between frames.
	focused []unsafe.Pointer

	workers          []*worker
	helpers          helpers
	frame, bodyFrame frame
	closed, shelved  bool
	// auditors is indexed by the name of a leaf.
	auditors map[string]*queryAuditor
	auditing bool
	// rated says that some agent has had a rate.
	rated bool

	migrated Report

	outbox  outbox
	faults  []*Fault
	publish func(*Fault) error
	debug   debugState
}

// clock is the part of a system that a rollback simply copies.
type clock struct {
	seed      uint64
	now, step int64
	// frame counts the frames that are over.
	frame uint64
	// history holds the time of recent frames, by the low byte of their number.
	history [256]int64
	// phases holds the next phase to hand out for each period.
	phases [256]uint8
}

// NewSystem returns a system without trees.
func NewSystem(r *Registry, config Config) *System {
	r.MustBeIdle()
	s := &System{
		registry: r, world: r.World, auditors: map[string]*queryAuditor{},
		blockSize: min(config.BlockSize, vm.MaxRows), inOrder: config.InOrder, clock: clock{seed: config.Seed}, publish: config.Publish,
		catalog: newCatalog(),
		agents:  r.World.Query(r.Columns.State.ID, config.Filter), bodies: r.World.Query(r.Columns.Body.ID, nil),
	}
	if config.InOrder {
		config.Workers = 1
	}
	for i := range max(config.Workers, 1) {
		s.workers = append(s.workers, newWorker(s, i, config.NoSleep))
	}
	s.library.Workers = len(s.workers)
	r.shelve()
	s.chooseTag()
	s.machines = body.NewMachines(r.Registry, s.tag, reportHook)
	s.helpers.start(s.workers)
	r.systems = append(r.systems, s)
	return s
}

// Now returns the clock.
func (s *System) Now() time.Duration { return time.Duration(s.clock.now) }

// idle returns an error unless the world may be changed at will.
func (s *System) idle() error {
	switch {
	case s.registry.Busy:
		return ErrBusy
	case s.outbox.applying:
		return errors.New("thicket: not allowed while commands are being applied")
	}
	return s.registry.checkUnlocked()
}

// Update advances the clock and ticks every agent that is due.
func (s *System) Update(dt time.Duration) error {
	if err := s.idle(); err != nil {
		return err
	}
	if dt < 0 || s.clock.now > math.MaxInt64/2-int64(dt) {
		return fmt.Errorf("thicket: cannot advance the clock by %v", dt)
	}
	s.debug.held = s.debug.between != nil && !s.debug.between()
	if s.debug.held {
		return nil
	}
	s.unshelve()
	s.registry.late = nil
	s.applyCommands()
	s.clock.step = int64(dt)
	s.clock.now += int64(dt)
	s.tick()
	s.clock.frame++
	s.clock.history[uint8(s.clock.frame)] = s.clock.now
	s.dropRetired()
	leftOpen := s.conclude(unnamedLeaf)
	s.reportTraces()
	return s.faultsAnd(leftOpen)
}
