package reference

// Children is what a custom parent drives.
type Children struct {
	*Agent
	parent *node
	last   int
}

func (a *Agent) custom(n *node) Status {
	if n.bindings != nil && !a.bind(n) {
		a.halt(n)
		return Failure
	}
	if !a.running(n) {
		a.begin(n)
	}
	driver := &n.driver
	if a.interleaves() {
		driver = new(Children)
	}
	*driver = Children{Agent: a, parent: n, last: -1}
	a.address(n)
	status := n.code.Parent(driver)
	if status != Running {
		a.haltChildren(n)
		a.end(n, status)
	}
	return status
}

// Len returns the number of children.
func (c *Children) Len() int { return len(c.parent.children) }

// Running reports whether child i is running.
func (c *Children) Running(i int) bool { return c.running(c.parent.children[i]) }

// Tick ticks child i. If that gives Running, the child that ran before is
// halted. Going back to a child, or to an earlier one, is a same-tick repeat.
func (c *Children) Tick(i int) Status {
	if i <= c.last && !c.spendRepeat() {
		return Running
	}
	status := c.tick(c.parent.children[i])
	for other, child := range c.parent.children {
		if status == Running && other != i {
			c.halt(child)
		}
	}
	c.leaf, c.last = c.parent, i
	return status
}

// Halt halts child i if it is running.
func (c *Children) Halt(i int) {
	c.halt(c.parent.children[i])
	c.leaf = c.parent
}
