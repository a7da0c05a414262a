package host

import (
	"errors"
	"fmt"
	"io"
	"math"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// LoadOptions holds the options of Restore and Import.
type LoadOptions struct {
	RestartChanged bool
	Remap          func(ecs.Entity) ecs.Entity
}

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
	r, err := unseal(data, worldMagic)
	if err != nil {
		return err
	}
	l := loader{reader: r, system: s, restartChanged: options.RestartChanged}
	saved := clock{seed: l.uint(), now: l.int(), frame: l.uint()}
	if saved.now < 0 || saved.now > math.MaxInt64/2 {
		return errMalformed
	}
	l.now, saved.history[uint8(saved.frame)] = saved.now, saved.now
	for period := 2; period < len(saved.phases); period++ {
		saved.phases[period] = uint8(l.upTo(math.MaxUint8))
	}
	shared := readList(r, l.readShared)
	if l.readMembers(); l.err != nil {
		return l.err
	}
	if err := l.checkEntities(); err != nil {
		return err
	}

	s.forgetAgents()
	s.clock = saved
	resetShared(s.registry.shared)
	for _, v := range shared {
		if known := s.registry.sharedNamed(v.Name); known == nil {
			s.registry.share(v)
		} else if known.Type == v.Type {
			known.set(&v.Value)
		}
	}
	for v := range s.eachVersion {
		if v.Pool = v.Pool.Blank(); l.pools[v] != nil {
			v.Pool = *l.pools[v]
		}
	}
	for i := range l.agents {
		s.place(&l.agents[i].state, l.agents[i].hasBrain)
	}
	for i := range l.bodies {
		s.placeBody(&l.bodies[i])
	}
	return nil
}

// resetShared gives variables the default of a tree that declares them, or none.
func resetShared(variables []*sharedVariable) {
	for _, v := range variables {
		v.Value, v.settled = v.initial, v.declared
		v.Version++
	}
}

func (l *loader) readShared() *sharedVariable {
	v := &sharedVariable{Shared: engine.Shared{Name: l.text(), Type: l.readType()}, settled: true}
	l.shape(unsafe.Pointer(&v.Value), engine.ShapeOf(v.Type))
	if known := l.system.registry.sharedNamed(v.Name); known != nil && known.Type != v.Type && !l.restartChanged {
		l.fail(fmt.Errorf("its shared variable %q has type %s, but the game's has type %s", v.Name, v.Type, known.Type))
	}
	return v
}

func (l *loader) checkEntities() error {
	seen := make(map[engine.Entity]bool, len(l.agents))
	for _, a := range l.agents {
		if err := l.system.expect(a.state.Owner); err != nil {
			return err
		}
		if seen[a.state.Owner] {
			return errMalformed
		}
		seen[a.state.Owner] = true
	}
	return l.system.expectBodies(l.bodies)
}

func (s *System) expect(e engine.Entity) error {
	if !s.registry.Alive(Entity(e)) {
		return fmt.Errorf("%s is not in the world; bring the entities back first, as with World.LoadEntities", e)
	}
	return nil
}

func (s *System) expectBodies(bodies []savedBody) error {
	for i := range bodies {
		if err := s.expect(bodies[i].entity); err != nil {
			return err
		}
	}
	return nil
}

// forgetAgents makes newcomers of all agents and bodies, without any hook: the
// past that they ran in is being replaced. The caller replaces the pools.
func (s *System) forgetAgents() {
	tables := s.agents.open()
	for i := range tables {
		states, brains := s.states(&tables[i]), column[Brain](&tables[i], s.registry.brain)
		for row := range states {
			if v := s.versionAt(states[row].Tree); v != nil && states[row].System == s.tag {
				if states[row] = template(v.tree.index, s.tag); brains != nil {
					brains[row] = Brain{}
				}
			}
		}
	}
	s.agents.close()
	s.eachBody(func(body *Body, _ engine.Entity) { *body = s.machineOf(body).Body() })
	for _, semaphore := range s.semaphores {
		semaphore.Clear()
	}
	for _, w := range s.workers {
		w.commands = w.commands[:0]
		clear(w.Writes)
	}
}

// ensure returns an entity's component, which it adds if need be.
func (s *System) ensure(e engine.Entity, c *Column) unsafe.Pointer {
	if found := s.world.GetUnchecked(Entity(e), c.id); found != nil {
		return found
	}
	s.world.Add(Entity(e), c.id)
	return s.world.GetUnchecked(Entity(e), c.id)
}

// place gives an entity its restored state, whose record is in the pool. It
// reports whether the agent's permits were still to be had.
func (s *System) place(state *engine.State, needsBrain bool) bool {
	if needsBrain {
		s.ensure(state.Owner, s.registry.brain)
	}
	a := agent{s.versions[state.Tree], s, (*engine.State)(s.ensure(state.Owner, s.registry.state))}
	*a.state = *state
	s.rated = s.rated || state.Period != 0
	if len(a.intents) > 0 {
		a.showIntents()
	}
	return a.ClaimPermits(a.record())
}

func (s *System) placeBody(saved *savedBody) {
	*(*Body)(s.ensure(saved.entity, s.registry.body)) = saved.Body
}

// Import gives an entity an exported agent and body, in place of its own.
func (s *System) Import(e ecs.Entity, data []byte, options LoadOptions) error {
	if err := s.idle(); err != nil {
		return err
	}
	if !s.registry.Alive(e) {
		return noAgent(e)
	}
	l, err := s.readExport(e, data, options)
	if err != nil {
		return fmt.Errorf("thicket: cannot import the agent: %w", err)
	}
	r := s.registry
	// As in Dismiss, the actions end before the states.
	if a, adopted := r.peek(e); adopted && len(l.agents) > 0 {
		a.halt()
	}
	for _, body := range l.bodies {
		r.dismissBody(e)
		if body.entity = own(e); body.state != 0 {
			body.owner = own(e)
		}
		s.placeBody(&body)
	}
	for _, loaded := range l.agents {
		r.Vacate(e, r.state.id)
		v, state := loaded.version, loaded.state
		state.Owner, state.Slot = own(e), v.Pool.Adopt(own(e), l.pools[v], state.Slot)
		state.Phase = s.nextPhase(state.Period)
		if !s.place(&state, loaded.hasBrain) {
			a, _ := r.peek(e)
			a.halt()
		}
	}
	s.applyCommands()
	return nil
}

func (s *System) readExport(e ecs.Entity, data []byte, options LoadOptions) (*loader, error) {
	r, err := unseal(data, agentMagic)
	if err != nil {
		return nil, err
	}
	l := &loader{reader: r, system: s, restartChanged: options.RestartChanged}
	l.now = s.clock.now
	l.remap = func(old engine.Entity) engine.Entity {
		switch {
		case old == l.current:
			return own(e)
		case options.Remap != nil:
			return own(options.Remap(Entity(old)))
		}
		return engine.Entity{}
	}
	if l.readMembers(); len(l.agents) > 1 || len(l.bodies) > 1 || len(l.agents)+len(l.bodies) == 0 {
		l.fail(errMalformed)
	}
	return l, l.err
}
