package script

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/foreign"
)

// part is a name that a script speaks for.
type part struct {
	name string
	role role
	// leaf is what the stand-in tree calls it: the name, unless another role has that.
	leaf string
	at   blob.Position
}

// standIn is a tree that needs nothing of the game. Its nodes have the indexes
// of the original's.
type standIn struct {
	tree  *blob.Tree
	parts []part
	notes []string
	// index finds a part by its name and role.
	index map[part]int
	taken map[string]bool
	// untyped are the variables that only the game's leaves could give a type.
	untyped map[string]bool
}

func newStandIn(tree *blob.Tree) (*standIn, error) {
	s := &standIn{index: map[part]int{}, taken: map[string]bool{}, untyped: map[string]bool{}}
	spec := blob.TreeSpec{Name: tree.Name(), Variables: tree.Variables()}
	inTest := make([]bool, tree.Len())
	for i := range tree.Len() {
		n := tree.Node(i)
		for position, child := range tree.Children(i) {
			inTest[child] = inTest[i] || n.Type == blob.KindGuard && position == 0
		}
		spec.Nodes = append(spec.Nodes, blob.NodeSpec{Type: n.Type, ChildCount: n.ChildCount, Weight: n.Weight, Source: tree.Source(i)})
		if n.DataID != blob.None {
			spec.Nodes[i].Data = new(tree.Data(n.DataID))
		}
	}
	s.findUntyped(&spec)
	for i := range spec.Nodes {
		s.replace(&spec.Nodes[i], inTest[i])
	}
	var err error
	s.tree, err = blob.NewTree(spec)
	return s, err
}

func (s *standIn) findUntyped(spec *blob.TreeSpec) {
	for _, v := range spec.Variables {
		s.untyped[v.Name] = v.Default.Type == blob.TypeAuto
	}
	for progress := true; progress; {
		progress = false
		for _, n := range spec.Nodes {
			if n.Type != blob.KindSet || s.assignsFromGame(n.Data) {
				continue
			}
			for _, arg := range n.Data.Args {
				progress = progress || s.untyped[arg.Name]
				s.untyped[arg.Name] = false
			}
		}
	}
}

func (s *standIn) needsGame(e blob.Expr) bool {
	return e.Op == blob.OpField || e.Op == blob.OpVar && s.untyped[e.Name] || slices.ContainsFunc(e.Args, s.needsGame)
}

func (s *standIn) assignsFromGame(set *blob.Data) bool {
	return slices.ContainsFunc(set.Args, func(arg blob.Arg) bool { return s.needsGame(arg.Value) })
}

// replace turns a node that needs the game into one that a script drives.
func (s *standIn) replace(n *blob.NodeSpec, inTest bool) {
	become := func(r role, name string) {
		n.Type, n.Data = blob.KindAction, &blob.Data{Name: s.cast(name, r, n)}
		if r == condition {
			n.Type = blob.KindCondition
		}
	}
	switch kind := n.Type; {
	case kind == blob.KindCondition || kind == blob.KindLeaf && inTest:
		become(condition, n.Data.Name)
	case kind == blob.KindAction || kind == blob.KindLeaf:
		become(action, n.Data.Name)
	case kind == blob.KindInState:
		become(condition, "in_state "+n.Data.Name)
	case kind == blob.KindRequestState || kind == blob.KindWaitState:
		become(action, kind.String()+" "+n.Data.Name)
	case kind == blob.KindCheck && s.needsGame(n.Data.Value):
		become(condition, cmp.Or(n.Source.Label, syntax.Format(n.Data.Value)))
	case kind == blob.KindSet && s.assignsFromGame(n.Data):
		s.note(n, "this set needs the game's data, so it succeeds without assigning")
		n.Type, n.Data = blob.KindAlways, &blob.Data{Name: "success"}
	case kind == blob.KindCustom && !foreign.Reserved(n.Data.Name):
		s.note(n, fmt.Sprintf("%q is the game's code, so a sequence stands in for it", n.Data.Name))
		n.Type, n.Data = blob.KindSequence, nil
	case kind == blob.KindSignal || kind == blob.KindWaitFor:
		s.cast(n.Data.Name, signal, n)
	case kind == blob.KindUtility:
		for i, score := range n.Data.Scores {
			if score.Scorer != "" {
				n.Data.Scores[i] = blob.Score{Scorer: s.cast(score.Scorer, scorer, n)}
			} else if s.needsGame(score.Value) {
				n.Data.Scores[i] = blob.Score{Scorer: s.cast(syntax.Format(score.Value), scorer, n)}
			}
		}
	}
}

// cast enters a name in the list of parts, and returns its leaf.
func (s *standIn) cast(name string, r role, n *blob.NodeSpec) string {
	key := part{name: name, role: r}
	if i, known := s.index[key]; known {
		return s.parts[i].leaf
	}
	leaf := name
	for s.taken[leaf] {
		leaf += "'"
	}
	s.taken[leaf], s.index[key] = true, len(s.parts)
	s.parts = append(s.parts, part{name, r, leaf, n.Source.Position})
	return leaf
}

func (s *standIn) note(n *blob.NodeSpec, text string) {
	s.notes = append(s.notes, located(n.Source.Position, "note: "+text))
}

func located(at blob.Position, text string) string {
	if place := at.String(); place != "" {
		return place + ": " + text
	}
	return text
}
