package engine

import "fmt"

// Children is what a custom parent drives, for one agent and one call.
//
// Unless the leaf is Concurrent, a child that gives Running halts the one that
// ran before, as under a reactive composite. A running child that is not
// ticked stays as it is. All are halted when the parent finishes or is halted.
type Children struct {
	Agent
	op *op
}

// actAsParent adapts [Leaf.Parent] to the engine's way of calling an action.
func actAsParent(b *Block, rows []Row, results []Status) {
	o := b.op
	for i, r := range rows {
		// The children of the row before may have changed its bound parameters.
		b.enter(o, o.leaf, r)
		b.Current, b.lastChild = i, -1
		results[i] = o.leaf.Parent(Children{Agent{b, r}, o})
	}
}

// Len returns the number of children.
func (c Children) Len() int { return len(c.op.children) }

// Tick ticks child i. Unless i lies behind the child ticked last, that is a
// same-tick repeat; once the agent's budget of those is used up, Tick gives
// Running without ticking.
func (c Children) Tick(i int) Status {
	b, child := c.Block, c.child(i)
	if i <= b.lastChild && !b.spendRepeat(c.Row) {
		return Running
	}
	current, top := b.Current, b.stack.top
	rows, s, f := take[Row](b, 1), b.list(1), b.list(1)
	rows[0] = c.inLane(child)
	b.tick(child, rows, &s, &f)
	b.stack.top = top
	c.resume(current, i)
	switch {
	case s.n > 0:
		return Success
	case f.n > 0:
		return Failure
	}
	return Running
}

// Running reports whether child i is running.
func (c Children) Running(i int) bool {
	child := c.child(i)
	return child.span.Holds(c.inLane(child))
}

// Halt halts child i if it is running.
func (c Children) Halt(i int) {
	if b := c.Block; c.Running(i) {
		current, last := b.Current, b.lastChild
		b.halt(c.inLane(c.child(i)), c.op)
		c.resume(current, last)
	}
}

func (c Children) child(i int) *op {
	if i < 0 || i >= c.Len() {
		panic(Misuse(fmt.Sprintf("the parent asked for child %d, but has %d", i, c.Len())))
	}
	return c.op.children[i]
}

func (c Children) inLane(child *op) Row {
	return c.Row.WithCursor(*c.Block.cursor(child.lane, c.Row))
}

// resume makes the parent the current leaf again.
func (c Children) resume(current, lastChild int) {
	c.Block.enter(c.op, c.op.leaf, c.Row)
	c.Block.Current, c.Block.lastChild = current, lastChild
}
