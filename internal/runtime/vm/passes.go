package vm

import (
	"math"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// This file leads rows into generated code: straight from their pages, from a list, or one by one.

// RunPlain ticks the rows of the first pages in their order, up to one that needs care or has
// no generated code. It returns that row's index, how many it has ticked, and how many of those have a record.
// So a plain loop over compiled trees makes no list. The block must be Exclusive.
func (b *Block) RunPlain(pages int, gate uint32) (next, ticked, records int) {
	w := b.walks.push(b)
	run := plainRun{Walk: w}
	b.ticking, w.end, w.pass.gate, w.pass.openings = true, pages, gate, b.library.openings
	for run.advance(); w.pass.Calling != 0; run.advance() {
		w.pass.rescue()
		run.count()
	}
	b.ticking = false
	b.walks.used--
	return run.row, run.ticked, run.records
}

// plainRun is how far RunPlain has come. Its Walk's end counts pages.
type plainRun struct {
	*Walk
	row, ticked, records int
}

// advance ticks rows until one cannot be, or a leaf panics.
func (run *plainRun) advance() {
	b, p := run.block, &run.pass
	defer p.catch()
	for run.row < run.end*PageRows {
		r := Row(run.row)
		last := b.mapping.last[r.Page()]
		if uint8(r) > last {
			run.row = int(r.Page())*PageRows + PageRows
			continue
		}
		lineup := b.lineup(r.Page())
		state := lineup.State(r)
		if !lineup.Owns(r, state) || !p.Admits(state) || int(state.Tree) >= len(p.openings) {
			return
		}
		tree := Opening{p.openings[state.Tree]}
		if tree.scope == nil || tree.scope.native == nil ||
			!tree.Fits(state) {
			return
		}
		b.scope, p.native, p.last, p.Row = tree.scope, tree.scope.native, last, r.WithCursor(state.Node)
		p.native.tick(p, 0)
		if run.count(); uint8(p.Row) == last {
			run.row = int(p.Row.Page())*PageRows + PageRows
		}
	}
}

// count follows a pass. All its trees have the same leaves, and so agree on whether they need a record.
func (run *plainRun) count() {
	rows := run.pass.Row.Index() + 1 - run.row
	run.row, run.ticked, run.pass.Calling = run.row+rows, run.ticked+rows, 0
	if run.block.scope.mirrors {
		run.records += rows
	}
}

// passOn takes the walk's next row through the current scope's generated code, with those
// that follow it both in the list and in its page.
func (w *Walk) passOn() (exit address) {
	b, p, r := w.block, &w.pass, w.rows[w.next]
	p.native, p.Row, p.last = b.scope.native, r, 0
	if b.depth == 0 && w.end-w.next > 1 {
		// A run that was cut short need not be measured again.
		w.neighbours = max(w.neighbours, w.next+1)
		for first := r.Index() - w.next; w.neighbours < w.end && w.rows[w.neighbours].Index() == first+w.neighbours; {
			w.neighbours++
		}
		p.last, p.gate, p.openings = uint8(min(int(r.Offset())+w.neighbours-w.next, PageRows)-1), gateOf(b.State(r))&0xFFFF, b.library.openings
	}
	if exit = p.try(w.nativeEntry); p.Calling != 0 {
		exit = p.rescue()
	}
	w.next += p.Row.Index() + 1 - r.Index()
	return exit
}

// try runs the generated code. Calling is 0 afterwards, unless a leaf has panicked.
func (p *Pass) try(entry address) (exit address) {
	defer p.catch()
	exit = p.native.tick(p, entry)
	p.Calling = 0
	return exit
}

// catch notes the panic of the leaf at Calling.
func (p *Pass) catch() {
	if p.Calling != 0 {
		in := p.current()
		p.b.panicked(p.Node(int(in.node)), p.Row, recover(), 1, in.opcode.acts())
	}
}

// rescue leaves the rest of a tick to the interpreter after a panic, and returns its exit.
func (p *Pass) rescue() address {
	b, in, source := p.b, p.current(), &p.b.scope.tree.Program.Code.Instructions[p.Calling]
	r, next := b.inLane(p.Node(int(in.node)), p.Row), in.yes
	if p.Calling = 0; source.Op == program.OpScore {
		*value.Within[float64](b.Record(r), source.Cell) = math.NaN()
	} else {
		r, next = b.afterPanic(in, r)
	}
	if next < program.FirstInstruction {
		return next
	}
	return b.walkOne(next, r)
}
