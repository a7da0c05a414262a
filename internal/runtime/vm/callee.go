package vm

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// While a callee is ticked, the block has its program, its frames, and places that are
// copied from the invocations. So a node cannot tell whether its tree was called.

// level is what a block keeps while the callees of one depth are ticked.
type level struct {
	caller
	// visits is indexed like the block's rows, and pages locates its elements.
	visits *[MaxRows]visit
	pages  Pages

	// The rest is the space in which the callees' lists are ticked.
	router   router
	grouping grouping
	rows     []Row
	callees  []uint32
}

type caller struct {
	scope
	node   *node
	places places
	// preempts says that the callee's actions may have to halt something in a caller.
	preempts bool
}

// visit is a row's place in a callee. The two bytes behind that keep the cursor that it came with.
type visit struct{ slot, cursors uint32 }

func newVisit(slot uint32, cursor uint16) visit {
	return visit{slot: slot, cursors: uint32(cursor) * 0x10001}
}

func (v *visit) place() *place { return (*place)(unsafe.Pointer(v)) }

// unsteady is 0 if the row runs where it did when it came, and else 1.
func (v *visit) unsteady() int {
	return one(v.cursors != bits.RotateLeft32(v.cursors, 16)) | one(uint16(v.cursors) == Nowhere) | one(v.slot == suspendedSlot)
}

// PrepareCalls makes room for calls of that depth. Otherwise the first one does.
func (b *Block) PrepareCalls(depth int) {
	for ; depth > 0 && b.levels[depth-1] == nil; depth-- {
		b.levels[depth-1] = newLevel(len(b.grouping.present))
	}
}

func newLevel(rows int) *level {
	lv := &level{rows: make([]Row, rows+kernel.Pad), callees: make([]uint32, rows)}
	space := new(struct {
		_      [placeOffset]byte
		visits [MaxRows]visit
	})
	lv.visits = &space.visits
	for page := range lv.pages {
		lv.pages[page] = unsafe.Add(unsafe.Pointer(&lv.visits[page*PageRows]), -int(placeOffset))
	}
	lv.router.init(rows)
	lv.grouping.init(rows)
	return lv
}

// descend leaves the current program at its run node n.
func (b *Block) descend(n *node) *level {
	b.PrepareCalls(b.depth + 1)
	lv := b.levels[b.depth]
	preempts := n.preempt != nil || b.depth > 0 && !n.cleansUp && b.levels[b.depth-1].preempts
	lv.caller = caller{scope: b.scope, node: n, places: b.places, preempts: preempts}
	b.places = places{pages: &lv.pages, stride: unsafe.Sizeof(visit{})}
	b.depth++
	return lv
}

func (b *Block) ascend() *level {
	b.depth--
	lv := b.levels[b.depth]
	b.scope, b.places = lv.scope, lv.places
	return lv
}

func (b *Block) useCalled(p *Program) {
	b.scope = scope{Program: p, code: &p.called, pool: &p.Frames.first}
	if b.Trace != nil || p.Profile != nil {
		b.observe()
	}
}

// own returns the agent's own tree and its record there, also inside a callee.
func (b *Block) own(r Row) (*Program, unsafe.Pointer) {
	if b.depth == 0 {
		return b.Program, b.Record(r)
	}
	root := b.levels[0]
	return root.Program, root.record(r)
}

// record returns the row's record in the caller.
func (lv *level) record(r Row) unsafe.Pointer {
	return unsafe.Add(lv.pool.base(), uintptr(lv.places.of(r).slot)*lv.pool.stride)
}

// Own returns the agent's own tree and its record there, also inside a callee.
func (a Agent) Own() (*Program, unsafe.Pointer) { return a.Block.own(a.Row) }

// enterCall takes one row into n's callee, until leaveCall.
func (b *Block) enterCall(n *node, r Row, call *invocation) {
	callee := b.Program.library.programs[call.program]
	lv := b.descend(n)
	b.useCalled(callee)
	pool, slot := callee.Frames.shelf(call.slot)
	b.pool, lv.visits[r.Index()] = pool, newVisit(slot, call.cursor)
}

func (b *Block) leaveCall(r Row, call *invocation) Status {
	return call.leave(b.ascend().visits[r.Index()].place())
}

// A tick that is over needs its slot no more, so it notes there what its cursor does
// not tell. A success thus costs no instruction.
const (
	failedSlot = math.MaxUint32 - iota
	suspendedSlot
)

// leave takes over a row's place, and returns the result of its tick there, or 0 if that is suspended.
func (call *invocation) leave(at *place) Status {
	call.cursor = at.cursor
	switch {
	case at.slot == suspendedSlot:
		return 0
	case at.slot == failedSlot:
		return Failure
	case at.cursor == Nowhere:
		return Success
	}
	return Running
}

// callOne runs an opCall for one row.
func (b *Block) callOne(in *instruction, r Row) (Row, address) {
	n := &b.Program.nodes[in.node]
	call := n.invocation(b.Record(r))
	if call.program == 0 && !b.beginCall(n, r, call) {
		return b.vacate(n, r), in.no
	}
	b.enterCall(n, r, call)
	at, rows := b.code.entry, [1]Row{r.WithCursor(call.cursor)}
	if call.resumeAt != 0 {
		at, rows[0], call.resumeAt = call.resumeAt, r.WithCursor(call.resumeCursor), 0
	}
	b.walk(at, rows[:])
	return b.settleCall(in, r, call, b.leaveCall(r, call))
}

// settleCall deals with the result of a callee's tick, and returns where the agent goes next.
func (b *Block) settleCall(in *instruction, r Row, call *invocation, result Status) (Row, address) {
	n := &b.Program.nodes[in.node]
	// An action of the callee may have pre-empted what ran in this lane.
	r = b.inLane(n, r)
	switch result {
	case 0:
		b.suspend(b.code.addressOf(in), r)
		return r, exitRunning
	case Running:
		if r.Cursor() != n.index {
			r = b.moveTo(n, r)
		}
		return r, in.other
	}
	b.finishCall(n, r, call)
	if result == Success {
		return b.vacate(n, r), in.yes
	}
	return b.vacate(n, r), in.no
}

func (c *code) addressOf(in *instruction) address {
	return address((uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(&c.instructions[0]))) / unsafe.Sizeof(*in))
}

// suspendCall notes where a callee goes on. Its caller is then suspended at the run node.
func (b *Block) suspendCall(next address, r Row) {
	lv := b.levels[b.depth-1]
	call := lv.node.invocation(lv.record(r))
	call.resumeAt, call.resumeCursor = next, r.Cursor()
	b.places.of(r).slot = suspendedSlot
}

// preemptAll runs an opPreempt.
func (b *Block) preemptAll(in *instruction, rows []Row) {
	for i := 0; i < len(rows) && b.levels[b.depth-1].preempts; i++ {
		if in.span.Holds(rows[i]) {
			b.preemptCallers(rows[i])
		}
	}
}

// preemptCallers halts, before an action of a callee starts, what the run nodes above take over from.
func (b *Block) preemptCallers(r Row) {
	callee := b.scope
	lv := b.ascend()
	// What is halted may be another call, which uses the same level.
	n, own := lv.node, lv.visits[r.Index()]
	b.preemptFor(n, b.inLane(n, r))
	if b.depth > 0 && !n.cleansUp && b.levels[b.depth-1].preempts {
		b.preemptCallers(r)
	}
	b.descend(n)
	lv.visits[r.Index()] = own
	b.scope = callee
}
