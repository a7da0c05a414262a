package xnode

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/base/suggest"
)

// role is what the nodes on a port are to the port's owner.
type role int

const (
	childrenRole role = iota
	guardsRole
	interruptsRole
	roles
)

// node is a live node of a graph.
type node struct {
	*object
	below     [roles][]edge
	hasParent bool

	out      *bake.Node
	entering bool
}

type edge struct {
	to *node
	// port and number order the edges, before anything about the child does.
	port, number int
	// name and base are those of the port.
	name, base string
}

func isNamed(name string, names ...string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return suggest.Fold(other) == suggest.Fold(name) })
}

func isChildPort(name string) bool { return strings.Contains(strings.ToLower(name), "child") }

func isParentPort(name string) bool { return strings.Contains(strings.ToLower(name), "parent") }

func (o *object) isLinked(output bool) bool {
	return slices.ContainsFunc(o.ports, func(p port) bool { return p.output == output && len(p.links) > 0 })
}

// markedRoot returns the node that the graph's field, a flag or a class marks as the root.
func (g *graph) markedRoot() *node {
	for _, f := range g.fields {
		kind, _ := parentKind(f.name)
		if ref, ok := f.value.(reference); ok && ref.guid == "" && kind == kindRoot && g.byID[ref.id] != nil {
			return g.byID[ref.id]
		}
	}
	var marked []*node
	for _, n := range g.nodes {
		flagged := slices.ContainsFunc(n.fields, func(f field) bool { return isNamed(f.name, "isRoot") && f.value == "1" })
		if flagged || g.isMarker(n) {
			marked = append(marked, n)
		}
	}
	if len(marked) > 1 {
		// A spare marker may lie about.
		marked = slices.DeleteFunc(marked, func(n *node) bool {
			return n.isLinked(true) == n.isLinked(false) || !slices.ContainsFunc(n.ports, func(p port) bool { return p.output })
		})
	}
	if len(marked) == 1 {
		return marked[0]
	}
	return nil
}

func (g *graph) isMarker(n *node) bool {
	if r := g.mapping.ruleFor(n.object); r != nil {
		return r.kind == kindRoot
	}
	kind, _ := parentKind(n.typeName())
	hangs := slices.ContainsFunc(n.ports, func(p port) bool { return isParentPort(p.base) && len(p.links) > 0 })
	// Only a Root may have its child on an input. A Start there is a leaf.
	return kind == kindRoot && !hangs && (n.isLinked(true) || slices.Contains(words(n.typeName()), "root"))
}

// findDirection decides whether children hang on output ports or on input ports.
func (g *graph) findDirection(root *node) {
	sources, sinks := 0, 0
	for _, n := range g.nodes {
		for _, p := range n.ports {
			switch {
			case isNamed(p.base, g.mapping.ports[childrenRole]...):
				g.onOutputs = p.output
				return
			case g.mapping.ports[childrenRole] == nil && isChildPort(p.base):
				g.onOutputs, g.namedPorts = p.output, true
			case g.mapping.ports[childrenRole] == nil && isParentPort(p.base):
				g.onOutputs, g.namedPorts = !p.output, true
			}
		}
		if out, in := n.isLinked(true), n.isLinked(false); out && !in {
			sources++
		} else if in && !out {
			sinks++
		}
	}
	switch {
	case g.namedPorts:
	case root != nil && root.isLinked(true) != root.isLinked(false):
		g.onOutputs = root.isLinked(true)
	default:
		g.onOutputs = sinks != 1 || sources <= 1
	}
}

// roleOf says what a link from a port leads to.
func (g *graph) roleOf(p port, l link) (r role, inTree bool) {
	for r, names := range g.mapping.ports {
		if isNamed(p.base, names...) {
			return role(r), true
		}
	}
	switch {
	case p.output != g.onOutputs:
		return childrenRole, false
	case g.mapping.ports[guardsRole] == nil && isNamed(p.base, "conditions"):
		return guardsRole, true
	case isNamed(p.base, "interruptions"):
		return interruptsRole, true
	}
	return childrenRole, g.mapping.ports[childrenRole] == nil && (!g.namedPorts && !g.isData(p) || isChildPort(p.base) || isParentPort(l.port))
}

