package vm

import (
	"time"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Agent is one row of a block while a leaf runs. It fits in three registers.
type Agent struct {
	Block *Block
	Call  *LeafCall
	Row   Row
}

// Batch is rows of a block that have the same components and parameters. It is
// small enough for the compiler to keep it in registers.
type Batch struct {
	Block *Block
	Call  *LeafCall
	// Rows is the first of Len rows.
	Rows *Row
	Len  int
}

// batch returns the batch of n rows from first on.
func (b *Block) batch(c *LeafCall, first *Row, n int) Batch {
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
var ErrNoSuchAgent error = value.Misuse("the batch has no agent with that number")

// noCall is the call of a hook that belongs to no node.
var noCall = LeafCall{ParamsKey: noKey, leaf: &Leaf{MemoryKey: noKey, index: value.Nowhere}}

// State returns the agent's state.
func (a Agent) State() *value.State { return a.Block.State(a.Row) }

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
	return a.Block.scope.tree.Tree.Source(a.Node()).Label
}

// Starting reports whether this is the first tick of the current leaf's run.
func (a Agent) Starting() bool { return a.Call != &noCall && a.Row.Cursor() != a.Call.leaf.index }

// Memory returns the current leaf's memory.
func (a Agent) Memory() unsafe.Pointer {
	return unsafe.Add(a.Block.Record(a.Row), a.Call.leaf.MemoryOffset)
}

// Elapsed returns the time since the current action started.
func (a Agent) Elapsed() time.Duration {
	return time.Duration(a.Block.Now - a.clock(a.timed().Started))
}

// Ticks returns how often the current action has been ticked since it started,
// this tick included.
func (a Agent) Ticks() int { return int(a.clock(a.timed().Ticks)) }

// Delta returns how much of its own time has passed for the agent since its last tick.
func (a Agent) Delta() time.Duration {
	b := a.Block
	if a.Call == &noCall {
		return time.Duration(b.Step)
	}
	if !a.Call.leaf.Timed {
		panic(value.Misuse("Delta needs a leaf that is registered with the option Timed"))
	}
	// A tree from a save may not have kept the time that its leaf now asks for.
	if own, _ := a.Own(); own.LastTick == 0 || b.lastTick(a.Row) == value.Never {
		return time.Duration(b.Step)
	}
	return time.Duration(b.Now - b.lastTick(a.Row))
}

func (a Agent) clock(offset uint32) int64 { return *value.Within[int64](a.Block.Record(a.Row), offset) }

func (a Agent) timed() *program.Leaf {
	if facts := a.Call.leaf.facts; facts != nil && facts.Started != 0 {
		return facts
	}
	panic(value.Misuse("Elapsed and Ticks need an action or parent that is registered with the option Timed"))
}

// Own returns the agent's own tree and its record there, also inside a callee.
func (a Agent) Own() (*Tree, unsafe.Pointer) { return a.Block.own(a.Row) }
