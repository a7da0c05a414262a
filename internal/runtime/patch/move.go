package patch

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Setting is what lies around a record that moves.
type Setting struct {
	Now int64
	// Passed are the arguments of the run node, if the record is that of a call.
	Passed []program.Argument
	// Elsewhere, if set, counts the permits with the agent's scope that its other records hold.
	Elsewhere func(name value.Symbol, key uint64) int64
}

// move is one record on its way to a new one.
type move struct {
	*Plan
	old, record unsafe.Pointer
	Setting
	// cursor is that of the new root's lane.
	cursor uint16
}

// Move fills a new record of To from an old one, between frames, and returns its
// cursor. The new record takes over the calls and holds permits of its own, so the
// old one is then freed like that of an agent that is gone.
//
// If the agent cannot go on, Move says why. The old record is then as it was, and
// the new one holds no permit or call. That never happens if nothing runs.
func (p *Plan) Move(cursor uint16, old, record unsafe.Pointer, in Setting) (_ uint16, obstacle string) {
	m := move{Plan: p, old: old, record: record, Setting: in, cursor: value.Nowhere}
	for _, c := range p.copies {
		m.carry(c.from, c.to, c.size)
	}
	for _, c := range p.widenings {
		*value.Within[float64](record, c.to) = float64(*value.Within[int64](old, c.from))
	}
	m.retune()
	// A game can plant a cursor of another tree by writing back an old component.
	if int(cursor) < len(p.From.Nodes) {
		obstacle = m.lane(cursor)
	}
	if obstacle != "" {
		p.To.ReturnPermits(record)
		return value.Nowhere, obstacle
	}
	m.finish(cursor)
	return m.cursor, ""
}

func (m *move) carry(from, to, size uint32) {
	copy(value.BytesAt(m.record, to, size), value.BytesAt(m.old, from, size))
}

// finish does what must not happen twice for an agent.
func (m *move) finish(cursor uint16) {
	from := m.From
	if from.LastTick != 0 {
		m.To.SetLastTick(m.record, *value.Within[int64](m.old, from.LastTick))
	}
	for _, place := range m.places {
		if bookmark := *value.Within[uint16](m.old, place.from.Bookmark); bookmark != 0 && !m.remember(place, bookmark) {
			place.loss.Agents++
		}
	}
	for _, n := range from.Runs {
		if from.IsRunning(cursor, m.old, int(n.Index)) {
			m.carry(n.Call, m.partners[n.Index].Call, program.CallSize)
			clear(value.BytesAt(m.old, n.Call, program.CallSize))
		}
	}
	pattern := unsafe.Pointer(&from.Pattern[0])
	for _, loss := range m.Losses {
		changed := loss.size == 0 || !bytes.Equal(value.BytesAt(m.old, loss.offset, loss.size), value.BytesAt(pattern, loss.offset, loss.size))
		loss.Agents += value.One(changed && !loss.counted)
	}
}

func (m *move) cursorOf(n *program.Node) *uint16 {
	if n.Lane == 0 {
		return &m.cursor
	}
	return value.Within[uint16](m.record, n.Lane)
}

// lane moves all that runs at and below an old cursor.
func (m *move) lane(cursor uint16) (obstacle string) {
	n, route := &m.From.Nodes[cursor], m.routeFrom(cursor)
	if route.obstacle != "" {
		return route.obstacle
	}
	if *m.cursorOf(route.legs[0].to) != value.Nowhere {
		return m.blame(n, "can no longer run beside a node that is running too")
	}
	for _, leg := range route.legs {
		if leg.from != nil {
			m.goOn(leg.from, leg.to)
		} else if !m.join(leg.to) {
			return m.blame(n, "now stands under a semaphore that has no permit left")
		}
		m.pass(leg.to)
	}
	partner := m.partners[cursor]
	*m.cursorOf(partner) = partner.Index
	for _, first := range n.RunningLanes() {
		if inner := *value.Within[uint16](m.old, first.Lane); inner != n.Index && n.Contains(inner) {
			if obstacle := m.lane(inner); obstacle != "" {
				return obstacle
			}
		}
	}
	if n.Tally == 0 {
		return ""
	}
	finished := func(child *program.Node) bool { return *value.Within[uint16](m.old, child.Lane) == n.Index }
	if !m.recount(n, finished, func(heir *program.Node) bool { return swapIf(m.cursorOf(heir), value.Nowhere, partner.Index) }) {
		return m.blame(n, "has lost a child that had finished, and does not know with which result")
	}
	return ""
}

