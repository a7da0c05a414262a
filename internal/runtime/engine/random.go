package engine

import "unsafe"

// exhausted is the pick of a row that has no child left to try.
const exhausted = ^uint32(0)

// route ticks, for each row, the child of o at the position that it picked.
// Rows that picked none are appended to through.
func (b *Block) route(o *op, rows []Row, picks []uint32, through, goOn, stop *list, onFailure bool) {
	top := b.stack.top
	ends := take[uint32](b, len(o.children)+1)
	clear(ends)
	for _, pick := range picks {
		if pick != exhausted {
			ends[pick+1]++
		}
	}
	for i := range o.children {
		ends[i+1] += ends[i]
	}
	sorted := take[Row](b, len(rows))
	for i, pick := range picks {
		if pick == exhausted {
			through.push(rows[i])
			continue
		}
		sorted[ends[pick]] = rows[i]
		ends[pick]++
	}
	start := uint32(0)
	for i, child := range o.children {
		b.step(child, sorted[start:ends[i]], goOn, stop, onFailure)
		start = ends[i]
	}
	b.stack.top = top
}

// resume ticks the running child of o for each row, and returns the rows for
// which none runs.
func (b *Block) resume(o *op, rows []Row, goOn, stop *list, onFailure bool) []Row {
	if !o.rests {
		return rows
	}
	n := len(rows)
	starting, waiting, spare, here := b.list(n), b.list(n), b.list(n), b.list(n)
	splitSpan(rows, o.descendants(), &waiting, &starting)
	for _, child := range o.children {
		if child.rests && waiting.n > 0 {
			here.n, spare.n = 0, 0
			splitSpan(waiting.rows(), child.span, &here, &spare)
			waiting, spare = spare, waiting
			b.step(child, here.rows(), goOn, stop, onFailure)
		}
	}
	starting.add(waiting.rows())
	return starting.rows()
}

func (b *Block) random(o *op, rows []Row, s, f *list) {
	rows = b.resume(o, rows, s, f, false)
	if len(rows) == 0 {
		return
	}
	b.stir(rows)
	picks := take[uint32](b, len(rows))
	for i, r := range rows {
		picks[i] = o.draw(&b.state(r).Random, nil)
	}
	b.route(o, rows, picks, f, s, f, false)
}

// shuffled ticks a random sequence or selector; see resuming. It draws each
// child when it gets there, so it has to store only which ones it has tried.
func (b *Block) shuffled(o *op, rows []Row, through, stop *list, onFailure bool) {
	drawing, next := b.list(len(rows)), b.list(len(rows))
	starting := b.resume(o, rows, &drawing, stop, onFailure)
	for _, r := range starting {
		clear(bytesAt(b.Record(r), o.at, bitsetSize(len(o.children))))
	}
	drawing.add(starting)
	picks := take[uint32](b, drawing.n)
	for drawing.n > 0 {
		b.stir(drawing.rows())
		for i, r := range drawing.rows() {
			picks[i] = o.draw(&b.state(r).Random, b.Record(r))
		}
		next.n = 0
		b.route(o, drawing.rows(), picks[:drawing.n], through, &next, stop, onFailure)
		drawing, next = next, drawing
	}
}

// draw picks a child by weight. Given a record, it leaves out the children
// that are marked there as tried, and marks its pick.
func (o *op) draw(stream *Stream, record unsafe.Pointer) uint32 {
	total := 0.0
	for i := range o.children {
		total += o.share(i, record)
	}
	if total == 0 {
		return exhausted
	}
	// The conversion stops a fused multiply-add, which rounds differently.
	point, pick := float64(stream.Float64()*total), 0
	for i := range o.children {
		if share := o.share(i, record); share > 0 {
			pick = i
			if point -= share; point < 0 {
				break
			}
		}
	}
	if record != nil {
		set, mask := bit(record, o.at, pick)
		*set |= mask
	}
	return uint32(pick)
}

func (o *op) share(child int, record unsafe.Pointer) float64 {
	if record != nil {
		if set, mask := bit(record, o.at, child); *set&mask != 0 {
			return 0
		}
	}
	return o.children[child].weight
}
