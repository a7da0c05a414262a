package reference

import "github.com/thicket/thicket/blob"

// A node that resumes has a memo cell, which holds the mark that it had when its
// nearest resumable was halted. Its other cells stay as they were until it starts afresh.

// bindPlaces prepares the nodes under a resumable, down to the next one.
func (p *Program) bindPlaces(n *node) {
	if n.kind == blob.KindResumable {
		return
	}
	if kindOf(n.kind).resumes {
		n.remembers, n.memo = true, p.reserve(1, 0)
	}
	tick := n.rule
	n.rule = func(a *Agent, n *node) Status {
		status := tick(a, n)
		// The way back ends where the tick has left it, unless a delay holds it up.
		for _, child := range n.children {
			if !a.running(child) && (n.kind != blob.KindDelay || status != Running) {
				a.forget(child)
			}
		}
		return status
	}
	for _, child := range n.children {
		p.bindPlaces(child)
	}
}

func (a *Agent) resumable(n *node) Status {
	if !a.running(n) {
		d, ok := n.value.integer(a)
		if !ok {
			return Failure
		}
		if n.value.given && a.now > after(a.cells[n.cell], d) {
			a.forget(n.children[0])
		}
	}
	status := a.tick(n.children[0])
	*a.wasReset(n) = 0
	return status
}

// wasReset returns the cell that is 1 if a resumable has been reset since its last tick.
func (a *Agent) wasReset(resumable *node) *int64 { return &a.cells[resumable.cell+1] }

// remember notes how far the running nodes at and under n have come.
func (a *Agent) remember(n *node) {
	if n.kind == blob.KindResumable || !a.running(n) {
		return
	}
	if n.remembers {
		a.cells[n.memo] = int64(a.marks[n.index])
	}
	for _, child := range n.children {
		a.remember(child)
	}
}

func (a *Agent) forget(n *node) {
	if n.kind == blob.KindResumable {
		return
	}
	if n.remembers {
		a.cells[n.memo] = 0
	}
	for _, child := range n.children {
		a.forget(child)
	}
}

// place returns the position of the child that n is running or goes back to, or
// -1 if n starts afresh. A rule calls it once in a tick.
func (a *Agent) place(n *node) int {
	if a.running(n) || !n.remembers {
		return a.current(n)
	}
	mark := a.cells[n.memo]
	a.cells[n.memo] = 0
	return int(mark) - 1
}
