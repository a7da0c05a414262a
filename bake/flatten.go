package bake

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Settings are copied for each use of a subtree, so they need limits of their own.
const (
	termSize        = 100 // about the bytes of a blob.Expr
	maxTreeSettings = 64 << 20
	maxBakeSettings = 512 << 20
)

// flattener lays out one tree in pre-order.
type flattener struct {
	*baker
	root  *Tree
	nodes []blob.NodeSpec
	vars  map[string]declared
	// uses counts the calls of each subtree, to name their private variables.
	uses   map[string]int
	calls  []blob.Call
	scopes []*scope
	// limit is the value of spent at which this tree is too large.
	limit int
	// failed is set by every error, even one that an earlier tree has reported.
	failed bool
	// incomplete says that the tree lacks something that its callers supply.
	incomplete bool
}

// flatten returns nil for a tree that cannot run.
func (b *baker) flatten(t *Tree) *blob.Tree {
	if b.spent > maxBakeSettings {
		return nil
	}
	f := &flattener{
		baker: b, root: t, vars: map[string]declared{}, uses: map[string]int{},
		limit: min(b.spent+maxTreeSettings, maxBakeSettings),
	}
	root := f.rootScope()
	f.tree(root, false)
	if f.exhausted() {
		b.errorf(t.Position, "with subtrees expanded, settings take more than the limit of %d MiB in a tree or %d MiB in a bake",
			maxTreeSettings>>20, maxBakeSettings>>20)
		b.spent = maxBakeSettings + 1
		return nil
	}
	f.checkKeys()
	f.checkPermits()
	if f.failed || f.incomplete {
		return nil
	}
	spec := blob.TreeSpec{Name: t.Name, Nodes: f.nodes, Calls: f.calls}
	for _, p := range root.tree.Params {
		if root.names[p.Name].variable != "" {
			spec.Params = append(spec.Params, blob.Param{Name: p.Name, Out: p.Out})
		}
	}
	slices.SortFunc(spec.Params, func(a, b blob.Param) int { return cmp.Compare(a.Name, b.Name) })
	for _, name := range slices.Sorted(maps.Keys(f.vars)) {
		spec.Variables = append(spec.Variables, f.vars[name].Variable)
	}
	baked, err := blob.NewTree(spec)
	if err != nil {
		b.errorf(t.Position, "%v", err)
		return nil
	}
	f.warnUnused()
	b.lint(baked)
	return baked
}

func (f *flattener) exhausted() bool { return f.spent > f.limit }

// spend accounts for one term and its text, and says whether there was room.
func (f *flattener) spend(text string) bool {
	f.spent += termSize + len(text)
	return !f.exhausted()
}

func (f *flattener) errorf(at blob.Position, format string, args ...any) {
	f.failed = true
	if !f.exhausted() {
		f.baker.errorf(at, format, args...)
	}
}

// needsCaller reports what is an error unless the tree serves as a subtree.
func (f *flattener) needsCaller(report func()) {
	f.incomplete = true
	if !f.called[f.root] {
		report()
	}
}

func (f *flattener) tree(s *scope, inTest bool) {
	if s.tree.Root == nil {
		f.errorf(s.tree.Position, "the tree %q has no root", s.tree.Name)
		f.placeholder()
		return
	}
	if disabled(s.tree.Root) {
		f.errorf(s.tree.Root.Position, "the root of %q is disabled, and a tree cannot do without it", s.tree.Name)
		f.placeholder()
		return
	}
	f.checkKeysOf(s.tree.Root, nil)
	f.node(s, s.tree.Root, inTest)
}

// placeholder stands for a node that was reported, so that the rest is still checked.
func (f *flattener) placeholder() {
	f.failed = true
	f.nodes = append(f.nodes, blob.NodeSpec{Weight: 1})
}

