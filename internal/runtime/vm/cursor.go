package vm

import "unsafe"

// moveTo makes n the running node of its lane, and halts what it displaces.
func (b *Block) moveTo(n *node, r Row) Row { return b.moveInLane(n.lane, n.index, r) }

func (b *Block) moveInLane(lane uint32, index uint16, r Row) Row {
	if r.Cursor() != Nowhere {
		b.halt(r, index)
	}
	*b.cursor(lane, r) = index
	if lane == 0 {
		b.state(r).Status = Running
	}
	b.KeepAwake(r)
	return r.WithCursor(index)
}

// vacate clears the cursor of a row that finishes n, if it rested there. It
// may just as well name a later sibling, which runs on.
func (b *Block) vacate(n *node, r Row) Row {
	if r.Cursor() != n.index {
		return r
	}
	*b.cursor(n.lane, r) = Nowhere
	b.KeepAwake(r)
	return r.WithCursor(Nowhere)
}

// halt stops the nodes that run at the row's cursor, deepest first, except
// those that contain the node keep. With Nowhere, it stops them all.
func (b *Block) halt(r Row, keep uint16) Row {
	if s := b.shortcutTo(r.Cursor()); s != nil && keep != r.Cursor() {
		b.places.of(r).cursor = Nowhere
		b.KeepAwake(r)
		if s.end != nil {
			b.notify(s.end, Agent{Block: b, Call: s.call, Row: r}, Halted)
		}
		return r.WithCursor(Nowhere)
	}
	nodes := b.Program.nodes
	// A game can plant a cursor of another tree by writing back an old component.
	if int(r.Cursor()) >= len(nodes) {
		return r.WithCursor(Nowhere)
	}
	n := &nodes[r.Cursor()]
	if n.resumer != nil {
		b.rememberAbove(n, r, keep)
	}
	*b.cursor(n.lane, r) = Nowhere
	b.KeepAwake(r)
	for n != nil && !n.contains(keep) {
		if n.onHalt != nil {
			n.onHalt(b, n, r)
		}
		if b.Trace == nil {
			n = n.unwind
		} else {
			b.traceHalt(n)
			n = n.parent
		}
	}
	return r.WithCursor(Nowhere)
}

// preemption names the siblings that an action halts before it starts: those
// under parent that are not under branch.
type preemption struct {
	parent, branch *node
	outer          *preemption
}

func (b *Block) preemptFor(n *node, r Row) Row {
	for p := n.preempt; p != nil; p = p.outer {
		rival := b.inLane(p.parent, r)
		if p.parent.contains(rival.Cursor()) && !p.branch.contains(rival.Cursor()) {
			b.halt(rival, p.parent.index)
			// A custom parent can tick a child twice, so an outer sibling may run too.
			r = b.inLane(n, r)
		}
	}
	return r
}

// shielded reports whether an uninterruptible node below n is running.
func (b *Block) shielded(n *node, r Row) bool {
	if !n.contains(r.Cursor()) {
		return false
	}
	running := &b.Program.nodes[r.Cursor()]
	return running.shield > int32(n.index) || running.shields && b.Program.shieldsUnder(running, b.Record(r))
}

// shieldsUnder reports whether an uninterruptible node runs in the lanes or the call of a node that is a cursor.
func (p *Program) shieldsUnder(n *node, record unsafe.Pointer) bool {
	if f, ok := p.FrameAt(int(n.index), record); ok {
		return f.Cursor != Nowhere && f.shieldsAt(f.Cursor, -1, f.Record)
	}
	for _, first := range n.lanes {
		if cursor := *within[uint16](record, first.lane); cursor != n.index && n.contains(cursor) && p.shieldsAt(cursor, int32(n.index), record) {
			return true
		}
	}
	return false
}

// shieldsAt reports whether an uninterruptible node runs at a cursor, below the node above.
func (p *Program) shieldsAt(cursor uint16, above int32, record unsafe.Pointer) bool {
	running := &p.nodes[cursor]
	return running.shield > above || running.shields && p.shieldsUnder(running, record)
}
