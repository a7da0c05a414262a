package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/foreign"
)

// name is what a script calls a part. An expression in a subtree goes by two:
// exact has the variables of one call, and written is as in the subtree's file.
type name struct{ exact, written string }

func plainName(text string) name { return name{exact: text, written: text} }

// part is something that a script speaks for.
type part struct {
	name
	role role
	// leaf is what the stand-in trees call it: the name, unless another role has that.
	leaf string
	at   blob.Position
	// meaning says what the digits of a value stand for.
	meaning string
}

// cast holds trees that need nothing of the game: the one to play, and then
// those that it may run. Their nodes have the indexes of the originals'.
type cast struct {
	trees []*blob.Tree
	parts []part
	notes []string
	// index finds a part by its name and role.
	index map[part]int
	taken map[string]bool
	// store holds the trees that run nodes may name, if it is set. wanted lists those that they do.
	store  *blob.Store
	wanted []*blob.Tree
}

func newCast(tree *blob.Tree, store *blob.Store) (*cast, error) {
	c := &cast{index: map[part]int{}, taken: map[string]bool{}, store: store, wanted: []*blob.Tree{tree}}
	for i := 0; i < len(c.wanted); i++ { // the list grows
		made, err := c.standIn(c.wanted[i])
		if err != nil {
			return nil, err
		}
		c.trees = append(c.trees, made)
	}
	return c, nil
}

// standIn rewrites one tree.
type standIn struct {
	*cast
	calls []blob.Call
	// untyped are the variables that only the game's leaves could give a type,
	// and fromGame those that hold an element, a signal's value or a binding.
	untyped, fromGame map[string]bool
}

func (c *cast) standIn(tree *blob.Tree) (*blob.Tree, error) {
	s := &standIn{cast: c, calls: tree.Calls(), untyped: map[string]bool{}, fromGame: map[string]bool{}}
	spec := blob.TreeSpec{Name: tree.Name(), Variables: tree.Variables(), Calls: s.calls}
	for _, v := range spec.Variables {
		if p, ok := tree.Param(v.Name); ok {
			spec.Params = append(spec.Params, p)
		}
	}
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
	s.findFromGame(&spec)
	for i := range spec.Nodes {
		s.replace(&spec.Nodes[i], inTest[i])
	}
	if slices.ContainsFunc(spec.Nodes, func(n blob.NodeSpec) bool { return n.Data != nil && n.Data.As == elementName }) {
		i, found := slices.BinarySearchFunc(spec.Variables, elementName, func(v blob.Variable, name string) int { return cmp.Compare(v.Name, name) })
		if !found {
			spec.Variables = slices.Insert(spec.Variables, i, blob.Variable{Name: elementName, Default: syntax.Int(0)})
		}
	}
	return blob.NewTree(spec)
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

func (s *standIn) findFromGame(spec *blob.TreeSpec) {
	for _, n := range spec.Nodes {
		if n.Data != nil && n.Data.As != "" {
			s.fromGame[n.Data.As] = true
		}
	}
	for _, call := range s.calls {
		// A call with "bind" starts with a set at the subtree node's own position.
		first := spec.Nodes[min(int(call.Node)+1, len(spec.Nodes)-1)]
		if first.Type == blob.KindSet && spec.Nodes[call.Node].Type == blob.KindSequence &&
			first.Source.Position == spec.Nodes[call.Node].Source.Position && s.assignsFromGame(first.Data) {
			for _, arg := range first.Data.Args {
				s.fromGame[arg.Name] = true
			}
		}
	}
}

func (s *standIn) needsGame(e blob.Expr) bool {
	return syntax.IsPath(e) || e.Op == blob.OpHas || e.Op == blob.OpTarget ||
		e.Op == blob.OpVar && (s.untyped[e.Name] || s.fromGame[e.Name]) || slices.ContainsFunc(e.Args, s.needsGame)
}

func (s *standIn) assignsFromGame(set *blob.Data) bool {
	return slices.ContainsFunc(set.Args, func(arg blob.Arg) bool { return s.needsGame(arg.Value) })
}

func (s *standIn) nameOf(e blob.Expr) name {
	return name{exact: syntax.Format(e), written: syntax.Format(s.asWritten(e))}
}

// asWritten takes the prefixes of calls off the names of variables.
func (s *standIn) asWritten(e blob.Expr) blob.Expr {
	if i := slices.IndexFunc(s.calls, func(c blob.Call) bool { return e.Op == blob.OpVar && strings.HasPrefix(e.Name, c.Prefix) }); i >= 0 {
		e.Name = strings.TrimPrefix(e.Name, s.calls[i].Prefix)
	}
	e.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		e.Args[i] = s.asWritten(arg)
	}
	return e
}

