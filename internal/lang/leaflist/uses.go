package leaflist

import (
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/kinds"
)

// Use is a place where a tree or a machine names something of the game's.
type Use struct {
	Name string
	// Kinds lists what may be bound to the name.
	Kinds      []string
	Args, Bind []blob.Arg
	Position   blob.Position
}

// Uses returns all uses in a store, but for the parents that are built in.
func Uses(s *blob.Store) []Use {
	var uses []Use
	for _, t := range s.Trees() {
		uses = append(uses, usesIn(t)...)
	}
	return append(uses, hooksIn(s)...)
}

func usesIn(t *blob.Tree) (uses []Use) {
	tests := make([]bool, t.Len())
	for i := range t.Len() {
		n := t.Node(i)
		for c, child := range t.Children(i) {
			tests[child] = tests[i] || n.Type == blob.KindGuard && c == 0
		}
		d := t.Data(n.DataID)
		builtIn := n.Type == blob.KindCustom && (strings.HasPrefix(d.Name, "btcpp.") || strings.HasPrefix(d.Name, "behavior3."))
		if calls := kinds.Of(n.Type).Calls; calls != nil && !builtIn {
			if tests[i] {
				calls = []string{catalog.Condition}
			}
			uses = append(uses, Use{Name: d.Name, Kinds: calls, Args: d.Args, Bind: d.Bind, Position: t.Source(i).Position})
		}
		for c, child := range t.Children(i)[:len(d.Scores)] {
			if score := d.Scores[c]; score.Scorer != "" {
				uses = append(uses, Use{Name: score.Scorer, Kinds: []string{catalog.Scorer}, Args: score.Args, Position: t.Source(child).Position})
			}
		}
	}
	return uses
}

func hooksIn(s *blob.Store) (uses []Use) {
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
