package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// step runs one instruction for a list. It returns one of the lists that come of
// it, and leaves the others with the router.
func (b *Block) step(in *instruction, rows []Row) (address, []Row) {
	q := &b.router
	flags := q.results[:len(rows)]
	switch in.opcode &^ opBound {
	case opTest, opTestBatch:
		b.callAll(in, rows)
	case opHas:
		pages := b.Columns[(*Member)(in.operand).Column]
		for i, r := range rows {
			flags[i] = uint8(one(pages[r.Page()] != nil))
		}
	case opVariable:
		(*variableTest)(in.operand).testAll(b, rows, flags)
	case opDue:
		b.flagDue(uint32(in.other), rows, flags)
	case opDecide:
		decide := unpack[decision](in.operand)
		for i, r := range rows {
			flags[i] = uint8(one(decide(b, r)))
		}
	case opCompare:
		t := (*rangeTest)(in.operand)
		if !b.mapping.complete(b.Columns[t.column]) {
			rows = b.dropLacking(in, t, rows)
		}
		t.testAll(b, rows, flags)
	case opBranch:
	case opAct, opActBatch:
		return b.act(in, rows)
	case opCall:
		return b.callList(in, rows)
	default:
		return in.yes, b.pass(in, rows)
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
	return exitRunning, nil
}

// pass runs an instruction that has one way on, and returns the rows that take it.
func (b *Block) pass(in *instruction, rows []Row) []Row {
	switch in.opcode {
	case opDo:
		apply := unpack[effect](in.operand)
		for i, r := range rows {
			rows[i] = apply(b, r)
		}
	case opDoIf:
		apply := unpack[effect](in.operand)
		for _, i := range b.router.find(rows, in.span) {
			rows[i] = apply(b, rows[i])
		}
	case opLane:
		b.enterLaneAll(uint32(in.other), rows)
	case opHalt:
		b.haltAll(in, rows)
	case opPreempt:
		b.preemptAll(in, rows)
	case opKeepAwake:
		b.keepAllAwake(rows)
	case opMark:
		b.count(in, len(rows))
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

func (b *Block) haltAll(in *instruction, rows []Row) {
	for _, i := range b.router.find(rows, in.span) {
		rows[i] = b.halt(rows[i], in.node)
	}
}

// dropLacking sends on the rows that lack the component that a test compares,
// and returns the others.
func (b *Block) dropLacking(in *instruction, t *rangeTest, rows []Row) []Row {
	q, pages := &b.router, b.Columns[t.column]
	having, lacking := rows[:0], q.spare[:0]
	for _, r := range rows {
		if pages[r.Page()] != nil {
			having = append(having, r)
		} else {
			b.lacks(in.node, r, t.member)
			lacking = append(lacking, r)
		}
	}
	q.park(in.other, lacking)
	return having
}

// act ticks an action for a list. A row that stays in it costs nothing but the
// search for those that do not.
func (b *Block) act(in *instruction, rows []Row) (address, []Row) {
	q, results := &b.router, b.callAll(in, rows)
	unsettled := q.found[:kernel.FindUnsettled(rows, results, in.node, uint8(Running), q.found, b.Upcoming.Take(rows))]
	finished := 0
	for _, i := range unsettled {
		var next address
		rows[i], next = b.settle(in, rows[i], Status(results[i]))
		if Status(results[i]) != Running {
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
	if in.other == exitRunning {
		return nil
	}
	running := 0
	for i, r := range rows {
		rows[running] = r
		running += one(Status(results[i]) == Running)
	}
	return rows[:running]
}

// callAll calls a leaf for all rows, and leaves the results with the router. A row that faults gets the result 0.
func (b *Block) callAll(in *instruction, rows []Row) []uint8 {
	results := b.router.results[:len(rows)]
	batch := in.opcode.batch()
	if in.opcode&opBound == 0 && batch && !b.mapping.mixed {
		b.callBatch((*Call)(in.operand), rows, results[:len(rows):len(rows)], in.opcode.acts())
		return results
	}
	done := 0
	if in.opcode&opBound == 0 && !batch {
		done = b.callEach((*Call)(in.operand), rows, results)
	}
	for done < len(rows) {
		rest := rows[done:]
		if in.opcode&opBound != 0 || batch && b.mapping.mixed {
			rest = rest[:b.alike(in, rest, batch)]
		}
		c, out := b.callFor(in, rest[0]), results[done:][:len(rest):len(rest)]
		if batch {
			b.callBatch(c, rest, out, in.opcode.acts())
			done += len(rest)
		} else {
			done += b.callEach(c, rest, out)
		}
	}
	return results
}

// alike returns how many rows can share the first one's call: they have the same
// parameters, and for a batch the same components.
func (b *Block) alike(in *instruction, rows []Row, batch bool) int {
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
	if (*Call)(in.operand).leaf.Parent != nil {
		return 1 // a child may change the parameters
	}
	params, first, n := &(*Call)(in.operand).leaf.Params, b.Record(rows[0]), 1
	for n < len(rows) && params.sameInputs(first, b.Record(rows[n])) {
		n++
	}
	return n
}

// callEach calls a leaf for one row after another, and returns how many it has
// dealt with: all, unless the last of them panicked.
//
// Some processors hold a load back until they know the addresses of all stores before
// it. Copying eight rows at a time to the stack spares most calls one such wait.
func (b *Block) callEach(c *Call, rows []Row, results []uint8) (done int) {
	var lane int
	defer func() {
		if done += lane; done < len(rows) {
			b.panicked(c.leaf.node, rows[done], recover())
			results[done] = 0
			done++
		}
	}()
	leaf := unpack[eachFunction](c.function)
	for done+8 <= len(rows) {
		eight := *(*[8]Row)(unsafe.Pointer(element(unsafe.SliceData(rows), done)))
		out := (*[8]uint8)(unsafe.Pointer(element(unsafe.SliceData(results), done)))
		call := func(i int) {
			lane = i
			out[i] = leaf(Agent{Block: b, Call: c, Row: eight[i]})
		}
		call(0)
		call(1)
		call(2)
		call(3)
		call(4)
		call(5)
		call(6)
		call(7)
		done += 8
	}
	lane = 0
	for done < len(rows) {
		result := leaf(Agent{Block: b, Call: c, Row: *element(unsafe.SliceData(rows), done)})
		*element(unsafe.SliceData(results), done) = result
		done++
	}
	return done
}

// callBatch calls a batch leaf. A panic or an invalid status fails all its rows.
func (b *Block) callBatch(c *Call, rows []Row, results []uint8, acts bool) {
	returned := false
	defer func() {
		if !returned {
			b.panicked(c.leaf.node, rows[0], recover())
			clear(results)
		}
	}()
	clear(results)
	unpack[batchFunction](c.function)(b.batch(c, &rows[0], len(rows)), results)
	returned = true
	if !acts {
		return
	}
	if i := kernel.FirstInvalid(results); i >= 0 {
		b.badResult(c.leaf.node, rows[i], Status(results[i]))
		clear(results)
	}
}