func swapIf[T comparable](at *T, was, is T) bool {
	swaps := *at == was
	if swaps {
		*at = is
	}
	return swaps
}

// shuffles reports whether a node notes, while it runs, which children it has tried.
func shuffles(n *program.Node) bool { return n.Tried != 0 && n.Scores == 0 }

// pass notes, in the nodes above and the lanes below, that n is running.
func (m *move) pass(n *program.Node) {
	if parent := n.Parent; parent != nil && shuffles(parent) {
		value.BitsAt(m.record, parent.Tried).Add(parent.PositionOf(n.Index))
	}
	for _, first := range n.RunningLanes() {
		*m.cursorOf(n), *m.cursorOf(first) = n.Index, value.Nowhere
	}
}

// goOn gives a node what its origin has while it runs.
func (m *move) goOn(n, partner *program.Node) {
	if n.Deadline != 0 {
		m.carry(n.Deadline, partner.Deadline, 8)
	}
	if n.Noted != nil {
		m.carry(n.Noted.Offset, partner.Noted.Offset, n.Noted.Size())
	}
	if n.Held != 0 && *n.Holds(m.old) {
		if *partner.Holds(m.record) = true; partner.Semaphore != nil {
			partner.Semaphore.Force(partner.PermitKey(m.record))
		}
	}
	if n.Leaf != nil {
		m.carryLeaf(n, partner)
	}
	m.carryProgress(n, partner)
}

// carryProgress carries what a resumable remembers too. A parallel's tally is left to recount.
func (m *move) carryProgress(n, partner *program.Node) {
	if n.Progress != 0 && partner.Progress != 0 {
		m.carry(n.Progress, partner.Progress, 8)
	}
	// A loop that has got a range goes by its lower end.
	if partner.Progress != 0 && partner.Drawn != nil {
		count := partner.Amount.Plain(m.record)
		if n.Drawn != nil {
			count = n.Drawn.Load(m.old)
		}
		count.Store(partner.Drawn.Address(m.record), blob.TypeInt)
	}
	if !shuffles(n) {
		return
	}
	for i, heir := range m.heirsOf(n) {
		if heir != nil && value.BitsAt(m.old, n.Tried).Has(i) {
			value.BitsAt(m.record, partner.Tried).Add(partner.PositionOf(heir.Index))
		}
	}
}

func (m *move) carryLeaf(n, partner *program.Node) {
	was, is := n.Leaf, partner.Leaf
	if !was.KeepMemory && was.Memory.Size > 0 {
		m.carry(was.MemoryOffset, is.MemoryOffset, was.Memory.Size)
	}
	if was.Started != 0 && is.Started != 0 {
		m.carry(was.Started, is.Started, 8)
		m.carry(was.Ticks, is.Ticks, 8)
	}
	if was.Asked != 0 && is.Asked != 0 {
		m.carry(was.Asked, is.Asked, 8)
	}
	carryNamesake := func(from, to *value.Variable) {
		if from.Name == to.Name && from.Type == to.Type {
			m.carry(from.Offset, to.Offset, to.Size())
		}
	}
	for _, bound := range partner.Computed {
		for _, old := range n.Computed {
			carryNamesake(old.To, bound.To)
		}
	}
	is.Remember(m.record)
	for _, memo := range is.Remembered {
		for _, old := range was.Remembered {
			carryNamesake(old.Copy, memo.Copy)
		}
	}
}

