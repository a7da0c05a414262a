package reference

import (
	"errors"
	"math"

	"github.com/thicket/thicket/blob"
)

// A semaphore or a claim holds a permit while it runs, and its cell says for which subject.

// permit names a semaphore and one value of per, which is 0 without one.
type permit struct {
	semaphore string
	subject   int64
}

// semaphores counts the permits that are out.
type semaphores map[permit]int64

func subjectOf(v Value, t blob.Type) int64 {
	if t == blob.TypeFloat {
		// Adding zero makes -0 and 0 one value.
		return int64(math.Float64bits(v.X + 0))
	}
	return v.Int
}

// permitsOf returns the counts on which n draws.
func (a *Agent) permitsOf(n *node) semaphores {
	counts := &a.root.system.permits
	if n.data.AgentScope {
		counts = &a.permits
	}
	if *counts == nil {
		*counts = semaphores{}
	}
	return *counts
}

func (a *Agent) holders(n *node, subject int64) int64 {
	return a.permitsOf(n)[permit{n.data.Name, subject}]
}

func (a *Agent) takePermit(n *node, subject int64) {
	a.cells[n.cell] = subject
	a.permitsOf(n)[permit{n.data.Name, subject}]++
}

func (a *Agent) returnPermit(n *node) {
	counts, held := a.permitsOf(n), permit{n.data.Name, a.cells[n.cell]}
	if counts[held]--; counts[held] == 0 {
		delete(counts, held)
	}
}

// holding ticks the child of a node that has a permit.
func (a *Agent) holding(n *node) Status {
	status := a.tick(n.children[0])
	if status != Running {
		a.returnPermit(n)
	}
	return status
}

func (p *Program) bindSemaphore(n *node) (err error) {
	n.per, err = p.setting(n.data.Per, blob.TypeAuto)
	return err
}

func (a *Agent) withPermit(n *node) Status {
	if !a.running(n) {
		per, ok := n.per.read(a)
		if !ok {
			return Failure
		}
		most, ok := n.value.integer(a)
		if !ok {
			return Failure
		}
		if !n.data.AgentScope {
			a.awaitTurn()
		}
		subject := subjectOf(per, n.per.typ)
		if a.holders(n, subject) >= most {
			return Failure
		}
		a.takePermit(n, subject)
	}
	return a.holding(n)
}

func (p *Program) bindClaim(n *node) (err error) {
	if floats(n.as.Type) > 1 {
		return errors.New("a vector cannot be claimed")
	}
	n.pinned, n.kept = n.as, p.reserve(valueCells, 0)
	n.upper, err = p.setting(n.data.Upper, blob.TypeInt)
	return errors.Join(err, p.bindElements(n))
}

func (a *Agent) claim(n *node) Status {
	switch {
	case !a.running(n):
		a.awaitTurn()
		resumed := a.place(n) >= 0
		had := func(element Value) bool {
			return resumed && subjectOf(element, n.as.Type) == subjectOf(a.load(n.kept), n.as.Type)
		}
		if !a.pick(n, a.claimable, had) {
			return Failure
		}
		if n.remembers && !had(n.as.Get(a)) {
			a.forget(n)
		}
		a.store(n.kept, n.as.Get(a))
		a.takePermit(n, subjectOf(n.as.Get(a), n.as.Type))
	case a.dead(a.load(n.kept), n.as.Type):
		a.halt(n)
		return Failure
	default:
		n.as.Set(a, a.load(n.kept))
	}
	return a.holding(n)
}

func (a *Agent) claimable(n *node, element Value) bool {
	if a.dead(element, n.as.Type) {
		return false
	}
	most, ok := n.upper.integer(a)
	return ok && a.holders(n, subjectOf(element, n.as.Type)) < most
}

func (a *Agent) dead(v Value, t blob.Type) bool {
	return t == blob.TypeEntity && (v.Int == 0 || !a.program.host.World.Alive(Entity(v.Int)))
}
