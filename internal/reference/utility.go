package reference

import "math"

// rival is one child of a utility node. Its score and mark last for one tick.
type rival struct {
	rate  func(*Agent) float64
	score float64
	tried bool
}

func (a *Agent) utility(n *node) Status {
	current, shielded := a.current(n), a.shielded(n)
	if shielded {
		if status := a.tick(n.children[current]); status != Failure {
			return a.settle(n, current, status)
		}
	}
	for i := range n.rivals {
		r := &n.rivals[i]
		r.score, r.tried = r.rate(a), shielded && i == current
	}
	for {
		if current >= 0 && !a.running(n.children[current]) {
			current = -1
		}
		best := a.bestRival(n, current)
		if best < 0 {
			return a.settle(n, 0, Failure)
		}
		n.rivals[best].tried = true
		var status Status
		if current < 0 || best == current {
			status = a.tick(n.children[best])
		} else if status = a.displace(n.children[current], n.children[best]); status != Failure {
			a.halt(n.children[current])
		}
		if status != Failure {
			return a.settle(n, best, status)
		}
	}
}

// bestRival returns the child to try next, or -1.
func (a *Agent) bestRival(n *node, current int) int {
	best := -1
	for i, r := range n.rivals {
		if !r.tried && i != current && (best < 0 || beats(r.score, n.rivals[best].score)) {
			best = i
		}
	}
	if current < 0 {
		return best
	}
	bar := n.rivals[current].score
	if margin := n.value.float(a); margin > 0 {
		bar += margin
	}
	if best >= 0 && beats(n.rivals[best].score, bar) {
		return best
	}
	return current
}

func beats(x, y float64) bool { return x > y || math.IsNaN(y) && !math.IsNaN(x) }
