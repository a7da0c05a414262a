package reference

import (
	"errors"

	"github.com/thicket/thicket/internal/lang/kinds"
)

func translate(status, onSuccess, onFailure Status) Status {
	switch status {
	case Success:
		return onSuccess
	case Failure:
		return onFailure
	}
	return Running
}

// ends reads n's amount, or its range in order. Neither end is below least.
func (a *Agent) ends(n *node, least int64) (low, high int64, ok bool) {
	low, ok = n.value.integer(a)
	high = low
	if ok && n.upper.given {
		high, ok = n.upper.integer(a)
	}
	return max(min(low, high), least), max(low, high, least), ok
}

// amount reads n's amount, or draws it from its range.
func (a *Agent) amount(n *node, least int64) (int64, bool) {
	low, high, ok := a.ends(n, least)
	if ok && n.upper.given {
		return a.Random.Between(low, high), true
	}
	return low, ok
}

// bindDrawn gives a node with a range a cell for its last draw.
func (p *Program) bindDrawn(n *node) error {
	if n.upper.given {
		n.kept = p.reserve(1, never)
	}
	return nil
}

// due sets n's deadline if it is starting. It gives Success if that has passed,
// Running if not, and Failure if the duration has no value.
func (a *Agent) due(n *node) Status {
	if !a.running(n) {
		d, ok := a.amount(n, 0)
		if !ok {
			return Failure
		}
		a.cells[n.cell] = a.deadline(a.now, d)
	}
	if a.cells[n.cell] <= a.now {
		return Success
	}
	return Running
}

func (a *Agent) wait(n *node) Status { return a.due(n) }

func (a *Agent) timeout(n *node) Status {
	if a.due(n) != Running {
		return a.fail(n)
	}
	return a.tick(n.children[0])
}

func (a *Agent) timer(n *node) Status {
	due := a.due(n)
	if due == Failure {
		return Failure
	}
	a.tick(n.children[0])
	if due == Success {
		a.halt(n.children[0])
	}
	return due
}

func (a *Agent) delay(n *node) Status {
	if due := a.due(n); due != Success {
		return due
	}
	return a.tick(n.children[0])
}

func (a *Agent) chance(n *node) Status {
	if !a.running(n) {
		p, ok := n.value.float(a)
		if !ok {
			return Failure
		}
		if draw := a.Random.Float64(); !beats(p, draw) {
			return Failure
		}
	}
	return a.tick(n.children[0])
}

func (p *Program) bindGuard(n *node) error {
	if n.value.given {
		n.cell = p.reserve(2, never)
	}
	return nil
}

func (a *Agent) guard(n *node) Status {
	if (n.data.Force || !a.shielded(n)) && !a.passes(n) {
		return a.fail(n)
	}
	status := a.tick(n.children[1])
	if status != Running && n.value.given {
		a.cells[n.cell] = never // the child may have used up what the test found
	}
	return status
}

// passes gives the result of a guard's test, or the one that it has kept.
func (a *Agent) passes(n *node) bool {
	if !n.value.given {
		return a.tick(n.children[0]) == Success
	}
	expiry, kept := &a.cells[n.cell], &a.cells[n.cell+1]
	if *expiry <= a.now {
		*kept = int64(a.tick(n.children[0]))
		every, ok := a.amount(n, 0)
		if !ok {
			return false
		}
		*expiry = a.deadline(a.now, every)
	}
	return Status(*kept) == Success
}

func (a *Agent) service(n *node) Status {
	if next := &a.cells[n.cell]; !a.running(n) || *next <= a.now {
		a.tick(n.children[0])
		a.halt(n.children[0])
		every, ok := a.amount(n, 0)
		if !ok {
			return a.fail(n)
		}
		*next = a.deadline(a.now, every)
	}
	return a.tick(n.children[1])
}

func (a *Agent) loop(n *node) Status {
	count := &a.cells[n.cell]
	if a.place(n) < 0 {
		*count = 0
		if n.upper.given && !a.drawAndKeep(n, 1) {
			return Failure
		}
	}
	for {
		if status := a.tick(n.children[0]); status != n.result {
			return status
		}
		*count++
		switch times, ok := a.times(n); {
		case !ok:
			return Failure
		case n.value.given && *count >= times:
			return n.result
		}
		if !n.data.SameTick || !a.spendRepeat() {
			return Running
		}
	}
}

// drawAndKeep draws from n's range. If that has no value, it reports false and the last draw stays.
func (a *Agent) drawAndKeep(n *node, least int64) bool {
	drawn, ok := a.amount(n, least)
	if ok {
		a.cells[n.kept] = drawn
	}
	return ok
}

func (a *Agent) times(loop *node) (int64, bool) {
	if loop.upper.given {
		return a.cells[loop.kept], true
	}
	return loop.value.integer(a)
}

func (p *Program) bindCooldown(n *node) error {
	if n.upper.given && n.data.Name != "" {
		p.keys[key{kind: n.kind, name: n.data.Name, draw: true}] = true
	}
	return errors.Join(p.bindKey(n), p.bindDrawn(n))
}

// lastDraw returns where a cooldown keeps it: with its key, if it has one.
func (a *Agent) lastDraw(cooldown *node) *int64 {
	if cooldown.data.Name == "" {
		return &a.cells[cooldown.kept]
	}
	return &a.sharedAs(key{kind: cooldown.kind, name: cooldown.data.Name, draw: true}).number
}

func (a *Agent) cooldown(n *node) Status {
	if !a.running(n) {
		d, high, ok := a.ends(n, 0)
		if n.upper.given {
			d = min(max(*a.lastDraw(n), d), high)
		}
		if used := *a.counter(n); !ok || used != never && a.now < a.deadline(used, d) {
			return Failure
		}
		if n.data.FromStart {
			a.stamp(n)
		}
	}
	status := a.tick(n.children[0])
	if status == Success && !n.data.FromStart {
		a.stamp(n)
	}
	return status
}

func (a *Agent) stamp(cooldown *node) {
	*a.counter(cooldown) = a.now
	if cooldown.upper.given && a.drawAndKeep(cooldown, 0) {
		*a.lastDraw(cooldown) = a.cells[cooldown.kept]
	}
}

func (a *Agent) limit(n *node) Status {
	count := a.counter(n)
	if !a.running(n) {
		if most, ok := n.value.integer(a); !ok || *count >= most {
			return Failure
		}
		if n.data.Count == kinds.Starts {
			*count++
		}
	}
	status := a.tick(n.children[0])
	if n.data.Count == "" && status != Running || n.data.Count == kinds.Successes && status == Success {
		*count++
	}
	return status
}

func (a *Agent) finally(n *node) Status {
	status := a.tick(n.children[0])
	if status != Running {
		a.cleanUp(n)
	}
	return status
}

// cleanUp ticks the clean-up of a finally node once. Its actions displace nothing.
func (a *Agent) cleanUp(n *node) {
	outer := a.cleaning
	a.cleaning = len(a.doomed)
	a.tick(n.children[1])
	a.halt(n.children[1])
	a.cleaning = outer
}
