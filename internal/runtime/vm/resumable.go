package vm

import "github.com/thicket/thicket/blob"

// A node that has a position or a count, and whose nearest resumable is halted,
// gets a bookmark. It takes that up at its next start. Its counters are kept cells
// there, and so have lasted. Bookmarks that the way back does not reach are dropped.
//
// The resumable keeps the time of the halt in node.at, or never while there are
// no bookmarks. One with a key notes in node.extra that it has been reset since its
// last tick: the branch that resets it usually runs before the halt.

func (c *compiler) resumable(n *node, data blob.Data) error {
	c.keep(scalar(8, Time), "", &n.at).initial = never
	if data.Name != "" {
		c.resumables[data.Name] = append(c.resumables[data.Name], n)
		c.keep(scalar(1, Bool), "", &n.extra)
	}
	return c.settings(n, data, blob.TypeDuration)
}

// whileResuming is whileRunning for a counter that a resumable remembers.
func (c *compiler) whileResuming(n *node, shape Shape, offset *uint32) {
	if n.resumer == nil {
		c.whileRunning(n, shape, offset)
	} else {
		c.keep(shape, "", offset)
	}
}

// addBookmark gives a node one if it can use it. It names the child that was
// running, or else the node itself; for a loop or a parallel, either will do. The
// children of a parallel note whether they had finished.
func (c *compiler) addBookmark(n *node) {
	if n.resumer == nil || !n.rests {
		return
	}
	endless := (n.kind == blob.KindRepeat || n.kind == blob.KindRetry) && !n.value.given
	if rules[n.kind].resumes && !n.reactive && !endless {
		c.keep(scalar(2, NodeIndex), "", &n.bookmark)
		for i := 0; n.kind == blob.KindParallel && i < len(n.children); i++ {
			c.keep(scalar(1, Bool), "", &n.children[i].finished)
		}
		for holder := n; holder != n.resumer.parent; holder = holder.parent {
			holder.bookmarks = append(holder.bookmarks, n)
		}
	}
}

func (l *lowering) resumable(n *node, to exits) address {
	child := n.children[0]
	if n.bookmarks != nil {
		to = to.through(func(next address) address {
			return l.do(n, func(b *Block, r Row) { b.forgetAll(n, r) }, next)
		})
		to.running = l.do(n, func(b *Block, r Row) {
			if halted := field[int64](b, r, n.at); *halted != never && !b.prune(child, r) {
				*halted = never
			}
			if n.extra != 0 {
				*field[bool](b, r, n.extra) = false
			}
		}, to.running)
	}
	start := l.atStart(n, func(b *Block, r Row) {
		halted := *field[int64](b, r, n.at)
		if halted == never {
			return
		}
		b.KeepAwake(r)
		if n.value.given && b.Now > later(halted, b.integer(&n.value, r)) {
			b.forgetAll(n, r)
		}
	}, l.node(child, to))
	start = l.tell(n, func(b *Block, r Row) string {
		if halted := *field[int64](b, r, n.at); halted != never && !n.contains(r.Cursor()) {
			return "was halted " + brief(b.Now-halted) + " ago"
		}
		return ""
	}, start)
	return l.readAtStart(n, start, to.failure)
}

// passing returns the exits of a node that has bookmarks below it. One that can
// be ticked twice in a tick drops them itself; else its resumable does.
func (l *lowering) passing(n *node, to exits) exits {
	if n.bookmarks == nil || n.kind == blob.KindResumable {
		return to
	}
	if n.parent.kind == blob.KindCustom {
		to.running = l.do(n, func(b *Block, r Row) { b.prune(n, r) }, to.running)
	}
	for above := n.parent; above != n.resumer; above = above.parent {
		if above.sameTick || above.kind == blob.KindCustom {
			return to.through(func(next address) address {
				return l.do(n, func(b *Block, r Row) { b.forget(n, r) }, next)
			})
		}
	}
	return to
}

// recall sends an agent that starts n to the child that its bookmark names, or else to start.
func (l *lowering) recall(n *node, entries []address, start address) address {
	if n.bookmark == 0 {
		return start
	}
	from := func(i int, later, earlier address) address {
		index := n.children[i].index
		return l.decide(n, func(b *Block, r Row) bool { return *field[uint16](b, r, n.bookmark) >= index }, later, earlier)
	}
	back := bisect(0, len(n.children), func(i int) address {
		return l.do(n, func(b *Block, r Row) { b.resumes(n, r) }, entries[i])
	}, from)
	return from(0, back, start)
}

// resumes takes up n's bookmark at its start, and reports whether it had one.
func (b *Block) resumes(n *node, r Row) bool {
	if n.bookmark == 0 {
		return false
	}
	bookmark := field[uint16](b, r, n.bookmark)
	had := *bookmark != 0
	*bookmark = 0
	return had
}

// runs reports whether a node is running, given that its parent is.
func (b *Block) runs(n *node, r Row) bool {
	return n != n.parent.aside && n.contains(*b.cursor(n.lane, r))
}

// rememberAbove comes before a halt of all from n up to, but without, the nodes that contain keep.
func (b *Block) rememberAbove(n *node, r Row, keep uint16) {
	for resumable := n.resumer; resumable != nil && !resumable.contains(keep); resumable = resumable.resumer {
		wasReset := resumable.extra != 0 && *field[bool](b, r, resumable.extra)
		if resumable.bookmarks != nil && !wasReset {
			*field[int64](b, r, resumable.at) = b.Now
			b.remember(resumable.children[0], r)
		}
	}
}

// remember sets the bookmarks of n, which is running, and of what runs below it.
func (b *Block) remember(n *node, r Row) {
	if n.bookmarks == nil || n.kind == blob.KindResumable {
		return
	}
	place := n.index
	for _, child := range n.children {
		if b.runs(child, r) {
			b.remember(child, r)
			place = child.index
		}
		if child.finished != 0 {
			*field[bool](b, r, child.finished) = *b.cursor(child.lane, r) == n.index
		}
	}
	if n.bookmark != 0 {
		*field[uint16](b, r, n.bookmark) = place
	}
}

// prune drops the bookmarks below a running node, except behind a delay that holds
// up the way back. It reports whether any may be left.
func (b *Block) prune(n *node, r Row) (left bool) {
	if n.bookmarks == nil || n.kind == blob.KindResumable {
		return false
	}
	for _, child := range n.children {
		switch {
		case b.runs(child, r):
			left = b.prune(child, r) || left
		case n.kind == blob.KindDelay:
			left = true
		case child.kind != blob.KindResumable:
			b.forget(child, r)
		}
	}
	return left
}

// forget drops the bookmarks at and below n, down to the next resumable.
func (b *Block) forget(n *node, r Row) {
	for _, holder := range n.bookmarks {
		*field[uint16](b, r, holder.bookmark) = 0
	}
}

func (b *Block) forgetAll(resumable *node, r Row) {
	if halted := field[int64](b, r, resumable.at); *halted != never {
		*halted = never
		b.forget(resumable, r)
	}
}
