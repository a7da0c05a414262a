package engine

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

// While a callee is ticked, the agent's state has the callee's slot and cursor, and
// the block its program. So a node cannot tell whether its tree was called. The
// result comes back in the state too; see invocation.result.

// level is what a block keeps of a caller while its callee is ticked.
type level struct {
	caller
	// places holds the caller's slot and cursor, by the index of each row.
	places *[MaxPages * PageRows]place

	// The rest is the space in which the callees' lists are ticked.
	router   router
	grouping grouping
	rows     []Row
	callees  []uint32
}

type caller struct {
	node    *node
	program *Program
	code    *code
	pool    *Pool
	// preempts says that the callee's actions may have to halt something in a caller.
	preempts bool
}

type place struct {
	slot   uint32
	cursor uint16
}

// PrepareCalls makes room for calls of that depth. Otherwise the first one does.
func (b *Block) PrepareCalls(depth int) {
	for ; depth > 0 && b.levels[depth-1] == nil; depth-- {
		b.levels[depth-1] = newLevel(len(b.grouping.present))
	}
}

func newLevel(rows int) *level {
	lv := &level{places: new([MaxPages * PageRows]place), rows: make([]Row, rows+kernel.Pad), callees: make([]uint32, rows)}
	lv.router.init(rows)
	lv.grouping.init(rows)
	return lv
}

// descend leaves the current program at its run node n.
func (b *Block) descend(n *node) *level {
	b.PrepareCalls(b.depth + 1)
	lv := b.levels[b.depth]
	preempts := n.preempt != nil || b.depth > 0 && !n.cleansUp && b.levels[b.depth-1].preempts
	lv.caller = caller{node: n, program: b.Program, code: b.code, pool: b.pool, preempts: preempts}
	b.depth++
	return lv
}

func (b *Block) ascend() *level {
	b.depth--
	lv := b.levels[b.depth]
	b.Program, b.code, b.pool = lv.program, lv.code, lv.pool
	return lv
}

func (b *Block) useCalled(p *Program) {
	b.Program, b.code, b.pool = p, &p.called, &p.Frames.first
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
	return root.program, root.record(r)
}

// record returns the row's record in the caller.
func (lv *level) record(r Row) unsafe.Pointer {
	return unsafe.Add(lv.pool.base(), uintptr(lv.places[r.Index()].slot)*lv.pool.stride)
}

// Own returns the agent's own tree and its record there, also inside a callee.
func (a Agent) Own() (*Program, unsafe.Pointer) { return a.Block.own(a.Row) }

// enterCall takes one row into n's callee, until leaveCall.
func (b *Block) enterCall(n *node, r Row, call *invocation) {
	state, callee := b.state(r), b.Program.library.programs[call.program]
	b.descend(n).places[r.Index()] = place{slot: state.Slot, cursor: state.Node}
	b.useCalled(callee)
	b.pool, state.Slot = callee.Frames.shelf(call.slot)
	state.Node, state.Status = call.cursor, Running
}

func (b *Block) leaveCall(r Row, call *invocation) Status {
	state, was := b.state(r), b.ascend().places[r.Index()]
	call.cursor, state.Slot, state.Node = state.Node, was.slot, was.cursor
	return call.result(state)
}

// result takes that of the callee's tick, which is 0 if it was suspended. Only that
// and a failure have to be noted in the state, so that a success costs no instruction.
func (call *invocation) result(state *State) Status {
	noted := state.Status
	state.Status = Running
	if noted == Running && call.cursor == Nowhere {
		return Success
	}
	return noted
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
	b.state(r).Status = 0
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
	lv := b.levels[b.depth-1]
	n := lv.node
	state, callee := b.state(r), caller{program: b.Program, code: b.code, pool: b.pool}
	own, was := place{slot: state.Slot, cursor: state.Node}, &lv.places[r.Index()]
	state.Slot, state.Node = was.slot, was.cursor
	b.ascend()
	b.preemptFor(n, b.inLane(n, r))
	if b.depth > 0 && !n.cleansUp && b.levels[b.depth-1].preempts {
		b.preemptCallers(r)
	}
	b.descend(n)
	*was = place{slot: state.Slot, cursor: state.Node}
	state.Slot, state.Node = own.slot, own.cursor
	b.Program, b.code, b.pool = callee.program, callee.code, callee.pool
}
