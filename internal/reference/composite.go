package reference

import "github.com/thicket/thicket/blob"

// current returns the position of the child that n is running, or -1.
func (a *Agent) current(n *node) int { return int(a.marks[n.index]) - 1 }

func (a *Agent) resuming(n *node) Status {
	for i := max(a.current(n), 0); i < len(n.children); i++ {
		if status := a.tick(n.children[i]); status != n.result {
			return a.settle(n, i, status)
		}
	}
	return a.settle(n, 0, n.result)
}

// plainReactive is reactive where there is no guard and nothing uninterruptible.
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
		before, isGuard := i < current, child.kind == blob.KindGuard
		var status Status
		switch {
		case before && shielded && (!isGuard || !child.data.Force):
			continue
		case before && isGuard && n.kind == blob.KindReactiveSelector:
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
	starting, count := !a.running(n), int64(len(n.children))
	successes, failures := &a.cells[n.cell], &a.cells[n.cell+1]
	if starting {
		*successes, *failures = 0, 0
	}
	for _, child := range n.children {
		if !starting && !a.running(child) {
			continue
		}
		switch a.tick(child) {
		case Success:
			*successes++
		case Failure:
			*failures++
		}
		succeed, fail := min(max(n.value.integer(a), 1), count), min(max(n.upper.integer(a), 1), count)
		if *successes >= succeed || *failures >= fail || count-*failures < succeed {
			a.haltChildren(n)
			return statusOf(*successes >= succeed)
		}
	}
	return Running
}

func (a *Agent) random(n *node) Status {
	i := a.current(n)
	if i < 0 {
		i = a.draw(n, nil)
	}
	return a.settle(n, i, a.tick(n.children[i]))
}

// shuffled draws each child as it gets there, which gives the same orders as
// drawing them all at the start.
func (a *Agent) shuffled(n *node) Status {
	tried, i := bitset(a.cells[n.cell:][:bitsetCells(len(n.children))]), a.current(n)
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