// replace turns a node that needs the game into one that a script drives.
func (s *standIn) replace(n *blob.NodeSpec, inTest bool) {
	become := func(r role, called name) {
		index := s.enter(called, r, n)
		n.Type, n.Data = blob.KindAction, &blob.Data{Name: s.parts[index].leaf}
		if r == condition {
			n.Type = blob.KindCondition
		}
	}
	labelOr := func(prefix string) name {
		called := s.nameOf(n.Data.Value)
		return name{exact: cmp.Or(n.Source.Label, prefix+called.exact), written: cmp.Or(n.Source.Label, prefix+called.written)}
	}
	switch kind := n.Type; {
	case kind == blob.KindCondition || kind == blob.KindLeaf && inTest:
		become(condition, plainName(n.Data.Name))
	case kind == blob.KindAction || kind == blob.KindLeaf:
		become(action, plainName(n.Data.Name))
	case kind == blob.KindInState:
		become(condition, plainName("in_state "+n.Data.Name))
	case kind == blob.KindRequestState || kind == blob.KindWaitState:
		become(action, plainName(kind.String()+" "+n.Data.Name))
	case kind == blob.KindCheck && s.needsGame(n.Data.Value):
		become(condition, labelOr(""))
	case kind == blob.KindBest:
		become(condition, labelOr("best "))
	case kind == blob.KindRun && s.canRun(n.Data):
		n.Data.Bind = slices.DeleteFunc(n.Data.Bind, func(arg blob.Arg) bool { return s.needsGame(arg.Value) })
	case kind == blob.KindRun && n.Data.Value.Op == blob.OpConst:
		become(action, plainName(cmp.Or(n.Source.Label, "run "+n.Data.Value.Const.Text)))
	case kind == blob.KindRun:
		become(action, labelOr("run "))
	case kind == blob.KindSet && s.assignsFromGame(n.Data):
		s.note(n, "this set needs the game's data, so it succeeds without assigning")
		n.Type, n.Data = blob.KindAlways, &blob.Data{Name: "success"}
		if inTest {
			n.Type, n.Data = blob.KindCheck, &blob.Data{Value: syntax.Const(syntax.Bool(true))}
		}
	case kind == blob.KindCustom && !foreign.Reserved(n.Data.Name):
		s.note(n, fmt.Sprintf("%q is the game's code, so a sequence stands in for it", n.Data.Name))
		n.Type, n.Data = blob.KindSequence, nil
	case kind == blob.KindSignal || kind == blob.KindWaitFor || kind == blob.KindOnSignal:
		s.enter(plainName(n.Data.Name), signal, n)
		n.Data.As = ""
	case kind == blob.KindClaim:
		// The script counts the elements that pass, and lists them best first.
		for _, x := range []*blob.Expr{&n.Data.Where, &n.Data.By} {
			if s.needsGame(*x) {
				*x = blob.Expr{}
			}
		}
	case kind == blob.KindUtility:
		s.scores(n)
	}
	if n.Data != nil {
		s.settings(n)
	}
}

func (s *standIn) scores(n *blob.NodeSpec) {
	for i, score := range n.Data.Scores {
		called := plainName(score.Scorer)
		if score.Scorer == "" && !s.needsGame(score.Value) {
			continue
		} else if score.Scorer == "" {
			called = s.nameOf(score.Value)
		}
		index := s.enter(called, scorer, n)
		n.Data.Scores[i] = blob.Score{Scorer: s.parts[index].leaf}
	}
}

// canRun says whether a run node can call its tree, which then joins the cast.
func (s *standIn) canRun(run *blob.Data) bool {
	if s.store == nil || s.needsGame(run.Value) {
		return false
	}
	found := false
	for _, t := range s.store.Trees() {
		if run.Value.Op != blob.OpConst || run.Value.Const.Text == t.Name() {
			found = true
			if !slices.Contains(s.wanted, t) {
				s.wanted = append(s.wanted, t)
			}
		}
	}
	return found
}

// enter puts a name in the list of parts, and returns its index.
func (c *cast) enter(called name, r role, n *blob.NodeSpec) int {
	p := part{name: called, role: r}
	if i, known := c.index[p]; known {
		return i
	}
	c.index[p] = len(c.parts)
	p.leaf, p.at = called.exact, n.Source.Position
	for c.taken[p.leaf] {
		p.leaf += "'"
	}
	c.taken[p.leaf], c.parts = true, append(c.parts, p)
	return len(c.parts) - 1
}

func (c *cast) note(n *blob.NodeSpec, text string) {
	c.notes = append(c.notes, located(n.Source.Position, "note: "+text))
}

func located(at blob.Position, text string) string {
	if place := at.String(); place != "" {
		return place + ": " + text
	}
	return text
}
