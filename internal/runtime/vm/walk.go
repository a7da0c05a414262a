package vm

import "unsafe"

// walker is how far a walk has come, so that it can go on after a leaf's panic.
type walker struct {
	rows []Row
	// next is the position of the first row that has not begun.
	next int
	// Rows begin at entry, or if trees is set at the start of their own program.
	entry address
	trees []uint32

	row Row
	at  address
}

// walk takes each row from entry to an exit, and returns that of the last.
func (b *Block) walk(entry address, rows []Row) address {
	w := walker{rows: rows, entry: entry}
	for !b.advance(&w) {
		b.failLeaf(&w)
	}
	return w.at
}

// walkTrees takes each row through a whole tick of its own tree.
func (b *Block) walkTrees(rows []Row, trees []uint32) {
	// A system profiles all its programs or none, and openings lead to plain code.
	if b.program(trees[0]).Profile != nil {
		for i, tree := range trees {
			b.use(b.program(tree))
			b.walk(b.code.start, rows[i:i+1])
		}
		return
	}
	b.scope = b.openings[trees[0]].scope
	w := walker{rows: rows, trees: trees}
	for !b.advance(&w) {
		b.failLeaf(&w)
	}
}

// failLeaf takes a walk past the leaf that has panicked.
func (b *Block) failLeaf(w *walker) {
	in := &b.code.instructions[w.at]
	if in.opcode.acts() {
		w.row, w.at = b.settle(in, w.row, 0)
	} else {
		w.row, w.at = b.haltIn(in, w.row), in.no
	}
}

// tickNested ticks a subtree in its own lane, for a caller that is Go code.
func (b *Block) tickNested(n *node, r Row) Status {
	rows := [1]Row{b.inLane(n, r)}
	return [...]Status{exitRunning: Running, exitSuccess: Success, exitFailure: Failure}[b.walk(b.code.nested[n], rows[:])]
}

// haltIn halts what runs for the row, if that lies in the instruction's span.
func (b *Block) haltIn(in *instruction, r Row) Row {
	if in.span.Holds(r) {
		return b.halt(r, in.node)
	}
	return r
}

// advance walks until all rows are through, or until the leaf at w.at panics.
//
// It is written for few instructions and few jumps. The tests have loops of their
// own, since they tend to follow one another.
func (b *Block) advance(w *walker) (through bool) {
	code := unsafe.SliceData(b.code.instructions)
	at, r, next := w.at, w.row, w.next
	// What the deferred function reads has to stay in memory, so in is not among it.
	var in, calling *instruction
	defer func() {
		if calling != nil {
			w.at, w.row, w.next = b.code.addressOf(calling), r, next
			b.panicked(&b.Program.nodes[calling.node], r, recover())
		}
	}()
	jump := func(to address) { at, in = to, element(code, int(to)) }
	// fork goes on after a test.
	fork := func(passed bool) {
		if passed {
			jump(in.yes)
			return
		}
		if in.span.Holds(r) {
			r = b.halt(r, in.node)
		}
		jump(in.no)
	}
	// settle goes on after an action.
	settle := func(result Status) {
		if at = in.other; result != Running || r.Cursor() != in.node {
			r, at = b.settle(in, r, result)
		}
	}
	callEach := func() uint8 {
		c := (*Call)(in.operand)
		calling = in
		result := unpack[eachFunction](c.function)(Agent{Block: b, Call: c, Row: r})
		in, calling = calling, nil
		return result
	}
	callAlone := func() uint8 {
		c := (*Call)(in.operand)
		calling, b.alone.row, b.alone.result[0] = in, r, 0
		unpack[batchFunction](c.function)(b.batch(c, &b.alone.row, 1), b.alone.result[:])
		in, calling = calling, nil
		return b.alone.result[0]
	}
	for {
		if at < firstInstruction {
			if uint(next) >= uint(len(w.rows)) {
				w.at = at
				return true
			}
			r, at = w.rows[next], w.entry
			if w.trees != nil {
				o := element(unsafe.SliceData(b.openings), int(*element(unsafe.SliceData(w.trees), next)))
				b.scope, code, at = o.scope, o.instructions, o.start
			}
			next++
		}
		jump(at)
		for in.opcode == opTest {
			fork(callEach() != 0)
		}
		if in.opcode == opAct {
			settle(Status(callEach()))
			continue
		}
		for in.opcode == opTestBatch {
			fork(callAlone() != 0)
		}
		for in.opcode == opCompare {
			t := (*rangeTest)(in.operand)
			switch first := b.Columns[in.column][r.Page()]; {
			case first == nil:
				b.lacks(in.node, r, t.member)
				jump(in.other)
			case t.isFloat32():
				fork(t.holds(float64(*(*float32)(t.field(first, r)))))
			default:
				fork(t.holds(t.number(t.field(first, r))))
			}
		}
		if in.opcode == opActBatch {
			settle(Status(callAlone()))
			continue
		}
		switch in.opcode {
		case opExit, opTest, opAct, opTestBatch:
		case opHas:
			for in.opcode == opHas {
				fork(b.Columns[(*Member)(in.operand).Column][r.Page()] != nil)
			}
		case opBranch:
			if at = in.no; in.span.Holds(r) {
				at = in.yes
			}
		case opVariable:
			fork((*variableTest)(in.operand).passes(b, r))
		case opDue:
			fork(b.hasCome(r, *field[int64](b, r, uint32(in.other))))
		case opLane:
			r, at = r.WithCursor(*b.cursor(uint32(in.other), r)), in.yes
		case opDecide:
			fork(unpack[decision](in.operand)(b, r))
		case opDoIf:
			if in.span.Holds(r) {
				r = unpack[effect](in.operand)(b, r)
			}
			at = in.yes
		case opDo:
			r, at = unpack[effect](in.operand)(b, r), in.yes
		case opTest | opBound, opTestBatch | opBound, opAct | opBound, opActBatch | opBound:
			calling = in
			result := b.callBound(in, r)
			if calling = nil; in.opcode.acts() {
				settle(Status(result))
			} else {
				fork(result != 0)
			}
		default:
			r, at = b.stepAside(in, r)
		}
	}
}

// stepAside runs the rarer instructions for one row.
func (b *Block) stepAside(in *instruction, r Row) (Row, address) {
	switch in.opcode {
	case opHalt:
		r = b.haltIn(in, r)
	case opKeepAwake:
		b.KeepAwake(r)
	case opMark:
		b.mark(in, r)
	case opPreempt:
		b.preemptAll(in, []Row{r})
	case opCall:
		return b.callOne(in, r)
	case opSuspend:
		if !b.Exclusive {
			b.suspend(in.yes, r)
			return r, exitRunning
		}
	}
	return r, in.yes
}

// callBound calls a leaf whose parameters follow variables, for one row.
func (b *Block) callBound(in *instruction, r Row) uint8 {
	c := b.callFor(in, r)
	if !in.opcode.batch() {
		return unpack[eachFunction](c.function)(Agent{Block: b, Call: c, Row: r})
	}
	b.alone.row, b.alone.result[0] = r, 0
	unpack[batchFunction](c.function)(b.batch(c, &b.alone.row, 1), b.alone.result[:])
	return b.alone.result[0]
}

// callFor returns an instruction's call, with its parameters as r sees them.
func (b *Block) callFor(in *instruction, r Row) *Call {
	c := (*Call)(in.operand)
	if in.opcode&opBound != 0 {
		return b.agent(c.leaf, r).Call
	}
	return c
}
