package editor

import (
	"cmp"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/base/catalog"
)

// Leaf is an entry of the palette. Its kind is the key that calls it.
type Leaf = catalog.Leaf

var keyOfKind = map[string]string{catalog.Intent: "action", catalog.Parent: "custom"}

// SetLeaves makes the editor check drafts against what a game has bound.
func (e *Editor) SetLeaves(list *catalog.List) { e.leaves.Store(list) }

// Palette returns the game's leaves or, without a list of them, those that the
// folder's trees call.
func (e *Editor) Palette() []Leaf {
	palette := []Leaf{}
	if list := e.leaves.Load(); list != nil {
		for _, leaf := range list.Leaves {
			leaf.Kind = cmp.Or(keyOfKind[leaf.Kind], leaf.Kind)
			palette = append(palette, leaf)
		}
	} else {
		for _, f := range e.known() {
			if f.Native {
				palette = append(palette, f.leaves...)
			}
		}
	}
	order := func(a, b Leaf) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) }
	slices.SortStableFunc(palette, order)
	return slices.CompactFunc(palette, func(a, b Leaf) bool { return order(a, b) == 0 })
}

func leavesOf(t *bake.Tree) (leaves []Leaf) {
	for kind, name := range names(t) {
		if slices.Contains([]string{"action", "condition", "leaf", "custom"}, kind) {
			leaves = append(leaves, Leaf{Name: name, Kind: kind})
		}
	}
	return leaves
}
