package vm

import (
	"bytes"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// move is one record on its way to a new one.
type move struct {
	*Plan
	old, record unsafe.Pointer
	now         int64
	// cursor is that of the new root's lane.
	cursor uint16
}

// Move fills a new record of To from an old one, between frames, and returns its
// cursor. The new record takes over the calls and holds permits of its own, so the
// old one is then freed like that of an agent that is gone.
//
// If the agent cannot go on, Move says why. The old record is then as it was, and
// the new one holds no permit or call. That never happens if nothing runs.
func (p *Plan) Move(cursor uint16, old, record unsafe.Pointer, now int64) (_ uint16, obstacle string) {
	m := move{Plan: p, old: old, record: record, now: now, cursor: Nowhere}
	for _, c := range p.copies {
		m.carry(c.from, c.to, c.size)
	}
	for _, c := range p.widenings {
		*within[float64](record, c.to) = float64(*within[int64](old, c.from))
	}
	// A game can plant a cursor of another tree by writing back an old component.
	if int(cursor) < len(p.From.nodes) {
		obstacle = m.lane(cursor)
	}
	if obstacle != "" {
		p.To.ReleasePermits(record)
		return Nowhere, obstacle
	}
	m.finish(cursor)
	return m.cursor, ""
}

func (m *move) carry(from, to, size uint32) {
	copy(bytesAt(m.record, to, size), bytesAt(m.old, from, size))
}

// finish does what must not happen twice for an agent.
func (m *move) finish(cursor uint16) {
	from := m.From
	if from.Timed() {
		m.To.SetLastTick(m.record, from.LastTick(m.old))
	}
	for i, box := range m.signals {
		switch {
		case !from.Raised(m.old, i):
		case box != nil:
			box.raised(m.record).add(box.bit)
		default:
			m.signalsLost[i].Agents++
		}
	}
	for _, place := range m.places {
		if bookmark := *within[uint16](m.old, place.from.bookmark); bookmark != 0 && !m.remember(place, bookmark) {
			place.loss.Agents++
		}
	}
	for _, n := range from.runs {
		if call := n.invocation(m.old); call.program != 0 && from.Runs(cursor, m.old, int(n.index)) {
			*m.partners[n.index].invocation(m.record), call.program = *call, 0
		}
	}
	for _, loss := range m.Losses {
		changed := loss.size == 0 || !bytes.Equal(bytesAt(m.old, loss.offset, loss.size), bytesAt(from.Pool.Record(0), loss.offset, loss.size))
		loss.Agents += one(changed && !loss.counted)
	}
}

func (m *move) cursorOf(n *node) *uint16 {
	if n.lane == 0 {
		return &m.cursor
	}
	return within[uint16](m.record, n.lane)
}

// lane moves all that runs at and below an old cursor.
func (m *move) lane(cursor uint16) (obstacle string) {
	n, route := &m.From.nodes[cursor], m.routeFrom(cursor)
	if route.obstacle != "" {
		return route.obstacle
	}
	if *m.cursorOf(route.legs[0].to) != Nowhere {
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
	*m.cursorOf(partner) = partner.index
	for _, first := range n.runningLanes() {
		if inner := *within[uint16](m.old, first.lane); inner != n.index && n.contains(inner) {
			if obstacle := m.lane(inner); obstacle != "" {
				return obstacle
			}
		}
	}
	if n.kind != blob.KindParallel {
		return ""
	}
	finished := func(child *node) bool { return *within[uint16](m.old, child.lane) == n.index }
	if !m.recount(n, finished, func(heir *node) bool { return swapIf(m.cursorOf(heir), Nowhere, partner.index) }) {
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

func (n *node) shuffles() bool {
	return n.kind == blob.KindRandomSequence || n.kind == blob.KindRandomSelector
}

// pass notes, in the nodes above and the lanes below, that n is running.
func (m *move) pass(n *node) {
	if parent := n.parent; parent != nil && parent.shuffles() {
		bitset{within[uint8](m.record, parent.at)}.add(parent.positionOf(n.index))
	}
	for _, first := range n.runningLanes() {
		*m.cursorOf(n), *m.cursorOf(first) = n.index, Nowhere
	}
}

// goOn gives a node what its origin has while it runs.
func (m *move) goOn(n, partner *node) {
	switch n.kind {
	case blob.KindWait, blob.KindDelay, blob.KindTimeout, blob.KindTimer, blob.KindService:
		m.carry(n.at, partner.at, 8)
	case blob.KindRestartOn:
		m.carry(n.at, partner.at, typeShapes[n.test.typ].Size)
	case blob.KindSemaphore:
		if n.per != nil {
			m.carry(n.at, partner.at, n.per.size())
		}
		held := *n.holds(m.old)
		*partner.holds(m.record) = held
		if held && !partner.ownScope {
			partner.semaphore.force(partner.permitKey(m.record))
		}
	default:
		m.carryProgress(n, partner)
		if n.leaf != nil {
			m.carryLeaf(n, partner)
		}
	}
}

// carryProgress carries what a resumable remembers too. A parallel's tally is left to recount.
func (m *move) carryProgress(n, partner *node) {
	counts := (n.kind == blob.KindRepeat || n.kind == blob.KindRetry) && n.value.given && partner.value.given
	if counts || n.kind == blob.KindForEach {
		m.carry(n.at, partner.at, 8)
	}
	if !n.shuffles() {
		return
	}
	tried := bitset{within[uint8](m.old, n.at)}
	for i, heir := range m.heirsOf(n) {
		if heir != nil && tried.has(i) {
			bitset{within[uint8](m.record, partner.at)}.add(partner.positionOf(heir.index))
		}
	}
}

func (m *move) carryLeaf(n, partner *node) {
	was, is := n.leaf, partner.leaf
	if !was.KeepMemory && was.Memory.Size > 0 {
		m.carry(was.MemoryOffset, is.MemoryOffset, was.Memory.Size)
	}
	if was.clock != 0 && is.clock != 0 {
		m.carry(was.clock, is.clock, runClockShape.Size)
	}
	for _, bound := range partner.hidden {
		for _, old := range n.hidden {
			if from, to := old.variable, bound.variable; from.Name == to.Name && from.Type == to.Type {
				m.carry(from.Offset, to.Offset, to.size())
			}
		}
	}
}

// join starts a node above one that is running already, and reports whether it could.
// Counts start at 0, as in any new record.
func (m *move) join(n *node) bool {
	switch n.kind {
	case blob.KindDelay, blob.KindService:
		*within[int64](m.record, n.at) = m.now
	case blob.KindTimeout, blob.KindTimer:
		*within[int64](m.record, n.at) = later(m.now, n.value.integerIn(m.record))
	case blob.KindSemaphore:
		return m.To.takePermit(n, m.record)
	}
	return true
}

// recount carries a parallel's tally, less the finished children whose heir cannot
// be marked. It fails if that takes knowing which child gave which result.
func (m *move) recount(n *node, finished, mark func(*node) bool) bool {
	t, lost := *within[tally](m.old, n.at), uint16(0)
	for i, heir := range m.heirsOf(n) {
		if finished(n.children[i]) && (heir == nil || !mark(heir)) {
			lost++
		}
	}
	if lost > 0 && lost < t.successes+t.failures && t.successes > 0 && t.failures > 0 {
		return false
	}
	t.successes, t.failures = t.successes-min(lost, t.successes), t.failures-min(lost, t.failures)
	*within[tally](m.record, m.partners[n.index].at) = t
	return true
}

// remember carries a bookmark, and reports whether it could.
func (m *move) remember(place rememberedPlace, bookmark uint16) bool {
	n, partner := place.from, place.to
	if partner == nil || m.To.Runs(m.cursor, m.record, int(partner.index)) {
		return false
	}
	target := partner.children[0]
	switch n.kind {
	case blob.KindParallel:
		finished := func(child *node) bool { return *within[bool](m.old, child.finished) }
		open := len(partner.children)
		mark := func(heir *node) bool {
			marked := swapIf(within[bool](m.record, heir.finished), false, true)
			open -= one(marked)
			return marked
		}
		// Only a child that finishes can end a parallel.
		if !m.recount(n, finished, mark) || open == 0 {
			return false
		}
	case blob.KindRepeat, blob.KindRetry, blob.KindForEach:
	default:
		if bookmark == n.index || !n.contains(bookmark) {
			return false
		}
		target = m.heirsOf(n)[n.positionOf(bookmark)]
		if target == nil {
			return false
		}
	}
	m.carryProgress(n, partner)
	*within[uint16](m.record, partner.bookmark) = target.index
	return true
}

// MoveCalls moves the record's calls, at any depth, by the plan that planFor gives
// their program, if any. It leaves those that cannot go on where they are, and
// returns the first one's obstacle.
func (p *Program) MoveCalls(record unsafe.Pointer, now int64, planFor func(*Program) *Plan) (obstacle string) {
	for _, n := range p.runs {
		call := n.invocation(record)
		if call.program == 0 {
			continue
		}
		why := ""
		if plan := planFor(p.library.programs[call.program]); plan != nil {
			why = plan.moveCall(call, now)
		}
		if callee := p.library.programs[call.program]; why == "" {
			why = callee.MoveCalls(callee.Frames.record(call.slot), now, planFor)
		}
		if obstacle == "" {
			obstacle = why
		}
	}
	return obstacle
}

func (p *Plan) moveCall(call *invocation, now int64) (obstacle string) {
	slot, old := p.To.Frames.hands[0].take(), p.From.Frames.record(call.slot)
	cursor, obstacle := p.Move(call.cursor, old, p.To.Frames.record(slot), now)
	if obstacle != "" {
		p.To.Frames.hands[0].give(slot)
		return obstacle
	}
	p.From.ReleasePermits(old)
	p.From.DropCalls(old)
	p.From.Frames.hands[0].give(call.slot)
	*call = invocation{program: p.To.id, slot: slot, cursor: cursor}
	return ""
}
