package reference

import (
	"math"
	"slices"
)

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
	if _, ok := n.value.read(a); !ok {
		return a.settle(n, 0, a.fail(n))
	}
	rivals := n.rivals
	if a.interleaves() {
		rivals = slices.Clone(rivals)
	}
	for i := range rivals {
		r := &rivals[i]
		r.score, r.tried = r.rate(a), shielded && i == current
	}
	for {
		if current >= 0 && !a.running(n.children[current]) {
			current = -1
		}
		margin, ok := n.value.float(a)
		if !ok {
			return a.settle(n, 0, a.fail(n))
		}
		best := bestRival(rivals, current, margin)
		if best < 0 {
			return a.settle(n, 0, Failure)
		}
		rivals[best].tried = true
		var status Status
		if current < 0 || best == current {
			status = a.tick(n.children[best])
		} else {
			status = a.displace(n.children[current], n.children[best])
			if status != Failure {
				a.halt(n.children[current])
			}
		}
		if status != Failure {
			return a.settle(n, best, status)
		}
	}
}

// bestRival returns the child to try next, or -1.
func bestRival(rivals []rival, current int, margin float64) int {
	best := -1
	for i, r := range rivals {
		if !r.tried && i != current && (best < 0 || beats(r.score, rivals[best].score)) {
			best = i
		}
	}
	if current < 0 {
		return best
	}
	bar := rivals[current].score
	if margin > 0 {
		bar += margin
	}
	if best >= 0 && beats(rivals[best].score, bar) {
		return best
	}
	return current
}

func beats(x, y float64) bool { return x > y || math.IsNaN(y) && !math.IsNaN(x) }
