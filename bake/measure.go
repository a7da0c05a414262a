package bake

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// A few lines that share nodes or call subtrees can stand for billions of
// nodes. So trees are measured, once for each written node, before any is expanded.

const (
	// maxGrowth is how many nodes expansion may add to one whole bake.
	maxGrowth = 1 << 20
	// maxNesting bounds the recursion through nodes and subtree calls together.
	maxNesting = 4 * blob.MaxDepth
)

// placedNode is a node in the tree that gives its subtree names their meaning.
type placedNode struct {
	tree *Tree
	node *Node
}

// extent is the size of a node after expansion.
type extent struct {
	nodes, depth, nesting int
	// broken says that a cycle or a limit has been reported below.
	broken bool
}

// measureAll returns the trees that are safe to expand.
func (b *baker) measureAll() []*Tree {
	var safe []*Tree
	total := 0
	for _, t := range b.outputs {
		if e := b.measureTree(t, 0); !e.broken {
			safe, total = append(safe, t), total+e.nodes
		}
	}
	if total-len(b.extents) > maxGrowth {
		b.errorf(safe[0].Position, "templates, subtrees and aliases add more than the limit of %d nodes to one bake; bake fewer trees at once", maxGrowth)
		return nil
	}
	return safe
}

func (b *baker) measureTree(t *Tree, nesting int) extent {
	t = b.template(t)
	if t == nil {
		return extent{broken: true}
	}
	b.open = append(b.open, t)
	e := b.measure(t, t.Root, nesting)
	b.open = b.open[:len(b.open)-1]
	return e
}

func (b *baker) measure(t *Tree, n *Node, nesting int) extent {
	if n == nil {
		return extent{nodes: 1, depth: 1}
	}
	if disabled(n) {
		b.noteCalls(t, n)
		return extent{}
	}
	key := placedNode{t, n}
	if e, known := b.extents[key]; known {
		return e
	}
	// This also ends a node that holds itself.
	e := extent{nesting: maxNesting + 1}
	if nesting <= maxNesting {
		e = b.measureParts(t, n, nesting+1)
	}
	switch {
	case e.broken:
	case e.depth > blob.MaxDepth || e.nesting > maxNesting:
		b.errorf(n.Position, "the tree is deeper than the limit of %d", blob.MaxDepth)
		e.broken = true
	case e.nodes > blob.MaxNodes:
		b.errorf(n.Position, "the tree has more than the limit of %d nodes, with subtrees and aliases expanded", blob.MaxNodes)
		e.broken = true
	}
	b.extents[key] = e
	return e
}

func (b *baker) measureParts(t *Tree, n *Node, nesting int) (e extent) {
	if k := kinds.Find(n.Kind); k != nil && k.Key == kinds.Subtree {
		e = b.measureCall(t, n, nesting)
		e.nesting++
		if len(n.Bindings) > 0 { // a sequence and a set
			e.nodes, e.depth = e.nodes+2, e.depth+1
		}
		return e
	}
	for _, child := range n.Children {
		c := b.measure(t, child, nesting)
		if c.broken {
			return c
		}
		e = extent{nodes: min(e.nodes+c.nodes, blob.MaxNodes), depth: max(e.depth, c.depth), nesting: max(e.nesting, c.nesting)}
	}
	return extent{nodes: e.nodes + 1, depth: e.depth + 1, nesting: e.nesting + 1}
}

func (b *baker) measureCall(t *Tree, n *Node, nesting int) extent {
	callee := b.callee(t, n)
	if callee == nil {
		return extent{nodes: 1, depth: 1}
	}
	b.called[callee] = true
	start := slices.Index(b.open, b.template(callee))
	if start < 0 {
		return b.measureTree(callee, nesting)
	}
	b.errorf(n.Position, "recursion: subtrees call each other in the cycle %s", cycleOf(b.open[start:]))
	return extent{broken: true}
}