// node appends n and all under it. A node inTest is part of a guard's test.
func (f *flattener) node(s *scope, n *Node, inTest bool) {
	k := kinds.Find(n.Kind)
	switch {
	case !f.spend(n.Label):
		f.placeholder()
		return
	case k == nil:
		f.unknown(n.Position, "kind", n.Kind, slices.Values(kinds.Keys()))
		f.placeholder()
		return
	}
	f.checkShape(n, k)
	if !utf8.ValidString(n.Label) {
		f.report(Warning, n.Position, "the label %.80q is not UTF-8; save the file as UTF-8", n.Label)
	}
	n = f.withoutDisabled(s, n, k)
	if n == nil {
		f.placeholder()
		return
	}
	e, kind := element{flattener: f, scope: s, n: n, kind: k}, blob.Kind(k.Baked)
	if k.Key == kinds.Subtree {
		e.inline(inTest)
		return
	}
	data := e.data()
	if kind == blob.KindUninterruptible && !e.flag(k.Value) && len(n.Children) == 1 && n.Children[0] != nil {
		f.checkKeysOf(n.Children[0], k)
		f.node(s, n.Children[0], inTest)
		return
	}
	if inTest && !k.Test && (kind != blob.KindSet || !bindsCall(data)) {
		f.errorf(n.Position, "%s cannot stand in a guard's test, which takes a condition, check, best, signal or in_state, "+
			"or an invert, sequence or selector of those", k.Key)
		inTest = false
	}
	f.nodes = append(f.nodes, blob.NodeSpec{
		Type: kind, ChildCount: int32(len(n.Children)), Weight: 1, Data: data,
		Source: blob.Source{Label: n.Label, Position: n.Position},
	})
	e.children(data, inTest)
}

// bindsCall says whether a set assigns only private variables of subtree calls,
// as the one does that [Unbake] writes for "bind".
func bindsCall(set *blob.Data) bool {
	return !slices.ContainsFunc(set.Args, func(a blob.Arg) bool { return !strings.Contains(a.Name, ".") })
}

func (e element) children(data *blob.Data, inTest bool) {
	total := 0.0
	for i, child := range e.n.Children {
		if child == nil {
			e.errorf(e.n.Position, "child %d of %s is nil", i+1, e.kind.Key)
			e.placeholder()
			total++
			continue
		}
		e.checkKeysOf(child, e.kind)
		index := len(e.nodes)
		e.node(e.scope, child, inTest || blob.Kind(e.kind.Baked) == blob.KindGuard && i == 0)
		c := e.child(child)
		switch weight := c.weight(); e.kind.ChildSetting {
		case &kinds.Weight:
			e.nodes[index].Weight = weight
			total += weight
		case &kinds.Rating:
			data.Scores = append(data.Scores, c.score())
		}
	}
	if e.kind.ChildSetting == &kinds.Weight && len(e.n.Children) > 0 && total == 0 {
		e.errorf(e.n.Position, "all weights of %s are 0", e.kind.Key)
	}
}

func (f *flattener) checkShape(n *Node, k *kinds.Kind) {
	switch count := len(n.Children); {
	case k.Shape == kinds.Leaf && count > 0:
		f.errorf(n.Position, "%s takes no children", k.Key)
	case k.Shape == kinds.List && count == 0:
		f.errorf(n.Position, "%s needs one or more children", k.Key)
	case k.Shape == kinds.Cases && count == 0:
		f.errorf(n.Position, `%s needs one or more children under "cases"`, k.Key)
	case k.Shape == kinds.Wrap && count == 0:
		f.errorf(n.Position, "%s needs a child", k.Key)
	case k.Shape == kinds.Open && count == 0:
		f.errorf(n.Position, `%s needs a child under "do", or several under "children"`, k.Key)
	case k.Shape == kinds.Do && count == 0, k.Shape == kinds.Pair && count < 2:
		f.errorf(n.Position, `%s needs a child under "do"`, k.Key)
	case (k.Shape == kinds.Do || k.Shape == kinds.Wrap) && count > 1, k.Shape == kinds.Pair && count > 2:
		f.errorf(n.Position, "%s takes one child; put several in a sequence", k.Key)
	}
	assigns := k.Value != nil && k.Value.Type == kinds.Assign
	if len(n.Bindings) > 0 && !k.With {
		f.errorf(orAt(n.Bindings[0].Position, n.Position), `%s takes no "bind"`, k.Key)
	}
	if len(n.Args) > 0 && !k.With && !assigns {
		f.errorf(orAt(n.Args[0].Position, n.Position), `%s takes no "with"`, k.Key)
	}
	if n.Value != nil && (k.Value == nil || assigns) {
		f.errorf(n.Position, "%s takes no value", k.Key)
	}
}

