package document

import (
	"cmp"

	"go.yaml.in/yaml/v4"

	"github.com/thicket/thicket/internal/lang/yamledit"
)

// linker sees to it that each alias follows its anchor, wherever the two were moved.
type linker struct {
	*writer
	// here and anywhere give the new form of each old node that has an anchor,
	// in this document and in all of them.
	here, anywhere map[*yaml.Node]*yaml.Node
	// bound gives the old node that each anchor names at this point of the text.
	bound map[string]*yaml.Node
	// swapped gives the alias that takes the place of a node that had to move up.
	swapped map[*yaml.Node]*yaml.Node
}

// linked returns documents in which the first use of each anchor defines it.
func (w *writer) linked(roots []*yaml.Node) []*yaml.Node {
	anywhere := w.anchorsIn(roots...)
	linked := make([]*yaml.Node, len(roots))
	for i, root := range roots {
		l := linker{
			writer: w, here: w.anchorsIn(root), anywhere: anywhere,
			bound: map[string]*yaml.Node{}, swapped: map[*yaml.Node]*yaml.Node{},
		}
		linked[i] = l.link(root)
	}
	return linked
}

func (w *writer) anchorsIn(roots ...*yaml.Node) map[*yaml.Node]*yaml.Node {
	edited := map[*yaml.Node]*yaml.Node{}
	yamledit.Walk(func(n *yaml.Node) {
		if n.Anchor != "" && edited[w.Origin(n)] == nil {
			edited[w.Origin(n)] = n
		}
	}, roots...)
	return edited
}

func (l linker) link(n *yaml.Node) *yaml.Node {
	switch {
	case n.Alias != nil && l.bound[n.Value] != n.Alias:
		return l.define(n)
	case n.Anchor == "":
	case l.bound[n.Anchor] != l.Origin(n):
		l.bound[n.Anchor] = l.Origin(n)
	case l.swapped[n] != nil:
		return l.swapped[n]
	default: // a copy
		n = l.clone(n)
		n.Anchor = ""
	}
	linked := n
	for i, inner := range n.Content {
		next := l.link(inner)
		if next == inner {
			continue
		}
		if linked == n {
			linked = l.clone(n)
		}
		linked.Content[i] = next
	}
	return linked
}

// define returns what an alias stands for, to be written in its place.
func (l linker) define(alias *yaml.Node) *yaml.Node {
	target := l.here[alias.Alias]
	if target == nil { // it was deleted, or is in another document
		target = l.Clone(cmp.Or(l.anywhere[alias.Alias], alias.Alias))
		l.owners[target] = l.owners[alias]
		l.Bequeath(l.Origin(alias), target)
	}
	l.swapped[target] = alias
	return l.link(target)
}

func (l linker) clone(n *yaml.Node) *yaml.Node {
	clone := l.Clone(n)
	if id, ok := l.owners[n]; ok {
		l.owners[clone] = id
	}
	return clone
}
