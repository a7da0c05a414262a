package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm/kernel"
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

// Run ticks rows, each with the program that is installed at its element of
// trees. The rows need the padding of a list. An Exclusive block finishes
// each row's tick before it begins the next.
func (b *Block) Run(rows []Row, trees []uint32) {
	b.ticking, b.short = true, ShortList
	if len(rows) < handful {
		b.short = 1
	} else if len(rows) < fewAgents {
		b.short *= 3
	}
	switch {
	case len(rows) == 0:
	case b.Exclusive || len(rows) == 1:
		b.walkTrees(rows, trees)
	case !uniform(trees):
		b.runGroups(rows, trees)
	default:
		b.runTree(b.program(trees[0]), rows)
	}
	b.ticking = false
}

// RunTraced is Run for one row, of which it records the tick.
func (b *Block) RunTraced(r Row, tree uint32, trace *Trace) {
	rows := [1]Row{r}
	trace.begin(b.program(tree).Tree)
	b.ticking, b.Trace, trace.Ticked = true, trace, true
	b.use(b.program(tree))
	b.walk(b.code.start, rows[:])
	b.ticking, b.Trace = false, nil
}

// CountReady returns how many of the first rows are awake and have their own
// record, as long as they have the first one's tree.
func (b *Block) CountReady(rows []Row, trees []uint32) int {
	if len(rows) == 0 || int(trees[0]) >= b.Trees() || b.program(trees[0]) == nil {
		return 0
	}
	tree, pool := trees[0], &b.program(trees[0]).Pool
	base, stride, slots := pool.base(), pool.stride, pool.Slots()
	for i, r := range rows {
		state := b.state(r)
		if *element(&trees[0], i) != tree || state.Flags&Asleep != 0 || state.Slot >= slots ||
			(*Entity)(unsafe.Add(base, uintptr(state.Slot)*stride)).Bits() != state.Owner.Bits() {
			return i
		}
	}
	return len(rows)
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
		if !b.openings[tree].testsBatches {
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
	b.grouping.each(rows, trees, func(tree uint32, rows []Row) {
		p := b.program(tree)
		p.prefetch(len(rows))
		b.runTree(p, rows)
	})
}

// prefetch asks for all of a large program, if that many rows will visit a good part
// of it. The rest of a game's frame has pushed it out of the cache, and a walk would
// wait for one line after another.
func (p *Program) prefetch(rows int) {
	const large, visitsOfARow = 32, 32
	all := p.plain.instructions
	if len(all) < large || len(all) > visitsOfARow*rows {
		return
	}
	kernel.Prefetch(unsafe.Pointer(&all[0]), uintptr(len(all))*unsafe.Sizeof(all[0]))
	for _, calls := range p.packedCalls {
		kernel.Prefetch(unsafe.Pointer(&calls[0]), uintptr(len(calls)))
	}
}

func (b *Block) runTree(p *Program, rows []Row) {
	b.use(p)
	b.run(b.code.start, rows)
}

// run takes rows of the current program from an instruction to the end of their tick.
func (b *Block) run(at address, rows []Row) {
	short, q := b.short, &b.router
	profiled := b.Program.Profile != nil
	if profiled {
		short = 1 // the clock is read once for a list, but for each row of a walk
	}
	for at, rows = q.next(at, rows); len(rows) > 0; {
		in := &b.code.instructions[at]
		// A batch of one costs more than a call for one agent, so batches keep shorter lists.
		if len(rows) < short && (len(rows) < ShortList || !in.opcode.batch()) || q.crowded() {
			b.walk(at, rows)
			at, rows = q.next(exitRunning, nil)
			continue
		}
		at, rows = q.next(b.step(in, rows))
		if profiled && in.opcode != opMark {
			b.lap(in.node)
		}
	}
}
