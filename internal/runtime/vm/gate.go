package vm

import "github.com/thicket/thicket/blob"

// The decorators here decide, when they start, whether their child may run.

func (c *compiler) cooldown(n *node, data blob.Data) error {
	n.memory = c.keyedCell(n, data.Name, Time)
	n.memory.initial = never
	return c.settings(n, data, blob.TypeDuration)
}

// counter returns the time of a cooldown or the count of a limit.
func (b *Block) counter(n *node, r Row) *int64 {
	if b.depth == 0 || n.keys == nil {
		return field[int64](b, r, n.memory.Offset)
	}
	p, record := b.own(r)
	return within[int64](record, p.commons[n.commons[0]].Offset)
}

// cooldownEnd returns when n lets its child start again.
func (b *Block) cooldownEnd(n *node, r Row) int64 {
	last := *b.counter(n, r)
	if last == never {
		return never
	}
	return later(last, b.integer(&n.value, r))
}

func (l *lowering) cooldown(n *node, to exits) address {
	stamp := func(next address) address {
		return l.keepAwake(n, l.do(n, func(b *Block, r Row) { *b.counter(n, r) = b.Now }, next))
	}
	if !n.fromStart {
		to.success = stamp(to.success)
	}
	child := l.node(n.children[0], to)
	start := child
	if n.fromStart {
		start = stamp(child)
	}
	cooled := func(b *Block, r Row) bool { return b.hasCome(r, b.cooldownEnd(n, r)) }
	return l.unlessRunning(n, child, l.readSettings(n, l.decide(n, cooled, start, to.failure), to.failure))
}

func (c *compiler) limit(n *node, data blob.Data) error {
	n.memory = c.keyedCell(n, data.Name, Signed)
	return c.settings(n, data, blob.TypeInt)
}

func (l *lowering) limit(n *node, to exits) address {
	child := l.node(n.children[0], to.through(func(next address) address {
		return l.keepAwake(n, l.do(n, func(b *Block, r Row) { *b.counter(n, r)++ }, next))
	}))
	open := func(b *Block, r Row) bool { return *b.counter(n, r) < b.integer(&n.value, r) }
	return l.unlessRunning(n, child, l.readSettings(n, l.decide(n, open, child, to.failure), to.failure))
}

func (c *compiler) reset(n *node, data blob.Data) error {
	n.keys = []string{cellKey(blob.KindCooldown, data.Name), cellKey(blob.KindLimit, data.Name)}
	return nil
}

func (l *lowering) reset(n *node, to exits) address {
	return l.keepAwake(n, l.do(n, func(b *Block, r Row) {
		for _, cell := range n.resets {
			*field[int64](b, r, cell.Offset) = cell.initial
		}
		for _, resumable := range n.forgets {
			b.forgetAll(resumable, r)
			*field[bool](b, r, resumable.extra) = true
		}
		p, record := b.own(r)
		for _, number := range n.commons {
			if number < len(p.commons) && p.commons[number] != nil {
				*within[int64](record, p.commons[number].Offset) = p.commons[number].initial
			}
		}
	}, to.success))
}

func (c *compiler) chance(n *node, data blob.Data) error { return c.settings(n, data, blob.TypeFloat) }

func (l *lowering) chance(n *node, to exits) address {
	child := l.node(n.children[0], to)
	lucky := func(b *Block, r Row) bool { return b.state(r).Random.Float64() < b.number(&n.value, r) }
	draw := l.readSettings(n, l.decide(n, lucky, child, to.failure), to.failure)
	return l.unlessRunning(n, child, l.keepAwake(n, draw))
}
