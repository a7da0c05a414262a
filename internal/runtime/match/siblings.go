package match

import (
	"cmp"
	"slices"
)

// pairSiblings pairs the children that a node had with those that it has.
func pairSiblings(olds, news []*node) {
	var changed []couple
	for _, c := range inOrder(olds, news, anchorRounds) {
		if !unchanged(c.old, c.next) {
			changed = append(changed, c)
		} else if c.old.placed == c.next.placed && c.old.free() && c.next.free() {
			pair(c.old, c.next)
		}
	}
	olds, news = free(olds), free(news)
	if len(olds) == 0 || len(news) == 0 {
		return
	}
	pairTunedLeaves(changed, olds, news)
	pairReordered(olds, news, placedOf)

	wrapped := wrappedNodes(changed, free(olds), free(news))
	level := func(nodes []*node) []*node {
		return filter(nodes, func(n *node) bool { return n.free() && !wrapped[n] })
	}
	changed = slices.DeleteFunc(changed, func(c couple) bool { return wrapped[c.old] || wrapped[c.next] })
	pairReordered(level(olds), level(news), bodyOf)
	pairAlike(level(olds), level(news), changed)

	pairAlike(free(olds), free(childrenOf(free(news))), nil) // now in a wrapper
	pairAlike(free(childrenOf(free(olds))), free(news), nil) // no longer in one
	pairUnderNewKind(free(olds), free(news))
}

func bodies(nodes []*node) map[signature]bool {
	set := map[signature]bool{}
	for _, n := range nodes {
		set[n.body] = true
	}
	return set
}

// pairTunedLeaves keeps a leaf in its place, even if a sibling now has its old
// numbers. Only where both of a couple are found elsewhere were they reordered.
func pairTunedLeaves(changed []couple, olds, news []*node) {
	before, after := bodies(olds), bodies(news)
	for _, c := range changed {
		if c.old.size == 1 && c.next.size == 1 && (!after[c.old.body] || !before[c.next.body]) {
			pair(c.old, c.next)
		}
	}
}

// pairReordered pairs the siblings that are equal by a signature, the first with the first.
func pairReordered(olds, news []*node, by func(*node) signature) {
	for _, g := range groupBy(free(olds), free(news), by) {
		for i := range min(len(g.olds), len(g.news)) {
			if !labelsDiffer(g.olds[i], g.news[i]) {
				pair(g.olds[i], g.news[i])
			}
		}
	}
}

// wrappedNodes finds those that stand unchanged one level down in the other
// tree. They must not be taken for their wrapper, or for a new sibling.
func wrappedNodes(changed []couple, olds, news []*node) map[*node]bool {
	wrapped, coupled := map[*node]bool{}, map[*node]bool{}
	for _, c := range changed {
		if c.old.free() && c.next.free() {
			coupled[c.old], coupled[c.next] = true, true
			wrapped[c.old], wrapped[c.next] = wraps(c.next, c.old), wraps(c.old, c.next)
		}
	}
	mark := func(nodes, others []*node) {
		inside := bodies(childrenOf(filter(others, func(n *node) bool { return !coupled[n] })))
		for _, n := range nodes {
			wrapped[n] = wrapped[n] || inside[n.body]
		}
	}
	mark(olds, news)
	mark(news, olds)
	return wrapped
}

// wraps says that outer holds inner, and is not inner with a copy of itself added.
func wraps(outer, inner *node) bool {
	held := bodies(outer.children)
	return held[inner.body] && (inner.size == 1 || !held[inner.children[0].body])
}

// pairAlike pairs the couples that are in order and those that are alike, the best first.
func pairAlike(olds, news []*node, inOrder []couple) {
	for _, c := range ranked(olds, news, inOrder, func(a, b *node) bool { return a.what == b.what }) {
		if c.old.free() && c.next.free() {
			pair(c.old, c.next)
		}
	}
}

// pairUnderNewKind pairs the children of a parent that has changed its kind.
func pairUnderNewKind(olds, news []*node) {
	done := map[*node]bool{}
	for _, c := range ranked(olds, news, nil, func(a, b *node) bool { return a.size > 1 && b.size > 1 }) {
		if !done[c.old] && !done[c.next] {
			done[c.old], done[c.next] = true, true
			pairSiblings(c.old.children, c.next.children)
		}
	}
}

// ranked returns the couples in order and, unless the lists are long, those
// that fit and are alike. The best come first.
func ranked(olds, news []*node, inOrder []couple, fit func(a, b *node) bool) []couple {
	const forOrder = alike / 4
	scores, couples := map[couple]int{}, slices.Clone(inOrder)
	for _, c := range inOrder {
		scores[c] = affinity(c.old, c.next) + forOrder
	}
	if !few(olds, news) {
		olds = nil
	}
	for _, a := range olds {
		for _, b := range news {
			c := couple{a, b}
			if scores[c] > 0 || !fit(a, b) || labelsDiffer(a, b) {
				continue
			}
			if score := affinity(a, b); score >= alike {
				scores[c] = score
				couples = append(couples, c)
			}
		}
	}
	slices.SortStableFunc(couples, func(a, b couple) int { return cmp.Compare(scores[b], scores[a]) })
	return couples
}
