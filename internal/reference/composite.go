package reference

import "github.com/thicket/thicket/blob"

// current returns the position of the child that n is running, or -1.
func (a *Agent) current(n *node) int { return int(a.marks[n.index]) - 1 }

func (a *Agent) resuming(n *node) Status {
	for i := max(a.place(n), 0); i < len(n.children); i++ {
		if status := a.tick(n.children[i]); status != n.result {
			return a.settle(n, i, status)
		}
	}
	return a.settle(n, 0, n.result)
}

// plainReactive is reactive where no child takes over and nothing is uninterruptible.
func (a *Agent) plainReactive(n *node) Status {
	for i, child := range n.children {
		var status Status
		if child.kind == blob.KindCondition {
			status = a.condition(child)
		} else {
			status = a.tick(child)
		}
		if status != n.result {
			if current := a.current(n); current > i {
				a.halt(n.children[current])
			}
			return a.settle(n, i, status)
		}
	}
	return a.settle(n, 0, n.result)
}

func (a *Agent) reactive(n *node) Status {
	current, shielded := a.current(n), a.shielded(n)
	for i, child := range n.children {
		before := i < current
		var status Status
		switch {
		case before && shielded && (child.kind != blob.KindGuard || !child.data.Force):
			continue
		case before && child.takesOver() && n.kind == blob.KindReactiveSelector:
			status = a.displace(n.children[current], child)
			shielded = shielded && a.running(n.children[current])
		default:
			status = a.tick(child)
		}
		if status != n.result {
			if before {
				a.halt(n.children[current])
			}
			return a.settle(n, i, status)
		}
	}
	return a.settle(n, 0, n.result)
}

func (a *Agent) parallel(n *node) Status {
	successes, failures, finished := &a.cells[n.cell], &a.cells[n.cell+1], a.childSet(n)
	if a.place(n) < 0 {
		*successes, *failures = 0, 0
		clear(finished)
	}
	for i, child := range n.children {
		if finished.has(i) {
			continue
		}
		switch a.tick(child) {
		case Success:
			*successes++
		case Failure:
			*failures++
		default:
			continue
		}
		finished.add(i)
		succeed, ok := n.value.integer(a)
		if !ok {
			return a.fail(n)
		}
		fail, ok := n.upper.integer(a)
		if !ok {
			return a.fail(n)
		}
		count := int64(len(n.children))
		succeed, fail = min(max(succeed, 1), count), min(max(fail, 1), count)
		if *successes >= succeed || *failures >= fail || count-*failures < succeed {
			a.haltChildren(n)
			return statusOf(*successes >= succeed)
		}
	}
	return Running
}

func (a *Agent) random(n *node) Status {
	i := a.place(n)
	if i < 0 {
		i = a.draw(n, nil)
	}
	return a.settle(n, i, a.tick(n.children[i]))
}

// shuffled draws each child as it gets there, which gives the same orders as
// drawing them all at the start.
func (a *Agent) shuffled(n *node) Status {
	tried, i := a.childSet(n), a.place(n)
	if i < 0 {
		clear(tried)
		i = a.draw(n, tried)
	}
	for ; i >= 0; i = a.draw(n, tried) {
		tried.add(i)
		if status := a.tick(n.children[i]); status != n.result {
			return a.settle(n, i, status)
		}
	}
	return a.settle(n, 0, n.result)
}

// draw picks one of the children that were not tried, by weight, or returns -1.
func (a *Agent) draw(n *node, tried bitset) int {
	total := 0.0
	for i, child := range n.children {
		if !tried.has(i) {
			total += child.weight
		}
	}
	if total == 0 {
		return -1
	}
	pick, left := -1, float64(a.Random.Float64()*total)
	for i, child := range n.children {
		if left >= 0 && child.weight > 0 && !tried.has(i) {
			pick, left = i, left-child.weight
		}
	}
	return pick
}

// bitset is a set of child positions. Nil is empty.
type bitset []int64

func bitsetCells(n int) int { return (n + 63) / 64 }

func (s bitset) has(i int) bool { return s != nil && s[i/64]>>(i%64)&1 != 0 }
func (s bitset) add(i int)      { s[i/64] |= 1 << (i % 64) }

func (p *Program) bindChildSet(n *node) error {
	n.set = p.reserve(bitsetCells(len(n.children)), 0)
	return nil
}

// childSet holds the children that n has tried or finished.
func (a *Agent) childSet(n *node) bitset { return a.cells[n.set:][:bitsetCells(len(n.children))] }
