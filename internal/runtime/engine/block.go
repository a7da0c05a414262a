package engine

import "github.com/thicket/thicket/internal/runtime/engine/kernel"

// MaxRows is the most rows that a block takes.
const MaxRows = 1 << 15

// Block is one worker's view of the rows that it ticks, and its scratch space.
type Block struct {
	// Columns locates each component of the block's rows; see [Block.Map].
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

	// Due is the number of rows that are ticked in this block, of all trees.
	Due int
	// Program is that of the rows that are being ticked.
	Program *Program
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

	code *code
	pool *Pool
	// drowsy says that the rows fall asleep unless they are kept awake.
	drowsy bool
	router router
	// batchCall is the call of the batch leaf that is running, and alone the
	// space for a batch of one.
	batchCall *Call
	alone     struct {
		rows    [1]Row
		results [1]uint8
	}
	lastChild int
	released  []permit
	stopwatch stopwatch
	// overruled takes the writes to shared variables that lose to another.
	overruled Storage
}

// Suspension is an agent's tick that has stopped halfway.
type Suspension struct {
	// Row is the agent's place in the block at that time.
	Row Row

	program  *Program
	at       address
	trace    *Trace
	lastTick int64
}

// Init readies a block for lists of up to that many rows.
func (b *Block) Init(rows int) {
	for i := range b.Columns {
		b.Columns[i] = &noPages
	}
	b.router.init(rows)
}

// Run ticks the given rows, which all use p. They need the padding of a list.
func (b *Block) Run(p *Program, rows []Row) {
	b.use(p)
	b.drowsy = b.code.sleeps && !b.NoSleep
	if b.drowsy {
		b.fallAsleep(rows)
	}
	b.run(b.code.entry, rows)
	b.finish(rows)
}

// RunTraced is Run for one row, of which it records the tick.
func (b *Block) RunTraced(p *Program, r Row, trace *Trace) {
	rows := [1 + kernel.Pad]Row{r}
	b.Trace = trace
	b.Run(p, rows[:1])
	b.Trace = nil
}

// Resume finishes a suspended tick. The block must be Exclusive, and have the
// agent as its first row.
func (b *Block) Resume(s Suspension) {
	rows := [1]Row{newRow(0, s.Row.Cursor())}
	b.Trace = s.trace
	b.use(s.program)
	b.drowsy = b.code.sleeps && !b.NoSleep
	s.program.SetLastTick(b.Record(rows[0]), s.lastTick)
	b.walk(s.at, rows[:])
	b.finish(rows[:])
	b.Trace = nil
}

func (b *Block) suspend(next address, r Row) {
	s := Suspension{Row: r, program: b.Program, at: next, trace: b.Trace}
	if b.Program.Timed() {
		s.lastTick = b.Program.LastTick(b.Record(r))
	}
	b.Suspended = append(b.Suspended, s)
}

func (b *Block) finish(rows []Row) {
	b.drowsy = false
	if lastTick := b.Program.lastTick; lastTick != 0 {
		for _, r := range rows {
			*field[int64](b, r, lastTick) = b.Now
		}
	}
}

// Halt stops everything that runs for the block's first row, outside a tick.
func (b *Block) Halt(p *Program) {
	state := b.state(0)
	if state.Node == Nowhere {
		return
	}
	b.use(p)
	r := newRow(0, state.Node)
	if p.repeats != 0 {
		*field[uint16](b, r, p.repeats) = 0
	}
	b.halt(r, Nowhere)
	state.Status = 0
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

func (b *Block) use(p *Program) {
	b.Program, b.pool, b.code = p, &p.Pool, &p.plain
	if b.Trace != nil || p.Profile != nil {
		b.observe()
	}
}