// connect reads each link from the parent's end, since the child's may be stale.
func (g *graph) connect() {
	for _, n := range g.nodes {
		order := map[string]int{}
		for _, p := range n.ports {
			if _, seen := order[p.base]; !seen {
				order[p.base] = len(order)
			}
			seen := map[link]bool{}
			for _, l := range p.links {
				r, inTree := g.roleOf(p, l)
				if child := g.byID[l.node]; inTree && child == nil {
					g.warn(n, "the port %.80q of %.80q leads to a node that is no longer in the graph", p.base, n.name)
				} else if inTree && !seen[l] {
					seen[l], child.hasParent = true, true
					n.below[r] = append(n.below[r], edge{to: child, port: order[p.base], number: p.number, name: p.name, base: p.base})
				}
			}
		}
	}
}

// loneRoot returns the one node without a parent. Stray leaves do not count against it.
func (g *graph) loneRoot() *node {
	tops := slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return n.hasParent })
	if parents := slices.DeleteFunc(slices.Clone(tops), func(n *node) bool { return len(n.below[childrenRole]) == 0 }); len(parents) > 0 {
		tops = parents
	}
	switch len(tops) {
	case 0:
		g.problems.Addf(bake.Error, g.pos, "the graph has no root: every node has a parent, so the links form a cycle")
	case 1:
		g.note("assumed that %q, the one node with no parent, is the root", tops[0].name)
		return tops[0]
	default:
		g.problems.Addf(bake.Error, g.pos, "cannot tell the root: none is marked, and both %q (line %d) and %q (line %d) have no parent; give its class the kind \"root\" in a mapping file",
			tops[0].name, tops[0].pos.Line, tops[1].name, tops[1].pos.Line)
	}
	return nil
}

// sortChildren orders children by port and number, and those on one port as the mapping or the drawing says.
func (g *graph) sortChildren() {
	byPort := func(a, b edge) int { return cmp.Or(cmp.Compare(a.port, b.port), cmp.Compare(a.number, b.number)) }
	order := g.mapping.order
	if order == "" {
		var across, down float64
		for _, n := range g.nodes {
			edges := slices.SortedStableFunc(slices.Values(n.below[childrenRole]), byPort)
			for i := 1; i < len(edges); i++ {
				if a, b := edges[i-1], edges[i]; byPort(a, b) == 0 {
					across, down = across+math.Abs(a.to.x-b.to.x), down+math.Abs(a.to.y-b.to.y)
				}
			}
		}
		if order = "y"; across > down {
			order = "x"
			g.note("assumed that the children on one port run from left to right")
		} else if down > 0 {
			g.note("assumed that the children on one port run from top to bottom")
		}
	}
	name, descending := strings.CutPrefix(order, "-")
	ranks := map[*node][2]float64{}
	for _, n := range g.nodes {
		ranks[n] = g.rank(n, name)
	}
	for _, n := range g.nodes {
		for _, edges := range n.below {
			slices.SortStableFunc(edges, func(a, b edge) int {
				first, second := ranks[a.to], ranks[b.to]
				if descending {
					first[0], second[0] = second[0], first[0]
				}
				return cmp.Or(byPort(a, b), slices.Compare(first[:], second[:]))
			})
		}
	}
}

func (g *graph) rank(n *node, by string) [2]float64 {
	switch by {
	case "links":
		return [2]float64{}
	case "x":
		return [2]float64{n.x, n.y}
	case "y":
		return [2]float64{n.y, n.x}
	}
	priority, ok := number(n.take(by))
	if !ok && n.hasParent {
		g.warn(n, "%.80q has no number in the field %.80q, by which the mapping orders children; it counts as 0", n.name, by)
	}
	return [2]float64{priority, n.y}
}
