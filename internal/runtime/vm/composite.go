package vm

import "github.com/thicket/thicket/blob"

// sequence lowers a sequence, or with the results exchanged a selector.
func (l *lowering) sequence(n *node, to exits) address {
	selector := n.kind == blob.KindSelector
	to = to.invertedIf(selector)
	entries := make([]address, len(n.children))
	for i := len(entries) - 1; i >= 0; i-- {
		entries[i] = l.node(n.children[i], to.invertedIf(selector))
		to.success = entries[i]
	}
	return l.resume(n, entries, entries[0])
}

// reactive lowers a reactive sequence or selector.
func (l *lowering) reactive(n *node, to exits) address {
	selector := n.kind == blob.KindReactiveSelector
	to = to.invertedIf(selector)
	next := to.success
	for i := len(n.children) - 1; i >= 0; i-- {
		child := n.children[i]
		after := exits{success: next, failure: to.failure, running: to.running}
		if child.restsBehind {
			after.failure = l.halt(n, child.behind(), to.failure)
		}
		entry := l.node(child, after.invertedIf(selector))
		if forced := child.kind == blob.KindGuard && child.force; n.shields && child.restsBehind && !forced {
			entry = l.branch(n, child.behind(), l.unlessShielded(n, next, entry), entry)
		}
		next = entry
	}
	return next
}

// unlessShielded sends the agents for which an uninterruptible node runs below n
// to shielded, and the others to exposed.
//
//go:noinline
func (l *lowering) unlessShielded(n *node, shielded, exposed address) address {
	return l.decide(n, func(b *Block, r Row) bool { return b.shielded(n, r) }, shielded, exposed)
}

func (l *lowering) passThrough(n *node, to exits) address { return l.node(n.children[0], to) }

func (l *lowering) invert(n *node, to exits) address { return l.node(n.children[0], to.inverted()) }

func (l *lowering) forceSuccess(n *node, to exits) address {
	to.failure = to.success
	return l.node(n.children[0], to)
}

func (l *lowering) forceFailure(n *node, to exits) address {
	to.success = to.failure
	return l.node(n.children[0], to)
}

func (c *compiler) always(n *node, data blob.Data) error {
	n.result = map[string]Status{"success": Success, "failure": Failure, "running": Running}[data.Name]
	n.rests = n.result == Running
	return nil
}

func (l *lowering) always(n *node, to exits) address {
	switch n.result {
	case Success:
		return to.success
	case Failure:
		return to.failure
	}
	return l.rest(n, to.running)
}
