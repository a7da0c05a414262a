package engine

import (
	"fmt"

	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

func (b *Block) condition(o *op, rows []Row, s, f *list) {
	b.stir(rows)
	pass := take[bool](b, len(rows))
	clear(pass)
	call(b, o, o.leaf, o.leaf.Test, rows, pass, false)
	splitFlags(rows, pass, s, f)
}

func (b *Block) gatedAction(o *op, rows []Row, s, f *list) {
	admitted := b.list(len(rows))
	if b.condition(o, rows, &admitted, f); admitted.n > 0 {
		b.action(o, admitted.rows(), s, f)
	}
}

// action ticks an action or a custom parent. A row that stays in it costs
// nothing but the search for those that do not.
func (b *Block) action(o *op, rows []Row, s, f *list) {
	leaf := o.leaf
	if !leaf.Quiet {
		b.stir(rows)
	}
	if o.preempt != nil || o.running != nil || o.lanes != nil {
		for _, i := range b.find(rows, o.elsewhere) {
			rows[i] = b.begin(o, rows[i])
		}
	}
	if leaf.clock != 0 {
		for _, r := range rows {
			field[runClock](b, r, leaf.clock).ticks++
		}
	}

	results := take[Status](b, len(rows))
	clear(results)
	call(b, o, leaf, leaf.Act, rows, results, 0)
	if o.crossed {
		b.reload(rows, o.lane)
	}

	unsettled := take[uint32](b, len(rows))
	n := kernel.FindUnsettled(rows, Recast[uint8](results), o.index, uint8(Running), unsettled[:cap(unsettled)])
	if leaf.Batch {
		for _, i := range unsettled[:n] {
			if !results[i].valid() {
				b.badResult(o, rows[i], results[i])
				b.failAll(o, rows, f)
				return
			}
		}
	}
	for _, i := range unsettled[:n] {
		switch r := rows[i]; results[i] {
		case Running:
			b.moveTo(o, r)
		case Success:
			s.push(b.finish(o, r, Succeeded))
		case Failure:
			f.push(b.finish(o, r, Failed))
		default:
			b.badResult(o, r, results[i])
			f.push(b.finish(o, r, Faulted))
		}
	}
}

func (s Status) valid() bool { return s-Success <= Running-Success }

// badResult reports an invalid status, unless a panic in o is the known cause.
func (b *Block) badResult(o *op, r Row, result Status) {
	if b.unreported(o) {
		b.fault(o, r, fmt.Errorf("the leaf gave %d, which is no status", result), nil)
	}
}

func (b *Block) failAll(o *op, rows []Row, f *list) {
	for _, r := range rows {
		f.push(b.finish(o, r, Faulted))
	}
}

// begin prepares the start of an action or a custom parent.
func (b *Block) begin(o *op, r Row) Row {
	r = b.preemptFor(o, r)
	leaf := o.leaf
	if leaf.Memory.Size > 0 && !leaf.KeepMemory {
		clear(bytesAt(b.Record(r), leaf.MemoryOffset, leaf.Memory.Size))
	}
	if leaf.clock != 0 {
		*field[runClock](b, r, leaf.clock) = runClock{start: b.Now}
	}
	b.openLanes(o, r)
	return r
}

// finish ends the run of an action or a custom parent.
func (b *Block) finish(o *op, r Row, why Outcome) Row {
	if o.lanes != nil {
		b.haltLanes(o, r)
	}
	if o.leaf.End != nil {
		b.notifyEnd(o, r, why)
	}
	return b.vacate(o, r)
}
