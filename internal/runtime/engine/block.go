package engine

import "unsafe"

// MaxColumns is the number of component columns that a block can point at.
const MaxColumns = 256

// MaxRows is the size of the largest block.
const MaxRows = 1 << 15

// Block is one worker's view of the rows that it ticks, and its scratch space.
type Block struct {
	// Columns point at each component of the block's first row, or are nil.
	Columns [MaxColumns]unsafe.Pointer
	// States has an element for each row, whatever its tree.
	States []State
	// Now is the clock, and Step its last advance, in nanoseconds.
	Now, Step int64
	// Worker numbers the blocks of a system from 0.
	Worker int
	// Host is the host's data for this worker.
	Host any
	// Insomnia keeps every agent awake.
	Insomnia bool

	// Program, Leaf and Params describe the call in progress.
	Program   *Program
	Leaf      *Leaf
	Params    unsafe.Pointer
	ParamsKey unsafe.Pointer
	// Current is the position of the row that a leaf for one agent is working on.
	Current int

	// Disturbed is set by a write to a variable that the tree reads.
	Disturbed bool
	// Faults holds the first fault of each node.
	Faults []Fault
	// Writes holds the pending writes to shared variables, by their Index.
	Writes []Write
	// Trace, if set, records what happens to one row.
	Trace *Trace

	op      *op
	records unsafe.Pointer
	stride  uintptr
	stack   stack
	// repeats counts each row's same-tick repeats.
	repeats []uint16
	// until is when each row's next tick can differ from this one.
	until []int64
	// drowsy says that until is being kept, and muted that stir is suspended.
	drowsy, muted bool
	observed      bool
	lastChild     int
	wave          uint64
	// overruled takes the writes to shared variables that lose to another.
	overruled Storage
}

// Reserve readies the block to tick p for up to rows rows without allocating.
func (b *Block) Reserve(p *Program, rows int) {
	// The estimate is far too high for a huge tree, whose stack grows on demand.
	const most = 1 << 20
	b.stack.reserve(int(min(int64(p.scratch)*int64(rows+listSlack)+int64(rows), most)))
	if p.loops && len(b.repeats) < rows {
		b.repeats = make([]uint16, rows)
	}
	if p.sleeps && len(b.until) < rows {
		b.until = make([]int64, rows)
	}
}

// Run ticks the given rows, which all use p.
func (b *Block) Run(p *Program, rows []Row) {
	b.use(p, rows)
	if p.sleeps && !b.Insomnia {
		b.beginDrowsing(rows)
	}
	succeeded, failed := b.list(len(rows)), b.list(len(rows))
	b.tick(&p.ops[0], rows, &succeeded, &failed)
	b.conclude(succeeded.rows(), Success)
	b.conclude(failed.rows(), Failure)
	if p.lastTick != 0 {
		for _, r := range rows {
			*field[int64](b, r, p.lastTick) = b.Now
		}
	}
	if b.drowsy {
		b.endDrowsing(rows)
	}
}

// Halt stops everything that runs for the row at index, outside a tick.
func (b *Block) Halt(p *Program, index int) {
	state := &b.States[index]
	if state.Node == Nowhere {
		return
	}
	rows := [1]Row{newRow(index, state.Node)}
	b.use(p, rows[:])
	b.halt(rows[0], nil)
	state.Status = 0
}

// Detach readies the block for hooks that belong to no node. p may be nil.
func (b *Block) Detach(p *Program) {
	b.Program, b.op, b.Leaf, b.ParamsKey = p, nil, &noLeaf, noKey
	if p == nil {
		b.Program = &noProgram
	}
	b.records, b.stride = b.Program.Pool.base(), b.Program.Pool.stride
}

var (
	noLeaf    = Leaf{MemoryKey: noKey}
	noProgram Program
)

func (b *Block) use(p *Program, rows []Row) {
	b.Detach(p)
	b.stack.top = 0
	b.observed = b.Trace != nil || p.Profile != nil
	if p.loops {
		for _, r := range rows {
			b.repeats[r.Index()] = 0
		}
	}
}

func (b *Block) conclude(rows []Row, result Status) {
	for _, r := range rows {
		state := b.state(r)
		state.Status = result
		if state.Flags&Once != 0 {
			state.Flags = state.Flags&^Once | Stopped
		}
	}
}
