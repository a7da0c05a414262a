package vm

import "github.com/thicket/thicket/blob"

// openLanes readies the lanes of a node that starts.
func (b *Block) openLanes(n *node, r Row) {
	for _, first := range n.lanes {
		*field[uint16](b, r, first.lane) = Nowhere
	}
}

// haltLanes halts what runs in n's lanes, left to right.
func (b *Block) haltLanes(n *node, r Row) {
	for _, first := range n.lanes {
		if inner := b.inLane(first, r); n.descendants().Holds(inner) {
			b.halt(inner, n.index)
		}
	}
}

// inLane returns the row with the cursor of the lane that n lies in.
func (b *Block) inLane(n *node, r Row) Row { return r.WithCursor(*b.cursor(n.lane, r)) }

func (c *compiler) finally(n *node, _ blob.Data) error {
	c.setAside(n, 1)
	n.onHalt = (*Block).cleanUp
	return nil
}

func (l *lowering) finally(n *node, to exits) address {
	l.nest(n.children[1])
	return l.node(n.children[0], to.through(func(next address) address {
		return l.do(n, func(b *Block, r Row) { b.cleanUp(n, r) }, next)
	}))
}

// cleanUp ticks the clean-up of a finally node once, and halts it if it runs.
func (b *Block) cleanUp(n *node, r Row) {
	b.openLanes(n, r)
	b.tickNested(n.children[1], r)
	b.haltLanes(n, r)
}

// tally is the storage of a parallel node. A child that has finished has the
// parallel's own index as its cursor.
type tally struct{ successes, failures uint16 }

var tallyShape = array(2, 2)

func (c *compiler) parallel(n *node, data blob.Data) error {
	c.whileResuming(n, tallyShape, &n.at)
	c.openLanes(n, n.children)
	n.onHalt = (*Block).haltLanes
	return c.settings(n, data, blob.TypeInt)
}

func (l *lowering) parallel(n *node, to exits) address {
	settled := to.through(func(next address) address {
		return l.move(n, func(b *Block, r Row) Row {
			b.haltLanes(n, r)
			return b.vacate(n, b.inLane(n, r))
		}, next)
	})
	next := l.enterLane(n, l.rest(n, to.running))
	for i := len(n.children) - 1; i >= 0; i-- {
		child := n.children[i]
		counted := l.judge(n, settled, next)
		entry := l.node(child, exits{
			failure: l.count(child, tally{failures: 1}, counted), success: l.count(child, tally{successes: 1}, counted), running: next,
		})
		next = l.enterLane(child, l.branch(n, n.here(), next, entry))
	}
	return l.atStart(n, func(b *Block, r Row) {
		b.openLanes(n, r)
		if !b.resumes(n, r) {
			*field[tally](b, r, n.at) = tally{}
			return
		}
		for _, child := range n.children {
			if *field[bool](b, r, child.finished) {
				*field[uint16](b, r, child.lane) = n.index
			}
		}
	}, next)
}

// count notes that a child of a parallel has finished.
func (l *lowering) count(child *node, result tally, next address) address {
	n := child.parent
	return l.do(n, func(b *Block, r Row) {
		*field[uint16](b, r, child.lane) = n.index
		t := field[tally](b, r, n.at)
		t.successes += result.successes
		t.failures += result.failures
		b.KeepAwake(r)
	}, next)
}

// judge finishes a parallel whose tally settles it.
func (l *lowering) judge(n *node, settled exits, open address) address {
	children := int64(len(n.children))
	needed := func(b *Block, r Row) int64 { return min(max(b.integer(&n.value, r), 1), children) }
	lost := l.decide(n, func(b *Block, r Row) bool {
		failures := int64(field[tally](b, r, n.at).failures)
		return failures >= max(b.integer(&n.upper, r), 1) || children-failures < needed(b, r)
	}, settled.failure, open)
	won := l.decide(n, func(b *Block, r Row) bool {
		return int64(field[tally](b, r, n.at).successes) >= needed(b, r)
	}, settled.success, lost)
	return l.readSettings(n, won, settled.failure)
}
