package host

import "github.com/thicket/thicket/internal/engine"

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

// eachState calls fn with every state of this system and the entity that has it.
func (s *System) eachState(tables []table, fn func(state *engine.State, entity engine.Entity)) {
	for i := range tables {
		query, states := tables[i].query, s.states(&tables[i])
		for row := range states {
			if row > 0 {
				query.Next()
			}
			if state := &states[row]; state.System == s.tag {
				fn(state, own(query.Entity()))
			}
		}
	}
}

func (s *System) countRecords(tables []table) (n int) {
	s.eachState(tables, func(state *engine.State, entity engine.Entity) {
		n += one(state.Owner == entity && state.Slot != 0)
	})
	return n
}

// sweep frees the records that no agent claims, with their permits.
func (s *System) sweep(tables []table) {
	// Checking each record's owner costs a cache miss, and matters only if the
	// game wrote back an old state, which then shows in the count.
	for _, careful := range [...]bool{false, true} {
		for v := range s.eachVersion {
			v.marks = append(v.marks[:0], make([]bool, v.Pool.Slots())...)
		}
		claims := 0
		s.eachState(tables, func(state *engine.State, entity engine.Entity) {
			v := s.versionAt(state.Tree)
			switch {
			case state.Owner != entity || state.Slot == 0:
			case v == nil || int(state.Slot) >= len(v.marks) || careful && !v.Pool.Owns(state):
				*state = template(state.Tree, state.System)
			default:
				v.marks[state.Slot] = true
				claims++
			}
		})
		for v := range s.eachVersion {
			for slot := 1; slot < len(v.marks); slot++ {
				if !v.marks[slot] && v.Pool.Owner(uint32(slot)).ID != 0 {
					v.free(uint32(slot))
				}
			}
		}
		if claims == s.recordsUsed() {
			return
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
