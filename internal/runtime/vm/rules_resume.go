package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// SkipFinished lets a parallel that resumes leave out the children that had finished.
func (t Rules) SkipFinished(r Row, n *program.Node) {
	record := t.b.Record(r)
	for _, child := range n.Children {
		if *value.Within[bool](record, child.Finished) {
			*value.Within[uint16](record, child.Lane) = n.Index
		}
	}
}

// KeepPlace follows a tick after which a resumable is running.
func (t Rules) KeepPlace(r Row, n *program.Node) {
	marks := t.b.bookmarks(r)
	if halted := value.Within[int64](marks.record, n.Since); *halted != value.Never && !marks.prune(n.Children[0]) {
		*halted = value.Never
	}
	if n.Flag != 0 {
		*value.Within[bool](marks.record, n.Flag) = false
	}
}

// Prune drops the bookmarks below n that the way back has not reached.
func (t Rules) Prune(r Row, n *program.Node) { t.b.bookmarks(r).prune(n) }

// Forget drops the bookmarks at and below n, down to the next resumable.
func (t Rules) Forget(r Row, n *program.Node) { t.b.bookmarks(r).forget(n) }

// ForgetAll drops all bookmarks of a resumable.
func (t Rules) ForgetAll(r Row, n *program.Node) {
	if halted := value.Within[int64](t.b.Record(r), n.Since); *halted != value.Never {
		*halted = value.Never
		t.Forget(r, n)
	}
}

// bookmarks are those of one agent in the current tree.
type bookmarks struct {
	record unsafe.Pointer
	// cursor is that of the root's lane.
	cursor uint16
}

func (b *Block) bookmarks(r Row) bookmarks { return bookmarks{b.Record(r), b.places.of(r).cursor} }

func (m bookmarks) cursorOf(n *program.Node) uint16 {
	if n.Lane == 0 {
		return m.cursor
	}
	return *value.Within[uint16](m.record, n.Lane)
}

// runs reports whether a node is running, given that its parent is.
func (m bookmarks) runs(n *program.Node) bool {
	return n != n.Parent.Aside && n.Contains(m.cursorOf(n))
}

// rememberAbove comes before a halt of all from n up to, but without, the nodes that contain keep.
func (m bookmarks) rememberAbove(n *program.Node, keep uint16, now int64) {
	for resumable := n.Resumer; resumable != nil && !resumable.Contains(keep); resumable = resumable.Resumer {
		wasReset := resumable.Flag != 0 && *value.Within[bool](m.record, resumable.Flag)
		if resumable.Bookmarks != nil && !wasReset {
			*value.Within[int64](m.record, resumable.Since) = now
			m.remember(resumable.Children[0])
		}
	}
}

// remember sets the bookmarks of n, which is running, and of what runs below it.
func (m bookmarks) remember(n *program.Node) {
	if n.Bookmarks == nil || n.Remembers {
		return
	}
	place := n.Index
	for _, child := range n.Children {
		if m.runs(child) {
			m.remember(child)
			place = child.Index
		}
		if child.Finished != 0 {
			*value.Within[bool](m.record, child.Finished) = m.cursorOf(child) == n.Index
		}
	}
	if n.Bookmark != 0 {
		*value.Within[uint16](m.record, n.Bookmark) = place
	}
}

// prune drops the bookmarks below a running node, except behind a delay that holds
// up the way back. It reports whether any may be left.
func (m bookmarks) prune(n *program.Node) (left bool) {
	if n.Bookmarks == nil || n.Remembers {
		return false
	}
	for _, child := range n.Children {
		switch {
		case m.runs(child):
			left = m.prune(child) || left
		case n.Delays:
			left = true
		case !child.Remembers:
			m.forget(child)
		}
	}
	return left
}

func (m bookmarks) forget(n *program.Node) {
	for _, holder := range n.Bookmarks {
		*value.Within[uint16](m.record, holder.Bookmark) = 0
	}
}
