package match

import (
	"cmp"
	"slices"
)

// couple is an old node and a new one that may become a pair.
type couple struct{ old, next *node }

const (
	// mostComparisons bounds the lists that are compared each with each.
	mostComparisons = 48 * 48
	// anchorRounds bounds how often one node is searched for anchors.
	anchorRounds = 3
)

func few(olds, news []*node) bool { return int64(len(olds))*int64(len(news)) <= mostComparisons }

// inOrder lines up two lists of siblings, as a diff lines up two texts. The
// couples keep the order of both lists, and as many as can be are unchanged.
func inOrder(olds, news []*node, rounds int) (couples []couple) {
	for len(olds) > 0 && len(news) > 0 && unchanged(olds[0], news[0]) {
		couples = append(couples, couple{olds[0], news[0]})
		olds, news = olds[1:], news[1:]
	}
	for len(olds) > 0 && len(news) > 0 && unchanged(olds[len(olds)-1], news[len(news)-1]) {
		couples = append(couples, couple{olds[len(olds)-1], news[len(news)-1]})
		olds, news = olds[:len(olds)-1], news[:len(news)-1]
	}
	if few(olds, news) {
		return append(couples, bestAlignment(olds, news)...)
	}
	var cuts []cut
	if rounds > 0 {
		cuts = anchors(olds, news)
	}
	if len(cuts) == 0 {
		cuts, rounds = []cut{{len(olds) / 2, len(news) / 2}}, 0
	}
	var from cut
	for _, to := range append(cuts, cut{len(olds), len(news)}) {
		couples = append(couples, inOrder(olds[from.old:to.old], news[from.next:to.next], rounds-1)...)
		from = to
	}
	return couples
}

func unchanged(a, b *node) bool {
	return a.counterpart() == b || a.placed == b.placed && a.free() && b.free()
}

// cut is a place in each of two lists.
type cut struct{ old, next int }

// anchors returns the places of the nodes that stand once in each list: as many
// of them as have kept their order.
func anchors(olds, news []*node) []cut {
	place := func(list []*node, n *node) int {
		i, _ := slices.BinarySearchFunc(list, n, func(a, b *node) int { return cmp.Compare(a.index, b.index) })
		return i
	}
	type chain struct {
		cut
		before *chain
	}
	// longest[n] is the chain of n+1 anchors that ends soonest.
	var longest []*chain
	for _, g := range groupBy(olds, news, placedOf) {
		if len(g.olds) != 1 || len(g.news) != 1 {
			continue
		}
		link := &chain{cut: cut{place(olds, g.olds[0]), place(news, g.news[0])}}
		n, _ := slices.BinarySearchFunc(longest, link, func(a, b *chain) int { return cmp.Compare(a.next, b.next) })
		if n > 0 {
			link.before = longest[n-1]
		}
		if n == len(longest) {
			longest = append(longest, nil)
		}
		longest[n] = link
	}
	cuts := make([]cut, len(longest))
	for n := len(longest) - 1; n >= 0; n-- {
		cuts[n] = longest[n].cut
		if n > 0 {
			longest[n-1] = longest[n].before
		}
	}
	return cuts
}

// worth rates a couple. Changed couples decide only between equally many unchanged ones.
func worth(a, b *node) int {
	const kept, sameKind = 128 * equal, equal / 4
	switch {
	case unchanged(a, b):
		return kept
	case a.what != b.what || !a.free() || !b.free():
		return 0
	}
	return sameKind + affinity(a, b)
}

// bestAlignment returns the couples in order that are worth most together.
func bestAlignment(olds, news []*node) (couples []couple) {
	if len(olds) == 0 || len(news) == 0 {
		return nil
	}
	// best[at(i, j)] is the worth of olds[i:] and news[j:].
	best := make([]int, (len(olds)+1)*(len(news)+1))
	at := func(i, j int) int { return i*(len(news)+1) + j }
	together := func(i, j int) int { return worth(olds[i], news[j]) + best[at(i+1, j+1)] }
	for i := range slices.Backward(olds) {
		for j := range slices.Backward(news) {
			best[at(i, j)] = max(together(i, j), best[at(i+1, j)], best[at(i, j+1)])
		}
	}
	for i, j := 0, 0; i < len(olds) && j < len(news); {
		switch here := best[at(i, j)]; {
		case here > best[at(i+1, j+1)] && here == together(i, j):
			couples = append(couples, couple{olds[i], news[j]})
			i, j = i+1, j+1
		case here == best[at(i+1, j)]:
			i++
		default:
			j++
		}
	}
	return couples
}
