package engine

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// callList runs an opCall for a list. The rows of each callee stay a list there.
func (b *Block) callList(in *instruction, rows []Row) (address, []Row) {
	if b.depth == MaxCalls {
		b.walk(b.code.addressOf(in), rows)
		return exitRunning, nil
	}
	q, n := &b.router, &b.Program.nodes[in.node]
	b.PrepareCalls(b.depth + 1)
	lv := b.levels[b.depth]
	// A cursor elsewhere is the usual sign of a start, and the cheapest to find.
	b.beginCalls(n, rows, q.find(rows, n.here().Complement()))
	for done := 0; done < len(rows); {
		done = b.enterCalls(n, lv, rows, done)
		if done < len(rows) {
			b.beginCalls(n, rows, append(q.found[:0], uint32(done)))
		}
	}

	b.descend(n)
	b.router, lv.router = lv.router, b.router
	b.runCallees(lv, lv.rows[:len(rows)], lv.callees[:len(rows)])
	b.router, lv.router = lv.router, b.router
	b.ascend()
	return b.settleCalls(in, rows, b.leaveCalls(n, lv, rows))
}

// beginCalls begins the calls of the rows at some positions. One that cannot begin
// is left like a callee that has failed.
func (b *Block) beginCalls(n *node, rows []Row, starting []uint32) {
	calls, stride := unsafe.Add(b.pool.base(), n.at), b.pool.stride
	// Without arguments, a tree that is named by a constant needs nothing of the agent.
	var known *Program
	if n.arguments == nil && n.test.op == blob.OpConst {
		known = b.Program.library.find(Symbol(n.test.constant.x))
	}
	for _, i := range starting {
		state := b.state(rows[i])
		call := (*invocation)(unsafe.Add(calls, uintptr(state.Slot)*stride))
		state.Status = Running
		switch {
		case call.program != 0:
		case known != nil:
			state.Flags &^= Asleep
			*call = invocation{program: known.id, slot: known.Frames.take(b.Worker), cursor: Nowhere}
		case !b.beginCall(n, rows[i], call):
			*call, state.Status = invocation{cursor: Nowhere}, Failure
		}
	}
}

// enterCalls is enterCall for the rows from a position on. It stops at a row
// whose call has yet to begin, and returns its position, or else their number.
func (b *Block) enterCalls(n *node, lv *level, rows []Row, i int) int {
	calls, stride := unsafe.Add(b.pool.base(), n.at), b.pool.stride
	places, inner, callees := lv.places, lv.rows[:len(rows)], lv.callees[:len(rows)]
	for ; uint(i) < uint(len(rows)); i++ {
		r := rows[i]
		state := b.state(r)
		was := place{slot: state.Slot, cursor: state.Node}
		call := (*invocation)(unsafe.Add(calls, uintptr(was.slot)*stride))
		if call.program == 0 && state.Status != Failure {
			break
		}
		places[r.Index()], inner[i], callees[i] = was, r.WithCursor(call.cursor), call.program
		state.Slot, state.Node = call.slot, call.cursor
	}
	return i
}

// leaveCalls is leaveCall for all rows. It returns the positions of those that do not simply go on running.
func (b *Block) leaveCalls(n *node, lv *level, rows []Row) []uint32 {
	calls, stride := unsafe.Add(b.pool.base(), n.at), b.pool.stride
	places, found, count, here := lv.places, unsafe.SliceData(b.router.found), 0, n.index
	for i, r := range rows {
		state, was := b.state(r), places[r.Index()]
		cursor := state.Node
		(*invocation)(unsafe.Add(calls, uintptr(was.slot)*stride)).cursor = cursor
		state.Slot, state.Node = was.slot, was.cursor
		if r.Cursor() != here || cursor == Nowhere || state.Status == 0 {
			*element(found, count) = uint32(i)
			count++
		}
	}
	return b.router.found[:count]
}

// settleCalls is settleCall for the rows at some positions, and routes all rows.
func (b *Block) settleCalls(in *instruction, rows []Row, unsettled []uint32) (address, []Row) {
	if len(unsettled) == 0 {
		return in.other, rows
	}
	q, n := &b.router, &b.Program.nodes[in.node]
	calls, stride := unsafe.Add(b.pool.base(), n.at), b.pool.stride
	succeeded, failed := q.openBoth(in)
	gone, plain := q.results[:len(rows)], n.preempt == nil && n.arguments == nil
	clear(gone)
	var callee *Program
	for _, i := range unsettled {
		r := rows[i]
		state := b.state(r)
		call := (*invocation)(unsafe.Add(calls, uintptr(state.Slot)*stride))
		result := call.result(state)
		switch {
		case call.program == 0:
		case plain && (result == Success || result == Failure):
			if callee == nil || callee.id != call.program {
				callee = b.Program.library.programs[call.program]
			}
			callee.Frames.give(b.Worker, call.slot)
			call.program = 0
		default:
			r, _ = b.settleCall(in, r, call, result)
			rows[i] = r
			if result == Running || result == 0 {
				gone[i] = uint8(one(result == 0))
				continue
			}
		}
		if r.Cursor() == in.node {
			r = b.vacate(n, r)
		}
		list := failed
		if result == Success {
			list = succeeded
		}
		q.space[list.end], gone[i] = r, 1
		list.end++
	}
	if in.other == exitRunning {
		return in.other, rows
	}
	running := 0
	for i, r := range rows {
		rows[running] = r
		running += one(gone[i] == 0)
	}
	return in.other, rows[:running]
}

// runCallees ticks rows, each in the program whose id is its element of callees.
func (b *Block) runCallees(lv *level, rows []Row, callees []uint32) {
	programs := b.Program.library.programs
	run := func(id uint32, rows []Row) {
		if id != 0 {
			b.runCallee(programs[id], rows)
		}
	}
	if uniform(callees) {
		run(callees[0], rows)
		return
	}
	g := &lv.grouping
	g.counts = grown(g.counts, len(programs)-1)
	g.each(rows, callees, run)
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
