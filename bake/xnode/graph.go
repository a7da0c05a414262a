package xnode

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/internal/authored"
	"github.com/thicket/thicket/blob"
)

// graph is one graph while it is translated.
type graph struct {
	*asset
	*object
	nodes []*node
	byID  map[string]*node

	// onOutputs says that children hang on output ports; namedPorts, that the ports say so by name.
	onOutputs, namedPorts bool
	reactive              bool
	// linkType is the C# type that the links of the tree carry, and linked holds the names of the ports that have such a link.
	linkType string
	linked   map[string]bool
	weights  map[*node]float64
	// titles holds for each script a title that names a parent, for nodes that were renamed.
	titles  map[string]string
	noted   map[string]bool
	tooDeep bool
}

func (g *graph) warn(n *node, format string, args ...any) {
	g.problems.Addf(bake.Warning, n.pos, format, args...)
}

func (g *graph) refuse(n *node, format string, args ...any) *bake.Node {
	g.problems.Addf(bake.Error, n.pos, format, args...)
	return authored.Always("failure")
}

// note says once what was assumed.
func (g *graph) note(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !g.noted[message] {
		g.noted[message] = true
		g.problems.Addf(bake.Note, g.pos, "%s", message)
	}
}

func (a *asset) translate(o *object) *bake.Tree {
	g := &graph{
		asset: a, object: o, byID: map[string]*node{},
		weights: map[*node]float64{}, titles: map[string]string{}, noted: map[string]bool{},
	}
	if !g.collect() {
		return nil
	}
	root := g.markedRoot()
	g.findLinkType(root)
	g.findDirection(root)
	if !g.onOutputs && g.mapping.ports[childrenRole] == nil {
		g.note("assumed that children hang on input ports")
	}
	g.connect()
	if root == nil {
		if root = g.loneRoot(); root == nil {
			return nil
		}
	}
	g.sortChildren()
	tree := &bake.Tree{Name: graphName(a.src, o), Root: g.follow(root, root, 1), Position: o.pos}
	for _, n := range g.nodes {
		if n.out == nil && !g.tooDeep && (len(n.ports) > 0 || !isRemark(n.typeName())) {
			g.warn(n, "orphan: %.80q is not connected to the root as a child, and is left out", n.name)
		}
	}
	return tree
}

// collect finds the live nodes. Deleted ones linger in the file, but not in the graph's list.
func (g *graph) collect() bool {
	weightField := cmp.Or(g.mapping.weight, "randomWeight")
	for _, id := range g.members {
		o := g.objects[id]
		switch {
		case id == "0" || g.byID[id] != nil:
			continue
		case o == nil || o.members != nil || o.claimed:
			g.problems.Addf(bake.Error, g.pos, "the graph lists a node with the file ID %q, which the asset does not hold for it", id)
			return false
		}
		n := &node{object: o}
		o.claimed, g.byID[id], g.nodes = true, n, append(g.nodes, n)
		if weight, ok := number(n.take(weightField)); ok {
			g.weights[n] = weight
		}
		if kind, guessed := parentKind(n.typeName()); kind != "" && !guessed && n.script != "" {
			g.titles[n.script] = n.typeName()
		}
		if n.class == "" {
			g.note("assumed that a node's title names its class, where no .cs.meta file was found")
		}
	}
	g.reactive = g.mapping.composites == "reactive" || g.mapping.composites == "" && g.mapping.weight == "" && len(g.weights) > 0
	if len(g.nodes) == 0 {
		g.problems.Addf(bake.Error, g.pos, "the graph has no nodes")
	}
	return len(g.nodes) > 0
}

// take removes a field and returns its value, or nil.
func (o *object) take(names ...string) any {
	i := slices.IndexFunc(o.fields, func(f field) bool { return isNamed(f.name, names...) })
	if i < 0 {
		return nil
	}
	value := o.fields[i].value
	o.fields = slices.Delete(o.fields, i, i+1)
	return value
}

// follow translates n, which hangs below from.
func (g *graph) follow(n, from *node, depth int) *bake.Node {
	switch {
	case g.tooDeep:
		return authored.Always("failure")
	case n.entering:
		return g.refuse(from, "the links form a cycle: %.80q at line %d is its own ancestor", n.name, n.pos.Line)
	case n.out != nil:
		g.warn(n, "%.80q has several parents, and gets its own state under each", n.name)
		return n.out
	case depth > blob.MaxDepth:
		g.tooDeep = true
		return g.refuse(n, "the graph passes the depth limit of %d", blob.MaxDepth)
	}
	n.entering = true
	var below [roles][]*bake.Node
	for r, edges := range n.below {
		for _, e := range edges {
			below[r] = append(below[r], g.follow(e.to, n, depth+1))
		}
	}
	n.entering = false

	n.take("isRoot")
	g.readDataPorts(n)
	out := g.translateNode(n, below[childrenRole])
	if out.Position.Line == 0 {
		out.Label = n.label()
	}
	if tests := below[guardsRole]; len(tests) == 1 {
		out = authored.Node("guard", nil, tests[0], out)
	} else if len(tests) > 1 {
		out = authored.Node("guard", nil, authored.Node("sequence", nil, tests...), out)
	}
	if len(below[interruptsRole]) > 0 {
		out = authored.Node("reactive_selector", nil, append(below[interruptsRole], out)...)
	}
	authored.Place(out, n.pos)
	n.out = out
	return out
}
