package sim

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm"
)

// agent is an entity's state with its tree, until the world's structure changes.
type agent struct {
	*version
	system *System
	state  *vm.State
}

func (a agent) record() unsafe.Pointer { return a.Pool.Record(a.state.Slot) }

// ErrNoAgent is the cause of an error about an entity that is no agent.
var ErrNoAgent = errors.New("the entity is dead or has no tree of this system")

func noAgent(e vm.Entity) error { return fmt.Errorf("thicket: %s: %w", e, ErrNoAgent) }

// agent returns the entity as an agent of any of the registry's systems.
func (r *Registry) agent(e vm.Entity) (agent, error) {
	if r.Busy {
		return agent{}, ErrBusy
	}
	a, ok := r.find(e)
	if !ok {
		return a, noAgent(e)
	}
	return a, nil
}

func (r *Registry) find(e vm.Entity) (agent, bool) {
	a, ok := r.peek(e)
	if a.version != nil && !ok {
		return a.adopt(e), true
	}
	return a, ok
}

// peek is find for those who must change nothing: it fails for a newcomer.
func (r *Registry) peek(e vm.Entity) (a agent, adopted bool) { return r.peekAt(r.stateOf(e), e) }

// peekAt is peek for those who have the entity's state, or nil.
func (r *Registry) peekAt(state *vm.State, e vm.Entity) (a agent, adopted bool) {
	if state == nil {
		return a, false
	}
	a.state, a.system = state, r.system(state.System)
	if a.system == nil || !a.system.has(state) {
		return a, false
	}
	a.version = a.system.versionFor(state)
	return a, a.version != nil && state.Owner == e && a.Pool.Owns(state)
}

func (s *System) agent(e vm.Entity) (agent, error) {
	a, err := s.registry.agent(e)
	if err == nil && a.system != s {
		err = noAgent(e)
	}
	return a, err
}

// adopt makes a new agent of a copied state.
func (a agent) adopt(entity vm.Entity) agent {
	s := a.system
	a.version = a.tree.current
	*a.state = template(a.index, s.tag)
	a.state.Owner, a.state.Random = entity, vm.NewStream(s.clock.seed, entity)
	a.state.Slot = a.Pool.Allocate(entity)
	a.SetLastTick(a.record(), s.clock.history[uint8(s.clock.frame)])
	if s.showsIntents {
		a.showIntents()
	}
	return a
}

// settle adopts a newcomer, or moves an outdated agent to its tree's current version.
func (a agent) settle(entity vm.Entity) agent {
	if a.state.Owner != entity || !a.Pool.Owns(a.state) {
		return a.adopt(entity)
	}
	a.migrate(a.tree.current)
	a.version = a.tree.current
	return a
}

// wake ends the agent's sleep as if it had been ticked all along.
func (a agent) wake() {
	if a.state.Flags&vm.Asleep == 0 {
		return
	}
	a.state.Flags &^= vm.Asleep
	frame := a.system.clock.frame
	if period := uint64(a.state.Period); period > 0 {
		frame -= (frame + period - uint64(a.state.Phase)) % period
	}
	if a.Timed() && a.Pool.Owns(a.state) {
		a.SetLastTick(a.record(), a.system.clock.history[uint8(frame)])
	}
}

// halt stops what runs, between frames.
func (a agent) halt() {
	a.wake()
	if a.state.Node != vm.Nowhere {
		w := a.system.focus(a.state.Owner)
		defer a.system.unfocus()
		w.Trace = a.system.debug.probes.traces[a.state.Owner]
		w.Halt(a.Program)
	}
}

// dismiss halts the agent and leaves its entity without a tree.
func (a agent) dismiss() {
	a.halt()
	a.free(a.state.Slot)
	*a.state = vm.State{}
}
