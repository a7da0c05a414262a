package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// MaxRows is the most rows that a block takes.
const MaxRows = MaxPages * PageRows

// Block is one worker's view of the rows that it ticks, and its scratch space.
type Block struct {
	// Columns locates each component of the block's rows; see [Block.Map]. The
	// faces rely on its coming first.
	Columns [MaxColumns]*Pages
	states  Pages
	mapping mapping

	// Now is the clock, and Step its last advance, in nanoseconds.
	Now, Step int64
	// Worker numbers the blocks of a system from 0.
	Worker int
	// Host is the host's data for this worker.
	Host any
	// NoSleep keeps every agent awake.
	NoSleep bool
	// Exclusive says that no other agent is in the middle of a tick, so that none
	// needs to be suspended.
	Exclusive bool

	// scope is that of the rows that are being ticked.
	scope
	// Suspended lists the agents whose ticks wait for [Block.Resume].
	Suspended []Suspension
	// Disturbed is set by a write to a variable that the tree reads.
	Disturbed bool
	// Faults holds the first fault of each node.
	Faults []Fault
	// Writes holds the pending writes to shared variables, by their Index.
	Writes []Write
	// Trace is set while a row is traced.
	Trace *Trace
	// Upcoming is what the next rows will need, which arrives while these are ticked.
	Upcoming kernel.Upcoming

	// openings is indexed by State.Tree.
	openings []opening
	places   places
	// depth counts the calls that the rows are in, each of which has a level.
	depth  int
	levels [MaxCalls]*level
	// ticking tells a tick from the hooks that run between frames.
	ticking bool
	// short is the length below which this block's lists are walked.
	short    int
	grouping grouping
	router   router
	// alone is the space for a batch of one.
	alone struct {
		row    Row
		result [1]uint8
	}
	lastChild int
	released  []permit
	stopwatch stopwatch
	// sketch is the trace that RunTrapped uses again and again.
	sketch *Trace
	// overruled takes the writes to shared variables that lose to another.
	overruled Storage
}

// Suspension is an agent's tick that has stopped halfway.
type Suspension struct {
	// Row is the agent's place in the block at that time.
	Row Row

	program *Program
	at      address
	trace   *Trace
}

// Init readies a new block.
func (b *Block) Init() {
	for i := range b.Columns {
		b.Columns[i] = &noPages
	}
	b.places = b.ownPlaces()
}

func (b *Block) ownPlaces() places { return places{pages: &b.states, stride: unsafe.Sizeof(State{})} }

// Reserve gives the block room for lists of up to that many rows.
func (b *Block) Reserve(rows int) {
	b.router.init(rows)
	b.grouping.init(rows)
	for depth, lv := range b.levels {
		if lv != nil {
			b.levels[depth] = newLevel(rows)
		}
	}
}

// Resume finishes a suspended tick. The block must be Exclusive, and have the
// agent as its first row.
func (b *Block) Resume(s Suspension) {
	rows := [1]Row{newRow(0, s.Row.Cursor())}
	b.ticking, b.Trace = true, s.trace
	b.use(s.program)
	b.walk(s.at, rows[:])
	b.ticking, b.Trace = false, nil
}

func (b *Block) suspend(next address, r Row) {
	if b.depth > 0 {
		b.suspendCall(next, r)
		return
	}
	b.Suspended = append(b.Suspended, Suspension{Row: r, program: b.Program, at: next, trace: b.Trace})
}

// Abandon forgets the ticks that a goroutine has left halfway, if it has.
func (b *Block) Abandon() {
	if b.ticking {
		b.router.reset()
		clear(b.grouping.counts)
		b.depth, b.levels, b.places = 0, [MaxCalls]*level{}, b.ownPlaces()
		b.ticking, b.Trace, b.Suspended = false, nil, b.Suspended[:0]
	}
}

// Halt stops everything that runs for the block's first row, outside a tick.
func (b *Block) Halt(p *Program) {
	state := b.state(0)
	if state.Node == Nowhere {
		return
	}
	b.useOutside(p)
	b.halt(newRow(0, state.Node), Nowhere)
	state.Status = 0
}

// useOutside readies the first row for a halt outside a tick.
func (b *Block) useOutside(p *Program) {
	b.use(p)
	if b.Trace != nil {
		b.Trace.begin(p.Tree)
	}
	if p.repeats != 0 {
		*field[uint16](b, 0, p.repeats) = 0
	}
}

// Outside returns the block's first row as the agent of a hook that belongs to
// no node. p may be nil.
func (b *Block) Outside(p *Program) Agent {
	if p == nil {
		p = &noProgram
	}
	b.Program, b.pool = p, &p.Pool
	return Agent{Block: b, Call: &noCall}
}

var noProgram Program
