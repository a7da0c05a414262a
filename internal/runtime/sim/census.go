package sim

import (
	"bytes"
	"slices"

	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/world"
)

// An ECS does not tell Thicket when the game removes an agent. So each frame
// counts the records whose owners it meets, and if some are missing, sweeps.

// eachState calls fn with every state of this system and the entity that has it.
func (s *System) eachState(tables []world.Table, fn func(state *engine.State, entity engine.Entity)) {
	for i := range tables {
		states := statesOf(&tables[i])
		for row, entity := range tables[i].Entities {
			if states[row].System == s.tag {
				fn(&states[row], entity)
			}
		}
	}
}

// sweep frees the records that no agent claims, with their permits.
func (s *System) sweep(tables []world.Table) {
	// Checking each record's owner costs a cache miss, and matters only if the
	// game wrote back an old state, which then shows in the count.
	for _, careful := range [...]bool{false, true} {
		for v := range s.eachVersion {
			v.marks = slices.Grow(v.marks[:0], int(v.Pool.Slots()))[:v.Pool.Slots()]
			clear(v.marks)
		}
		claims := 0
		for i := range tables {
			claims += s.markClaimed(statesOf(&tables[i]), tables[i].Entities, careful)
		}
		for v := range s.eachVersion {
			v.freeUnmarked()
		}
		if claims == s.recordsUsed() {
			return
		}
	}
}

func (s *System) markClaimed(states []engine.State, entities []engine.Entity, careful bool) (claims int) {
	for i, entity := range entities {
		state := &states[i]
		if state.Slot == 0 || state.System != s.tag || state.Owner != entity {
			continue
		}
		if v := s.versionAt(state.Tree); v != nil && int(state.Slot) < len(v.marks) && (!careful || v.Pool.Owns(state)) {
			v.marks[state.Slot] = 1
			claims++
		} else {
			*state = template(state.Tree, state.System)
		}
	}
	return claims
}

func (v *version) freeUnmarked() {
	for slot := 1; slot < len(v.marks); slot++ {
		gap := bytes.IndexByte(v.marks[slot:], 0)
		if gap < 0 {
			return
		}
		slot += gap
		if v.Pool.Owner(uint32(slot)).ID != 0 {
			v.free(uint32(slot))
		}
	}
}

func (v *version) free(slot uint32) {
	if slot != 0 {
		v.ReleasePermits(v.Pool.Record(slot))
		v.Pool.Free(slot)
	}
}

// eachAdopted calls fn with the states that are not mere copies.
func (s *System) eachAdopted(fn func(*engine.State)) {
	tables := s.openAgents()
	defer s.agents.Close()
	s.eachState(tables, func(state *engine.State, entity engine.Entity) {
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
	s.eachState(tables, func(state *engine.State, entity engine.Entity) {
		if a := (agent{version: s.versionAt(state.Tree), system: s, state: state}); a.version != nil {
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

// Usage returns the pooled records and the permits that are in use.
func (s *System) Usage() (records, permits int) {
	for _, semaphore := range s.semaphores {
		permits += semaphore.Out()
	}
	return s.recordsUsed(), permits
}
