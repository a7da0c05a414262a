package reference

import "github.com/thicket/thicket/blob"

// tick runs one node. A node that finishes has halted its children.
func (a *Agent) tick(n *node) (status Status) {
	switch n.kind {
	case blob.KindCondition:
		a.leaf = n
		return statusOf(n.code.Test(a))
	case blob.KindCheck:
		value, ok := a.evaluate(n.check)
		return statusOf(ok && value.Int != 0)
	case blob.KindSignal:
		return statusOf(a.consume(n))
	case blob.KindSet:
		return a.set(n)
	case blob.KindReset:
		for _, cell := range n.resets {
			a.cells[cell] = a.program.initial[cell]
		}
		return Success
	case blob.KindSequence, blob.KindSelector:
		return a.resuming(n)
	case blob.KindReactiveSequence, blob.KindReactiveSelector:
		return a.reactive(n)
	case blob.KindRandom:
		return a.random(n)
	case blob.KindRandomSelector, blob.KindRandomSequence:
		return a.shuffled(n)
	case blob.KindUtility:
		return a.utility(n)
	case blob.KindAction:
		status = a.action(n)
	case blob.KindAlways:
		status = n.result
	case blob.KindWait:
		if status = Running; a.due(n) {
			status = Success
		}
	case blob.KindWaitFor:
		if status = Running; a.consume(n) {
			status = Success
		}
	case blob.KindParallel:
		status = a.parallel(n)
	case blob.KindGuard:
		status = a.guard(n)
	case blob.KindCustom:
		status = a.custom(n)
	default:
		status = a.decorator(n, n.children[0])
	}
	return a.settle(n, 0, status)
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
	a.haltChildren(n)
	switch n.kind {
	case blob.KindAction, blob.KindCustom:
		a.end(n, Halted)
	case blob.KindSemaphore:
		a.returnPermit(n)
	case blob.KindFinally:
		a.cleanUp(n)
	}
	a.marks[n.index] = 0
}

func (a *Agent) haltChildren(n *node) {
	for _, child := range n.children {
		if a.running(child) {
			a.halt(child)
		}
	}
}

// shielded reports whether an uninterruptible node runs at or below n.
func (a *Agent) shielded(n *node) bool {
	for _, shield := range n.shields {
		if a.running(shield) {
			return true
		}
	}
	return false
}

// displace ticks n, and halts old just before an action under n starts.
func (a *Agent) displace(old, n *node) Status {
	a.doomed = append(a.doomed, old)
	status := a.tick(n)
	a.doomed = a.doomed[:len(a.doomed)-1]
	return status
}

func (a *Agent) action(n *node) Status {
	if !a.running(n) {
		for _, old := range a.doomed[a.cleaning:] {
			a.halt(old)
		}
		clear(a.cells[n.cell:][:n.code.Memory])
	}
	a.leaf = n
	status := n.code.Act(a)
	if status != Running {
		a.end(n, status)
	}
	return status
}

func (a *Agent) end(n *node, why Status) {
	if n.code.End != nil {
		a.leaf = n
		n.code.End(a, why)
	}
}

func (a *Agent) consume(n *node) bool {
	raised := a.cells[n.cell] != 0
	a.cells[n.cell] = 0
	return raised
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
		if as.value, ok = a.evaluate(as.eval); !ok {
			return Failure
		}
	}
	for i := range n.assignments {
		n.assignments[i].target.Set(a, n.assignments[i].value)
	}
	return Success
}
