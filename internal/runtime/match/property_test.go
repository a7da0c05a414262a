package match_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/match"
)

// draft is a node that edits work on. Its id travels as its line, which matching does not read.
type draft struct {
	id       int
	kind     blob.Kind
	name     string
	number   int
	label    string
	children []*draft
}

func (d *draft) all() []*draft {
	nodes := []*draft{d}
	for _, child := range d.children {
		nodes = append(nodes, child.all()...)
	}
	return nodes
}

func (d *draft) String() string {
	return fmt.Sprintf("%s:%s%s(%d)%v", d.label, d.kind, d.name, d.number, d.children)
}

func (d *draft) isList() bool { return d.kind == blob.KindSequence || d.kind == blob.KindSelector }

func (d *draft) bake(t testing.TB) *blob.Tree {
	spec := blob.TreeSpec{Name: "t"}
	for _, n := range d.all() {
		node := blob.NodeSpec{Type: n.kind, ChildCount: int32(len(n.children)), Weight: 1}
		node.Source = blob.Source{Label: n.label, Position: blob.Position{Line: n.id}}
		value := blob.Expr{Op: blob.OpConst, Const: blob.Value{Type: blob.TypeDuration, Int: int64(1 + n.number)}}
		if n.kind == blob.KindAction {
			value.Const.Type = blob.TypeInt
			node.Data = &blob.Data{Name: n.name, Args: []blob.Arg{{Name: "k", Value: value}}}
		} else if !n.isList() {
			node.Data = &blob.Data{Value: value}
		}
		spec.Nodes = append(spec.Nodes, node)
	}
	tree, err := blob.NewTree(spec)
	require.NoError(t, err)
	return tree
}

// editor makes random trees and edits.
type editor struct {
	*rand.Rand
	// twins draws all from a few names and numbers. Otherwise no two leaves are equal.
	twins bool
	ids   int
	// displaced holds the nodes to which the way has changed.
	displaced map[int]bool
	reordered bool
}

func (e *editor) number() int {
	e.ids++
	if e.twins {
		return e.IntN(3)
	}
	return e.ids
}

func (e *editor) node(kinds ...blob.Kind) *draft {
	d := &draft{kind: kinds[e.IntN(len(kinds))], number: e.number()}
	d.id = e.ids
	if d.isList() {
		d.number = 0
	}
	if d.kind == blob.KindAction {
		d.name = string(rune('A' + e.IntN(2)))
	}
	if e.IntN(8) == 0 {
		d.label = fmt.Sprint("label", d.id)
	}
	return d
}

func (e *editor) branch(depth int) *draft {
	switch choice := e.IntN(5); {
	case depth == 0 || choice == 0:
		return e.node(blob.KindAction, blob.KindWait)
	case choice == 1:
		d := e.node(blob.KindTimeout, blob.KindCooldown)
		d.children = []*draft{e.branch(depth - 1)}
		return d
	}
	return e.list(depth, 2+e.IntN(3))
}

func (e *editor) list(depth, width int) *draft {
	d := e.node(blob.KindSequence, blob.KindSelector)
	for range width {
		d.children = append(d.children, e.branch(depth-1))
	}
	return d
}

func (e *editor) copyOf(d *draft) *draft {
	e.ids++
	twin := &draft{id: e.ids, kind: d.kind, name: d.name, number: d.number, label: d.label}
	for _, child := range d.children {
		twin.children = append(twin.children, e.copyOf(child))
	}
	return twin
}

func (e *editor) displace(d *draft) {
	for _, n := range d.all() {
		e.displaced[n.id] = true
	}
}

