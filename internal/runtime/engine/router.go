package engine

import "github.com/thicket/thicket/internal/runtime/engine/kernel"

// router holds the lists that wait at instructions. The earliest instruction goes
// first, so all the lists that can meet at one have met by the time it runs.
type router struct {
	// waiting is sorted from the latest instruction to the earliest. The lists lie
	// in rows in the same order, without gaps.
	waiting []waitingList
	rows    []Row

	// The rest is scratch space for one instruction.
	yes, no, spare []Row
	results        []uint8
	found          []uint32
}

type waitingList struct {
	at    address
	start int32
}

func (q *router) init(rows int) {
	padded := rows + kernel.Pad
	*q = router{
		waiting: make([]waitingList, 0, rows), rows: make([]Row, 0, rows),
		yes: make([]Row, padded), no: make([]Row, padded), spare: make([]Row, padded),
		results: make([]uint8, padded), found: make([]uint32, padded),
	}
}

// park leaves rows to wait at an instruction, behind those that wait there already.
func (q *router) park(at address, rows []Row) {
	if len(rows) == 0 || at < firstInstruction {
		return
	}
	place, end := len(q.waiting), len(q.rows)
	for place > 0 && q.waiting[place-1].at < at {
		place--
		end = int(q.waiting[place].start)
		q.waiting[place].start += int32(len(rows))
	}
	if place == 0 || q.waiting[place-1].at != at {
		q.waiting = insert(q.waiting, place, waitingList{at: at, start: int32(end)})
	}
	q.rows = insert(q.rows, end, rows...)
}

// insert is slices.Insert for a slice that has the room, and mostly grows at its end.
func insert[T any](s []T, at int, items ...T) []T {
	grown := s[:len(s)+len(items)]
	if at < len(s) {
		copy(grown[at+len(items):], s[at:])
	}
	copy(grown[at:], items)
	return grown
}

// fork parks the later of the two lists that an instruction has split its rows
// into, and returns the earlier.
func (q *router) fork(in *instruction, passed, total int) (address, []Row) {
	yes, no := q.yes[:passed], q.no[:total-passed]
	if in.yes < in.no && len(yes) > 0 || len(no) == 0 {
		q.park(in.no, no)
		return in.yes, yes
	}
	q.park(in.yes, yes)
	return in.no, no
}

// next returns the list whose turn it is, given one that is at hand. The list is
// empty when all rows are through.
func (q *router) next(at address, rows []Row) (address, []Row) {
	if at < firstInstruction {
		rows = nil
	}
	if len(q.waiting) == 0 || len(rows) > 0 && at < q.waiting[len(q.waiting)-1].at {
		return at, rows
	}
	q.park(at, rows)
	last := q.waiting[len(q.waiting)-1]
	rows = q.yes[:copy(q.yes, q.rows[last.start:])]
	q.waiting, q.rows = q.waiting[:len(q.waiting)-1], q.rows[:last.start]
	return last.at, rows
}

// find returns the positions of the rows whose cursor lies in span.
func (q *router) find(rows []Row, span kernel.Span) []uint32 {
	return q.found[:kernel.FindSpan(rows, span, q.found)]
}
