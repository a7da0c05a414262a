package program

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Leaf is what the compiler knows of the game's code in one node.
type Leaf struct {
	Name string
	// Number is its place in Program.Leaves.
	Number int
	// Tests with Acts is an action that starts only where its test passes. A Parent acts too.
	Tests, Acts, Parent bool
	// Quiet lets an agent sleep in the action; the host wakes it.
	Quiet bool
	// Passive says that starting the action pre-empts nothing.
	Passive bool
	// Concurrent lets several of a parent's children run at once.
	Concurrent bool
	// Timed gives the leaf the time since its start and since the agent's last tick.
	Timed bool
	// Ends says that the leaf has an end hook.
	Ends bool
	// Inputs are the variables that its parameters follow.
	Inputs []*value.Variable

	// Memory is zeroed at each start, unless KeepMemory is set. MemoryNames may name its fields.
	Memory      value.Shape
	MemoryNames []string
	KeepMemory  bool

	// Changed says that the game had another leaf there when the tree was saved, and
	// ClockUnsaved that this one was not Timed.
	Changed, ClockUnsaved bool

	// The compiler sets the rest. Started and Ticks are offsets, like MemoryOffset.
	MemoryOffset, Started, Ticks uint32
	// Asked is the offset of the time at which a Quiet action has started.
	Asked uint32
	// Remembered copies the Inputs at each call, so that the end hook sees those of the last.
	Remembered []Memo
}

// Memo is a variable, and where its value at some moment is kept.
type Memo struct{ Of, Copy *value.Variable }

// NeedsTending reports whether the leaf has storage to prepare before a call.
func (l *Leaf) NeedsTending() bool {
	return l.Parent || l.Started != 0 || l.Remembered != nil || l.Memory.Size > 0 && !l.KeepMemory
}

// Remember brings the copies of the Inputs up to date.
func (l *Leaf) Remember(record unsafe.Pointer) {
	for _, memo := range l.Remembered {
		memo.Of.Load(record).Store(unsafe.Add(record, memo.Copy.Offset), memo.Of.Type)
	}
}
