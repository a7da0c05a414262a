package engine

// repeatBudget is how many same-tick repeats an agent has in one tick.
const repeatBudget = 1000

// spendRepeat takes one from the row's budget, if any is left.
func (b *Block) spendRepeat(r Row) bool {
	spent := &b.repeats[r.Index()]
	if *spent >= repeatBudget {
		return false
	}
	*spent++
	return true
}

func (b *Block) untilFail(o *op, rows []Row, s *list) {
	again, succeeded := b.list(len(rows)), s.n
	b.tick(o.children[0], rows, &again, s)
	b.vacateAll(o, s.since(succeeded))
	b.rest(o, again.rows())
}

// loop ticks a repeat or a retry. Rows that reach the count go to through, and
// those that the child stops go to stop.
func (b *Block) loop(o *op, rows []Row, through, stop *list, onFailure bool) {
	if o.value.given {
		for _, i := range b.starting(o, rows) {
			*field[int64](b, rows[i], o.at) = 0
		}
	}
	n, stopped := len(rows), stop.n
	counted, again, yielding := b.list(n), b.list(n), b.list(n)
	for len(rows) > 0 {
		counted.n = 0
		b.step(o.children[0], rows, &counted, stop, onFailure)
		again.n = 0
		for _, r := range counted.rows() {
			switch {
			case o.value.given && b.countRun(o, r):
				through.push(b.vacate(o, r))
			case o.sameTick && b.spendRepeat(r):
				again.push(r)
			default:
				yielding.push(r)
			}
		}
		rows = again.rows()
	}
	b.vacateAll(o, stop.since(stopped))
	b.rest(o, yielding.rows())
}

// countRun counts one run of a loop's child, and reports whether it was the last.
func (b *Block) countRun(o *op, r Row) bool {
	runs := field[int64](b, r, o.at)
	*runs++
	b.Rouse(r)
	return *runs >= b.integer(&o.value, r)
}
