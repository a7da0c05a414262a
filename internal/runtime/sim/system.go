package host

import (
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// Config holds a system's options.
type Config struct {
	Seed      uint64
	Filter    ecs.Filter
	Workers   int
	BlockSize int
	InOrder   bool
	NoSleep   bool
	// Publish gives a fault its public type.
	Publish func(*Fault) error
}

// DefaultBlockSize balances long lists against the size of the L2 cache.
const DefaultBlockSize = 8192

// System ticks the agents of one world that have its trees.
type System struct {
	registry *Registry
	world    *ecs.World
	// tag marks this system's states, so that several can share a world.
	tag       uint16
	blockSize int
	inOrder   bool
	clock     clock

	trees map[string]*Tree
	// versions is indexed by State.Tree; unused elements are nil.
	versions []*version
	spare    []uint16
	retired  int

	semaphores []*engine.Semaphore
	machines   []*Machine

	agents, bodies, filtered tableFinder
	included                 map[*engine.State]struct{}
	stripEntities            [strip]ecs.Entity
	// focused locks the world while hooks run between frames.
	focused ecs.Query
	// standIn is the state of a body that has no tree.
	standIn [1]engine.State

	workers []*worker
	crew    crew
	jobs    []job
	// stirred says that the agents of some tree must wake in this frame.
	stirred bool
	// due holds the phase of each period in this frame, once rates are in use.
	due   [256]uint8
	rated bool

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

var tags atomic.Uint32

// NewSystem returns a system without trees.
func NewSystem(r *Registry, config Config) *System {
	r.mustBeIdle()
	s := &System{
		registry: r, world: r.world, tag: uint16(tags.Add(1)%math.MaxUint16) + 1,
		blockSize: DefaultBlockSize, inOrder: config.InOrder, clock: clock{seed: config.Seed}, publish: config.Publish,
		trees: map[string]*Tree{}, versions: make([]*version, 1), included: map[*engine.State]struct{}{},
	}
	if config.BlockSize > 0 {
		s.blockSize = min(config.BlockSize, engine.MaxRows)
	}
	s.agents.init(r.world, ecs.All(r.state.id))
	s.bodies.init(r.world, ecs.All(r.body.id))
	if config.Filter != nil {
		s.filtered.init(r.world, config.Filter)
	}
	if config.InOrder {
		config.Workers = 1
	}
	for i := range max(config.Workers, 1) {
		s.workers = append(s.workers, newWorker(s, i, config.NoSleep))
	}
	s.crew.start(s.workers)
	r.systems = append(r.systems, s)
	return s
}

// Close stops the workers. Later frames run on the caller's goroutine.
func (s *System) Close() { s.crew.stop() }

// Now returns the clock.
func (s *System) Now() time.Duration { return time.Duration(s.clock.now) }

var errLocked = errors.New("thicket: the world is locked by an open query")

// idle returns an error unless the world may be changed at will.
func (s *System) idle() error {
	switch {
	case s.registry.busy:
		return ErrBusy
	case s.outbox.applying:
		return errors.New("thicket: not allowed while commands are being applied")
	case s.world.IsLocked():
		return errLocked
	}
	return nil
}

// Update advances the clock and ticks every agent that is due.
func (s *System) Update(dt time.Duration) error {
	if err := s.idle(); err != nil {
		return err
	}
	if dt < 0 || s.clock.now > math.MaxInt64/2-int64(dt) {
		return fmt.Errorf("thicket: cannot advance the clock by %v", dt)
	}
	if s.debug.held = s.debug.between != nil && !s.debug.between(); s.debug.held {
		return nil
	}
	s.applyCommands()
	s.clock.step = int64(dt)
	s.clock.now += int64(dt)
	s.tick()
	s.clock.frame++
	s.clock.history[uint8(s.clock.frame)] = s.clock.now
	s.dropRetired()
	s.applyCommands()
	if s.debug.watch != nil {
		s.debug.watch.record()
	}
	return s.takeFaults()
}

func (s *System) tick() {
	tables := s.agents.open()
	defer s.agents.close()
	s.applyFilter(tables)
	if s.permitsHeld() {
		// Others may take the permits of vanished agents in this very frame.
		s.sweep(tables)
	}
	s.prepareFrame()
	s.plan(tables)

	s.registry.freeze(tables)
	s.registry.busy = true
	defer s.endTick()
	if s.runJobs() != s.recordsUsed() {
		s.sweep(tables)
	}
}

func (s *System) endTick() {
	s.registry.busy = false
	s.registry.thaw()
}

func (s *System) prepareFrame() {
	s.stirred = false
	for v := range s.eachVersion {
		changes := uint64(0)
		for _, shared := range v.watched {
			changes += shared.Version
		}
		v.stirred = changes != v.changes || s.clock.step > engine.MaxSleep
		v.changes, s.stirred = changes, s.stirred || v.stirred
	}
	for period := 2; s.rated && period < len(s.due); period++ {
		s.due[period] = uint8((s.clock.frame + 1) % uint64(period))
	}
	for _, w := range s.workers {
		w.Now, w.Step = s.clock.now, s.clock.step
	}
	if s.debug.watch != nil {
		s.debug.watch.aim()
	}
}
