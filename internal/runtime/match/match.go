// Package match finds the nodes and variables of a tree in an edited version of it.
//
// The evidence is weighed in this order:
//
//  1. A label that one node has in each tree, or in each version of one call of a subtree.
//  2. From the root down, the children of matched nodes: what they hold, and their order.
//  3. What is left, if an equal branch is left in the other tree.
//
// The result depends on the two trees alone, and the cost is near-linear in their size.
package match

import (
	"cmp"
	"slices"

	"github.com/thicket/thicket/blob"
)

// Result pairs an old tree with a new one, one to one. What has no match is [blob.None].
type Result struct {
	// Nodes gives the new index of each old node, and Origins the old index of
	// each new one. A pair has the same kind and the same Data.Name. Its other
	// settings, its parent and its place among its siblings may differ.
	Nodes, Origins []int32
	// Rooted says of each old node that the way to it is as it was: it and all its
	// ancestors have matches, which are parent and child too, up to the new root.
	Rooted []bool
	// Variables gives the new index of each old variable, in the order of
	// [blob.Tree.Variables]. Its type may differ, and whether it is shared.
	Variables []int32
}

// Trees matches two versions of a tree. Their hashes may be equal and the match
// still no identity, since a hash does not cover labels.
func Trees(before, after *blob.Tree) *Result {
	names, subtrees := signatures{}, subtreesOf(before, after)
	old, next := newVersion(before, names, subtrees), newVersion(after, names, subtrees)

	pairLabels(old.nodes, next.nodes)
	pairLabels(old.scopeOf(nil), next.scopeOf(nil))
	pairSiblings(old.nodes[:1], next.nodes[:1])
	// Each step pairs only nodes under n, so one pass in pre-order reaches them all.
	for _, n := range old.nodes {
		descend(old, next, n)
	}
	pairMoved(old.nodes, next.nodes)

	return &Result{
		Nodes: partners(old.nodes), Origins: partners(next.nodes), Rooted: rooted(old.nodes),
		Variables: pairVariables(old, next),
	}
}

// descend pairs what lies under an old node and under its counterpart.
func descend(old, next *version, n *node) {
	other := n.counterpart()
	if other == nil {
		return
	}
	if n.subtree != "" && other.subtree != "" {
		pairLabels(old.scopeOf(n), next.scopeOf(other))
	}
	if n.partner == nil && n.size+other.size > 2 {
		// The label has gone to another kind of node, which may be a new wrapper.
		n.reserved, other.reserved = false, false
		pairSiblings([]*node{n}, []*node{other})
	}
	if n.partner != nil {
		pairSiblings(n.children, n.partner.children)
	}
}

// pairLabels pairs the nodes whose label stands once in each list.
func pairLabels(olds, news []*node) {
	labelled := func(nodes []*node) []*node { return filter(nodes, func(n *node) bool { return n.label != "" }) }
	for _, g := range groupBy(labelled(olds), labelled(news), func(n *node) string { return n.label }) {
		if len(g.olds) != 1 || len(g.news) != 1 || !g.olds[0].free() || !g.news[0].free() {
			continue
		}
		a, b := g.olds[0], g.news[0]
		if a.what == b.what {
			pair(a, b)
			continue
		}
		a.namesake, b.namesake = b, a
		a.reserved, b.reserved = true, true
	}
}

// pairMoved pairs the equal branches that are left anywhere, the largest first.
// Where one tree has more copies than the other, nothing says which have moved.
func pairMoved(olds, news []*node) {
	groups := slices.Concat(groupBy(free(olds), free(news), placedOf), groupBy(free(olds), free(news), bodyOf))
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(b.olds[0].size, a.olds[0].size) })
	for _, g := range groups {
		olds, news := free(g.olds), free(g.news)
		if len(olds) != len(news) {
			continue
		}
		for i := range olds {
			if !labelsDiffer(olds[i], news[i]) {
				pairBranches(olds[i], news[i])
			}
		}
	}
}

// pairBranches pairs two equal branches node by node, down to those that are taken.
func pairBranches(a, b *node) {
	if !a.free() || !b.free() {
		return
	}
	pair(a, b)
	for i := range a.children {
		pairBranches(a.children[i], b.children[i])
	}
}

func partners(nodes []*node) []int32 {
	indexes := make([]int32, len(nodes))
	for i, n := range nodes {
		indexes[i] = blob.None
		if n.partner != nil {
			indexes[i] = n.partner.index
		}
	}
	return indexes
}

func rooted(olds []*node) []bool {
	kept := make([]bool, len(olds))
	for i, n := range olds {
		switch {
		case n.partner == nil:
		case n.parent == nil:
			kept[i] = n.partner.parent == nil
		default:
			kept[i] = kept[n.parent.index] && n.partner.parent == n.parent.partner
		}
	}
	return kept
}