// edit changes one child of a parent.
func (e *editor) edit(root, parent *draft) {
	at := e.IntN(len(parent.children))
	child := parent.children[at]
	insert := func(list, d *draft) { list.children = slices.Insert(list.children, e.IntN(len(list.children)+1), d) }
	take := func() { parent.children = slices.Delete(parent.children, at, at+1) }
	switch choice := e.IntN(9); {
	case choice == 0:
		wrapper := e.node(blob.KindTimeout, blob.KindCooldown)
		if wrapper.kind == parent.kind && wrapper.number == parent.number {
			return // the result would not tell which of the two is new
		}
		wrapper.children, parent.children[at] = []*draft{child}, wrapper
		e.displace(child)
	case choice == 1 && len(child.children) == 1 && (child.kind != parent.kind || child.number != parent.number):
		parent.children[at] = child.children[0]
		e.displace(child)
	case choice == 2 && parent.isList():
		insert(parent, e.branch(e.IntN(3)))
	case choice == 3 && parent.isList() && e.twins:
		insert(parent, e.copyOf(child))
	case choice == 4 && len(parent.children) > 1:
		take()
	case choice == 5 && len(parent.children) > 1:
		take()
		insert(parent, child)
		e.reordered = true
	case choice == 6 && len(parent.children) > 1:
		take()
		lists := slices.DeleteFunc(root.all(), func(d *draft) bool { return !d.isList() })
		insert(lists[e.IntN(len(lists))], child)
		e.displace(child)
		e.reordered = true
	case !child.isList():
		child.number = e.number()
	}
}

// trial is a tree before and after its edits.
type trial struct {
	*editor
	before, after *blob.Tree
	// oldTexts and newTexts spell each node's branch.
	oldTexts, newTexts []string
	// images gives the index that each old node really has now.
	images []int32
	*match.Result
}

func texts(root *draft) (all []string) {
	for _, n := range root.all() {
		all = append(all, n.String())
	}
	return all
}

// newTrial makes edits of which none lies inside another.
func newTrial(t *testing.T, seed uint64, twins bool, edits int) *trial {
	e := &editor{Rand: rand.New(rand.NewPCG(seed, 1)), twins: twins, displaced: map[int]bool{}}
	root := e.list(3, 4)
	if seed%16 == 0 {
		root = e.list(2, 120)
	}
	r := &trial{editor: e, before: root.bake(t), oldTexts: texts(root)}
	regions := []*draft{root}
	if edits > 1 {
		regions = slices.Clone(root.children)
		e.Shuffle(len(regions), func(i, j int) { regions[i], regions[j] = regions[j], regions[i] })
	}
	for _, region := range regions[:edits] {
		if parents := slices.DeleteFunc(region.all(), func(d *draft) bool { return d.children == nil }); len(parents) > 0 {
			e.edit(region, parents[e.IntN(len(parents))])
		}
	}
	if edits > 1 {
		root.children = slices.Insert(root.children, e.IntN(len(root.children)), e.branch(2))
	}
	r.after, r.newTexts = root.bake(t), texts(root)
	r.Result = match.Trees(r.before, r.after)
	indexes := map[int]int32{}
	for i := range r.after.Len() {
		indexes[r.after.Source(i).Position.Line] = int32(i) + 1
	}
	for i := range r.before.Len() {
		r.images = append(r.images, indexes[r.before.Source(i).Position.Line]-1)
	}
	return r
}

// untouched says that an old node is still there, by the same way.
func (r *trial) untouched(old int) bool {
	return r.images[old] != blob.None && !r.displaced[r.before.Source(old).Position.Line]
}

func (r *trial) check(t *testing.T, seed uint64, holds bool, what string, old int) {
	t.Helper()
	if !holds {
		t.Fatalf("seed %d: node %d %s\n%s\n%s\ngot  %s\nreal %v", seed, old, what, r.oldTexts[0], r.newTexts[0], spelled(r.Result), r.images)
	}
}

func (r *trial) checkPairs(t *testing.T, seed uint64) {
	for old, index := range r.Nodes {
		if index == blob.None {
			continue
		}
		a, b := r.before.Node(old), r.after.Node(int(index))
		r.check(t, seed, r.Origins[index] == int32(old), "shares its match", old)
		r.check(t, seed, a.Type == b.Type && r.before.Data(a.DataID).Name == r.after.Data(b.DataID).Name, "has become another", old)
	}
}

