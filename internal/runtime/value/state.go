package value

import "fmt"

// Status is a node's result. Zero is no result.
type Status uint8

// The results.
const (
	Success Status = iota + 1
	Failure
	Running
)

// Outcome says how an action ended.
type Outcome uint8

// The outcomes. The first two equal their [Status].
const (
	Succeeded Outcome = iota + 1
	Failed
	Halted
	Faulted
)

// Entity is the host's name for an agent. ID 0 is no entity.
type Entity struct{ ID, Generation uint32 }

// Nowhere is the cursor of a lane in which nothing runs.
const Nowhere = 0xFFFF

// State is what every agent needs, whatever its tree.
type State struct {
	// Owner is the entity that the rest belongs to. On any other entity the
	// state is a copy, of which only Tree and System count.
	Owner  Entity
	System uint16
	Flags  Flags
	// An agent with a Period ticks in the frames where frame%Period == Phase.
	Period, Phase uint8
	Status        Status
	// Tree is the tree's index in its system, or 0 for none.
	Tree uint16
	// Slot is the agent's record in the program's pool, or 0 for none.
	Slot uint32
	// Node is the cursor of the root's lane. The machine relies on its following Slot.
	Node uint16
	// Wake is when an agent that is Asleep must tick again; see [Beat].
	Wake   uint16
	Random Stream
}

// Flags are the reasons for which an agent is not simply ticked.
type Flags uint8

// The flags. Saves store the first three.
const (
	Paused Flags = 1 << iota
	Stopped
	// Once stops the agent when its root finishes.
	Once
	Asleep
	// Outdated marks an agent that changes to a reloaded tree once nothing runs.
	Outdated
	// Traced marks, during a frame, an agent whose tick is recorded.
	Traced
	// Scaled marks an agent that has a [TimeScale] attached.
	Scaled
	// Rescheduled marks an agent whose rate has changed since its last tick; see [State.Gap].
	Rescheduled
)

// Gap returns, for an agent that is Rescheduled, the low byte of the frame of its
// last tick and the most frames that may pass until its next. Such an agent is
// awake, so Wake holds both.
func (s *State) Gap() (last, most uint8) { return uint8(s.Wake), uint8(s.Wake >> 8) }

// SetGap marks the agent as Rescheduled.
func (s *State) SetGap(last, most uint8) {
	s.Flags, s.Wake = s.Flags|Rescheduled, uint16(most)<<8|uint16(last)
}

// Template returns what is left of a state when it is copied.
func Template(tree, system uint16) State { return State{Tree: tree, System: system, Node: Nowhere} }

func (e Entity) String() string {
	switch {
	case e.ID == 0:
		return "no entity"
	case e.Generation == 0:
		return fmt.Sprintf("entity %d", e.ID)
	}
	return fmt.Sprintf("entity %d (generation %d)", e.ID, e.Generation)
}
