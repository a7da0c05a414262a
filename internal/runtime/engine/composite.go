package engine

import "github.com/thicket/thicket/blob"

// resuming ticks a sequence or a selector. Rows that get past the last child
// go to through, and those that a child stops go to stop.
func (b *Block) resuming(o *op, rows []Row, through, stop *list, onFailure bool) {
	n := len(rows)
	current, next := b.list(n), b.list(n)
	// waiting holds the rows that resume at a child still to come.
	var waiting, spare list
	if first := o.children[0]; first.restsBehind {
		waiting, spare = b.list(n), b.list(n)
		splitSpan(rows, first.behind(), &waiting, &current)
		rows = current.rows()
	}
	last := len(o.children) - 1
	for i, child := range o.children[:last] {
		next.n = 0
		b.step(child, rows, &next, stop, onFailure)
		if waiting.n > 0 {
			spare.n = 0
			splitSpan(waiting.rows(), o.children[i+1].span, &next, &spare)
			waiting, spare = spare, waiting
		} else if next.n == 0 {
			return
		}
		current, next = next, current
		rows = current.rows()
	}
	b.step(o.children[last], rows, through, stop, onFailure)
}

// reactive ticks a reactive sequence or selector; see resuming.
func (b *Block) reactive(o *op, rows []Row, through, stop *list, onFailure bool) {
	last := len(o.children) - 1
	next := b.list(len(rows))
	var spare, exposed list
	if last > 1 {
		spare = b.list(len(rows))
	}
	if o.shields {
		exposed = b.list(len(rows))
	}
	for _, child := range o.children[:last] {
		if o.shields && (child.kind != blob.KindGuard || !child.force) {
			exposed.n = 0
			for _, r := range rows {
				skips := r.Cursor() >= child.end && b.shielded(o, r)
				next.pushIf(r, skips)
				exposed.pushIf(r, !skips)
			}
			rows = exposed.rows()
		}
		stopped := stop.n
		b.step(child, rows, &next, stop, onFailure)
		if child.restsBehind && stop.n > stopped {
			top := b.stack.top
			b.haltSpan(o, stop.since(stopped), child.behind())
			b.stack.top = top
		}
		if next.n == 0 {
			return
		}
		rows = next.rows()
		next, spare = list{space: spare.space}, next
	}
	b.step(o.children[last], rows, through, stop, onFailure)
}
