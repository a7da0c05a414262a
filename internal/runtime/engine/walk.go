package engine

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
// It is written for few instructions. The tests have loops of their own, since
// they tend to follow one another, which spares the jump through the switch.
func (b *Block) advance(w *walker) (through bool) {
	code := unsafe.SliceData(b.code.instructions)
	in, r, next := element(code, int(w.at)), w.row, w.next
	defer func() {
		w.at = address((uintptr(unsafe.Pointer(in)) - uintptr(unsafe.Pointer(code))) / unsafe.Sizeof(*in))
		w.row, w.next = r, next
		if in.opcode.callsLeaf() {
			b.panicked(&b.Program.nodes[in.node], r, recover())
		}
	}()
	jump := func(to address) {
		in = (*instruction)(unsafe.Add(unsafe.Pointer(code), uintptr(to)*unsafe.Sizeof(*in)))
	}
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
		to := in.other
		if result != Running || r.Cursor() != in.node {
			r, to = b.settle(in, r, result)
		}
		jump(to)
	}
	callAlone := func(c *Call) uint8 {
		b.alone.row, b.alone.result[0] = r, 0
		unpack[batchFunction](c.function)(b.batch(c, &b.alone.row, 1), b.alone.result[:])
		return b.alone.result[0]
	}
	for {
		for in.opcode == opExit {
			if uint(next) >= uint(len(w.rows)) {
				return true
			}
			r = w.rows[next]
			if w.trees == nil {
				jump(w.entry)
			} else {
				b.use(b.Programs[*element(unsafe.SliceData(w.trees), next)])
				code = unsafe.SliceData(b.code.instructions)
				jump(b.code.start)
			}
			next++
		}
		for in.opcode == opTest {
			c := (*Call)(in.operand)
			fork(unpack[func(Agent) bool](c.function)(Agent{Block: b, Call: c, Row: r}))
		}
		if in.opcode == opAct {
			c := (*Call)(in.operand)
			settle(unpack[func(Agent) Status](c.function)(Agent{Block: b, Call: c, Row: r}))
			continue
		}
		for in.opcode == opTestBatch {
			fork(callAlone((*Call)(in.operand)) != 0)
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
			settle(Status(callAlone((*Call)(in.operand))))
			continue
		}
		switch in.opcode {
		case opExit, opTest, opAct, opTestBatch:
		case opHas:
			for in.opcode == opHas {
				fork(b.Columns[(*Member)(in.operand).Column][r.Page()] != nil)
			}
		case opBranch:
			if in.span.Holds(r) {
				jump(in.yes)
			} else {
				jump(in.no)
			}
		case opVariable:
			fork((*variableTest)(in.operand).passes(b, r))
		case opDue:
			fork(b.hasCome(r, *field[int64](b, r, uint32(in.other))))
		case opLane:
			r = r.WithCursor(*b.cursor(uint32(in.other), r))
			jump(in.yes)
		case opDecide:
			fork(unpack[decision](in.operand)(b, r))
		case opDoIf:
			if in.span.Holds(r) {
				r = unpack[effect](in.operand)(b, r)
			}
			jump(in.yes)
		case opDo:
			r = unpack[effect](in.operand)(b, r)
			jump(in.yes)
		default:
			var to address
			r, to = b.stepAside(in, r)
			jump(to)
		}
	}
}

// stepAside runs the rarer instructions for one row.
func (b *Block) stepAside(in *instruction, r Row) (Row, address) {
	switch in.opcode {
	case opTest | opBound, opTestBatch | opBound:
		if b.callBound(in, r) == 0 {
			return b.haltIn(in, r), in.no
		}
	case opAct | opBound, opActBatch | opBound:
		return b.settle(in, r, Status(b.callBound(in, r)))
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
