package engine

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

// While a callee is ticked, the agent's state has the callee's slot and cursor, and
// the block its program. So a node cannot tell whether its tree was called. The
// state's Status carries the result back, and is 0 if the tick was suspended.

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
	lv.caller = caller{node: n, program: b.Program, code: b.code, pool: b.pool}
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
	return b.ascend().places[r.Index()].giveBack(b.state(r), call)
}

// giveBack returns the state to the caller, and the result of the callee's tick.
func (p place) giveBack(state *State, call *invocation) Status {
	result := state.Status
	call.cursor = state.Node
	state.Slot, state.Node, state.Status = p.slot, p.cursor, Running
	return result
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

// callList runs an opCall for a list. The rows of each callee stay a list there.
func (b *Block) callList(in *instruction, rows []Row) (address, []Row) {
	q, n := &b.router, &b.Program.nodes[in.node]
	if b.depth == MaxCalls {
		b.walk(b.code.addressOf(in), rows)
		return exitRunning, nil
	}
	b.PrepareCalls(b.depth + 1)
	lv := b.levels[b.depth]
	calls, stride := unsafe.Add(b.pool.base(), n.at), b.pool.stride
	callers := rows[:0]
	places, inner, callees := lv.places, lv.rows[:len(rows)], lv.callees[:len(rows)]
	for _, r := range rows {
		state := b.state(r)
		call := (*invocation)(unsafe.Add(calls, uintptr(state.Slot)*stride))
		if call.program == 0 && !b.beginCall(n, r, call) {
			q.parkOne(in.no, b.vacate(n, r))
			continue
		}
		places[r.Index()] = place{slot: state.Slot, cursor: state.Node}
		state.Slot, state.Node, state.Status = call.slot, call.cursor, Running
		inner[len(callers)], callees[len(callers)] = r.WithCursor(call.cursor), call.program
		callers = append(callers, r)
	}
	if len(callers) == 0 {
		return exitRunning, nil
	}

	b.descend(n)
	b.router, lv.router = lv.router, b.router
	b.runCallees(lv, inner[:len(callers)], callees[:len(callers)])
	b.router, lv.router = lv.router, b.router
	b.ascend()

	running := callers[:0]
	for _, r := range callers {
		was := places[r.Index()]
		call := (*invocation)(unsafe.Add(calls, uintptr(was.slot)*stride))
		result := was.giveBack(b.state(r), call)
		if result != Running || r.Cursor() != in.node {
			r, _ = b.settleCall(in, r, call, result)
		}
		switch result {
		case Running:
			running = append(running, r)
		case Success:
			q.parkOne(in.yes, r)
		case Failure:
			q.parkOne(in.no, r)
		}
	}
	return in.other, running
}

// runCallees ticks rows, each in the program whose id is its element of callees.
func (b *Block) runCallees(lv *level, rows []Row, callees []uint32) {
	programs := b.Program.library.programs
	if uniform(callees) {
		b.runCallee(programs[callees[0]], rows)
		return
	}
	g := &lv.grouping
	g.counts = grown(g.counts, len(programs)-1)
	g.sort(rows, callees, g.count(callees), func(id uint32, rows []Row) { b.runCallee(programs[id], rows) })
}

func (b *Block) runCallee(p *Program, rows []Row) {
	b.useCalled(p)
	if frames := p.Frames; frames.overflowed.Load() {
		// A list lies in one pool, and frames that were added during this tick do not.
		together := rows[:0]
		for i, r := range rows {
			if state := b.state(r); state.Slot >= frames.size {
				b.pool, state.Slot = frames.shelf(state.Slot)
				b.walk(b.code.entry, rows[i:i+1])
			} else {
				together = append(together, r)
			}
		}
		b.pool, rows = &frames.first, together
	}
	b.run(b.code.entry, rows)
}

// preemptCallers halts, before an action of a callee starts, what the run nodes above take over from.
func (b *Block) preemptCallers(r Row) {
	lv := b.levels[b.depth-1]
	n, outermost := lv.node, b.depth == 1 || lv.node.cleansUp
	if n.preempt == nil && outermost {
		return
	}
	state, callee := b.state(r), caller{program: b.Program, code: b.code, pool: b.pool}
	own, was := place{slot: state.Slot, cursor: state.Node}, &lv.places[r.Index()]
	state.Slot, state.Node = was.slot, was.cursor
	b.ascend()
	b.preemptFor(n, b.inLane(n, r))
	if !outermost {
		b.preemptCallers(r)
	}
	b.descend(n)
	*was = place{slot: state.Slot, cursor: state.Node}
	state.Slot, state.Node = own.slot, own.cursor
	b.Program, b.code, b.pool = callee.program, callee.code, callee.pool
}
