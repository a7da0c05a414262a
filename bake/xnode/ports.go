package xnode

import (
	"maps"
	"slices"
	"strings"
)

// findLinkType finds what the links of the tree carry: what the root's do, or else most of them.
func (g *graph) findLinkType(root *node) {
	counts := map[string]int{}
	for _, n := range g.nodes {
		for _, p := range n.ports {
			if n == root && len(p.links) > 0 && !p.holdsValue() {
				counts[p.typ] += len(g.nodes)
			}
			counts[p.typ] += len(p.links)
		}
	}
	for _, typ := range slices.Sorted(maps.Keys(counts)) {
		if counts[typ] > counts[g.linkType] {
			g.linkType = typ
		}
	}
	g.linked = map[string]bool{}
	for _, n := range g.nodes {
		for _, p := range n.ports {
			if len(p.links) > 0 && !g.isData(p) {
				g.linked[p.base] = true
			}
		}
	}
}

// holdsValue says whether the port's type is a number, a text, a vector or the like.
func (p port) holdsValue() bool {
	return strings.HasPrefix(p.typ, "UnityEngine.") ||
		strings.HasPrefix(p.typ, "System.") && p.typ != "System.Object" && !strings.HasPrefix(p.typ, "System.Collections.")
}

// isData says that a port's type shows it to be no part of the tree.
func (g *graph) isData(p port) bool { return p.holdsValue() && p.typ != g.linkType }

// readDataPorts makes a field of each input that carries a value and no part of the tree.
func (g *graph) readDataPorts(n *node) {
	for _, loss := range n.losses {
		g.warn(n, "in %.80q, %s", n.name, loss)
	}
	for _, p := range n.ports {
		r, inTree := g.roleOf(p, link{})
		if !inTree && !p.output && slices.ContainsFunc(p.links, func(l link) bool { return g.carriesData(p, l) }) {
			g.warn(n, "the port %.80q of %.80q gets its value from another node, which Thicket does not read", p.name, n.name)
		}
		// The field of a port that only links nodes is a placeholder, which nobody fills in.
		mayLink := g.linked[p.base] || p.typ != "" && p.typ == g.linkType && !p.holdsValue()
		named := r != childrenRole || isChildPort(p.base) || g.mapping.ports[childrenRole] != nil
		switch {
		case p.value == nil, isParentPort(p.base), inTree && (mayLink || named):
		case !isBlank(p.value):
			n.fields = append(n.fields, field{name: p.name, value: p.value})
		case !mayLink && (p.value == "" || p.value == "0"):
			n.blanks = append(n.blanks, field{name: p.name, value: p.value})
		}
	}
}

// isBlank says whether a value is 0, empty, or a struct with only empty fields.
func isBlank(value any) bool {
	members, isStruct := value.(map[string]any)
	for _, member := range members {
		if member != "" {
			return false
		}
	}
	return isStruct || value == "" || value == "0"
}

// carriesData says whether a link to an input is no part of the tree, seen from either end.
func (g *graph) carriesData(input port, l link) bool {
	output := port{base: strings.TrimRight(fieldName(l.port), "0123456789 _"), output: true, typ: input.typ}
	_, fromHere := g.roleOf(input, l)
	_, fromThere := g.roleOf(output, link{port: input.name})
	return !fromHere && !fromThere && g.byID[l.node] != nil
}

// childPorts returns the name of the port on which each child of n hangs, or
// nil where the children's order says as much.
func (g *graph) childPorts(n *node) (names []any) {
	edges := n.below[childrenRole]
	if len(edges) == 0 {
		return nil
	}
	first := edges[0]
	telling := slices.ContainsFunc(n.ports, func(p port) bool {
		r, inTree := g.roleOf(p, link{})
		// Where ports are known by their names, one without a link may be either's sibling.
		sibling := inTree && p.value == nil || p.output == g.onOutputs && !isChildPort(first.base) && !g.isData(p) && p.value == nil
		return p.base != first.base && r == childrenRole && sibling
	})
	start := 0
	if !slices.ContainsFunc(n.ports, func(p port) bool { return p.base == first.base && p.number == 0 }) {
		start = 1
	}
	for i, e := range edges {
		names = append(names, e.name)
		telling = telling || e.base != first.base || e.number >= 0 && e.number != start+i
	}
	if !telling {
		return nil
	}
	return names
}
