package host

import (
	"bytes"
	"slices"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// arche does not tell Thicket when the game removes an agent. So each frame
// counts the records whose owners it meets, and if some are missing, sweeps.

func (s *System) permitsHeld() bool {
	for _, semaphore := range s.semaphores {
		if semaphore.Held() {
			return true
		}
	}
	return false
}

func (s *System) recordsUsed() (n int) {
	for v := range s.eachVersion {
		n += v.Pool.Used()
	}
	return n
}

// eachStrip calls fn with all states of the tables, some at a time, and the
// entities that have them.
func (s *System) eachStrip(tables []table, fn func(states []engine.State, entities []engine.Entity)) {
	for i := range tables {
		query := tables[i].query
		for states := s.states(&tables[i]); len(states) > 0; {
			n := min(len(states), len(s.stripEntities))
			listEntities(&query, s.stripEntities[:n])
			fn(states[:n], engine.Recast[engine.Entity](s.stripEntities[:n]))
			if states = states[n:]; len(states) > 0 {
				query.Next()
			}
		}
	}
}

// eachState calls fn with every state of this system and the entity that has it.
func (s *System) eachState(tables []table, fn func(state *engine.State, entity engine.Entity)) {
	s.eachStrip(tables, func(states []engine.State, entities []engine.Entity) {
		for i := range states {
			if states[i].System == s.tag {
				fn(&states[i], entities[i])
			}
		}
	})
}

// sweep frees the records that no agent claims, with their permits.
func (s *System) sweep(tables []table) {
	// Checking each record's owner costs a cache miss, and matters only if the
	// game wrote back an old state, which then shows in the count.
	for _, careful := range [...]bool{false, true} {
		for v := range s.eachVersion {
			v.marks = slices.Grow(v.marks[:0], int(v.Pool.Slots()))[:v.Pool.Slots()]
			clear(v.marks)
		}
		claims := 0
		s.eachStrip(tables, func(states []engine.State, entities []engine.Entity) {
			claims += s.markClaimed(states, entities, careful)
		})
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
		if slot += gap; gap < 0 {
			return
		}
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
	tables := s.agents.open()
	defer s.agents.close()
	s.eachState(tables, func(state *engine.State, entity engine.Entity) {
		if state.Owner == entity {
			fn(state)
		}
	})
}

// eachAgent calls fn with every agent, newcomers included, while the world is
// locked. It then frees the records of those that are gone.
func (s *System) eachAgent(fn func(agent)) {
	tables := s.agents.open()
	defer s.agents.close()
	s.visitAgents(tables, fn)
}

func (s *System) visitAgents(tables []table, fn func(agent)) {
	records := 0
	s.eachState(tables, func(state *engine.State, entity engine.Entity) {
		if a := (agent{s.versionAt(state.Tree), s, state}); a.version != nil {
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
