package engine

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

// rest gives Running at o for rows.
func (b *Block) rest(o *op, rows []Row) {
	if len(rows) > 0 {
		for _, i := range b.find(rows, o.elsewhere) {
			b.moveTo(o, rows[i])
		}
	}
}

// moveTo makes o the running node of its lane, and halts what it displaces.
func (b *Block) moveTo(o *op, r Row) {
	if r.Cursor() != Nowhere {
		b.halt(r, o)
	}
	*b.cursor(o.lane, r) = o.index
	if o.lane == 0 {
		b.state(r).Status = Running
	}
	b.Rouse(r)
}

// vacate clears the cursor of a row that finishes o, if it rested there. It
// may just as well name a later sibling, which runs on.
func (b *Block) vacate(o *op, r Row) Row {
	if r.Cursor() != o.index {
		return r
	}
	*b.cursor(o.lane, r) = Nowhere
	b.Rouse(r)
	return r.WithCursor(Nowhere)
}

func (b *Block) vacateAll(o *op, rows []Row) {
	for i, r := range rows {
		rows[i] = b.vacate(o, r)
	}
}

// halt stops the nodes that run at the row's cursor, deepest first, except
// those that contain keep. With a nil keep, it stops them all.
func (b *Block) halt(r Row, keep *op) Row {
	// A game can plant a cursor of another tree by writing back an old component.
	if ops := b.Program.ops; int(r.Cursor()) < len(ops) {
		o := &ops[r.Cursor()]
		*b.cursor(o.lane, r) = Nowhere
		b.Rouse(r)
		for o != nil && (keep == nil || !o.contains(keep.index)) {
			b.abandon(o, r)
			if b.Trace == nil {
				o = o.unwind
			} else {
				b.Trace.halted(o, r)
				o = o.parent
			}
		}
	}
	return r.WithCursor(Nowhere)
}

// abandon does what a node owes when it is halted, after its own lane below it.
func (b *Block) abandon(o *op, r Row) {
	switch o.kind {
	case blob.KindAction, blob.KindRequestState:
		b.notifyEnd(o, r, Halted)
	case blob.KindCustom:
		b.haltLanes(o, r)
		b.notifyEnd(o, r, Halted)
	case blob.KindParallel, blob.KindTimer:
		b.haltLanes(o, r)
	case blob.KindSemaphore:
		o.release(b.Record(r))
	case blob.KindFinally:
		top := b.stack.top
		rows := take[Row](b, 1)
		rows[0] = r
		b.cleanUp(o, rows)
		b.stack.top = top
	}
}

// haltSpan halts, up to o, the rows whose cursor lies in span.
func (b *Block) haltSpan(o *op, rows []Row, span kernel.Span) {
	if len(rows) > 0 {
		for _, i := range b.find(rows, span) {
			rows[i] = b.halt(rows[i], o)
		}
	}
}

// preemption names the siblings that an action halts before it starts: those
// under parent that are not under branch.
type preemption struct {
	parent, branch *op
	outer          *preemption
}

func (b *Block) preemptFor(o *op, r Row) Row {
	for p := o.preempt; p != nil; p = p.outer {
		cursor := *b.cursor(p.parent.lane, r)
		if p.parent.contains(cursor) && !p.branch.contains(cursor) {
			b.halt(r.WithCursor(cursor), p.parent)
			// A custom parent can tick a child twice, so an outer sibling may run too.
			r = r.WithCursor(*b.cursor(o.lane, r))
		}
	}
	return r
}

// shielded reports whether an uninterruptible node below o is running.
func (b *Block) shielded(o *op, r Row) bool {
	if !o.span.Holds(r) {
		return false
	}
	running := &b.Program.ops[r.Cursor()]
	if running.shield > int32(o.index) {
		return true
	}
	if running.shields {
		for _, first := range running.lanes {
			inner := r.WithCursor(*b.cursor(first.lane, r))
			if running.descendants().Holds(inner) && b.shielded(o, inner) {
				return true
			}
		}
	}
	return false
}
