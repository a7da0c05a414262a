package vm

import (
	"time"
	"unsafe"
)

// Agent is one row of a block while a leaf runs. It fits in three registers.
type Agent struct {
	Block *Block
	Call  *Call
	Row   Row
}

// Batch is rows of a block that have the same components and parameters. It is
// small enough for the compiler to keep it in registers.
type Batch struct {
	Block *Block
	Call  *Call
	// Rows is the first of Len rows.
	Rows *Row
	Len  int
}

// batch returns the batch of n rows from first on.
func (b *Block) batch(c *Call, first *Row, n int) Batch {
	return Batch{Block: b, Call: c, Rows: first, Len: n}
}

// Agent returns agent i.
func (b Batch) Agent(i int) Agent {
	if uint(i) >= uint(b.Len) {
		panic(ErrNoSuchAgent)
	}
	return Agent{Block: b.Block, Call: b.Call, Row: *(*Row)(unsafe.Add(unsafe.Pointer(b.Rows), 4*i))}
}

// ErrNoSuchAgent is the fault of a number outside a batch.
var ErrNoSuchAgent error = Misuse("the batch has no agent with that number")

// noCall is the call of a hook that belongs to no node.
var noCall = Call{ParamsKey: noKey, leaf: &Leaf{MemoryKey: noKey, index: Nowhere}}

// runClock is the storage of a timed action.
type runClock struct {
	start int64
	ticks int64
}

var runClockShape = Shape{Size: 16, Align: 8, Fields: []Field{{Size: 8, Class: Time}, {Offset: 8, Size: 8, Class: Signed}}}

// State returns the agent's state.
func (a Agent) State() *State { return a.Block.state(a.Row) }

// Leaf returns the leaf that is being called.
func (a Agent) Leaf() *Leaf { return a.Call.leaf }

// Node returns the index of the leaf's node, or -1 in a hook that has none.
func (a Agent) Node() int {
	if a.Call == &noCall {
		return -1
	}
	return int(a.Call.leaf.index)
}

// Label returns the label of the leaf's node. It is read anew each time, since a
// reload that changes only labels keeps the program.
func (a Agent) Label() string {
	if a.Call == &noCall {
		return ""
	}
	return a.Block.Program.Tree.Source(a.Node()).Label
}

// Starting reports whether this is the first tick of the current leaf's run.
func (a Agent) Starting() bool { return a.Call != &noCall && a.Row.Cursor() != a.Call.leaf.index }

// Memory returns the current leaf's memory.
func (a Agent) Memory() unsafe.Pointer {
	return unsafe.Add(a.Block.Record(a.Row), a.Call.leaf.MemoryOffset)
}

// Elapsed returns the time since the current action started.
func (a Agent) Elapsed() time.Duration { return time.Duration(a.Block.Now - a.clock().start) }

// Ticks returns how often the current action has been ticked since it started,
// this tick included.
func (a Agent) Ticks() int { return int(a.clock().ticks) }

// Delta returns the time since the agent's last tick.
func (a Agent) Delta() time.Duration {
	b := a.Block
	if a.Call == &noCall {
		return time.Duration(b.Step)
	}
	if !a.Call.leaf.Timed {
		panic(Misuse("Delta needs a leaf that is registered with the option Timed"))
	}
	p, record := a.Own()
	last := p.LastTick(record)
	if b.ticking {
		last = *within[int64](record, p.tickBefore)
	}
	if last == never {
		return time.Duration(b.Step) // the agent has ticked only while no tree asked for this
	}
	return time.Duration(b.Now - last)
}

func (a Agent) clock() *runClock {
	if a.Call.leaf.clock == 0 {
		panic(Misuse("Elapsed and Ticks need an action or parent that is registered with the option Timed"))
	}
	return field[runClock](a.Block, a.Row, a.Call.leaf.clock)
}
