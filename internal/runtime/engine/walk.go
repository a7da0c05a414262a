package engine

import "unsafe"

// walker is how far a walk has come, so that it can go on after a leaf's panic.
type walker struct {
	entry address
	// rest holds the rows that have not begun.
	rest []Row
	row  Row
	at   address
}

// walk takes each row from entry to an exit, and returns that of the last.
func (b *Block) walk(entry address, rows []Row) address {
	w := walker{entry: entry, rest: rows[1:], row: rows[0], at: entry}
	for !b.advance(&w) {
		in := &b.code.instructions[w.at]
		if in.opcode == opAct || in.opcode == opActBatch {
			w.row, w.at = b.settle(in, w.row, 0)
		} else {
			w.row, w.at = b.haltIn(in, w.row), in.no
		}
	}
	return w.at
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
func (b *Block) advance(w *walker) (through bool) {
	defer func() {
		if !through && b.code.instructions[w.at].opcode <= opActBatch {
			b.panicked(&b.Program.nodes[b.code.instructions[w.at].node], w.row, recover())
		}
	}()
	instructions := unsafe.SliceData(b.code.instructions)
	for {
		if w.at < firstInstruction {
			if len(w.rest) == 0 {
				return true
			}
			w.row, w.rest, w.at = w.rest[0], w.rest[1:], w.entry
			continue
		}
		in := element(instructions, int(w.at))
		var result uint8
		switch in.opcode {
		case opTest:
			c := b.callFor(in, w.row)
			result = unpack[eachFunction](c.function)(Agent{Block: b, Call: c, Row: w.row})
		case opTestBatch:
			c := b.callFor(in, w.row)
			b.batchCall, b.alone.rows[0], b.alone.results[0] = c, w.row, 0
			unpack[batchFunction](c.function)(Batch{Block: b, Rows: b.alone.rows[:]}, b.alone.results[:])
			result = b.alone.results[0]
		case opCompare:
			t := (*rangeTest)(in.operand)
			first := b.Columns[t.column][w.row.Page()]
			if first == nil {
				b.lacks(in.node, w.row, t.member)
				w.at = in.other
				continue
			}
			result = uint8(one(t.passes(first, w.row)))
		case opAct, opActBatch:
			c := b.callFor(in, w.row)
			if in.opcode == opAct {
				result = unpack[eachFunction](c.function)(Agent{Block: b, Call: c, Row: w.row})
			} else {
				b.batchCall, b.alone.rows[0], b.alone.results[0] = c, w.row, 0
				unpack[batchFunction](c.function)(Batch{Block: b, Rows: b.alone.rows[:]}, b.alone.results[:])
				result = b.alone.results[0]
			}
			if Status(result) == Running && w.row.Cursor() == in.node {
				w.at = in.other
			} else {
				w.row, w.at = b.settle(in, w.row, Status(result))
			}
			continue
		case opBranch:
			w.at = in.no
			if in.span.Holds(w.row) {
				w.at = in.yes
			}
			continue
		case opDecide:
			result = uint8(one(unpack[decision](in.operand)(b, w.row)))
		case opDoIf:
			if in.span.Holds(w.row) {
				w.row = unpack[effect](in.operand)(b, w.row)
			}
			w.at = in.yes
			continue
		case opDo:
			w.row = unpack[effect](in.operand)(b, w.row)
			w.at = in.yes
			continue
		default:
			w.row, w.at = b.stepAside(in, w.row)
			continue
		}
		if result != 0 {
			w.at = in.yes
		} else {
			w.row, w.at = b.haltIn(in, w.row), in.no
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

// callFor returns an instruction's call, with its parameters as r sees them.
func (b *Block) callFor(in *instruction, r Row) *Call {
	if in.bound {
		return b.boundCall(in, r)
	}
	return (*Call)(in.operand)
}

//go:noinline
func (b *Block) boundCall(in *instruction, r Row) *Call {
	return b.agent((*Call)(in.operand).leaf, r).Call
}
