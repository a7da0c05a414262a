package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Walk is some rows on their way through their ticks, one after another.
type Walk struct {
	rows []Row
	// Rows begin at entry, or if trees is set at the start of their own tree.
	trees []uint32
	entry address
	// next is the position of the first row that has not begun, and end where to stop.
	next, end int
	// row and at say how far the walk had come when a leaf panicked. at is also the last row's exit.
	row Row
	at  address

	// native says that the rows may run generated code, and nativeEntry is where they begin there.
	native      bool
	nativeEntry address
	// neighbours is the end of the rows from next on that are known to lie side by side.
	neighbours int
	pass       Pass

	one   [1]Row
	block *Block
}

// walks is a stack, since Go code ticks subtrees and run nodes tick trees in the middle of a walk.
type walks struct {
	all  []*Walk
	used int
}

func (ws *walks) push(b *Block) *Walk {
	if ws.used == len(ws.all) {
		ws.all = append(ws.all, &Walk{block: b, pass: Pass{Rules: Rules{b}}})
	}
	w := ws.all[ws.used]
	ws.used++
	w.trees, w.next, w.at = nil, 0, program.ExitRunning
	w.native, w.nativeEntry, w.neighbours, w.pass.Calling = false, 0, 0, 0
	return w
}

// interrupt lets the outermost walk begin no further row.
func (ws *walks) interrupt() {
	if ws.used > 0 {
		ws.all[0].end, ws.all[0].pass.last = 0, 0
	}
}

// walk takes each row from entry to an exit, in the interpreter.
func (b *Block) walk(entry address, rows []Row) {
	w := b.walks.push(b)
	w.entry, w.rows = entry, rows
	w.finish()
}

// walkOne is walk for one row, and returns its exit.
func (b *Block) walkOne(entry address, r Row) address {
	w := b.walks.push(b)
	w.one[0] = r
	w.entry, w.rows = entry, w.one[:]
	return w.finish()
}

// tickAll takes rows through the current tree, from one of its program's addresses or with 0 from its start.
func (b *Block) tickAll(w *Walk, entry address, rows []Row) address {
	w.entry, w.rows, w.nativeEntry, w.native = b.scope.start, rows, entry, true
	if entry != 0 {
		w.entry = b.scope.code.of[entry]
	}
	return w.finish()
}

// tickOne is tickAll for one row.
func (b *Block) tickOne(entry address, r Row) address {
	w := b.walks.push(b)
	w.one[0] = r
	return b.tickAll(w, entry, w.one[:])
}

// tickNested ticks a subtree in its own lane, for a caller that is Go code.
func (b *Block) tickNested(n *program.Node, r Row) value.Status {
	exit := b.scope.code.nested[n.Index]
	if exit >= program.FirstInstruction {
		exit = b.tickOne(exit, b.inLane(n, r))
	}
	return [...]value.Status{program.ExitRunning: value.Running, program.ExitSuccess: value.Success, program.ExitFailure: value.Failure}[exit]
}

// walkTrees takes each row through a whole tick of its own tree, and returns how many it has begun.
func (b *Block) walkTrees(rows []Row, trees []uint32) int {
	w := b.walks.push(b)
	w.rows, w.trees, w.native = rows, trees, true
	// A system profiles all its trees or none, and openings lead to plain code.
	if b.scope = b.library.openings[trees[0]]; b.scope.tree.Profile == nil {
		w.finish()
		return w.next
	}
	for w.end = len(rows); w.next < w.end; w.next++ {
		b.use(b.library.openings[trees[w.next]].tree)
		b.tickOne(0, rows[w.next])
	}
	b.walks.used--
	return w.next
}

// finish takes all rows through, and the walk off the stack. It returns the last row's exit.
func (w *Walk) finish() address {
	b := w.block
	for w.end = len(w.rows); !w.advance(); {
		w.row, w.at = b.afterPanic(&b.scope.code.instructions[w.at], w.row)
	}
	b.walks.used--
	return w.at
}

// caught notes the panic of the leaf at an instruction, and where the walk goes on.
func (w *Walk) caught(in *instruction, r Row, cause any) {
	b := w.block
	w.at, w.row = b.scope.code.addressOf(in), r
	b.panicked(&b.scope.tree.Nodes[in.node], r, cause, 1, in.opcode.acts())
}

