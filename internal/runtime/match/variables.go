package match

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
)

// call is one use of a subtree. The uses of each are numbered from 1, in pre-order.
type call struct {
	subtree string
	number  int
}

// prefix starts the names of the call's private variables.
func (c call) prefix() string {
	if c.number == 1 {
		return c.subtree + "."
	}
	return c.subtree + "#" + strconv.Itoa(c.number) + "."
}

func compareCalls(a, b call) int {
	return cmp.Or(cmp.Compare(a.subtree, b.subtree), cmp.Compare(a.number, b.number))
}

// privateVariable is a variable of one call, by the name that it has in the subtree.
type privateVariable struct {
	call call
	name string
}

// numbered reads a name such as "look#2.seen".
func numbered(variable string) (privateVariable, bool) {
	subtree, rest, _ := strings.Cut(variable, "#")
	digits, name, found := strings.Cut(rest, ".")
	number, err := strconv.Atoi(digits)
	c := call{subtree: subtree, number: number}
	return privateVariable{call: c, name: name}, found && err == nil && number > 1 && c.prefix()+name == variable
}

// subtreesOf returns the names of the subtrees that the trees call. A .btb file
// of version 1 does not list a call that is the root of another, but the names
// of its variables may show it.
func subtreesOf(trees ...*blob.Tree) map[string]bool {
	subtrees := map[string]bool{}
	for _, tree := range trees {
		for _, c := range tree.Calls() {
			subtrees[c.Subtree] = true
		}
		for _, v := range tree.Variables() {
			if private, ok := numbered(v.Name); ok && !v.Shared {
				subtrees[private.call.subtree] = true
			}
		}
	}
	return subtrees
}

func privateVariables(tree *blob.Tree, subtrees map[string]bool) map[string]privateVariable {
	private := map[string]privateVariable{}
	for _, v := range tree.Variables() {
		if v.Shared {
			continue
		}
		if variable, ok := numbered(v.Name); ok {
			private[v.Name] = variable
			continue
		}
		// A subtree's name may have dots too, so the longest counts.
		for i, letter := range v.Name {
			if letter == '.' && subtrees[v.Name[:i]] {
				private[v.Name] = privateVariable{call: call{subtree: v.Name[:i], number: 1}, name: v.Name[i+1:]}
			}
		}
	}
	return private
}

// site is where a call stands. It is zero if the tree does not say.
type site struct {
	root  *node
	label string
}

// sites returns those of the calls that have variables.
func (v *version) sites() map[call]site {
	listed := map[string][]site{}
	for _, c := range v.tree.Calls() {
		listed[c.Subtree] = append(listed[c.Subtree], site{root: v.nodes[c.Node], label: c.Label})
	}
	sites := map[call]site{}
	for _, variable := range v.private {
		sites[variable.call] = site{}
	}
	for c := range sites {
		if c.number > len(listed[c.subtree]) {
			delete(listed, c.subtree) // a call is missing from the list, so its numbers are wrong
		}
	}
	for c := range sites {
		if all := listed[c.subtree]; all != nil {
			sites[c] = all[c.number-1]
		}
	}
	return sites
}

// pairVariables pairs variables by name, and private ones by call and name.
func pairVariables(old, next *version) []int32 {
	calls, indexes := pairCalls(old, next), map[string]int32{}
	for i, v := range next.tree.Variables() {
		indexes[v.Name] = int32(i)
	}
	variables := old.tree.Variables()
	matches := make([]int32, len(variables))
	for i, v := range variables {
		name := v.Name
		private, wasPrivate := old.private[name]
		if wasPrivate {
			name = calls[private.call].prefix() + private.name
		}
		index, found := indexes[name]
		if _, isPrivate := next.private[name]; !found || isPrivate != wasPrivate {
			index = blob.None
		}
		matches[i] = index
		delete(indexes, name)
	}
	return matches
}

// callPairs holds the calls of both trees that have no match yet, and the matches.
type callPairs struct {
	olds, news map[call]site
	matches    map[call]call
}

func (p *callPairs) pair(a, b call) {
	_, oldIsFree := p.olds[a]
	_, newIsFree := p.news[b]
	if oldIsFree && newIsFree {
		p.matches[a] = b
		delete(p.olds, a)
		delete(p.news, b)
	}
}

func sortedCalls(sites map[call]site) []call {
	return slices.SortedFunc(maps.Keys(sites), compareCalls)
}

func pairCalls(old, next *version) map[call]call {
	p := &callPairs{olds: old.sites(), news: next.sites(), matches: map[call]call{}}
	p.byRoot()
	p.byUse(old.nodes)
	p.byLabel()
	return p.matches
}

// byRoot pairs the calls whose roots are counterparts. A subtree may have been
// renamed, if nothing else of it has changed.
func (p *callPairs) byRoot() {
	at := map[*node][]call{}
	for _, c := range sortedCalls(p.news) {
		at[p.news[c].root] = append(at[p.news[c].root], c)
	}
	for _, a := range sortedCalls(p.olds) {
		root := p.olds[a].root
		if root == nil || root.counterpart() == nil {
			continue
		}
		other := root.counterpart()
		for _, b := range at[other] {
			renamed := a.subtree == root.subtree && b.subtree == other.subtree && root.body == other.body
			if a.subtree == b.subtree || renamed {
				p.pair(a, b)
			}
		}
	}
}

// byUse pairs the calls whose variables matched nodes use, those with most such nodes first.
func (p *callPairs) byUse(olds []*node) {
	votes := map[[2]call]int{}
	for _, n := range olds {
		if n.partner == nil {
			continue
		}
		for _, a := range n.settings.calls {
			if _, isFree := p.olds[a]; !isFree {
				continue
			}
			i := slices.IndexFunc(n.partner.settings.calls, func(b call) bool { return b.subtree == a.subtree })
			if i >= 0 {
				votes[[2]call{a, n.partner.settings.calls[i]}]++
			}
		}
	}
	for _, calls := range slices.SortedFunc(maps.Keys(votes), func(x, y [2]call) int {
		return cmp.Or(cmp.Compare(votes[y], votes[x]), compareCalls(x[0], y[0]), compareCalls(x[1], y[1]))
	}) {
		was, is := p.olds[calls[0]].label, p.news[calls[1]].label
		if was == is || was == "" || is == "" {
			p.pair(calls[0], calls[1])
		}
	}
}

// byLabel pairs the calls that are left in their order, where each tree has as
// many of one subtree and label.
func (p *callPairs) byLabel() {
	grouped := func(sites map[call]site) map[[2]string][]call {
		groups := map[[2]string][]call{}
		for _, c := range sortedCalls(sites) {
			key := [2]string{c.subtree, sites[c].label}
			groups[key] = append(groups[key], c)
		}
		return groups
	}
	news := grouped(p.news)
	for key, olds := range grouped(p.olds) {
		if len(olds) != len(news[key]) {
			continue
		}
		for i, a := range olds {
			p.pair(a, news[key][i])
		}
	}
}
