package vm

import (
	"math"

	"github.com/thicket/thicket/blob"
)

// never is the time of what has not happened yet.
const never = math.MinInt64

// later returns t+d for a duration that counts as 0 if negative, without overflow.
func later(t, d int64) int64 {
	if sum := t + max(d, 0); sum >= t {
		return sum
	}
	return math.MaxInt64
}

// deadline configures a node that keeps the time at which it ends in node.at.
func (c *compiler) deadline(n *node, data blob.Data) error {
	c.whileRunning(n, scalar(8, Time), &n.at)
	return c.settings(n, data, blob.TypeDuration)
}

func (c *compiler) wait(n *node, data blob.Data) error {
	n.rests = true
	return c.deadline(n, data)
}

func (c *compiler) timer(n *node, data blob.Data) error {
	err := c.wait(n, data)
	c.openLanes(n, n.children)
	n.onHalt = (*Block).haltLanes
	return err
}

// startTimer sets n's deadline for the agents that start it.
func (l *lowering) startTimer(n *node, next, void address) address {
	started := l.atStart(n, func(b *Block, r Row) {
		d := b.integer(&n.value, r)
		if n.upper.given {
			upper := max(b.integer(&n.upper, r), 0)
			d, upper = min(max(d, 0), upper), max(d, upper)
			d += int64(b.state(r).Random.Below(uint64(upper-d) + 1))
			b.KeepAwake(r)
		}
		*field[int64](b, r, n.at) = later(b.Now, d)
		b.openLanes(n, r)
	}, next)
	return l.readAtStart(n, started, void)
}

// whenDue divides agents by whether the time in node.at has come.
func (l *lowering) whenDue(n *node, due, pending address) address {
	return l.emit(n, instruction{opcode: opDue, yes: due, no: pending, other: address(n.at)})
}

// restUntilDue gives Running at n until its deadline.
func (l *lowering) restUntilDue(n *node, due, running address) address {
	return l.whenDue(n, l.vacate(n, due), l.rest(n, running))
}

func (l *lowering) wait(n *node, to exits) address {
	return l.startTimer(n, l.restUntilDue(n, to.success, to.running), to.failure)
}

func (l *lowering) delay(n *node, to exits) address {
	return l.startTimer(n, l.restUntilDue(n, l.node(n.children[0], to), to.running), to.failure)
}

func (l *lowering) timeout(n *node, to exits) address {
	child := l.node(n.children[0], to)
	return l.startTimer(n, l.whenDue(n, l.halt(n, n.descendants(), to.failure), child), to.failure)
}

func (l *lowering) timer(n *node, to exits) address {
	over := l.do(n, func(b *Block, r Row) { b.haltLanes(n, r) }, to.success)
	ticked := l.enterLane(n, l.restUntilDue(n, over, to.running))
	child := n.children[0]
	return l.startTimer(n, l.enterLane(child, l.node(child, always(ticked))), to.failure)
}
