package vm

import "github.com/thicket/thicket/blob"

// repeatBudget is how many same-tick repeats an agent has in one tick.
const repeatBudget = 1000

// spendRepeat takes one from the row's budget, if any is left.
func (b *Block) spendRepeat(r Row) bool {
	p, record := b.own(r)
	spent := within[uint16](record, p.repeats)
	if *spent >= repeatBudget {
		return false
	}
	*spent++
	return true
}

func (c *compiler) untilFail(n *node, _ blob.Data) error {
	n.rests = true
	return nil
}

func (l *lowering) untilFail(n *node, to exits) address {
	return l.node(n.children[0], exits{success: l.rest(n, to.running), failure: l.vacate(n, to.success), running: to.running})
}

// A repeat or retry with a count keeps its runs so far in node.at.
func (c *compiler) repeat(n *node, data blob.Data) error {
	if data.Value.Op != blob.OpNone {
		c.whileResuming(n, scalar(8, Signed), &n.at)
	}
	n.rests = true
	c.loops = c.loops || n.sameTick
	return c.settings(n, data, blob.TypeInt)
}

// repeat lowers a repeat, or with the results exchanged a retry.
func (l *lowering) repeat(n *node, to exits) address {
	retry, void := n.kind == blob.KindRetry, to.failure
	to = to.invertedIf(retry)
	head := l.loop(n, func(again address) address {
		ran := l.rest(n, to.running)
		if n.sameTick {
			ran = l.decide(n, (*Block).spendRepeat, again, ran)
		}
		if n.value.given {
			ran = l.decide(n, func(b *Block, r Row) bool { return b.countRun(n, r) }, l.vacate(n, to.success), ran)
			ran = l.readSettings(n, ran, l.vacate(n, void))
		}
		after := exits{success: ran, failure: l.vacate(n, to.failure), running: to.running}
		return l.node(n.children[0], after.invertedIf(retry))
	})
	if !n.value.given {
		return head
	}
	return l.atStart(n, func(b *Block, r Row) {
		if !b.resumes(n, r) {
			*field[int64](b, r, n.at) = 0
		}
	}, head)
}

// countRun counts one run of a loop's child, and reports whether it was the last.
func (b *Block) countRun(n *node, r Row) bool {
	runs := field[int64](b, r, n.at)
	*runs++
	b.KeepAwake(r)
	return *runs >= b.integer(&n.value, r)
}
