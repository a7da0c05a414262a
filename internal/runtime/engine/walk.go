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
// The tests have loops of their own, since they tend to follow one another. That
// spares the processor a jump through the switch, which it must predict.
func (b *Block) advance(w *walker) (through bool) {
	defer func() {
		if !through && b.code.instructions[w.at].opcode.callsLeaf() {
			b.panicked(&b.Program.nodes[b.code.instructions[w.at].node], w.row, recover())
		}
	}()
	code := unsafe.SliceData(b.code.instructions)
	in := element(code, int(w.at))
	jump := func(to address) {
		w.at = to
		in = element(code, int(to))
	}
	// fork goes on after a test.
	fork := func(passed bool) {
		if passed {
			jump(in.yes)
			return
		}
		if in.span.Holds(w.row) {
			w.row = b.halt(w.row, in.node)
		}
		jump(in.no)
	}
	for {
		switch in.opcode {
		case opExit:
			i := w.next
			if i >= len(w.rows) {
				return true
			}
			w.next, w.row = i+1, w.rows[i]
			if w.trees == nil {
				jump(w.entry)
				continue
			}
			b.use(b.Programs[w.trees[i]])
			code = unsafe.SliceData(b.code.instructions)
			jump(b.code.start)
		case opTest:
			for more := true; more; more = in.opcode == opTest {
				c := (*Call)(in.operand)
				fork(unpack[func(Agent) bool](c.function)(Agent{Block: b, Call: c, Row: w.row}))
			}
		case opTestBatch:
			for more := true; more; more = in.opcode == opTestBatch {
				fork(b.callAlone((*Call)(in.operand), w.row) != 0)
			}
		case opCompare:
			for more := true; more; more = in.opcode == opCompare {
				t := (*rangeTest)(in.operand)
				first := b.Columns[t.column][w.row.Page()]
				if first == nil {
					b.lacks(in.node, w.row, t.member)
					jump(in.other)
					break
				}
				fork(t.passes(first, w.row))
			}
		case opAct, opActBatch, opAct | opBound, opActBatch | opBound:
			var result Status
			if c := b.callFor(in, w.row); in.opcode.batch() {
				result = Status(b.callAlone(c, w.row))
			} else {
				result = unpack[func(Agent) Status](c.function)(Agent{Block: b, Call: c, Row: w.row})
			}
			next := in.other
			if result != Running || w.row.Cursor() != in.node {
				w.row, next = b.settle(in, w.row, result)
			}
			jump(next)
		case opTest | opBound:
			c := b.boundCall(in, w.row)
			fork(unpack[func(Agent) bool](c.function)(Agent{Block: b, Call: c, Row: w.row}))
		case opTestBatch | opBound:
			fork(b.callAlone(b.boundCall(in, w.row), w.row) != 0)
		case opBranch:
			if in.span.Holds(w.row) {
				jump(in.yes)
			} else {
				jump(in.no)
			}
		case opDecide:
			fork(unpack[decision](in.operand)(b, w.row))
		case opDoIf:
			if in.span.Holds(w.row) {
				w.row = unpack[effect](in.operand)(b, w.row)
			}
			jump(in.yes)
		case opDo:
			w.row = unpack[effect](in.operand)(b, w.row)
			jump(in.yes)
		default:
			var next address
			w.row, next = b.stepAside(in, w.row)
			jump(next)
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
	case opSuspend:
		if !b.Exclusive {
			b.suspend(in.yes, r)
			return r, exitRunning
		}
	}
	return r, in.yes
}

// callAlone calls a batch leaf for a batch of one.
func (b *Block) callAlone(c *Call, r Row) uint8 {
	a := &b.alone
	b.batchCall, a.rows[0], a.results[0] = c, r, 0
	unpack[batchFunction](c.function)(Batch{Block: b, Rows: a.rows[:]}, a.results[:])
	return a.results[0]
}

// callFor returns an instruction's call, with its parameters as r sees them.
func (b *Block) callFor(in *instruction, r Row) *Call {
	if in.opcode&opBound != 0 {
		return b.boundCall(in, r)
	}
	return (*Call)(in.operand)
}

// boundCall is kept apart so that callFor can be inlined.
//
//go:noinline
func (b *Block) boundCall(in *instruction, r Row) *Call {
	return b.agent((*Call)(in.operand).leaf, r).Call
}
