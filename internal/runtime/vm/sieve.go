package vm

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// Gate returns a system and flags as one number, as they lie in a [State] whose
// period is 0.
func Gate(system uint16, flags value.Flags) uint32 { return uint32(system) | uint32(flags)<<16 }

// Shut is a gate that no agent has, since its flags exclude each other.
const Shut = uint32(value.Once|value.Stopped) << 16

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
	// Sleeping counts those that were passed over because they sleep.
	Sleeping int
	// Highest is no less than any of Trees.
	Highest uint32
}

// NewSieve returns a sieve for blocks of that many rows.
func NewSieve(rows int) Sieve {
	return Sieve{Rows: make([]Row, rows+kernel.Pad), Trees: make([]uint32, rows+kernel.Pad)}
}

// Reset empties the sieve.
func (s *Sieve) Reset() { s.Due, s.Slots, s.Sleeping, s.Highest = 0, 0, 0, 0 }

// Sift goes through the states from i on, adds those that are due, and returns
// the position of the first that it cannot judge, or else their number. entities
// are those that have the states, and first is the block's index of states[0].
func (s *Sieve) Sift(states []value.State, entities []value.Entity, first, i int) int {
	entities = entities[:len(states)]
	for i < len(states) {
		end := len(states)
		if n := (end - i) &^ 7; n > 0 && kernel.HasAVX2 {
			rows, trees := s.Rows[s.Due:][:n+kernel.Pad], s.Trees[s.Due:][:n+kernel.Pad]
			taken, due, slotless, highest := siftAVX2(&states[i], &entities[i], first+i, n, &s.Gates, &kernel.Packing, &rows[0], &trees[0])
			s.Due, s.Slots, s.Highest = s.Due+due, s.Slots+taken-slotless, max(s.Highest, highest)
			s.Sleeping += taken - due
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

func (s *Sieve) sift(states []value.State, entities []value.Entity, first, i int) int {
	entities = entities[:len(states)]
	for i < len(states) {
		i += s.SiftAwake(&states[i], &entities[i], first+i, len(states)-i)
		// An agent that has a rate or sleeps tends to be among others that do.
		for ; i < len(states); i++ {
			state := &states[i]
			gate, ticks := Gate(state.System, state.Flags), false
			if gate == s.Awake && state.Period == 0 && state.Owner == entities[i] {
				break
			}
			switch {
			case state.Owner != entities[i]:
				return i
			case gate == s.Awake:
				ticks = state.Phase == s.Phases[state.Period]
			case gate == s.Asleep && (state.Period == 0 || !state.Due(s.Beat)):
				ticks = state.Due(s.Beat)
				s.Sleeping += value.One(!ticks)
			default:
				return i
			}
			if ticks {
				s.Add(first+i, state)
			}
			s.Slots += value.One(state.Slot != 0)
		}
	}
	return i
}

// SiftAwake adds up to n agents in a row that are awake and have no period, and
// returns how many. It is all that most small tables need, so it checks no bounds.
func (s *Sieve) SiftAwake(states *value.State, entities *value.Entity, first, n int) (i int) {
	rows, trees := element(unsafe.SliceData(s.Rows), s.Due), element(unsafe.SliceData(s.Trees), s.Due)
	highest, slots := s.Highest, s.Slots
	for ; i < n; i++ {
		state := element(states, i)
		if state.Owner.Bits() != element(entities, i).Bits() || gateOf(state) != s.Awake {
			break
		}
		*element(rows, i), *element(trees, i) = kernel.NewRow(first+i, state.Node), uint32(state.Tree)
		highest = max(highest, uint32(state.Tree))
		slots += value.One(state.Slot != 0)
	}
	s.Due, s.Highest, s.Slots = s.Due+i, highest, slots
	return i
}

// gateOf returns the state's [Gate], with its period in the high byte.
func gateOf(s *value.State) uint32 {
	if !cpu.IsBigEndian { // then they lie in that order
		return *(*uint32)(unsafe.Pointer(&s.System))
	}
	return Gate(s.System, s.Flags) | uint32(s.Period)<<24
}

// Add lists the agent at an index of the block as due.
func (s *Sieve) Add(index int, state *value.State) {
	s.Rows[s.Due], s.Trees[s.Due] = kernel.NewRow(index, state.Node), uint32(state.Tree)
	s.Highest = max(s.Highest, uint32(state.Tree))
	s.Due++
}
