package vm

import "github.com/thicket/thicket/blob"

// A guard with every keeps its test's result in node.extra, until the time in
// node.at.
func (c *compiler) guard(n *node, data blob.Data) error {
	if data.Value.Op != blob.OpNone {
		c.keep(scalar(8, Time), "", &n.at).initial = never
		c.keep(scalar(1, Bool), "", &n.extra)
	}
	return c.settings(n, data, blob.TypeDuration)
}

func (l *lowering) guard(n *node, to exits) address {
	test, body := n.children[0], n.children[1]
	tested := exits{success: l.node(body, to), failure: to.failure}
	if body.rests {
		tested.failure = l.halt(n, body.subtree(), to.failure)
	}
	var entry address
	if n.value.given {
		entry = l.testEvery(n, tested)
	} else {
		entry = l.node(test, tested)
	}
	if n.shields && !n.force {
		return l.unlessShielded(n, tested.success, entry)
	}
	return entry
}

// testEvery answers a guard's test from the last result, while that is fresh.
func (l *lowering) testEvery(n *node, to exits) address {
	keep := func(passed bool, next address) address {
		return l.readSettings(n, l.do(n, func(b *Block, r Row) {
			expiry := later(b.Now, b.integer(&n.value, r))
			*field[int64](b, r, n.at) = expiry
			*field[bool](b, r, n.extra) = passed
			b.wakeAt(r, expiry)
		}, next), to.failure)
	}
	kept := exits{failure: keep(false, to.failure), success: keep(true, to.success)}
	l.drowsing++
	stale := l.node(n.children[0], kept)
	l.drowsing--
	fresh := l.decide(n, func(b *Block, r Row) bool { return *field[bool](b, r, n.extra) }, to.success, to.failure)
	return l.whenDue(n, stale, fresh)
}
