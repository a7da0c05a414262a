package reference

import (
	"iter"
	"slices"

	"github.com/thicket/thicket/blob"
)

// Start begins an agent's tick, and finish ends it. With [System.Workers], the
// tick is suspended where it first asks for a shared permit or updates a shared
// variable. So a frame starts all its agents, and then finishes each in the order
// of the query. Go code cannot be suspended, so a tree that may need its turn under a
// custom parent or in a clean-up waits at its root. No agent may be spawned in between.
func (p *Program) Start(slot Slot) (finish func() Status) {
	if !p.system.Workers {
		status := p.Tick(slot)
		return func() Status { return status }
	}
	a, status := *p.Agent(slot), Status(0)
	a.doomed = nil
	resume, _ := iter.Pull(func(yield func(struct{}) bool) {
		a.suspend = func() {
			a.suspend = func() {}
			p.system.suspended++
			yield(struct{}{})
			p.system.suspended--
		}
		if a.exclusive() {
			a.awaitTurn()
		}
		status = a.tickRoot()
	})
	resume()
	return func() Status {
		resume()
		return status
	}
}

// needsTurnInside says whether n is Go code that ticks a node which may need the agent's turn, or pins a shared variable.
func (p *Program) needsTurnInside(n *node) bool {
	switch n.kind {
	case blob.KindCustom:
		return slices.ContainsFunc(n.children, p.needsTurn)
	case blob.KindFinally:
		return p.needsTurn(n.children[1])
	case blob.KindRestartOn:
		return n.pinned != nil && n.pinned.shared != nil
	}
	return false
}

func (p *Program) needsTurn(n *node) bool {
	switch {
	case n.kind == blob.KindRun, n.kind == blob.KindClaim, n.kind == blob.KindSemaphore && !n.data.AgentScope,
		n.kind == blob.KindSet && p.updatesShared(n):
		return true
	}
	return slices.ContainsFunc(n.children, p.needsTurn)
}

// exclusive says whether the frame's tree is, or one of those that it is calling.
func (f *frame) exclusive() bool {
	for _, callee := range f.callees {
		if callee.exclusive() {
			return true
		}
	}
	return f.program.exclusive
}

// awaitTurn returns in the serial phase of the frame.
func (a *Agent) awaitTurn() {
	if a.suspend != nil {
		a.suspend()
	}
}

// updatesShared says whether a set reads a shared variable that it assigns.
func (p *Program) updatesShared(set *node) bool {
	var reads func(blob.Expr) bool
	reads = func(e blob.Expr) bool {
		if e.Op != blob.OpVar {
			return slices.ContainsFunc(e.Args, reads)
		}
		return p.variables[e.Name].shared != nil && slices.ContainsFunc(set.data.Args, func(arg blob.Arg) bool { return arg.Name == e.Name })
	}
	return slices.ContainsFunc(set.data.Args, func(arg blob.Arg) bool { return reads(arg.Value) })
}

// update is the rule of such a set. With workers, it reads and replaces the writes that are pending.
func (a *Agent) update(n *node) Status {
	if !a.root.system.Workers {
		return a.set(n)
	}
	a.awaitTurn()
	n.eachShared(func(v *sharedValue, _ Value) { v.showsNext = v.writer != 0 })
	status := a.set(n)
	n.eachShared(func(v *sharedValue, assigned Value) {
		v.showsNext = false
		if status == Success {
			v.next = assigned
		}
	})
	return status
}

func (n *node) eachShared(visit func(v *sharedValue, assigned Value)) {
	for _, as := range n.assignments {
		if as.target.shared != nil {
			visit(as.target.shared, as.value)
		}
	}
}
