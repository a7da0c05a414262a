package sim

import (
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// An ECS does not tell Thicket when the game removes an agent. So each frame
// counts the records whose owners it meets, and if some are missing, sweeps.

// eachState calls fn with every state of this system and the entity that has it.
func (s *System) eachState(tables []world.Table, fn func(state *vm.State, entity vm.Entity)) {
	for i := range tables {
		states := statesOf(&tables[i])
		for row, entity := range tables[i].Entities {
			if s.has(&states[row]) {
				fn(&states[row], entity)
			}
		}
	}
}

// sweep frees the records that no agent claims, with their permits.
func (s *System) sweep(tables []world.Table) {
	for v := range s.eachVersion {
		v.unclaimed = v.Pool.Taken(v.unclaimed)
	}
	for i := range tables {
		s.claim(statesOf(&tables[i]), tables[i].Entities)
	}
	for v := range s.eachVersion {
		for slot := range v.unclaimed.All {
			v.free(slot)
		}
	}
}

// claim strikes off the records that agents own. A state that names another
// record is one that the game wrote back, and starts afresh.
func (s *System) claim(states []vm.State, entities []vm.Entity) {
	for i, entity := range entities {
		state := &states[i]
		if state.Slot == 0 || state.System != s.tag || state.Owner != entity {
			continue
		}
		if v := s.versionAt(state.Tree); v != nil && v.Pool.Owns(state) {
			v.unclaimed.Remove(state.Slot)
		} else {
			*state = template(state.Tree, state.System)
		}
	}
}

func (v *version) free(slot uint32) {
	if slot != 0 {
		v.ReleasePermits(v.Pool.Record(slot))
		v.DropCalls(v.Pool.Record(slot))
		v.Pool.Free(slot)
	}
}

// eachAdopted calls fn with the states that are not mere copies.
func (s *System) eachAdopted(fn func(*vm.State)) {
	tables := s.openAgents()
	defer s.agents.Close()
	s.eachState(tables, func(state *vm.State, entity vm.Entity) {
		if state.Owner == entity {
			fn(state)
		}
	})
}

// eachAgent calls fn with every agent, newcomers included, while the world is
// locked. It then frees the records of those that are gone.
func (s *System) eachAgent(fn func(agent)) {
	tables := s.openAgents()
	defer s.agents.Close()
	s.visitAgents(tables, fn)
}

func (s *System) visitAgents(tables []world.Table, fn func(agent)) {
	records := 0
	s.eachState(tables, func(state *vm.State, entity vm.Entity) {
		if a := (agent{version: s.versionFor(state), system: s, state: state}); a.version != nil {
			if state.Owner != entity || !a.Pool.Owns(state) {
				a = a.adopt(entity)
			}
			fn(a)
			records += one(state.Slot != 0)
		}
	})
	if records != s.recordsUsed() {
		s.sweep(tables)
	}
}

// recountPermits counts the permits without those of agents that are gone, and
// reports whether one agent's then fit beside the others'.
func (s *System) recountPermits(last vm.Entity) (fits bool) {
	s.eachAgent(func(agent) {})
	for _, semaphore := range s.semaphores {
		semaphore.Clear()
	}
	s.eachAgent(func(a agent) {
		if a.state.Owner != last {
			a.ClaimPermits(a.record())
		}
	})
	a, _ := s.registry.peek(last)
	return a.ClaimPermits(a.record())
}

// Usage returns the pooled records and the permits that are in use.
func (s *System) Usage() (records, permits int) {
	for _, semaphore := range s.semaphores {
		permits += semaphore.Out()
	}
	return s.recordsUsed(), permits
}
