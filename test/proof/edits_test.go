package proof

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/match"
)

// draft is a tree that is edited again and again. Each node has a line of its own,
// by which it is found in the baked tree.
type draft struct {
	*grower
	// parts holds the tree, and then its subtrees.
	parts []*bake.Tree
	baked *blob.Tree
	lines int
	// labelled gives every node a label.
	labelled bool
}

// edit is a new version of a tree.
type edit struct {
	baked *blob.Tree
	what  string
	// touched holds the lines of the old nodes whose agents may have to restart.
	touched map[int]bool
}

// spot is a place where a node can be edited. parent is nil at a root.
type spot struct {
	parent *bake.Node
	at     **bake.Node
}

func walk(n *bake.Node, fn func(*bake.Node)) {
	fn(n)
	for _, child := range n.Children {
		walk(child, fn)
	}
}

func cloneNode(n *bake.Node) *bake.Node {
	c := *n
	c.Settings, c.Args, c.Children = slices.Clone(n.Settings), slices.Clone(n.Args), slices.Clone(n.Children)
	for i, child := range c.Children {
		c.Children[i] = cloneNode(child)
	}
	return &c
}

func (d *draft) bake() (*blob.Tree, error) {
	for _, part := range d.parts {
		walk(part.Root, func(n *bake.Node) {
			if n.Position.File != "draft" {
				d.lines++
				n.Position = blob.Position{File: "draft", Line: d.lines}
			}
			if d.labelled {
				n.Label = fmt.Sprint("n", n.Position.Line)
			}
		})
	}
	return d.parts[0].Bake(d.parts[1:]...)
}

// spots leaves out the tests of guards, and the parents that must stand right below a semaphore.
func (d *draft) spots() (all []spot) {
	var visit func(s spot)
	visit = func(s spot) {
		n := *s.at
		if n.Value != "Hold" {
			all = append(all, s)
		}
		for i := range n.Children {
			if n.Kind != "guard" || i > 0 {
				visit(spot{parent: n, at: &n.Children[i]})
			}
		}
	}
	for _, part := range d.parts {
		visit(spot{at: &part.Root})
	}
	return all
}

// next edits the tree until that gives another that bakes.
func (d *draft) next() edit {
	for {
		var before []*bake.Node
		for _, part := range d.parts {
			before = append(before, cloneNode(part.Root))
		}
		e := edit{touched: map[int]bool{}}
		e.what = d.change(pick(d.grower, d.spots()...), e.touched)
		baked, err := d.bake()
		if err == nil && e.what != "" && baked.Hash() != d.baked.Hash() && keepsIdentities(d.baked, baked) {
			e.baked, d.baked = baked, baked
			return e
		}
		for i, part := range d.parts {
			part.Root = before[i]
		}
	}
}

// shift gives every node another index and all storage another place, and changes nothing else.
func (d *draft) shift() edit {
	tree := d.parts[0]
	tree.Root = bake.Sequence(bake.Always("success"), tree.Root)
	tree.Vars = append(tree.Vars, bake.Variable{Name: fmt.Sprint("a", d.lines), Type: pick(d.grower, blob.TypeInt, blob.TypeBool, blob.TypeSymbol)})
	var err error
	d.baked, err = d.bake()
	require.NoError(d.t, err)
	return edit{baked: d.baked, what: "shift"}
}

// keepsIdentities reports whether no leaf is taken for a tuned version of another.
// That is no fault, but the game tells runs apart by the leaves' IDs.
func keepsIdentities(before, after *blob.Tree) bool {
	id := func(tree *blob.Tree, node int) []blob.Arg {
		return slices.DeleteFunc(tree.Data(tree.Node(node).DataID).Args, func(arg blob.Arg) bool { return arg.Name != "id" })
	}
	for old, partner := range match.Trees(before, after).Nodes {
		if partner != blob.None && !reflect.DeepEqual(id(before, old), id(after, int(partner))) {
			return false
		}
	}
	return true
}

var editableParents = []string{"sequence", "selector", "reactive_sequence", "reactive_selector", "parallel", "random", "random_sequence", "random_selector", "custom"}

