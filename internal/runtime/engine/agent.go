package engine

import (
	"time"
	"unsafe"
)

// Agent is one row of a block while a leaf runs.
type Agent struct {
	Block *Block
	Row   Row
}

// runClock is the storage of a timed action.
type runClock struct {
	start int64
	ticks int64
}

var runClockShape = Shape{Size: 16, Align: 8, Fields: []Field{{0, 8, Time}, {8, 8, Signed}}}

// State returns the agent's state.
func (a Agent) State() *State { return a.Block.state(a.Row) }

// Starting reports whether this is the first tick of the current leaf's run.
func (a Agent) Starting() bool { return a.Block.op != nil && a.Row.Cursor() != a.Block.op.index }

// Memory returns the current leaf's memory.
func (a Agent) Memory() unsafe.Pointer {
	return unsafe.Add(a.Block.Record(a.Row), a.Block.Leaf.MemoryOffset)
}

// Elapsed returns the time since the current action started.
func (a Agent) Elapsed() time.Duration { return time.Duration(a.Block.Now - a.clock().start) }

// Ticks returns how often the current action has been ticked since it started,
// this tick included.
func (a Agent) Ticks() int { return int(a.clock().ticks) }

// Delta returns the time since the agent's last tick.
func (a Agent) Delta() time.Duration {
	b := a.Block
	if b.op == nil {
		return time.Duration(b.Step)
	}
	if !b.Leaf.Timed {
		panic(Misuse("Delta needs a leaf that is registered with the option Timed"))
	}
	return time.Duration(b.Now - *field[int64](b, a.Row, b.Program.lastTick))
}

func (a Agent) clock() *runClock {
	if a.Block.Leaf.clock == 0 {
		panic(Misuse("Elapsed and Ticks need an action or parent that is registered with the option Timed"))
	}
	return field[runClock](a.Block, a.Row, a.Block.Leaf.clock)
}
