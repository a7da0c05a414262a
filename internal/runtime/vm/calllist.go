package vm

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// tickList runs an opCall for a list. The rows of each callee stay a list there.
func (c caller) tickList(in *instruction, rows []Row) (address, []Row) {
	b := c.b
	if b.depth == MaxCalls {
		b.walk(b.scope.code.addressOf(in), rows)
		return program.ExitRunning, nil
	}
	q, n := &b.router, &b.scope.tree.Nodes[in.node]
	b.PrepareCalls(b.depth + 1)
	lv := b.levels[b.depth]
	// A cursor elsewhere is the usual sign of a start, and the cheapest to find.
	c.beginCalls(n, rows, q.find(rows, spanOf(n.Here()).Complement()))
	if rows = c.enterCalls(in, lv, rows); len(rows) == 0 {
		return program.ExitRunning, nil
	}

	c.descend(n)
	b.router, lv.router = lv.router, b.router
	c.runCallees(lv, lv.rows[:len(rows)], lv.callees[:len(rows)])
	b.router, lv.router = lv.router, b.router
	c.ascend()
	return c.settleCalls(in, lv, rows, findUnsteady(rows, spanOf(n.Here()), lv.visits, q.found))
}

// beginCalls begins the calls of the rows at some positions, as far as it can.
func (c caller) beginCalls(n *program.Node, rows []Row, starting []uint32) {
	b := c.b
	calls := b.recordsAt(n.Call)
	// Without arguments, a tree that is named by a constant needs nothing of the agent.
	if n.Arguments == nil && n.Value.Op == blob.OpConst {
		if callee := b.library.named[value.Symbol(n.Value.Constant.X)]; callee != nil {
			beginPlainCalls(calls, rows, starting, callee, &callee.CallRecords.hands[b.Worker])
			for i := 0; b.scope.sleeps && i < len(starting); i++ {
				b.KeepAwake(rows[starting[i]])
			}
		}
		return
	}
	for _, i := range starting {
		if call := (*invocation)(calls.of(rows[i])); call.tree == 0 {
			c.begin(n, rows[i], call)
		}
	}
}

func beginPlainCalls(calls records, rows []Row, starting []uint32, callee *Tree, h *hand) {
	for _, i := range starting {
		if call := (*invocation)(calls.of(rows[i])); call.tree == 0 {
			*call = invocation{tree: callee.ID, slot: h.take(), cursor: value.Nowhere}
		}
	}
}

// enterCalls is enter for a list. It sends on the rows whose call cannot begin, and returns the others.
func (c caller) enterCalls(in *instruction, lv *level, rows []Row) []Row {
	b := c.b
	n := &b.scope.tree.Nodes[in.node]
	calls := b.recordsAt(n.Call)
	for i := 0; ; {
		i += enterBegun(calls, rows[i:], &lv.visits[0], &lv.rows[i], element(&lv.callees[0], i))
		if i == len(rows) {
			return rows
		}
		if r, last := rows[i], len(rows)-1; !c.begin(n, r, (*invocation)(calls.of(r))) {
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
		if call.tree == 0 {
			return i
		}
		*element(callees, i) = call.tree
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
		unsteady := value.One(!here.Holds(r)) | element(first, r.Index()).unsteady()
		*element(out, count) = uint32(i)
		count += unsteady
	}
	return found[:count]
}

// settleCalls is leave and settle for the rows at some positions, and routes all rows.
func (c caller) settleCalls(in *instruction, lv *level, rows []Row, unsteady []uint32) (address, []Row) {
	b := c.b
	if len(unsteady) == 0 {
		return in.other, rows
	}
	q, n := &b.router, &b.scope.tree.Nodes[in.node]
	calls, trees := b.recordsAt(n.Call), b.library.byID
	succeeded, failed := q.openBoth(in)
	results, plain := q.results[:len(rows)], n.Preempt == nil && n.Arguments == nil
	for i := 0; in.other != program.ExitRunning && i < len(results); i++ {
		results[i] = uint8(value.Running)
	}
	var h *hand
	var callee uint32
	for _, i := range unsteady {
		r := rows[i]
		call := (*invocation)(calls.of(r))
		result := call.leave(lv.visits[r.Index()].place())
		results[i] = uint8(result)
		if result == value.Running && plain && r.Cursor() == in.node {
			continue
		}
		over := result == value.Success || result == value.Failure
		if over && plain {
			if call.tree != callee {
				callee, h = call.tree, &trees[call.tree].CallRecords.hands[b.Worker]
			}
			h.give(call.slot)
			call.tree = 0
			if r.Cursor() == in.node {
				r = b.vacate(n, r)
			}
		} else if r = c.settle(in, r, call, result); !over {
			rows[i] = r
			continue
		}
		list := failed
		if result == value.Success {
			list = succeeded
		}
		q.space[list.end] = r
		list.end++
	}
	return in.other, stillRunning(in, rows, results)
}

// runCallees ticks rows, each in the tree whose ID is its element of callees.
func (c caller) runCallees(lv *level, rows []Row, callees []uint32) {
	b := c.b
	trees := b.library.byID
	if uniform(callees) {
		c.runCallee(trees[callees[0]], rows)
		return
	}
	g := &lv.grouping
	g.each(rows, callees, len(trees), func(id uint32, rows []Row) { c.runCallee(trees[id], rows) })
}

func (c caller) runCallee(t *Tree, rows []Row) {
	b := c.b
	b.use(t)
	if pool := t.CallRecords; pool.overflowed.Load() {
		// A list lies in one piece of memory, and records that were added during this tick do not.
		together, first := rows[:0], b.scope
		for _, r := range rows {
			if at := b.places.of(r); at.slot >= pool.size {
				at.slot = c.findShelf(at.slot)
				b.tickOne(0, r)
				b.scope = first
			} else {
				together = append(together, r)
			}
		}
		rows = together
	}
	c.fetchRecords(rows)
	b.runScope(rows)
}

// fetchRecords brings the records of a long list into the cache, if they lie side by side.
func (c caller) fetchRecords(rows []Row) {
	b := c.b
	if len(rows) < PageRows || b.scope.tree.Optional {
		return
	}
	first, last := b.places.of(rows[0]).slot, b.places.of(rows[len(rows)-1]).slot
	if first < last && last-first < 2*uint32(len(rows)) {
		kernel.Touch(b.Record(rows[0]), uintptr(last-first)*b.scope.records.Stride)
	}
}
