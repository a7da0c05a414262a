package reference

func translate(status, onSuccess, onFailure Status) Status {
	switch status {
	case Success:
		return onSuccess
	case Failure:
		return onFailure
	}
	return Running
}

// due sets n's deadline if it is starting. It gives Success if that has passed,
// Running if not, and Failure if the duration has no value.
func (a *Agent) due(n *node) Status {
	if !a.running(n) {
		d, ok := n.value.integer(a)
		if !ok {
			return Failure
		}
		if n.upper.given {
			upper, ok := n.upper.integer(a)
			if !ok {
				return Failure
			}
			d = a.Random.between(max(min(d, upper), 0), max(d, upper, 0))
		}
		a.cells[n.cell] = after(a.now, d)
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
	return a.tick(n.children[1])
}

// passes gives the result of a guard's test, or the one that it has kept.
func (a *Agent) passes(n *node) bool {
	if !n.value.given {
		return a.tick(n.children[0]) == Success
	}
	expiry, kept := &a.cells[n.cell], &a.cells[n.cell+1]
	if *expiry <= a.now {
		*kept = int64(a.tick(n.children[0]))
		every, ok := n.value.integer(a)
		if !ok {
			return false
		}
		*expiry = after(a.now, every)
	}
	return Status(*kept) == Success
}

func (a *Agent) service(n *node) Status {
	if next := &a.cells[n.cell]; !a.running(n) || *next <= a.now {
		a.tick(n.children[0])
		a.halt(n.children[0])
		every, ok := n.value.integer(a)
		if !ok {
			return a.fail(n)
		}
		*next = after(a.now, every)
	}
	return a.tick(n.children[1])
}

func (a *Agent) loop(n *node) Status {
	count := &a.cells[n.cell]
	if a.place(n) < 0 {
		*count = 0
	}
	for {
		if status := a.tick(n.children[0]); status != n.result {
			return status
		}
		*count++
		switch times, ok := n.value.integer(a); {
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

func (a *Agent) cooldown(n *node) Status {
	used := a.counter(n)
	if !a.running(n) {
		d, ok := n.value.integer(a)
		if !ok || *used != never && a.now < after(*used, d) {
			return Failure
		}
		if n.data.FromStart {
			*used = a.now
		}
	}
	status := a.tick(n.children[0])
	if status == Success && !n.data.FromStart {
		*used = a.now
	}
	return status
}

func (a *Agent) limit(n *node) Status {
	count := a.counter(n)
	if !a.running(n) {
		if most, ok := n.value.integer(a); !ok || *count >= most {
			return Failure
		}
	}
	status := a.tick(n.children[0])
	if status != Running {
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