func TestDistinctNodesFindThemselves(t *testing.T) {
	for seed := range uint64(seeds) {
		r := newTrial(t, seed, false, 1+int(seed%3))
		r.checkPairs(t, seed)
		for old := range r.Nodes {
			if r.untouched(old) {
				r.check(t, seed, r.Nodes[old] == r.images[old] && r.Rooted[old], "is lost", old)
			}
		}
	}
}

const seeds = 400

func TestAnEditAmongTwinsDisturbsNoOtherNode(t *testing.T) {
	for seed := range uint64(seeds) {
		r := newTrial(t, seed, true, 1)
		r.checkPairs(t, seed)
		last := int32(blob.None)
		for old, index := range r.Nodes {
			if r.Rooted[old] && !r.reordered {
				r.check(t, seed, index > last, "is out of order", old)
				last = index
			}
			if !r.untouched(old) {
				continue
			}
			image := r.images[old]
			origin := r.Origins[image]
			foundTwin := r.Rooted[old] && r.newTexts[index] == r.newTexts[image]
			twinFound := origin != blob.None && r.Rooted[origin] && r.oldTexts[origin] == r.oldTexts[old]
			r.check(t, seed, foundTwin || twinFound, "is lost", old)
		}
	}
}

// large returns the largest trees, before and after edits all over them.
func large(t testing.TB, shape string, nodes int) (before, after *blob.Tree) {
	e := &editor{Rand: rand.New(rand.NewPCG(1, 1)), twins: shape == "twins", displaced: map[int]bool{}}
	root := e.list(1, nodes-20)
	for _, leaf := range root.children {
		leaf.label = ""
	}
	if shape == "deep" {
		const depth = blob.MaxDepth - 2
		leaves := root.children[depth:]
		for inner, level := root, 0; level < depth; level++ {
			next := &draft{kind: blob.KindSequence}
			inner.children = append(slices.Clone(leaves[level*(len(leaves)/depth):][:len(leaves)/depth]), next)
			next.children, inner = leaves[:1], next
		}
	}
	before = root.bake(t)
	for i, n := range root.all() {
		if !n.isList() && (shape == "tuned" || i%50 == 0) {
			n.number = e.number()
		}
	}
	if shape == "shuffled" {
		e.Shuffle(len(root.children), func(i, j int) { root.children[i], root.children[j] = root.children[j], root.children[i] })
	}
	if shape != "tuned" {
		root.children = slices.Insert(root.children, 3, e.branch(0))
	}
	return before, root.bake(t)
}

var largeShapes = []string{"wide", "twins", "tuned", "shuffled", "deep"}

func TestLargeTrees(t *testing.T) {
	for _, shape := range largeShapes {
		before, after := large(t, shape, 4000)
		lost := 0
		for old, index := range match.Trees(before, after).Nodes {
			switch {
			case index == blob.None:
				lost++
			case shape != "twins" && shape != "shuffled":
				require.Equal(t, before.Source(old), after.Source(int(index)), shape)
			}
		}
		if shape == "twins" || shape == "shuffled" {
			require.LessOrEqual(t, lost, 4000/50, "%s: at most the tuned leaves are lost", shape)
		} else {
			require.Zero(t, lost, shape)
		}
	}
}

func BenchmarkTrees(b *testing.B) {
	for _, shape := range largeShapes {
		for _, nodes := range []int{blob.MaxNodes / 8, blob.MaxNodes} {
			b.Run(fmt.Sprint(shape, "/", nodes), func(b *testing.B) {
				before, after := large(b, shape, nodes)
				for b.Loop() {
					match.Trees(before, after)
				}
				b.ReportMetric(float64(b.Elapsed()/time.Duration(b.N))/float64(nodes), "ns/node")
			})
		}
	}
}
