package engine

// openLanes readies the lanes of a node that starts.
func (b *Block) openLanes(o *op, r Row) {
	for _, first := range o.lanes {
		*field[uint16](b, r, first.lane) = Nowhere
	}
}

// haltLanes halts what runs in o's lanes, left to right.
func (b *Block) haltLanes(o *op, r Row) {
	for _, first := range o.lanes {
		if inner := r.WithCursor(*field[uint16](b, r, first.lane)); o.descendants().Holds(inner) {
			b.halt(inner, o)
		}
	}
}

// reload gives rows the cursors of a lane.
func (b *Block) reload(rows []Row, lane uint32) {
	for i, r := range rows {
		rows[i] = r.WithCursor(*b.cursor(lane, r))
	}
}

// tickLane ticks the first node of a lane for rows of the lane above, and
// ignores the result.
func (b *Block) tickLane(first *op, rows []Row) {
	top := b.stack.top
	inner, s, f := b.list(len(rows)), b.list(len(rows)), b.list(len(rows))
	inner.add(rows)
	b.reload(inner.rows(), first.lane)
	b.tick(first, inner.rows(), &s, &f)
	b.stack.top = top
}

func (b *Block) finally(o *op, rows []Row, s, f *list) {
	succeeded, failed := s.n, f.n
	b.tick(o.children[0], rows, s, f)
	b.cleanUp(o, s.since(succeeded))
	b.cleanUp(o, f.since(failed))
}

// cleanUp ticks the clean-up of a finally node once, and halts it if it runs.
func (b *Block) cleanUp(o *op, rows []Row) {
	if len(rows) == 0 {
		return
	}
	for _, r := range rows {
		b.openLanes(o, r)
	}
	b.tickLane(o.children[1], rows)
	if o.children[1].rests {
		for _, r := range rows {
			b.haltLanes(o, r)
		}
	}
}

// tally is the storage of a parallel node. A child that has finished has the
// parallel's own index as its cursor.
type tally struct{ successes, failures uint16 }

var tallyShape = Shape{Size: 4, Align: 2, Fields: []Field{{0, 2, Unsigned}, {2, 2, Unsigned}}}

// decided in tally.successes marks a row that has left the node in this tick.
const decided = 0xFFFF

func (b *Block) parallel(o *op, rows []Row, s, f *list) {
	for _, i := range b.find(rows, o.elsewhere) {
		b.openLanes(o, rows[i])
		*field[tally](b, rows[i], o.at) = tally{}
	}
	n := len(rows)
	active, inner, succeeded, failed := b.list(n), b.list(n), b.list(n), b.list(n)
	active.add(rows)
	for _, child := range o.children {
		inner.n, succeeded.n, failed.n = 0, 0, 0
		for _, r := range active.rows() {
			cursor := *field[uint16](b, r, child.lane)
			inner.pushIf(r.WithCursor(cursor), cursor != o.index)
		}
		b.tick(child, inner.rows(), &succeeded, &failed)

		left := s.n + f.n
		b.count(o, child, succeeded.rows(), tally{successes: 1}, s, f)
		b.count(o, child, failed.rows(), tally{failures: 1}, s, f)
		if s.n+f.n > left {
			undecided := list{space: active.space}
			for _, r := range active.rows() {
				undecided.pushIf(r, field[tally](b, r, o.at).successes != decided)
			}
			active.n = undecided.n
		}
	}
	if o.crossed {
		b.reload(active.rows(), o.lane)
	}
	b.rest(o, active.rows())
}

// count notes that a child of a parallel has finished for rows, and finishes
// the parallel for those where that settles it.
func (b *Block) count(o, child *op, rows []Row, result tally, s, f *list) {
	children := int64(len(o.children))
	for _, r := range rows {
		succeed, fail := min(max(b.integer(&o.value, r), 1), children), max(b.integer(&o.upper, r), 1)
		*field[uint16](b, r, child.lane) = o.index
		t := field[tally](b, r, o.at)
		t.successes += result.successes
		t.failures += result.failures
		b.Rouse(r)
		out := s
		if int64(t.successes) < succeed {
			if int64(t.failures) < fail && children-int64(t.failures) >= succeed {
				continue
			}
			out = f
		}
		t.successes = decided
		b.haltLanes(o, r)
		out.push(b.vacate(o, r.WithCursor(*b.cursor(o.lane, r))))
	}
}