// change makes one edit, and says which, or "" if that does not suit the spot.
func (d *draft) change(s spot, touched map[int]bool) string {
	n := *s.at
	touch := func(n *bake.Node) { touched[n.Position.Line] = true }
	touchAll := func(n *bake.Node) { d.walkInlined(n, touch) }
	hasList := slices.Contains(editableParents, n.Kind) && n.Value != "Hold"
	if n.Kind == "custom" {
		touch(n)
	}
	switch choice := d.between(1, 8); {
	case choice <= 2 && hasList:
		added := d.node(d.between(1, 4))
		d.touchLookAlikes(n, added, touchAll)
		n.Children = slices.Insert(n.Children, d.between(0, len(n.Children)), added)
		return "insert"
	case choice == 3 && hasList && len(n.Children) > 1:
		i := d.between(0, len(n.Children)-1)
		d.touchLookAlikes(n, n.Children[i], touchAll)
		touchAll(n.Children[i])
		if n.Kind == "parallel" {
			touch(n)
		}
		n.Children = slices.Delete(n.Children, i, i+1)
		return "remove"
	case choice == 4 && slices.Contains([]string{"wait", "timeout", "timer", "delay", "cooldown"}, n.Kind):
		n.Value = d.duration()
		return "tune"
	case choice == 4 && hasList:
		i, j := d.between(0, len(n.Children)-1), d.between(0, len(n.Children)-1)
		d.touchLookAlikes(n, n.Children[i], touchAll)
		d.touchLookAlikes(n, n.Children[j], touchAll)
		n.Children[i], n.Children[j] = n.Children[j], n.Children[i]
		return "swap"
	case choice < 5:
		return ""
	}
	return d.substitute(s, touch, touchAll)
}

// substitute puts another node in a spot.
func (d *draft) substitute(s spot, touch, touchAll func(*bake.Node)) (what string) {
	n := *s.at
	touchAll(n)
	if s.parent != nil && (s.parent.Kind == "parallel" || s.parent.Kind == "custom") {
		touch(s.parent)
	}
	// These settings belong to the spot.
	ofSpot := func(f bake.Field) bool { return f.Name == "weight" || f.Name == "score" || f.Name == "case" }
	kept := slices.DeleteFunc(slices.Clone(n.Settings), func(f bake.Field) bool { return !ofSpot(f) })
	n.Settings = slices.DeleteFunc(n.Settings, ofSpot)
	switch choice := d.between(1, 4); {
	case choice == 1:
		*s.at, what = d.node(d.between(1, 4)), "replace"
	case choice == 2 && len(n.Children) == 1 && n.Children[0].Value != "Hold":
		*s.at, what = n.Children[0], "unwrap"
	default:
		*s.at, what = d.wrap(n), "wrap"
	}
	if s.parent != nil {
		d.touchLookAlikes(s.parent, n, touchAll)
		d.touchLookAlikes(s.parent, *s.at, touchAll)
	}
	(*s.at).Settings = append((*s.at).Settings, kept...)
	return what
}

func (d *draft) wrap(n *bake.Node) *bake.Node {
	switch d.between(1, 6) {
	case 1:
		return pick(d.grower, bake.Sequence, bake.Parallel, bake.RandomSequence, bake.ReactiveSelector)(d.node(1), n)
	case 2:
		return pick(d.grower, bake.Timeout, bake.Timer, bake.Delay, bake.Resumable)(d.duration(), n)
	case 3:
		return d.semaphore(n)
	case 4:
		return bake.Finally(n, d.node(2))
	case 5:
		return bake.Service(d.duration(), d.node(1), n)
	}
	return pick(d.grower, bake.Repeat(2, n), bake.Guard(d.test(1), n), bake.Uninterruptible(n), bake.RestartOn("$flag", n))
}

// touchLookAlikes touches the children that only a label could tell from a node.
func (d *draft) touchLookAlikes(parent, n *bake.Node, touchAll func(*bake.Node)) {
	for _, child := range parent.Children {
		if !d.labelled && (child.Kind == n.Kind || child.Kind == "subtree" || n.Kind == "subtree") {
			touchAll(child)
		}
	}
}

// walkInlined is walk, also into the subtrees that are called.
func (d *draft) walkInlined(root *bake.Node, fn func(*bake.Node)) {
	walk(root, func(n *bake.Node) {
		fn(n)
		for _, part := range d.parts[1:] {
			if n.Kind == "subtree" && n.Value == part.Name && part.Root != root {
				d.walkInlined(part.Root, fn)
			}
		}
	})
}
