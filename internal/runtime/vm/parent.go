package vm

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Children is what a custom parent drives, for one agent and one call.
//
// Unless the leaf is Concurrent, a child that gives Running halts the one that
// ran before, as under a reactive composite. A running child that is not
// ticked stays as it is. All are halted when the parent finishes or is halted.
type Children struct{ Agent }

// Len returns the number of children.
func (c Children) Len() int { return len(c.Call.leaf.node.Children) }

// Above returns the custom parent that this one is a child of, and at which
// position. It is nil under any other node, and at the root of a subtree.
func (c Children) Above() (_ *Leaf, position int) {
	n := c.Call.leaf.node
	if n.Parent == nil || n.Parent.Leaf == nil || c.Block.scope.tree.Tree.Source(int(n.Index)).Subtree != "" {
		return nil, 0
	}
	return c.Block.scope.tree.Leaf(n.Parent), slices.Index(n.Parent.Children, n)
}

// Tick ticks child i. Unless i lies behind the child ticked last, that is a
// same-tick repeat; once the agent's budget of those is used up, Tick gives
// Running without ticking.
func (c Children) Tick(i int) value.Status {
	b, child := c.Block, c.child(i)
	if i <= b.lastChild && !(Rules{b}).SpendRepeat(c.Row) {
		return value.Running
	}
	result := b.tickNested(child, c.Row)
	c.goOn(i)
	return result
}

// Running reports whether child i is running.
func (c Children) Running(i int) bool {
	child := c.child(i)
	return child.Contains(*c.Block.cursor(child.Lane, c.Row))
}

// Halt halts child i if it is running.
func (c Children) Halt(i int) {
	if b := c.Block; c.Running(i) {
		last := b.lastChild
		b.halt(b.inLane(c.child(i), c.Row), c.Call.leaf.index)
		c.goOn(last)
	}
}

func (c Children) child(i int) *program.Node {
	if i < 0 || i >= c.Len() {
		panic(value.Misuse(fmt.Sprintf("the parent asked for child %d, but has %d", i, c.Len())))
	}
	return c.Call.leaf.node.Children[i]
}

// goOn returns to the parent, whose bound parameters a child may have changed.
func (c Children) goOn(lastChild int) {
	c.Block.agent(c.Call.leaf, &c.Call.leaf.Params, c.Row)
	c.Block.lastChild = lastChild
}
