package match

import "slices"

// node is a node of either tree, with what is known of its match.
type node struct {
	index    int32
	parent   *node
	children []*node
	// size counts the node and all under it.
	size           int
	label, subtree string
	settings       *settings

	// what stands for the kind and the name. Only nodes that agree in it are paired.
	what signature
	// body stands for that, the settings, and all that lies under the node.
	body signature
	// placed stands for the body, the label, and what the parent says of the
	// node, such as its weight or its case.
	placed signature
	// traits are those of the whole branch, once they have been needed.
	traits []trait

	partner *node
	// namesake has the same label, but is another kind of node. Both are
	// reserved until they have been compared with each other.
	namesake *node
	reserved bool
}

func placedOf(n *node) signature { return n.placed }
func bodyOf(n *node) signature   { return n.body }

func pair(a, b *node) { a.partner, b.partner = b, a }

func (n *node) free() bool { return n.partner == nil && !n.reserved }

// counterpart returns what has taken the node's place, even if that is no match.
func (n *node) counterpart() *node {
	if n.namesake != nil {
		return n.namesake
	}
	return n.partner
}

// labelsDiffer tells two nodes apart, unless one stands just where the other stood.
func labelsDiffer(a, b *node) bool { return a.label != "" && b.label != "" && a.label != b.label }

func filter(nodes []*node, keep func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !keep(n) })
}

func free(nodes []*node) []*node { return filter(nodes, (*node).free) }

func childrenOf(nodes []*node) (children []*node) {
	for _, n := range nodes {
		children = append(children, n.children...)
	}
	return children
}

// group holds the nodes of each tree that have one key.
type group struct{ olds, news []*node }

// groupBy returns a group for each key among olds, in their order.
func groupBy[Key comparable](olds, news []*node, key func(*node) Key) (groups []group) {
	indexes := map[Key]int{}
	for _, n := range olds {
		i, known := indexes[key(n)]
		if !known {
			i = len(groups)
			indexes[key(n)] = i
			groups = append(groups, group{})
		}
		groups[i].olds = append(groups[i].olds, n)
	}
	for _, n := range news {
		if i, known := indexes[key(n)]; known {
			groups[i].news = append(groups[i].news, n)
		}
	}
	return groups
}
