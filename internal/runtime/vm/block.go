package vm

import (
	"cmp"
	"time"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// MaxRows is the most rows that a block takes.
const MaxRows = MaxPages * PageRows

// Row is an agent in a list.
type Row = kernel.Row

// Clock is the time of a frame, in nanoseconds.
type Clock struct {
	// Step is the last advance of Now.
	Now, Step int64
	Shortfall value.Shortfall
	// Frame counts from 1.
	Frame uint64
}

// Block is one worker's view of the rows that it ticks, and its scratch space.
type Block struct {
	// The faces rely on the columns' coming first.
	PageTable
	Clock
	// Worker numbers the blocks of a system from 0.
	Worker int
	// NoSleep keeps every agent awake.
	NoSleep bool
	// Exclusive says that no other agent is in the middle of a tick, so that none
	// needs to be suspended.
	Exclusive bool
	// Disturbed is set by a leaf's write to a variable that the tree reads.
	Disturbed bool
	// ticking tells a tick from the hooks that run between frames.
	ticking bool

	// scope is that of the rows that are being ticked, and places says where they stand in it.
	scope   *scope
	places  places
	library *Library
	// depth counts the calls that the rows are in, each of which has a level.
	depth   int
	levels  [MaxCalls]*level
	walks   walks
	shelves shelves

	// Trace is set while a row is traced.
	Trace    *Trace
	Commands command.List
	Writes   SharedWrites
	Faults   FaultLog
	// Suspended lists the agents whose ticks wait for [Block.Resume].
	Suspended []Suspension
	// Upcoming is what the next rows will need, which arrives while these are ticked.
	Upcoming kernel.Upcoming

	// short is the length below which this block's lists are walked.
	short    int
	grouping grouping
	router   router
	// alone is the space for a batch of one.
	alone struct {
		row    Row
		result [1]uint8
	}
	// lastChild is the position of the one that the current custom parent has ticked last.
	lastChild int
	released  []permit
	// lap is when the profile last read the clock.
	lap time.Time
	// sketch is the trace that RunTrapped uses again and again.
	sketch *Trace
}

// Suspension is an agent's tick that has stopped halfway.
type Suspension struct {
	// Row is the agent's place in the block at that time.
	Row Row

	tree  *Tree
	at    address
	trace *Trace
}

// Init readies a new block for the trees of a library.
func (b *Block) Init(lib *Library) {
	b.init()
	b.library, b.scope, b.places, b.router.block = lib, &noTree.own, b.ownPlaces(), b
}

func (b *Block) ownPlaces() places {
	return places{pages: &b.states, stride: unsafe.Sizeof(value.State{})}
}

// Reserve gives the block room for lists of up to that many rows.
func (b *Block) Reserve(rows int) {
	b.router.init(rows)
	b.grouping.init(rows)
	for depth, lv := range b.levels {
		if lv != nil {
			b.levels[depth] = newLevel(b, rows)
		}
	}
}

// Tree returns the tree that the rows are in. Outside any, it is one without nodes.
func (b *Block) Tree() *Tree { return b.scope.tree }

// use begins a tree, as the agent's own or as its callee.
func (b *Block) use(t *Tree) {
	switch called := b.depth > 0; {
	case b.Trace != nil || t.Profile != nil:
		b.scope = t.observed(called)
		if t.Profile != nil {
			b.lap = time.Now()
		}
	case called:
		b.scope = &t.called
	default:
		b.scope = &t.own
	}
}

// Resume finishes a suspended tick. The block must be Exclusive, and have the
// agent as its first row.
func (b *Block) Resume(s Suspension) {
	b.ticking, b.Trace = true, s.trace
	b.use(s.tree)
	b.walkOne(s.at, kernel.NewRow(0, s.Row.Cursor()))
	b.ticking, b.Trace = false, nil
}

func (b *Block) suspend(next address, r Row) {
	if b.depth > 0 {
		caller{b}.suspend(next, r)
		return
	}
	b.Suspended = append(b.Suspended, Suspension{Row: r, tree: b.scope.tree, at: next, trace: b.Trace})
}

// Abandon forgets the ticks that a goroutine has left halfway, if it has.
func (b *Block) Abandon() {
	b.walks.used, b.shelves, b.Commands.Parting = 0, nil, false
	if b.ticking {
		b.router.reset()
		clear(b.grouping.counts)
		b.depth, b.levels, b.places = 0, [MaxCalls]*level{}, b.ownPlaces()
		b.ticking, b.Trace, b.Suspended = false, nil, b.Suspended[:0]
	}
}

// Halt stops everything that runs for the block's first row, outside a tick.
func (b *Block) Halt(t *Tree) {
	if state := b.State(0); state.Node != value.Nowhere {
		b.useOutside(t)
		b.halt(kernel.NewRow(0, state.Node), value.Nowhere)
		state.Status = 0
	}
}

// useOutside readies the first row for a halt outside a tick.
func (b *Block) useOutside(t *Tree) {
	b.use(t)
	if b.Trace != nil {
		b.Trace.begin(t.Tree)
	}
	if !t.Optional {
		Rules{b}.RenewRepeats(0)
	}
}

// Outside returns the block's first row as the agent of a hook that belongs to
// no node. t may be nil.
func (b *Block) Outside(t *Tree) Agent {
	b.scope = &cmp.Or(t, noTree).own
	return Agent{Block: b, Call: &noCall}
}

// KeepAwake stops an agent from sleeping after this tick. Outside one, the host does
// the waking. Most trees never sleep, and their agents' flags need not be fetched.
func (b *Block) KeepAwake(r Row) {
	if b.scope.sleeps && b.ticking {
		b.State(r).Flags &^= value.Asleep
	}
}

// wakeAt has an agent that sleeps after this tick wake by a deadline.
func (b *Block) wakeAt(r Row, deadline int64) {
	switch state := b.State(r); {
	case state.Flags&value.Asleep == 0, deadline >= b.Now+value.MaxSleep:
	case deadline <= b.Now:
		b.KeepAwake(r)
	case !state.Due(value.Beat(deadline)):
		state.Wake = value.Beat(deadline)
	}
}
