package bake

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// disabled says whether the author has switched a node off. Nothing in such a
// node is checked, so that it may be unfinished.
func disabled(n *Node) bool {
	return n != nil && slices.ContainsFunc(n.Settings, func(f Field) bool {
		if f.Name != kinds.Disabled.Key {
			return false
		}
		v, _ := constant(f.Value, blob.TypeBool) // checkKeysOf reports it
		return v.Int != 0
	})
}

// withoutDisabled returns n, or a copy of it that lacks the disabled children.
// Where n cannot do without them, it reports that and returns nil.
func (f *flattener) withoutDisabled(s *scope, n *Node, k *kinds.Kind) *Node {
	first := slices.IndexFunc(n.Children, disabled)
	if first < 0 {
		return n
	}
	s.partial = true
	f.spent += len(n.Children)
	rest := *n
	rest.Children = slices.DeleteFunc(slices.Clone(n.Children), disabled)
	least, more := k.Children()
	switch {
	case len(rest.Children) >= least:
		return &rest
	case more:
		f.errorf(n.Position, "all children of this %s are disabled; disable the %[1]s itself", k.Key)
	default:
		f.errorf(n.Children[first].Position, "this node is disabled, but its %s cannot do without it; disable the %[1]s itself", k.Key)
	}
	return nil
}

// noteCalls records the trees that a disabled node would call, which are
// subtrees all the same.
func (b *baker) noteCalls(t *Tree, n *Node) {
	for pending := []*Node{n}; len(pending) > 0; {
		n, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if n == nil || b.skipped[placedNode{t, n}] {
			continue
		}
		b.skipped[placedNode{t, n}] = true
		pending = append(pending, n.Children...)
		if name, err := text(n.Value); err == nil && kinds.Find(n.Kind) == kinds.Find(kinds.Subtree) {
			b.called[b.find(t, name)] = true
		}
	}
}
