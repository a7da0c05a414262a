package editor

import (
	"cmp"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/parse"
)

// Leaf is an entry of the palette. Its kind is the key that calls it.
type Leaf = catalog.Leaf

var keyOfKind = map[string]string{catalog.Intent: "action", catalog.Parent: "custom"}

// SetLeaves makes the editor check drafts against what a game has bound.
func (e *Editor) SetLeaves(list *catalog.List) { e.leaves.Store(list) }

// Vocabulary is what a page can offer in an expression.
type Vocabulary struct {
	Functions  []string         `json:"functions"`
	Components []catalog.Field  `json:"components,omitempty"`
	Resources  []catalog.Field  `json:"resources,omitempty"`
	Enums      []catalog.Enum   `json:"enums,omitempty"`
	Signals    []catalog.Signal `json:"signals,omitempty"`
}

// Vocabulary returns the language's functions, and the game's names if there is a list of them.
func (e *Editor) Vocabulary() *Vocabulary {
	list := cmp.Or(e.leaves.Load(), &catalog.List{})
	v := &Vocabulary{Components: list.Components, Resources: list.Resources, Enums: list.Enums, Signals: list.Signals}
	for _, op := range parse.Functions {
		v.Functions = append(v.Functions, op.String())
	}
	return v
}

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
