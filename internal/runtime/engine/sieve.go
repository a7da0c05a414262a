package engine

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

// Gate returns a system and flags as one number, as they lie in a [State] whose
// period is 0.
func Gate(system uint16, flags Flags) uint32 { return uint32(system) | uint32(flags)<<16 }

// Shut is a gate that no agent has, since it sets flags that do not exist.
const Shut = 0xFF << 16

// Gates describes the agents that need no special care in a frame.
type Gates struct {
	Awake, Asleep uint32
	// Beat is the clock, as State.Wake counts it.
	Beat uint16
	// Phases holds the phase that is due, for each period.
	Phases *[256]uint8
}

// Sieve is the one loop that every agent passes through in every frame.
type Sieve struct {
	Gates
	// Rows and Trees hold the Due agents, of which some may yet have to be woken.
	Rows  []Row
	Trees []uint32
	Due   int
	// Slots counts the agents that have one, due or not.
	Slots int
}

// NewSieve returns a sieve for blocks of that many rows.
func NewSieve(rows int) Sieve {
	return Sieve{Rows: make([]Row, rows+kernel.Pad), Trees: make([]uint32, rows+kernel.Pad)}
}

// Sift goes through the states from i on, adds those that are due, and returns
// the position of the first that it cannot judge, or else their number. entities
// are those that have the states, and first is the block's index of states[0].
func (s *Sieve) Sift(states []State, entities []Entity, first, i int) int {
	entities = entities[:len(states)]
	for i < len(states) {
		end := len(states)
		if n := (end - i) &^ 7; n > 0 && kernel.HasAVX2 {
			rows, trees := s.Rows[s.Due:][:n+kernel.Pad], s.Trees[s.Due:][:n+kernel.Pad]
			taken, due, slotless := siftAVX2(&states[i], &entities[i], first+i, n, &s.Gates, &kernel.Packing, &rows[0], &trees[0])
			s.Due, s.Slots = s.Due+due, s.Slots+taken-slotless
			// The vectors stop at any agent with a period, and those come in crowds.
			i += taken
			end = min(i+64, end)
		}
		i = s.sift(states[:end], entities, first, i)
		if i < end {
			break
		}
	}
	return i
}

func (s *Sieve) sift(states []State, entities []Entity, first, i int) int {
	entities = entities[:len(states)]
	rows, trees := unsafe.SliceData(s.Rows[s.Due:][:len(states)-i]), unsafe.SliceData(s.Trees[s.Due:][:len(states)-i])
	due, slots := 0, 0
	for ; i < len(states); i++ {
		state := &states[i]
		if state.Owner.Bits() != entities[i].Bits() {
			break
		}
		gate, ticks := Gate(state.System, state.Flags), true
		if gate|uint32(state.Period)<<24 != s.Awake {
			switch {
			case gate == s.Awake:
				ticks = state.Phase == s.Phases[state.Period]
			case gate == s.Asleep && (state.Period == 0 || !state.Due(s.Beat)):
				ticks = state.Due(s.Beat)
			default:
				s.Due, s.Slots = s.Due+due, s.Slots+slots
				return i
			}
		}
		*element(rows, due), *element(trees, due) = newRow(first+i, state.Node), uint32(state.Tree)
		due += one(ticks)
		slots += one(state.Slot != 0)
	}
	s.Due, s.Slots = s.Due+due, s.Slots+slots
	return i
}

// Add lists the agent at an index of the block as due.
func (s *Sieve) Add(index int, state *State) {
	s.Rows[s.Due], s.Trees[s.Due] = newRow(index, state.Node), uint32(state.Tree)
	s.Due++
}

// Reaches reports whether a due agent's tree is that one or a later one.
func (s *Sieve) Reaches(tree int) bool {
	trees := s.Trees[:s.Due]
	if len(trees) > 0 && uniform(trees) {
		trees = trees[:1]
	}
	var highest uint32
	for _, t := range trees {
		highest = max(highest, t)
	}
	return int(highest) >= tree
}
