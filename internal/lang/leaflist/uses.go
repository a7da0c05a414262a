package leaflist

import (
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
)

// Use is a place where a tree or a machine names something of the game's.
type Use struct {
	Name string
	// Kinds lists what may be bound to the name.
	Kinds    []string
	Args     []blob.Arg
	Position blob.Position
	// Variables are those of the tree.
	Variables []blob.Variable
}

var boundAs = map[blob.Kind][]string{
	blob.KindCondition: {catalog.Condition},
	blob.KindAction:    {catalog.Action, catalog.Intent},
	blob.KindLeaf:      {catalog.Action, catalog.Intent, catalog.Condition},
	blob.KindCustom:    {catalog.Parent},
}

// Uses returns all uses in a store, but for the parents that are built in.
func Uses(s *blob.Store) []Use {
	var uses []Use
	for _, t := range s.Trees() {
		vars := t.Variables()
		for i := range t.Len() {
			n := t.Node(i)
			d := t.Data(n.DataID)
			builtIn := n.Type == blob.KindCustom && (strings.HasPrefix(d.Name, "btcpp.") || strings.HasPrefix(d.Name, "behavior3."))
			if kinds := boundAs[n.Type]; kinds != nil && !builtIn {
				uses = append(uses, Use{d.Name, kinds, d.Args, t.Source(i).Position, vars})
			}
			for c, child := range t.Children(i)[:len(d.Scores)] {
				if score := d.Scores[c]; score.Scorer != "" {
					uses = append(uses, Use{score.Scorer, []string{catalog.Scorer}, score.Args, t.Source(child).Position, vars})
				}
			}
		}
	}
	for _, m := range s.Machines() {
		for i := range m.Len() {
			state := m.State(i)
			for _, hook := range []string{state.Enter, state.Update, state.Exit} {
				if hook != "" {
					uses = append(uses, Use{Name: hook, Kinds: []string{catalog.Hook}, Position: m.Source(i).Position})
				}
			}
		}
	}
	return uses
}
