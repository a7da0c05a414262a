package vm

import "github.com/thicket/thicket/internal/runtime/vm/kernel"

// Row is an agent in a list.
type Row = kernel.Row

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
	// Tree is the program's index in the host's System, or 0 for none.
	Tree uint16
	// Slot is the agent's record in the program's pool, or 0 for none.
	Slot uint32
	// Node is the cursor of the root's lane. With Slot, it is laid out as a place.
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
)