// join starts a node above one that is running already, and reports whether it could.
// Counts start at 0, as in any new record.
func (m *move) join(n *program.Node) bool {
	switch n.Join {
	case program.JoinDue:
		*value.Within[int64](m.record, n.Deadline) = m.Now
	case program.JoinTiming:
		*value.Within[int64](m.record, n.Deadline) = value.Later(m.Now, n.Amount.Plain(m.record).Int())
	case program.JoinWithPermit:
		return n.TakePermit(m.record, func(key uint64) int64 { return m.ownPermits(n.Symbol, key) })
	}
	return true
}

// ownPermits counts those with the agent's scope, also in the lanes that have yet to move.
func (m *move) ownPermits(name value.Symbol, key uint64) int64 {
	held := m.To.OwnPermits(m.record, name, key)
	for _, n := range m.From.Permits {
		if partner := m.partners[n.Index]; partner != nil && partner.Symbol == name && partner.Semaphore == nil && !*partner.Holds(m.record) {
			held += int64(value.One(*n.Holds(m.old) && n.PermitKey(m.old) == key))
		}
	}
	if m.Elsewhere != nil {
		held += m.Elsewhere(name, key)
	}
	return held
}

// recount carries a parallel's tally, less the finished children whose heir cannot
// be marked. It fails if that takes knowing which child gave which result.
func (m *move) recount(n *program.Node, finished, mark func(*program.Node) bool) bool {
	t, lost := *value.Within[program.Tally](m.old, n.Tally), uint16(0)
	for i, heir := range m.heirsOf(n) {
		if finished(n.Children[i]) && (heir == nil || !mark(heir)) {
			lost++
		}
	}
	if lost > 0 && lost < t.Successes+t.Failures && t.Successes > 0 && t.Failures > 0 {
		return false
	}
	t.Successes, t.Failures = t.Successes-min(lost, t.Successes), t.Failures-min(lost, t.Failures)
	*value.Within[program.Tally](m.record, m.partners[n.Index].Tally) = t
	return true
}

// remember carries a bookmark, and reports whether it could.
func (m *move) remember(place rememberedPlace, bookmark uint16) bool {
	n, partner := place.from, place.to
	if partner == nil || m.To.IsRunning(m.cursor, m.record, int(partner.Index)) {
		return false
	}
	target := partner.Children[0]
	switch {
	case n.Tally != 0:
		finished := func(child *program.Node) bool { return *value.Within[bool](m.old, child.Finished) }
		open := len(partner.Children)
		mark := func(heir *program.Node) bool {
			marked := swapIf(value.Within[bool](m.record, heir.Finished), false, true)
			open -= value.One(marked)
			return marked
		}
		// Only a child that finishes can end a parallel.
		if !m.recount(n, finished, mark) || open == 0 {
			return false
		}
	case n.Noted != nil: // a claim
		if partner.Noted == nil || partner.Noted.Type != n.Noted.Type {
			return false
		}
		m.carry(n.Noted.Offset, partner.Noted.Offset, n.Noted.Size())
	case n.Progress != 0:
	default:
		if bookmark == n.Index || !n.Contains(bookmark) {
			return false
		}
		target = m.heirsOf(n)[n.PositionOf(bookmark)]
		if target == nil {
			return false
		}
	}
	m.carryProgress(n, partner)
	*value.Within[uint16](m.record, partner.Bookmark) = target.Index
	return true
}

// retune gives the variables that still have the old default the new one, unless a caller has passed them.
func (m *move) retune() {
	for _, pair := range m.Retuned {
		old, v := pair[0], pair[1]
		given := slices.ContainsFunc(m.Passed, func(arg program.Argument) bool { return arg.Name.String() == old.Name })
		if old.Shared == nil && !given && old.Load(m.old).Same(old.Default, old.Type) {
			v.Default.Store(v.Address(m.record), v.Type)
		}
	}
}
