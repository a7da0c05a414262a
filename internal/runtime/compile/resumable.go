package compile

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// A node that has a position or a count, and whose nearest resumable is halted,
// gets a bookmark. It takes that up at its next start. Its counters are kept cells
// there, and so have lasted. Bookmarks that the way back does not reach are dropped.
//
// The resumable keeps the time of the halt, or never while there are no bookmarks.
// One with a key notes that it has been reset since its last tick: the branch that
// resets it usually runs before the halt.

func init() {
	rules[blob.KindResumable] = rule{prepare: (*compiler).resumable, lower: (*lowering).resumable}
}

func (c *compiler) resumable(n *node) {
	c.keep(&c.own, timeShape, &n.Since).Initial = value.Never
	if n.Name != "" {
		c.resumables[n.Name] = append(c.resumables[n.Name], n)
		c.keep(&c.own, flagShape, &n.Flag)
	}
	n.Remembers = true
	c.settings(n)
}

// addBookmark gives a node one if it can use it. It names the child that was
// running, or else the node itself; for a loop or a parallel, either will do. The
// children of a parallel note whether they had finished.
func (c *compiler) addBookmark(n *node) {
	endless := n.Stays && n.Progress == 0 && n.Tally == 0
	if n.Resumer == nil || !n.Rests || !rules[n.Kind].resumes || n.Reactive || endless {
		return
	}
	c.keep(&c.own, value.Scalar(2, value.NodeIndex), &n.Bookmark)
	for i := 0; n.Tally != 0 && i < len(n.Children); i++ {
		c.keep(&c.own, flagShape, &n.Children[i].Finished)
	}
	for holder := n; holder != n.Resumer.Parent; holder = holder.Parent {
		holder.Bookmarks = append(holder.Bookmarks, n)
	}
}

func (l *lowering) resumable(n *node, to exits) address {
	if n.Bookmarks != nil {
		to = to.through(func(next address) address { return l.do(n, program.ForgetAll, next) })
		to.running = l.do(n, program.KeepPlace, to.running)
	}
	child := l.node(n.Children[0], to)
	back := child
	if n.Amount != nil {
		back = l.test(n, program.Lapsed, n.Since, n.Amount, l.do(n, program.ForgetAll, child), child)
	}
	start := l.explain(n, remark("was halted %s ago", program.ReadHaltedAgo), l.test(n, program.WasHalted, n.Since, nil, back, child))
	return l.unlessRunning(n, child, l.readSettings(n, start, to.failure))
}

// passing returns the exits of a node that has bookmarks below it. One that can
// be ticked twice in a tick drops them itself; else its resumable does.
func (l *lowering) passing(n *node, to exits) exits {
	if n.Bookmarks == nil || n.Remembers {
		return to
	}
	if n.Parent.Leaf != nil {
		to.running = l.do(n, program.Prune, to.running)
	}
	for above := n.Parent; above != n.Resumer; above = above.Parent {
		if above.Reenters {
			return to.through(func(next address) address { return l.do(n, program.Forget, next) })
		}
	}
	return to
}

// unlessResumed takes up n's bookmark at its start, if it has one.
func (l *lowering) unlessResumed(n *node, resumed, start address) address {
	if n.Bookmark == 0 {
		return start
	}
	return l.test(n, program.TakeBookmark, n.Bookmark, nil, resumed, start)
}

// recall sends an agent that starts n to the child that its bookmark names, or else to start.
func (l *lowering) recall(n *node, entries []address, start address) address {
	if n.Bookmark == 0 {
		return start
	}
	from := func(i int, later, earlier address) address {
		return l.test(n, program.AtLeast, n.Bookmark, eval.Int(int64(n.Children[i].Index)), later, earlier)
	}
	back := bisect(0, len(n.Children), func(i int) address { return l.apply(n, program.StoreSmall, n.Bookmark, eval.Int(0), entries[i]) }, from)
	return from(0, back, start)
}
