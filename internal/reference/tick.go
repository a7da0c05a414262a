package reference

import (
	"slices"

	"github.com/thicket/thicket/blob"
)

// rule ticks one node. A node that finishes has halted its children.
type rule func(*Agent, *node) Status

func (a *Agent) tick(n *node) Status { return n.rule(a, n) }

func ruleOf(n *node) rule {
	switch n.kind {
	case blob.KindCondition:
		return (*Agent).condition
	case blob.KindAction:
		return (*Agent).action
	case blob.KindCheck:
		return (*Agent).check
	case blob.KindSet:
		return (*Agent).set
	case blob.KindSequence, blob.KindSelector:
		return (*Agent).resuming
	case blob.KindReactiveSequence, blob.KindReactiveSelector:
		if n.shields == nil && !slices.ContainsFunc(n.children, func(c *node) bool { return c.kind == blob.KindGuard }) {
			return (*Agent).plainReactive
		}
		return (*Agent).reactive
	case blob.KindParallel:
		return func(a *Agent, n *node) Status { return a.settle(n, 0, a.parallel(n)) }
	case blob.KindRandom:
		return (*Agent).random
	case blob.KindRandomSelector, blob.KindRandomSequence:
		return (*Agent).shuffled
	case blob.KindUtility:
		return (*Agent).utility
	case blob.KindGuard:
		return func(a *Agent, n *node) Status { return a.settle(n, 0, a.guard(n)) }
	case blob.KindCustom:
		return func(a *Agent, n *node) Status { return a.settle(n, 0, a.custom(n)) }
	}
	if n.children == nil {
		return func(a *Agent, n *node) Status { return a.settle(n, 0, a.builtIn(n)) }
	}
	return func(a *Agent, n *node) Status { return a.settle(n, 0, a.decorator(n, n.children[0])) }
}

func (a *Agent) builtIn(n *node) Status {
	switch n.kind {
	case blob.KindWait:
		return translate(statusOf(a.due(n)), Success, Running)
	case blob.KindWaitFor:
		return translate(statusOf(a.consume(n)), Success, Running)
	case blob.KindSignal:
		return statusOf(a.consume(n))
	case blob.KindReset:
		for _, cell := range n.resets {
			a.cells[cell] = a.program.initial[cell]
		}
	}
	return n.result
}

func (a *Agent) condition(n *node) Status { return statusOf(n.code.Test(a)) }

func (a *Agent) check(n *node) Status {
	value, ok := a.evaluate(n.check)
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
		for i := len(a.doomed) - 1; i >= a.cleaning; i-- {
			a.halt(a.doomed[i])
		}
		clear(a.cells[n.cell:][:n.code.Memory])
	}
	a.leaf = n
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
