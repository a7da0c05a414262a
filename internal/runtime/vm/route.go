package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// step runs one instruction for a list. It returns one of the lists that come of
// it, and leaves the others with the router.
func (q *router) step(in *instruction, rows []Row) (address, []Row) {
	b := q.block
	flags := q.results[:len(rows)]
	switch in.opcode &^ opBound {
	case opTest, opTestBatch:
		q.callAll(in, rows)
	case opHas:
		pages := b.Columns[(*value.Member)(in.operand).Column.Index]
		for i, r := range rows {
			flags[i] = uint8(value.One(pages[r.Page()] != nil))
		}
	case opVariable:
		(*variableTest)(in.operand).testAll(b, rows, flags)
	case opDue:
		b.flagDue(uint32(in.other), rows, flags)
	case opDecide:
		decide := unpack[decision](in.operand)
		for i, r := range rows {
			flags[i] = uint8(value.One(decide(b, r)))
		}
	case opCheck:
		rows = q.check(in, rows)
	case opCompare:
		t := (*rangeTest)(in.operand)
		if !b.mapping.complete(b.Columns[t.column]) {
			rows = q.dropLacking(in, t, rows)
		}
		t.testAll(b, rows, flags)
	case opBranch:
	case opAct, opActBatch:
		return q.act(in, rows)
	case opCall:
		return caller{b}.tickList(in, rows)
	default:
		return in.yes, q.pass(in, rows)
	}

	yes, no := q.openBoth(in)
	passing, failing, passed := q.tail(yes), q.tail(no), 0
	if yes == no {
		failing = q.spare
	}
	if in.opcode == opBranch {
		passed = kernel.SplitSpan(rows, in.span, passing, failing)
	} else {
		var running int
		passed, running = kernel.SplitFlags(rows, flags, passing, failing, in.span, q.found, b.Upcoming.Take(rows))
		for _, i := range q.found[:running] {
			failing[i] = b.halt(failing[i], in.node)
		}
	}
	failing = failing[:len(rows)-passed]
	yes.end += int32(passed)
	if yes == no {
		copy(q.tail(no), failing)
	}
	no.end += int32(len(failing))
	return program.ExitRunning, nil
}

// pass runs an instruction that has one way on, and returns the rows that take it.
func (q *router) pass(in *instruction, rows []Row) []Row {
	b := q.block
	switch in.opcode {
	case opDo:
		apply := unpack[effect](in.operand)
		for i, r := range rows {
			rows[i] = apply(b, r)
		}
	case opDoIf:
		apply := unpack[effect](in.operand)
		for _, i := range q.find(rows, in.span) {
			rows[i] = apply(b, rows[i])
		}
	case opLane:
		b.enterLaneAll(uint32(in.other), rows)
	case opHalt:
		q.haltAll(in, rows)
	case opWake:
		for _, r := range rows {
			b.KeepAwake(r)
		}
	case opMark:
		observer{b}.count(in, len(rows))
	case opSuspend:
		if !b.Exclusive {
			for _, r := range rows {
				b.suspend(in.yes, r)
			}
			return nil
		}
	}
	return rows
}

func (q *router) haltAll(in *instruction, rows []Row) {
	b := q.block
	for _, i := range q.find(rows, in.span) {
		rows[i] = b.halt(rows[i], in.node)
	}
}

// dropLacking sends on the rows that lack the component that a test compares,
// and returns the others.
func (q *router) dropLacking(in *instruction, t *rangeTest, rows []Row) []Row {
	b := q.block
	pages := b.Columns[t.column]
	having, lacking := rows[:0], q.spare[:0]
	for _, r := range rows {
		if pages[r.Page()] != nil {
			having = append(having, r)
		} else {
			b.lacks(&b.scope.tree.Nodes[in.node], r, t.member)
			lacking = append(lacking, r)
		}
	}
	q.park(in.other, lacking)
	return having
}

// act ticks an action for a list. A row that stays in it costs nothing but the
// search for those that do not.
func (q *router) act(in *instruction, rows []Row) (address, []Row) {
	b := q.block
	results := q.callAll(in, rows)
	unsettled := q.found[:kernel.FindUnsettled(rows, results, in.node, uint8(value.Running), q.found, b.Upcoming.Take(rows))]
	finished := 0
	for _, i := range unsettled {
		var next address
		rows[i], next = b.afterAction(in, rows[i], value.Status(results[i]))
		if value.Status(results[i]) != value.Running {
			finished++
			q.parkOne(next, rows[i])
		}
	}
	if finished == 0 {
		return in.other, rows
	}
	return in.other, stillRunning(in, rows, results)
}

