package vm

import "github.com/thicket/thicket/blob"

// A service keeps in node.at when its node is due again.
func (c *compiler) service(n *node, data blob.Data) error {
	c.setAside(n, 0)
	return c.deadline(n, data)
}

func (l *lowering) service(n *node, to exits) address {
	child := l.node(n.children[1], to)
	schedule := l.do(n, func(b *Block, r Row) {
		due := later(b.Now, b.integer(&n.value, r))
		*field[int64](b, r, n.at) = due
		b.wakeAt(r, due)
	}, child)
	served := l.move(n, func(b *Block, r Row) Row {
		b.haltLanes(n, r)
		return b.inLane(n, r)
	}, l.readSettings(n, schedule, l.halt(n, n.descendants(), to.failure)))
	serve := l.move(n, func(b *Block, r Row) Row {
		b.openLanes(n, r)
		return r.WithCursor(Nowhere)
	}, l.node(n.aside, always(served)))
	return l.unlessRunning(n, l.whenDue(n, serve, child), serve)
}