// checkKeysOf reports the settings that neither n's kind nor its parent's reads.
func (f *flattener) checkKeysOf(n *Node, parent *kinds.Kind) {
	k := kinds.Find(n.Kind)
	for i, field := range n.Settings {
		at := orAt(field.Position, n.Position)
		switch {
		case k == nil || !f.spend(field.Name):
			return
		case field.Name == kinds.Disabled.Key:
			if _, err := constant(field.Value, blob.TypeBool); err != nil {
				f.errorf(at, "%s: %v", field.Name, err)
			}
		case field.Name == kinds.Case.Key:
			if parent == nil || parent.ChildSetting != &kinds.Case {
				f.errorf(at, `"case" is for the children of a switch`)
			}
		case field.Name == kinds.Weight.Key || field.Name == kinds.Rating.Key:
			if parent == nil || parent.ChildSetting == nil || parent.ChildSetting.Key != field.Name {
				f.report(Warning, at, "%s has no effect here: weight is for the children of a random composite, and score for those of utility", field.Name)
			}
		case k.Setting(field.Name) == nil:
			f.failed = true
			f.unknown(at, k.Key+" setting", field.Name, slices.Values(k.NodeKeys()))
			continue
		}
		if slices.IndexFunc(n.Settings, func(other Field) bool { return other.Name == field.Name }) < i {
			f.errorf(at, "the key %q is repeated", field.Name)
		}
	}
}

func (f *flattener) checkKeys() {
	keys := map[string]bool{}
	for _, n := range f.nodes {
		if k := kinds.Of(n.Type); k != nil && k.Setting("key") != nil {
			keys[n.Data.Name] = true
		}
	}
	for _, n := range f.nodes {
		if n.Type == blob.KindReset && n.Data.Name != "" && !keys[n.Data.Name] {
			f.needsCaller(func() { f.unknown(n.Source.Position, "cooldown or limit key", n.Data.Name, maps.Keys(keys)) })
		}
	}
}

type permit struct {
	most string
	at   blob.Position
}

// checkPermits compares the semaphores of one name within the tree and, where
// they are shared, with those of the other trees.
func (f *flattener) checkPermits() {
	own := map[string]permit{}
	for _, n := range f.nodes {
		if n.Type != blob.KindSemaphore || n.Data.Name == "" || n.Data.Value.Op == blob.OpNone {
			continue
		}
		this := permit{most: syntax.Format(n.Data.Value), at: n.Source.Position}
		tables := []map[string]permit{own, f.permits}
		if n.Data.Value.Op != blob.OpConst || n.Data.AgentScope {
			tables = tables[:1]
		}
		for _, table := range tables {
			if first, known := table[n.Data.Name]; !known {
				table[n.Data.Name] = this
			} else if first.most != this.most {
				f.errorf(this.at, "the semaphore %q has two different max, %s and %s%s", n.Data.Name, this.most, first.most, otherAt(first.at))
				break
			}
		}
	}
}

func sortedFields(fields []Field) []Field {
	if len(fields) < 2 {
		return fields
	}
	return slices.SortedStableFunc(slices.Values(fields), func(a, b Field) int { return cmp.Compare(a.Name, b.Name) })
}
