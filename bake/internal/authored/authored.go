// Package authored has the few helpers with which the importers build trees.
package authored

import (
	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// Node returns a node of a kind, with the value of its kind key.
func Node(kind string, value any, children ...*bake.Node) *bake.Node {
	return &bake.Node{Kind: kind, Value: value, Children: children}
}

// Always returns a leaf with a fixed result.
func Always(result string) *bake.Node { return Node("always", result) }

// Place gives a position to all the nodes that were made for one foreign node.
// Those that came from its children have theirs already.
func Place(n *bake.Node, at blob.Position) {
	if n.Position.Line == 0 {
		n.Position = at
		for _, child := range n.Children {
			Place(child, at)
		}
	}
}
