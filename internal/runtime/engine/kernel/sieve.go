package kernel

import "unsafe"

// State is an agent's state as a [Sieve] reads it: engine.State, field for
// field. The assembly relies on these offsets too.
type State struct {
	_             uint64
	System        uint16
	Flags, Period uint8
	Phase, _      uint8
	Tree          uint16
	Slot          uint32
	Node, Wake    uint16
	_             uint64
}

// Gate returns a system and flags as one number.
func Gate(system uint16, flags uint8) uint32 { return uint32(system) | uint32(flags)<<16 }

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
	return Sieve{Rows: make([]Row, rows+Pad), Trees: make([]uint32, rows+Pad)}
}

// Sift goes through the states from i on, adds those that are due, and returns
// the index of the first that it cannot judge, or else their number. The caller
// has checked their owners.
func (s *Sieve) Sift(states []State, i int) int {
	for i < len(states) {
		end := len(states)
		if n := whole(end - i); n > 0 {
			next, due, slotless := siftAVX2(&states[i], i, i+n, &s.Gates,
				padded(s.Rows[s.Due:], n), padded(s.Trees[s.Due:], n))
			s.Due, s.Slots = s.Due+due, s.Slots+next-i-slotless
			// The vectors stop at any agent with a period, and those come in crowds.
			i, end = next, min(next+64, end)
		}
		if i = s.sift(states[:end], i); i < end {
			break
		}
	}
	return i
}

func (s *Sieve) sift(states []State, i int) int {
	for ; i < len(states); i++ {
		state := &states[i]
		switch gate := Gate(state.System, state.Flags); {
		case gate == s.Awake:
			if state.Period == 0 || state.Phase == s.Phases[state.Period] {
				s.Add(i, state)
			}
		case gate != s.Asleep:
			return i
		case int16(s.Beat-state.Wake) >= 0:
			if state.Period != 0 {
				return i
			}
			s.Add(i, state)
		}
		s.Slots += count(state.Slot != 0)
	}
	return i
}

// Add lists the agent at index i as due.
func (s *Sieve) Add(i int, state *State) {
	s.Rows[s.Due], s.Trees[s.Due] = NewRow(i, state.Node), uint32(state.Tree)
	s.Due++
}

// Mixed reports whether the due agents have several trees.
func (s *Sieve) Mixed() bool {
	// A list that equals itself shifted by one holds one value, and comparing
	// strings is vectorised.
	bytes := unsafe.String((*byte)(unsafe.Pointer(&s.Trees[0])), 4*s.Due)
	return s.Due > 1 && bytes[4:] != bytes[:len(bytes)-4]
}
