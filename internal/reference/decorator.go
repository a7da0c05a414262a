package reference

import "github.com/thicket/thicket/blob"

func (a *Agent) decorator(n, child *node) Status {
	switch n.kind {
	case blob.KindInvert:
		return translate(a.tick(child), Failure, Success)
	case blob.KindForceSuccess:
		return translate(a.tick(child), Success, Success)
	case blob.KindForceFailure:
		return translate(a.tick(child), Failure, Failure)
	case blob.KindUntilFail:
		return translate(a.tick(child), Running, Success)
	case blob.KindRepeat, blob.KindRetry:
		return a.loop(n, child)
	case blob.KindTimeout:
		if a.due(n) {
			a.halt(child)
			return Failure
		}
	case blob.KindTimer:
		due := a.due(n)
		if a.tick(child); !due {
			return Running
		}
		a.halt(child)
		return Success
	case blob.KindDelay:
		if !a.due(n) {
			return Running
		}
	case blob.KindCooldown:
		return a.cooldown(n, child)
	case blob.KindLimit:
		return a.limit(n, child)
	case blob.KindChance:
		if admitted := a.running(n) || a.Random.Float64() < n.value.float(a); !admitted {
			return Failure
		}
	case blob.KindSemaphore:
		return a.withPermit(n, child)
	case blob.KindFinally:
		status := a.tick(child)
		if status != Running {
			a.cleanUp(n)
		}
		return status
	}
	return a.tick(child)
}

func translate(status, onSuccess, onFailure Status) Status {
	switch status {
	case Success:
		return onSuccess
	case Failure:
		return onFailure
	}
	return Running
}

// due sets n's deadline if it is starting, and reports whether that has passed.
func (a *Agent) due(n *node) bool {
	if !a.running(n) {
		d := max(n.value.integer(a), 0)
		if n.upper.given {
			upper := max(n.upper.integer(a), 0)
			d = a.Random.between(min(d, upper), max(d, upper))
		}
		a.cells[n.cell] = after(a.now, d)
	}
	return a.cells[n.cell] <= a.now
}

func (a *Agent) guard(n *node) Status {
	child := n.children[1]
	if (n.data.Force || !a.shielded(n)) && !a.passes(n) {
		a.halt(child)
		return Failure
	}
	return a.tick(child)
}

// passes gives the result of a guard's test, or the one that it has kept.
func (a *Agent) passes(n *node) bool {
	if !n.value.given {
		return a.tick(n.children[0]) == Success
	}
	expiry, kept := &a.cells[n.cell], &a.cells[n.cell+1]
	if *expiry <= a.now {
		*kept = int64(a.tick(n.children[0]))
		*expiry = after(a.now, n.value.integer(a))
	}
	return Status(*kept) == Success
}

func (a *Agent) loop(n, child *node) Status {
	count := &a.cells[n.cell]
	if !a.running(n) {
		*count = 0
	}
	for {
		if status := a.tick(child); status != n.result {
			return status
		}
		if *count++; n.value.given && *count >= n.value.integer(a) {
			return n.result
		}
		if !n.data.SameTick || !a.spendRepeat() {
			return Running
		}
	}
}

func (a *Agent) cooldown(n, child *node) Status {
	used := &a.cells[n.cell]
	if !a.running(n) {
		if *used != never && a.now < after(*used, n.value.integer(a)) {
			return Failure
		}
		if n.data.FromStart {
			*used = a.now
		}
	}
	status := a.tick(child)
	if status == Success && !n.data.FromStart {
		*used = a.now
	}
	return status
}

func (a *Agent) limit(n, child *node) Status {
	if !a.running(n) && a.cells[n.cell] >= n.value.integer(a) {
		return Failure
	}
	status := a.tick(child)
	if status != Running {
		a.cells[n.cell]++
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