// stillRunning returns the rows for which an instruction gave Running, if they go anywhere.
func stillRunning(in *instruction, rows []Row, results []uint8) []Row {
	if in.other == program.ExitRunning {
		return nil
	}
	running := 0
	for i, r := range rows {
		rows[running] = r
		running += value.One(value.Status(results[i]) == value.Running)
	}
	return rows[:running]
}

// callAll calls a leaf for all rows, and leaves the results with the router. A row that faults gets the result 0.
func (q *router) callAll(in *instruction, rows []Row) []uint8 {
	b := q.block
	results := q.results[:len(rows)]
	batch := in.opcode.batch()
	if in.opcode&opBound == 0 && batch && !b.mapping.mixed {
		q.callBatch((*LeafCall)(in.operand), rows, results[:len(rows):len(rows)], in.opcode.acts())
		return results
	}
	done := 0
	if in.opcode&opBound == 0 && !batch {
		done = q.callEach((*LeafCall)(in.operand), rows, results, in.opcode.acts())
	}
	for done < len(rows) {
		rest := rows[done:]
		if in.opcode&opBound != 0 || batch && b.mapping.mixed {
			rest = rest[:q.alike(in, rest, batch)]
		}
		c, out := b.callFor(in, rest[0]), results[done:][:len(rest):len(rest)]
		if batch {
			q.callBatch(c, rest, out, in.opcode.acts())
			done += len(rest)
		} else {
			done += q.callEach(c, rest, out, in.opcode.acts())
		}
	}
	return results
}

// alike returns how many rows can share the first one's call: they have the same
// parameters, and for a batch the same components.
func (q *router) alike(in *instruction, rows []Row, batch bool) int {
	b := q.block
	if batch && b.mapping.mixed {
		layouts := &b.mapping.layouts
		for i, r := range rows {
			if layouts[r.Page()] != layouts[rows[0].Page()] {
				rows = rows[:i]
				break
			}
		}
	}
	if in.opcode&opBound == 0 {
		return len(rows)
	}
	if (*LeafCall)(in.operand).leaf.Parent != nil {
		return 1 // a child may change the parameters
	}
	params, first, n := &(*LeafCall)(in.operand).leaf.Params, b.Record(rows[0]), 1
	for n < len(rows) && params.sameInputs(first, b.Record(rows[n])) {
		n++
	}
	return n
}

// callEach calls a leaf for one row after another, and returns how many it has
// dealt with: all, unless the last of them panicked.
func (q *router) callEach(c *LeafCall, rows []Row, results []uint8, acts bool) (done int) {
	b := q.block
	defer func() {
		if done < len(rows) {
			b.panicked(c.leaf.node, rows[done], recover(), 1, acts)
			results[done] = 0
			done++
		}
	}()
	leaf := unpack[eachFunction](c.function)
	for done < len(rows) {
		result := leaf(Agent{Block: b, Call: c, Row: *element(unsafe.SliceData(rows), done)})
		*element(unsafe.SliceData(results), done) = result
		done++
	}
	return done
}

// callBatch calls a batch leaf. A panic or an invalid status fails all its rows.
func (q *router) callBatch(c *LeafCall, rows []Row, results []uint8, acts bool) {
	b, returned := q.block, false
	defer func() {
		if !returned {
			b.panicked(c.leaf.node, rows[0], recover(), len(rows), acts)
			clear(results)
		}
	}()
	clear(results)
	unpack[batchFunction](c.function)(b.batch(c, &rows[0], len(rows)), results)
	if returned = true; !acts {
		return
	}
	if i := kernel.FirstInvalid(results); i >= 0 {
		b.fault(c.leaf.node, rows[i], func() error { return noStatus(value.Status(results[i])) })
		b.Faults.Note(Place{Tree: b.scope.tree, Node: int(c.leaf.index)}, value.Entity{}, len(rows)-1).unsettled += len(rows)
		clear(results)
	}
}

// check flags the rows that pass. It sends on those that get no value, and returns the others.
func (q *router) check(in *instruction, rows []Row) []Row {
	test, kept := unpack[evaluator](in.operand), 0
	for _, r := range rows {
		if v, ok := test(q.block, r); ok {
			rows[kept], q.results[kept] = r, uint8(v.X)
			kept++
		} else {
			q.parkOne(in.other, r)
		}
	}
	return rows[:kept]
}