// advance walks until all rows are through, or until the leaf at w.at panics.
//
// It is written for few instructions and few jumps. The tests have loops of their
// own, since they tend to follow one another.
func (w *Walk) advance() (through bool) {
	b := w.block
	code := b.scope.first
	at, r := w.at, w.row
	// What the deferred function reads has to stay in memory, so in is not among it.
	var in, calling *instruction
	defer func() {
		if calling != nil {
			w.caught(calling, r, recover())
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
	settle := func(result value.Status) {
		if at = in.other; result != value.Running || r.Cursor() != in.node {
			r, at = b.afterAction(in, r, result)
		}
	}
	callEach := func() uint8 {
		c := (*LeafCall)(in.operand)
		calling = in
		result := unpack[eachFunction](c.function)(Agent{Block: b, Call: c, Row: r})
		in, calling = calling, nil
		return result
	}
	for {
		if at < program.FirstInstruction {
			next := w.next
			if next >= w.end {
				w.at = at
				return true
			}
			r, at = *element(unsafe.SliceData(w.rows), next), w.entry
			s := b.scope
			if w.trees != nil {
				s = *element(unsafe.SliceData(b.library.openings), int(*element(unsafe.SliceData(w.trees), next)))
				b.scope, code, at = s, s.first, s.start
			}
			if s.native != nil && w.native {
				at = w.passOn()
				continue
			}
			w.next = next + 1
		}
		jump(at)
		for in.opcode == opTest {
			fork(callEach() != 0)
		}
		if in.opcode == opAct {
			settle(value.Status(callEach()))
			continue
		}
		for in.opcode == opCompare {
			t := (*rangeTest)(in.operand)
			switch first := b.Columns[t.column%MaxColumns][r.Page()]; {
			case first == nil:
				b.lacks(&b.scope.tree.Nodes[in.node], r, t.member)
				jump(in.other)
			case t.isFloat32():
				fork(t.holds(float64(*(*float32)(t.field(first, r)))))
			default:
				fork(t.holds(t.number(t.field(first, r))))
			}
		}
		switch in.opcode {
		case opExit, opTest, opAct:
		case opHas:
			fork(b.Component((*value.Member)(in.operand).Column, r) != nil)
		case opBranch:
			if at = in.no; in.span.Holds(r) {
				at = in.yes
			}
		case opVariable:
			fork((*variableTest)(in.operand).passes(b, r))
		case opDue:
			fork(Rules{b}.Due(r, value.Within[int64](b.Record(r), uint32(in.other))))
		case opLane:
			r, at = r.WithCursor(*b.cursor(uint32(in.other), r)), in.yes
		case opCheck:
			if v, ok := unpack[evaluator](in.operand)(b, r); ok {
				fork(v.X != 0)
			} else {
				at = in.other
			}
		case opDecide:
			fork(unpack[decision](in.operand)(b, r))
		case opDoIf:
			if in.span.Holds(r) {
				r = unpack[effect](in.operand)(b, r)
			}
			at = in.yes
		case opDo:
			r, at = unpack[effect](in.operand)(b, r), in.yes
		case opActBatch:
			calling, b.alone.row, b.alone.result[0] = in, r, 0
			c := (*LeafCall)(in.operand)
			unpack[batchFunction](c.function)(b.batch(c, &b.alone.row, 1), b.alone.result[:])
			in, calling = calling, nil
			settle(value.Status(b.alone.result[0]))
		case opTestBatch, opTest | opBound, opTestBatch | opBound, opAct | opBound, opActBatch | opBound:
			calling = in
			result := b.callLeaf(in, r)
			if calling = nil; in.opcode.acts() {
				settle(value.Status(result))
			} else {
				fork(result != 0)
			}
		default:
			r, at = w.stepAside(in, r)
		}
	}
}

// stepAside runs the rarer instructions for one row.
func (w *Walk) stepAside(in *instruction, r Row) (Row, address) {
	switch b := w.block; in.opcode {
	case opHalt:
		r = b.haltIn(in, r)
	case opWake:
		b.KeepAwake(r)
	case opMark:
		observer{b}.mark(in, r)
	case opCall:
		r, result := caller{b}.tick(in, r)
		return r, [...]address{program.ExitRunning, value.Success: in.yes, value.Failure: in.no, value.Running: in.other}[result]
	case opSuspend:
		if !b.Exclusive {
			b.suspend(in.yes, r)
			return r, program.ExitRunning
		}
	}
	return r, in.yes
}

// callLeaf calls the leaf of any instruction that has one, for one row.
func (b *Block) callLeaf(in *instruction, r Row) uint8 {
	c := b.callFor(in, r)
	if !in.opcode.batch() {
		return unpack[eachFunction](c.function)(Agent{Block: b, Call: c, Row: r})
	}
	b.alone.row, b.alone.result[0] = r, 0
	unpack[batchFunction](c.function)(b.batch(c, &b.alone.row, 1), b.alone.result[:])
	return b.alone.result[0]
}

// callFor returns an instruction's call, with its parameters as r sees them.
func (b *Block) callFor(in *instruction, r Row) *LeafCall {
	c := (*LeafCall)(in.operand)
	if in.opcode&opBound != 0 {
		return b.agent(c.leaf, &c.leaf.Params, r).Call
	}
	return c
}

// afterPanic fails the leaf of an instruction, and returns where the agent goes next.
func (b *Block) afterPanic(in *instruction, r Row) (Row, address) {
	if in.opcode.acts() {
		return b.afterAction(in, r, 0)
	}
	return b.haltIn(in, r), in.no
}
