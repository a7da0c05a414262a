package engine

import "math"

// never is the time of what has not happened yet.
const never = math.MinInt64

// later returns t+d for a duration that counts as 0 if negative, without overflow.
func later(t, d int64) int64 {
	if sum := t + max(d, 0); sum >= t {
		return sum
	}
	return math.MaxInt64
}

// startTimer sets o's deadline for the rows that start it.
func (b *Block) startTimer(o *op, rows []Row) {
	for _, i := range b.starting(o, rows) {
		r := rows[i]
		d := b.integer(&o.value, r)
		if o.upper.given {
			upper := max(b.integer(&o.upper, r), 0)
			d, upper = min(max(d, 0), upper), max(d, upper)
			d += int64(b.state(r).Random.Below(uint64(upper-d) + 1))
			b.Rouse(r)
		}
		*field[int64](b, r, o.at) = later(b.Now, d)
		b.openLanes(o, r)
	}
}

// splitDue divides rows by whether o's deadline has passed.
func (b *Block) splitDue(o *op, rows []Row, due, pending *list) {
	flags := take[bool](b, len(rows))
	for i, r := range rows {
		flags[i] = *field[int64](b, r, o.at) <= b.Now
	}
	before := pending.n
	splitFlags(rows, flags, due, pending)
	if b.drowsy {
		for _, r := range pending.since(before) {
			b.wakeAt(r, *field[int64](b, r, o.at))
		}
	}
}

// restUntilDue appends the rows whose deadline has passed to due, and gives
// Running at o for the others.
func (b *Block) restUntilDue(o *op, rows []Row, due *list) {
	pending, before := b.list(len(rows)), due.n
	b.splitDue(o, rows, due, &pending)
	b.vacateAll(o, due.since(before))
	b.rest(o, pending.rows())
}

func (b *Block) wait(o *op, rows []Row, s *list) {
	b.startTimer(o, rows)
	b.restUntilDue(o, rows, s)
}

func (b *Block) delay(o *op, rows []Row, s, f *list) {
	b.startTimer(o, rows)
	due := b.list(len(rows))
	b.restUntilDue(o, rows, &due)
	b.tick(o.children[0], due.rows(), s, f)
}

func (b *Block) timeout(o *op, rows []Row, s, f *list) {
	b.startTimer(o, rows)
	pending, failed := b.list(len(rows)), f.n
	b.splitDue(o, rows, f, &pending)
	b.haltSpan(o, f.since(failed), o.descendants())
	b.tick(o.children[0], pending.rows(), s, f)
}

func (b *Block) timer(o *op, rows []Row, s *list) {
	b.startTimer(o, rows)
	b.tickLane(o.children[0], rows)
	if o.crossed {
		b.reload(rows, o.lane)
	}
	succeeded := s.n
	b.restUntilDue(o, rows, s)
	for _, r := range s.since(succeeded) {
		b.haltLanes(o, r)
	}
}
