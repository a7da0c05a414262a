package reference

import "github.com/thicket/thicket/blob"

func (a *Agent) tick(n *node) Status { return n.rule(a, n) }

func (a *Agent) condition(n *node) Status {
	a.address(n)
	return statusOf((n.bindings == nil || a.bind(n)) && n.code.Test(a))
}

// address makes n the leaf that is about to be called.
func (a *Agent) address(n *node) {
	a.leaf = n
	for _, arg := range n.passed {
		a.store(arg.cell, arg.variable.Get(a))
	}
}

// begin readies the memory of an action or a parent that starts.
func (a *Agent) begin(n *node) {
	clear(a.cells[n.cell:][:n.code.Memory])
	if n.code.Timed {
		a.cells[n.started] = a.now
	}
}

// bind reads the expressions under a leaf's "bind", and reports whether all have a value.
func (a *Agent) bind(n *node) bool {
	values := make([]Value, len(n.bindings))
	for i, b := range n.bindings {
		var ok bool
		values[i], ok = a.evaluate(b.eval)
		if !ok {
			return false
		}
	}
	for i, b := range n.bindings {
		a.store(b.cell, values[i])
	}
	return true
}

func (a *Agent) check(n *node) Status {
	value, ok := n.value.read(a)
	return statusOf(ok && value.Int != 0)
}

// settle records whether n goes on running, and in which child.
func (a *Agent) settle(n *node, child int, status Status) Status {
	if status == Running {
		a.marks[n.index] = uint16(child + 1)
	} else {
		a.marks[n.index] = 0
	}
	return status
}

func statusOf(success bool) Status {
	if success {
		return Success
	}
	return Failure
}

// halt halts n if it is running, deepest first and left to right.
func (a *Agent) halt(n *node) {
	if !a.running(n) {
		return
	}
	if n.kind == blob.KindResumable && *a.wasReset(n) == 0 {
		a.cells[n.cell] = a.now
		a.remember(n.children[0])
	}
	a.haltChildren(n)
	switch n.kind {
	case blob.KindRun:
		a.inside(a.callees[n], a.halt)
		delete(a.callees, n)
	case blob.KindAction, blob.KindCustom:
		a.end(n, Halted)
	case blob.KindSemaphore, blob.KindClaim:
		a.returnPermit(n)
	case blob.KindFinally:
		a.cleanUp(n)
	}
	a.marks[n.index] = 0
}

// fail halts what runs under n, which then fails.
func (a *Agent) fail(n *node) Status {
	a.haltChildren(n)
	return Failure
}

func (a *Agent) haltChildren(n *node) {
	if n.pinned != nil && n.pinned.Get(a).bits() != a.load(n.kept).bits() {
		defer a.pin(n.pinned, n.pinned.Get(a))
		a.pin(n.pinned, a.load(n.kept))
	}
	for _, child := range n.children {
		if a.running(child) {
			a.halt(child)
		}
	}
}

// shielded reports whether an uninterruptible node runs at or below n.
func (a *Agent) shielded(n *node) bool {
	for _, shield := range n.shields {
		shielded := a.running(shield)
		if shielded && shield.kind == blob.KindRun {
			shielded = false
			a.inside(a.callees[shield], func(root *node) { shielded = a.shielded(root) })
		}
		if shielded {
			return true
		}
	}
	return false
}

// displace ticks n, and halts old just before an action under n starts.
func (a *Agent) displace(old, n *node) Status {
	a.doomed = append(a.doomed, doomed{frame: a.frame, node: old})
	status := a.tick(n)
	a.doomed = a.doomed[:len(a.doomed)-1]
	return status
}

// doomed is a running node that the next start of an action halts.
type doomed struct {
	frame frame
	node  *node
}

func (a *Agent) haltDoomed() {
	for i := len(a.doomed) - 1; i >= a.cleaning; i-- {
		old := a.doomed[i]
		a.inside(&old.frame, func(*node) { a.halt(old.node) })
	}
}

func (a *Agent) action(n *node) Status {
	if n.bindings != nil && !a.bind(n) {
		a.halt(n)
		return Failure
	}
	if !a.running(n) {
		a.haltDoomed()
		// A clean-up may have changed what the expressions read.
		if n.bindings != nil && len(a.doomed) > 0 && !a.bind(n) {
			return Failure
		}
		a.begin(n)
	}
	a.address(n)
	status := n.code.Act(a)
	if status != Running {
		a.end(n, status)
	}
	return a.settle(n, 0, status)
}

func (a *Agent) end(n *node, why Status) {
	if n.code.End != nil {
		a.leaf = n
		n.code.End(a, why)
	}
}

// assignment is one key of a set node.
type assignment struct {
	target *Variable
	eval   evaluator
	value  Value
}

func (a *Agent) set(n *node) Status {
	for i := range n.assignments {
		as, ok := &n.assignments[i], false
		as.value, ok = a.evaluate(as.eval)
		if !ok {
			return Failure
		}
	}
	for i := range n.assignments {
		n.assignments[i].target.Set(a, n.assignments[i].value)
	}
	return Success
}

// interleaves says whether a node may be ticked again before this tick of it
// ends: by a tree that runs itself, or by another agent while this one is suspended.
func (a *Agent) interleaves() bool { return a.program.calls || a.root.system.Workers }
