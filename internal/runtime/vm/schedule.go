package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// This file chooses how rows are taken through their instructions.

// ShortList is the length below which a list is walked. Only tests change it.
var ShortList = 8

// fewAgents is the size below which a block's lists are walked up to three times
// that length. The processor learns the branches of so few from frame to frame.
const fewAgents = 256

// handful is the size below which a block's agents stay in lists, however short.
// That costs next to nothing, and a small test then shows what a crowd would:
// that agents interleave.
const handful = 12

// Run ticks rows, each with the tree that is installed at its element of trees. The
// rows need the padding of a list. An Exclusive block finishes each row's tick before
// it begins the next. Run returns how many it has ticked: all, unless
// [SharedWrites.Watching] has stopped it.
func (b *Block) Run(rows []Row, trees []uint32) (ticked int) {
	b.ticking, b.short, ticked = true, ShortList, len(rows)
	if len(rows) < handful {
		b.short = 1
	} else if len(rows) < fewAgents {
		b.short *= 3
	}
	switch {
	case len(rows) == 0:
	case b.Exclusive || len(rows) == 1 || b.library.interpreted == 0:
		ticked = b.walkTrees(rows, trees)
	case !uniform(trees):
		b.runGroups(rows, trees)
	default:
		b.runTree(b.library.openings[trees[0]].tree, rows)
	}
	b.ticking = false
	return ticked
}

// RunTraced is Run for one row, of which it records the tick.
func (b *Block) RunTraced(r Row, index uint32, trace *Trace) {
	t := b.library.openings[index].tree
	trace.begin(t.Tree)
	b.ticking, b.Trace, trace.Ticked = true, trace, true
	b.use(t)
	b.tickOne(0, r)
	b.ticking, b.Trace = false, nil
}

// uniform reports whether a list holds one value. It does if it equals itself
// shifted by one, and comparing strings is vectorised.
func uniform(trees []uint32) bool {
	bytes := unsafe.String((*byte)(unsafe.Pointer(&trees[0])), 4*len(trees))
	return bytes[4:] == bytes[:len(bytes)-4]
}

// thinlySpread reports whether the trees have too few rows, on average, for lists to
// repay the sorting. It tells only 64 trees apart.
func (b *Block) thinlySpread(trees []uint32) bool {
	seen, rowsLeft := uint64(0), len(trees)
	for _, tree := range trees {
		bit := uint64(1) << (tree % 64)
		if seen&bit != 0 {
			continue
		}
		seen |= bit
		rowsLeft -= b.short
		if !b.library.openings[tree].testsBatches {
			rowsLeft -= b.short / 3 // its lists gain less
		}
		if rowsLeft < 0 {
			return true
		}
	}
	return false
}

// runGroups ticks rows that have several trees.
func (b *Block) runGroups(rows []Row, trees []uint32) {
	if len(rows) < fewAgents && b.thinlySpread(trees) {
		b.walkTrees(rows, trees)
		return
	}
	b.grouping.each(rows, trees, len(b.library.openings), func(tree uint32, rows []Row) { b.runTree(b.library.openings[tree].tree, rows) })
}

// CountReady returns how many of the first rows are awake, have a tree, and agree with their record.
// Every agent with a record passes here in every frame.
func (b *Block) CountReady(rows []Row, trees []uint32) int {
	openings := b.library.openings
	if len(rows) > 0 && uniform(trees) && int(trees[0]) < len(openings) && openings[trees[0]] != nil && openings[trees[0]].mirrors {
		return countAgreeing(rows, &b.states, Opening{openings[trees[0]]}.pool())
	}
	trees = trees[:len(rows)]
	for i, r := range rows {
		if int(trees[i]) >= len(openings) || openings[trees[i]] == nil {
			return i
		}
		tree, state := Opening{openings[trees[i]]}, b.State(r)
		if state.Flags&value.Asleep != 0 || !tree.Holds(state) {
			return i
		}
		if !tree.Record(state).Agrees(state) && !tree.Lacks(state) {
			return i
		}
	}
	return len(rows)
}

// runTree takes rows through a whole tick of one tree. Only batch leaves make lists faster than generated code.
func (b *Block) runTree(t *Tree, rows []Row) {
	b.use(t)
	b.runScope(rows)
}

func (b *Block) runScope(rows []Row) {
	if b.scope.native != nil && !b.scope.batches {
		b.tickAll(b.walks.push(b), 0, rows)
	} else {
		b.router.run(b.scope.start, rows)
	}
}

// run takes rows of the current tree from an instruction to the end of their tick.
func (q *router) run(at address, rows []Row) {
	b := q.block
	short, profiled := b.short, b.scope.tree.Profile != nil
	if profiled {
		short = 1 // the clock is read once for a list, but for each row of a walk
	}
	for at, rows = q.next(at, rows); len(rows) > 0; {
		in := &b.scope.code.instructions[at]
		// A batch of one costs more than a call for one agent, so batches keep shorter lists.
		if len(rows) < short && (len(rows) < ShortList || !in.opcode.batch()) || q.crowded() {
			b.walk(at, rows)
			at, rows = q.next(program.ExitRunning, nil)
			continue
		}
		at, rows = q.next(q.step(in, rows))
		if profiled && in.opcode != opMark {
			observer{b}.charge(in.node)
		}
	}
}

// countAgreeing is CountReady for one tree that needs records. It takes only what it uses, to keep that in registers.
func countAgreeing(rows []Row, states *Pages, pool *value.Pool) int {
	records, slots := pool.Records, pool.Slots
	for i, r := range rows {
		state := Lineup{states: (*value.State)(states[r.Page()])}.State(r)
		if state.Slot >= slots || state.Flags&value.Asleep != 0 {
			return i
		}
		if !(Record{records.At(state.Slot)}).Agrees(state) {
			return i
		}
	}
	return len(rows)
}
