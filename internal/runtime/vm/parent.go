package vm

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
)

// Children is what a custom parent drives, for one agent and one call.
//
// Unless the leaf is Concurrent, a child that gives Running halts the one that
// ran before, as under a reactive composite. A running child that is not
// ticked stays as it is. All are halted when the parent finishes or is halted.
type Children struct{ Agent }

// custom makes an action of a parent.
func (c *compiler) custom(n *node) {
	parent := n.leaf.Parent
	n.leaf.Act = func(a Agent) Status {
		a.Block.lastChild = -1
		return parent(Children{a})
	}
	c.loops = true
	if n.leaf.Concurrent {
		c.openLanes(n, n.children)
	} else {
		c.openLanes(n, n.children[:1])
	}
}

func (l *lowering) custom(n *node, to exits) address {
	for i := len(n.children) - 1; i >= 0; i-- {
		l.nest(n.children[i])
	}
	return l.leaf(n, to)
}

// Len returns the number of children.
func (c Children) Len() int { return len(c.Call.leaf.node.children) }

// Above returns the custom parent that this one is a child of, and at which
// position. It is nil under any other node, and at the root of a subtree.
func (c Children) Above() (_ *Leaf, position int) {
	n := c.Call.leaf.node
	if n.parent == nil || n.parent.kind != blob.KindCustom || c.Block.Program.Tree.Source(int(n.index)).Subtree != "" {
		return nil, 0
	}
	return n.parent.leaf, slices.Index(n.parent.children, n)
}

// Tick ticks child i. Unless i lies behind the child ticked last, that is a
// same-tick repeat; once the agent's budget of those is used up, Tick gives
// Running without ticking.
func (c Children) Tick(i int) Status {
	b, child := c.Block, c.child(i)
	if i <= b.lastChild && !b.spendRepeat(c.Row) {
		return Running
	}
	result := b.tickNested(child, c.Row)
	c.goOn(i)
	return result
}

// Running reports whether child i is running.
func (c Children) Running(i int) bool {
	child := c.child(i)
	return child.contains(*c.Block.cursor(child.lane, c.Row))
}

// Halt halts child i if it is running.
func (c Children) Halt(i int) {
	if b := c.Block; c.Running(i) {
		last := b.lastChild
		b.halt(b.inLane(c.child(i), c.Row), c.Call.leaf.index)
		c.goOn(last)
	}
}

func (c Children) child(i int) *node {
	if i < 0 || i >= c.Len() {
		panic(Misuse(fmt.Sprintf("the parent asked for child %d, but has %d", i, c.Len())))
	}
	return c.Call.leaf.node.children[i]
}

// goOn returns to the parent, whose bound parameters a child may have changed.
func (c Children) goOn(lastChild int) {
	c.Block.agent(c.Call.leaf, c.Row)
	c.Block.lastChild = lastChild
}
