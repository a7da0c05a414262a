package vm

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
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
	if rows = b.enterCalls(in, lv, rows); len(rows) == 0 {
		return exitRunning, nil
	}

	b.descend(n)
	b.router, lv.router = lv.router, b.router
	b.runCallees(lv, lv.rows[:len(rows)], lv.callees[:len(rows)])
	b.router, lv.router = lv.router, b.router
	b.ascend()
	return b.settleCalls(in, lv, rows, findUnsteady(rows, n.here(), lv.visits, q.found))
}

// beginCalls begins the calls of the rows at some positions, as far as it can.
func (b *Block) beginCalls(n *node, rows []Row, starting []uint32) {
	calls := b.recordsAt(n.at)
	// Without arguments, a tree that is named by a constant needs nothing of the agent.
	if n.arguments == nil && n.test.op == blob.OpConst && !b.code.sleeps {
		if callee := b.Program.library.find(Symbol(n.test.constant.x)); callee != nil {
			beginPlainCalls(calls, rows, starting, callee, &callee.Frames.hands[b.Worker])
		}
		return
	}
	for _, i := range starting {
		if call := (*invocation)(calls.of(rows[i])); call.program == 0 {
			b.beginCall(n, rows[i], call)
		}
	}
}

func beginPlainCalls(calls records, rows []Row, starting []uint32, callee *Program, h *hand) {
	for _, i := range starting {
		if call := (*invocation)(calls.of(rows[i])); call.program == 0 {
			*call = invocation{program: callee.id, slot: h.take(), cursor: Nowhere}
		}
	}
}

// enterCalls is enterCall for a list. It sends on the rows whose call cannot begin, and returns the others.
func (b *Block) enterCalls(in *instruction, lv *level, rows []Row) []Row {
	n := &b.Program.nodes[in.node]
	calls := b.recordsAt(n.at)
	for i := 0; ; {
		i += enterBegun(calls, rows[i:], &lv.visits[0], &lv.rows[i], element(&lv.callees[0], i))
		if i == len(rows) {
			return rows
		}
		if r, last := rows[i], len(rows)-1; !b.beginCall(n, r, (*invocation)(calls.of(r))) {
			b.router.parkOne(in.no, b.vacate(n, r))
			rows[i], rows = rows[last], rows[:last]
		}
	}
}

// enterBegun fills in the visit, the row and the callee of each row, up to one that has
// no call, and returns their number. It takes only what it uses, to keep that in registers.
func enterBegun(calls records, rows []Row, visits *visit, inner *Row, callees *uint32) int {
	for i, r := range rows {
		call := (*invocation)(calls.of(r))
		if call.program == 0 {
			return i
		}
		*element(callees, i) = call.program
		*element(inner, i) = r.WithCursor(call.cursor)
		*element(visits, r.Index()) = newVisit(call.slot, call.cursor)
	}
	return len(rows)
}

// findUnsteady returns the positions of the rows that do not simply go on running where
// they did, at the run node and in its callee. The others have nothing to take back.
func findUnsteady(rows []Row, here kernel.Span, visits *[MaxRows]visit, found []uint32) []uint32 {
	first, out, count := &visits[0], &found[:len(rows)][0], 0
	for i, r := range rows {
		unsteady := one(!here.Holds(r)) | element(first, r.Index()).unsteady()
		*element(out, count) = uint32(i)
		count += unsteady
	}
	return found[:count]
}

// settleCalls is leaveCall and settleCall for the rows at some positions, and routes all rows.
func (b *Block) settleCalls(in *instruction, lv *level, rows []Row, unsteady []uint32) (address, []Row) {
	if len(unsteady) == 0 {
		return in.other, rows
	}
	q, n := &b.router, &b.Program.nodes[in.node]
	calls, programs := b.recordsAt(n.at), b.Program.library.programs
	succeeded, failed := q.openBoth(in)
	results, plain := q.results[:len(rows)], n.preempt == nil && n.arguments == nil
	for i := 0; in.other != exitRunning && i < len(results); i++ {
		results[i] = uint8(Running)
	}
	var h *hand
	var callee uint32
	for _, i := range unsteady {
		r := rows[i]
		call := (*invocation)(calls.of(r))
		result := call.leave(lv.visits[r.Index()].place())
		results[i] = uint8(result)
		if result == Running && plain && r.Cursor() == in.node {
			continue
		}
		over := result == Success || result == Failure
		if over && plain {
			if call.program != callee {
				callee, h = call.program, &programs[call.program].Frames.hands[b.Worker]
			}
			h.give(call.slot)
			call.program = 0
			if r.Cursor() == in.node {
				r = b.vacate(n, r)
			}
		} else if r, _ = b.settleCall(in, r, call, result); !over {
			rows[i] = r
			continue
		}
		list := failed
		if result == Success {
			list = succeeded
		}
		q.space[list.end] = r
		list.end++
	}
	return in.other, stillRunning(in, rows, results)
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
	g.each(rows, callees, func(id uint32, rows []Row) { b.runCallee(programs[id], rows) })
}

func (b *Block) runCallee(p *Program, rows []Row) {
	b.useCalled(p)
	if frames := p.Frames; frames.overflowed.Load() {
		// A list lies in one pool, and frames that were added during this tick do not.
		together := rows[:0]
		for i, r := range rows {
			if at := b.places.of(r); at.slot >= frames.size {
				b.pool, at.slot = frames.shelf(at.slot)
				b.walk(b.code.entry, rows[i:i+1])
			} else {
				together = append(together, r)
			}
		}
		b.pool, rows = &frames.first, together
	}
	b.fetchFrames(rows)
	b.run(b.code.entry, rows)
}

// fetchFrames brings the frames of a long list into the cache, if they lie side by side.
func (b *Block) fetchFrames(rows []Row) {
	if len(rows) < PageRows || b.pool.stride == 0 {
		return
	}
	first, last := b.places.of(rows[0]).slot, b.places.of(rows[len(rows)-1]).slot
	if first < last && last-first < 2*uint32(len(rows)) {
		kernel.Touch(b.Record(rows[0]), uintptr(last-first)*b.pool.stride)
	}
}
