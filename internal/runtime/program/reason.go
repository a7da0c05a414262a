package program

import "github.com/thicket/thicket/internal/runtime/value"

// Reason is a text for the debugger. It is filled in from what the node has left
// in the record, so ticks pay nothing for it.
type Reason struct {
	// For lists the results that it explains. Without any, it explains all.
	For []value.Status
	// Unticked says that it applies only if no child was ticked, and Untested only if the first was not.
	Unticked, Untested bool
	// Format has a %s for each of Readings. If one of those is absent, the reason does not apply.
	Format   string
	Readings []Reading
}

// Reading is something that a [Reason] tells of its node.
type Reading uint8

// The readings.
const (
	ReadName Reading = iota
	// ReadTimeLeft is absent once the Deadline has passed, and ReadKeptFor once Since has.
	ReadTimeLeft
	ReadKeptFor
	// ReadHaltedAgo is absent unless the node starts with bookmarks.
	ReadHaltedAgo
	ReadSignalAge
	ReadCooldownLeft
	ReadCounter
	// ReadProgress is absent for a loop without an end, and ReadLength for a list without a value.
	ReadProgress
	ReadLength
	ReadAmount
	// ReadOperands lists the variables and paths in Value, and ReadElement shows As.
	ReadOperands
	ReadElement
	// ReadCallee is absent unless a call is going on.
	ReadCallee
	// ReadVoid is the first Computed expression that has no value.
	ReadVoid
	// ReadClamps lists the ints that the leaf's parameters are too small for. It precedes any other reason.
	ReadClamps
)
