package vm

import (
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// maxLists is how many lists can exist at once. Beyond that, rows are walked.
const maxLists = 32

// router holds the lists that wait at instructions. The earliest instruction goes
// first, so all the lists that can meet at one have met by the time it runs.
type router struct {
	block *Block
	// space is cut into maxLists pieces, each with room for all rows. free holds
	// the starts of those that no list has, and current that of the list at hand.
	space   []Row
	free    [maxLists]int32
	frees   int
	current int32
	// waiting is sorted from the latest instruction to the earliest.
	waiting [maxLists]queue
	lists   int

	// The rest is scratch space for one instruction.
	spare   []Row
	results []uint8
	found   []uint32
}

// queue is the rows that wait at an instruction, as a range of router.space.
type queue struct {
	at         address
	start, end int32
}

// init gives the router room for that many rows, and empties it.
func (q *router) init(rows int) {
	// The odd size keeps the lists from sharing cache sets.
	room := rows + 3*kernel.Pad
	*q = router{block: q.block, space: make([]Row, maxLists*room), spare: make([]Row, room), results: make([]uint8, room), found: make([]uint32, room)}
	q.reset()
}

func (q *router) reset() {
	q.current, q.lists, q.frees = 0, 0, maxLists-1
	for i := range q.frees {
		q.free[i] = int32((q.frees - i) * len(q.spare))
	}
}

// crowded reports whether an instruction might find no room for its lists.
func (q *router) crowded() bool { return q.frees < 3 }

// open returns the list at an instruction, which it begins if need be. That moves
// the lists of earlier instructions.
func (q *router) open(at address) *queue {
	place := q.lists
	for place > 0 && q.waiting[place-1].at <= at {
		place--
		if q.waiting[place].at == at {
			return &q.waiting[place]
		}
	}
	for i := q.lists; i > place; i-- {
		q.waiting[i] = q.waiting[i-1]
	}
	q.lists++
	q.frees--
	start := q.free[q.frees]
	q.waiting[place] = queue{at: at, start: start, end: start}
	return &q.waiting[place]
}

// openBoth returns the lists for an instruction's two ways on.
func (q *router) openBoth(in *instruction) (yes, no *queue) {
	if in.yes > in.no {
		yes = q.open(in.yes)
		return yes, q.open(in.no)
	}
	no = q.open(in.no)
	return q.open(in.yes), no
}

// tail returns the room behind a list.
func (q *router) tail(l *queue) []Row { return q.space[l.end:] }

// park leaves rows to wait at an instruction, behind those that wait there already.
func (q *router) park(at address, rows []Row) {
	if len(rows) > 0 && at >= program.FirstInstruction {
		l := q.open(at)
		l.end += int32(copy(q.tail(l), rows))
	}
}

// parkOne is park for one row.
func (q *router) parkOne(at address, r Row) {
	l := q.open(at)
	q.space[l.end] = r
	l.end++
}

// next returns the list whose turn it is, given one that is at hand. The list is
// empty when all rows are through.
func (q *router) next(at address, rows []Row) (address, []Row) {
	if len(rows) > 0 && at >= program.FirstInstruction {
		if q.lists == 0 || at < q.waiting[q.lists-1].at {
			return at, rows
		}
		q.park(at, rows)
	}
	for q.lists > 0 {
		q.lists--
		l := q.waiting[q.lists]
		q.free[q.frees] = q.current
		q.frees++
		q.current = l.start
		if l.end > l.start && l.at >= program.FirstInstruction {
			return l.at, q.space[l.start:l.end]
		}
	}
	return program.ExitRunning, nil
}

// find returns the positions of the rows whose cursor lies in span.
func (q *router) find(rows []Row, span kernel.Span) []uint32 {
	return q.found[:kernel.FindSpan(rows, span, q.found)]
}
