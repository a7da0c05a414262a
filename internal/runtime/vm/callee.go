package vm

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// While a callee is ticked, the block has its scope, and places that are
// copied from the invocations. So a node cannot tell whether its tree was called.

// level is what a block keeps while the callees of one depth are ticked.
type level struct {
	// node is the run node, and scope and places are those of its tree.
	node   *program.Node
	scope  *scope
	places places
	// preempts says that the callee's actions may have to halt something in a caller.
	preempts bool

	// visits is indexed like the block's rows, and pages locates its elements.
	visits *[MaxRows]visit
	pages  Pages
	// The rest is the space in which the callees' lists are ticked.
	router   router
	grouping grouping
	rows     []Row
	callees  []uint32
}

// visit is a row's place in a callee. The two bytes behind that keep the cursor that it came with.
type visit struct{ slot, cursors uint32 }

func newVisit(slot uint32, cursor uint16) visit {
	return visit{slot: slot, cursors: uint32(cursor) * 0x10001}
}

func (v *visit) place() *place { return (*place)(unsafe.Pointer(v)) }

// unsteady is 0 if the row runs where it did when it came, and else 1.
func (v *visit) unsteady() int {
	return value.One(v.cursors != bits.RotateLeft32(v.cursors, 16)) | value.One(uint16(v.cursors) == value.Nowhere) | value.One(v.slot == suspendedSlot)
}

// PrepareCalls makes room for calls of that depth. Otherwise the first one does.
func (b *Block) PrepareCalls(depth int) {
	for ; depth > 0 && b.levels[depth-1] == nil; depth-- {
		b.levels[depth-1] = newLevel(b, len(b.grouping.present))
	}
}

func newLevel(b *Block, rows int) *level {
	lv := &level{rows: make([]Row, rows+kernel.Pad), callees: make([]uint32, rows)}
	space := new(struct {
		_      [placeOffset]byte
		visits [MaxRows]visit
	})
	lv.visits = &space.visits
	for page := range lv.pages {
		lv.pages[page] = unsafe.Add(unsafe.Pointer(&lv.visits[page*PageRows]), -int(placeOffset))
	}
	lv.router.block = b
	lv.router.init(rows)
	lv.grouping.init(rows)
	return lv
}

// record returns the row's record in the caller.
func (lv *level) record(r Row) unsafe.Pointer { return lv.scope.records.At(lv.places.of(r).slot) }

// A tick that is over needs its slot no more, so it notes there what its cursor does
// not tell. A success thus costs no instruction.
const (
	failedSlot = math.MaxUint32 - iota
	suspendedSlot
)

// leave takes over a row's place, and returns the result of its tick there, or 0 if that is suspended.
func (call *invocation) leave(at *place) value.Status {
	call.cursor = at.cursor
	switch {
	case at.slot == suspendedSlot:
		return 0
	case at.slot == failedSlot:
		return value.Failure
	case at.cursor == value.Nowhere:
		return value.Success
	}
	return value.Running
}

// descend leaves the current tree at its run node n.
func (c caller) descend(n *program.Node) *level {
	b := c.b
	b.PrepareCalls(b.depth + 1)
	lv := b.levels[b.depth]
	lv.node, lv.scope, lv.places = n, b.scope, b.places
	lv.preempts = n.Preempt != nil || b.depth > 0 && !n.CleansUp && b.levels[b.depth-1].preempts
	b.places = places{pages: &lv.pages, stride: unsafe.Sizeof(visit{})}
	b.depth++
	return lv
}

func (c caller) ascend() *level {
	b := c.b
	b.depth--
	lv := b.levels[b.depth]
	b.scope, b.places = lv.scope, lv.places
	return lv
}

// enter takes one row into n's callee, until leave.
func (c caller) enter(n *program.Node, r Row, call *invocation) {
	lv := c.descend(n)
	c.b.use(c.b.library.byID[call.tree])
	lv.visits[r.Index()] = newVisit(c.findShelf(call.slot), call.cursor)
}

// findShelf lets the scope find a call record that was added during this tick, and returns its slot there.
func (c caller) findShelf(slot uint32) uint32 {
	b := c.b
	if pool := b.scope.tree.CallRecords; slot >= pool.size {
		// A halt in a caller can come back to this depth, so the scope cannot be the level's.
		shelved := *b.scope
		shelved.records, slot = pool.shelf(slot)
		b.scope = b.shelves.keep(shelved)
	}
	return slot
}

// shelves holds the scopes of the call records that were added during this frame.
type shelves []*scope

func (all *shelves) keep(s scope) *scope {
	for _, known := range *all {
		if known.records == s.records && known.code == s.code {
			return known
		}
	}
	*all = append(*all, new(s))
	return (*all)[len(*all)-1]
}

func (c caller) leave(r Row, call *invocation) value.Status {
	return call.leave(c.ascend().visits[r.Index()].place())
}

// tick runs an opCall for one row. The result is 0 if the tick is suspended.
func (c caller) tick(in *instruction, r Row) (Row, value.Status) {
	b, n := c.b, &c.b.scope.tree.Nodes[in.node]
	call := invocationOf(n, b.Record(r))
	if call.tree == 0 && !c.begin(n, r, call) {
		return b.vacate(n, r), value.Failure
	}
	c.enter(n, r, call)
	if at := call.resumeAt; at != 0 {
		call.resumeAt = 0
		b.walkOne(at, r.WithCursor(call.resumeCursor))
	} else {
		b.tickOne(0, r.WithCursor(call.cursor))
	}
	result := c.leave(r, call)
	return c.settle(in, r, call, result), result
}

// settle deals with the result of a callee's tick.
func (c caller) settle(in *instruction, r Row, call *invocation, result value.Status) Row {
	b, n := c.b, &c.b.scope.tree.Nodes[in.node]
	// An action of the callee may have pre-empted what ran in this lane.
	switch r = b.inLane(n, r); {
	case result == 0:
		b.suspend(b.scope.code.addressOf(in), r)
	case result != value.Running:
		c.finish(n, r, call)
		r = b.vacate(n, r)
	case r.Cursor() != n.Index:
		r = b.moveTo(n.Lane, n.Index, r)
	}
	return r
}

// suspend notes where a callee goes on. Its caller is then suspended at the run node.
func (c caller) suspend(next address, r Row) {
	lv := c.b.levels[c.b.depth-1]
	call := invocationOf(lv.node, lv.record(r))
	call.resumeAt, call.resumeCursor = next, r.Cursor()
	c.b.places.of(r).slot = suspendedSlot
}

// preempt halts what the run nodes above take over from.
func (c caller) preempt(r Row) {
	b, callee := c.b, c.b.scope
	lv := c.ascend()
	// What is halted may be another call, which uses the same level.
	n, own := lv.node, lv.visits[r.Index()]
	Rules(c).Preempt(b.inLane(n, r), n)
	if b.depth > 0 && !n.CleansUp {
		Rules(c).PreemptCallers(r)
	}
	c.descend(n)
	lv.visits[r.Index()], b.scope = own, callee
}
