package proof

import (
	"fmt"
	"slices"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/blob"
)

// style says which trees to grow.
type style struct {
	// sleepy trees mostly wait, and call the game seldom.
	sleepy bool
	// contested trees compete for permits.
	contested bool
	// bossy trees issue commands.
	bossy bool
	// thievish trees read and write other agents, so they need a plain loop.
	thievish bool
	// jobs is the number of trees that they may run.
	jobs int
	// prefix begins the names of those.
	prefix string
}

// grower draws random trees.
type grower struct {
	style
	t *rapid.T
	// leaves counts the leaves, so that each has an ID of its own.
	leaves int
	// keys are the cooldown and limit keys that a reset may name.
	keys     []string
	subtrees []*bake.Tree
}

// variables are those of every tree. All may be assigned, so the ones that
// serve as settings go out of range too.
var variables = []bake.Variable{
	{Name: "flag", Type: blob.TypeBool},
	{Name: "count", Type: blob.TypeInt, Default: 2},
	{Name: "rage", Type: blob.TypeFloat, Default: 0.5},
	{Name: "pause", Type: blob.TypeDuration, Default: "200ms"},
	{Name: "prey", Type: blob.TypeEntity},
	{Name: "mood", Type: blob.TypeSymbol, Default: "calm"},
	{Name: "home", Type: blob.TypeVec2, Default: []any{1, 2}},
	{Name: "aim", Type: blob.TypeVec3},
	{Name: "alarm", Type: blob.TypeBool, Shared: true},
	{Name: "tide", Type: blob.TypeInt, Shared: true},
}

var signals = []string{"bell", "horn"}

// permitLimits are the semaphores that agents compete for.
var permitLimits = map[string]int{"gate": 1, "bench": 7, "biters": 2, "seats": 3}

// grown is a tree that prints as its source.
type grown struct {
	baked  *blob.Tree
	source string
	// parts holds the tree, and then its subtrees.
	parts []*bake.Tree
}

func (g grown) GoString() string { return "\n" + g.source }

// grow draws an agent's tree, or else a smaller one with parameters.
func grow(t *rapid.T, name string, s style, job bool) grown {
	g := &grower{style: s, t: t}
	for i := range g.between(0, 2) {
		g.subtrees = append(g.subtrees, g.subtree(fmt.Sprint(name, "_part", i), 6))
	}
	g.keys = nil
	var tree *bake.Tree
	if job {
		tree = g.subtree(name, 12)
	} else {
		tree = &bake.Tree{Name: name, Vars: variables, Root: g.node(g.between(1, 30))}
	}
	if s.prefix != "" {
		// So that an agent leaves something behind in any version of the tree.
		tree.Vars = append(slices.Clip(tree.Vars), bake.Variable{Name: name + "_own", Type: blob.TypeBool})
	}
	parts := append([]*bake.Tree{tree}, g.subtrees...)
	source, err := native.YAML(&bake.File{Trees: parts})
	require.NoError(t, err)
	baked, err := tree.Bake(g.subtrees...)
	require.NoError(t, err, "%s", source)
	return grown{baked, string(source), parts}
}

// subtree has two of the variables as parameters, and private copies of the rest.
func (g *grower) subtree(name string, size int) *bake.Tree {
	g.keys = nil
	tree := &bake.Tree{Name: name, Root: g.node(g.between(1, size))}
	for _, v := range variables {
		if v.Out = v.Name == "count" || v.Name == "pause"; v.Out {
			tree.Params = append(tree.Params, v)
		} else {
			tree.Vars = append(tree.Vars, v)
		}
	}
	return tree
}

// between draws evenly, where rapid's own ranges favor their ends. It still
// shrinks towards low.
func (g *grower) between(low, high int) int {
	n := rapid.Uint64().Draw(g.t, "choice")
	if n == 0 {
		return low
	}
	return low + int(mix(n, uint64(high))%uint64(high-low+1))
}

func (g *grower) oneIn(n int) bool { return g.between(1, n) == n }

func pick[T any](g *grower, options ...T) T { return options[g.between(0, len(options)-1)] }

func (g *grower) identify(n *bake.Node) *bake.Node {
	g.leaves++
	return n.With("id", g.leaves)
}

func (g *grower) duration() any { return g.setting(blob.TypeDuration, g.plainDuration()) }

// span is a duration or a range of them.
func (g *grower) span() any {
	if g.oneIn(3) {
		return bake.Between(g.ends())
	}
	return g.duration()
}

func (g *grower) ends() (least, most any) {
	return g.setting(blob.TypeDuration, pick(g, "0s", "100ms", "$pause")), g.setting(blob.TypeDuration, pick(g, "300ms", "2s", "$pause"))
}

func (g *grower) plainDuration() any {
	if g.sleepy {
		return pick(g, "500ms", "1s", "250ms", "2s", "40s", "$pause")
	}
	return pick(g, "200ms", "100ms", "0s", "350ms", "1s", "$pause")
}

func (g *grower) times() any { return g.setting(blob.TypeInt, pick[any](g, 2, 1, 3, "$count")) }

// node draws a tree of about size nodes.
func (g *grower) node(size int) *bake.Node {
	switch {
	case size <= 1:
		return g.leaf()
	case size == 2 || g.oneIn(2):
		return g.decorator(size - 1)
	}
	return g.composite(size - 1)
}

func (g *grower) leaf() *bake.Node {
	const gameLeaves = 8
	switch {
	case g.jobs > 0 && g.oneIn(6):
		return g.run()
	case g.oneIn(16):
		return g.pose()
	}
	choice := g.between(1, 16)
	if g.sleepy && choice <= gameLeaves && !g.oneIn(4) {
		choice = g.between(gameLeaves+1, gameLeaves+3)
	}
	switch choice - gameLeaves {
	case 1:
		return bake.Wait(g.duration())
	case 2:
		return g.listen(bake.WaitFor)
	case 3:
		return bake.Always(pick(g, "running", "success", "failure"))
	case 4:
		return bake.WaitBetween(g.ends())
	case 5:
		return g.assignment()
	case 6:
		if len(g.keys) > 0 {
			return bake.Reset(pick(g, g.keys...))
		}
	case 7:
		if len(g.subtrees) > 0 {
			return bake.Subtree(pick(g, g.subtrees...).Name).With("count", pick[any](g, "$count", 3)).With("pause", g.plainDuration())
		}
	case 0, 8:
		return g.test(1)
	}
	return g.action()
}

func (g *grower) action() *bake.Node {
	if g.bossy && g.oneIn(3) {
		return g.identify(bake.Action("Order")).With("target", "$prey")
	}
	if g.thievish && g.oneIn(3) {
		return g.identify(bake.Action("Steal")).With("target", "$prey")
	}
	switch name := pick(g, "Act", "ActMany", "Act", "ActMany", "Roll", "Count", "Watch", "Copy", "CopyMany", "Trip", "Drift", "Note", "Ask"); name {
	case "Copy", "CopyMany":
		return g.from(g.identify(bake.Action(name)), pick[any](g, "$count", "$tide", 4)).With("to", pick(g, "$count", "$tide"))
	case "Ask":
		return g.from(g.identify(bake.Action(name)), pick[any](g, "$count", "$tide", 4)).With("reply", "$count")
	case "Note":
		return g.note()
	case "Act":
		return g.identify(pick(g, bake.Action, bake.Leaf)(name))
	default:
		return g.identify(bake.Action(name))
	}
}

// test draws what a guard may test.
func (g *grower) test(size int) *bake.Node {
	if size > 1 {
		if g.oneIn(3) {
			return bake.Invert(g.test(size - 1))
		}
		return pick(g, bake.Sequence, bake.Selector)(g.test(size-2), g.test(1))
	}
	switch choice := g.between(1, 9); {
	case choice == 9 && g.oneIn(2):
		return bake.InState(pick(g, poses...))
	case choice == 9:
		return g.best()
	case choice == 8 && g.thievish:
		return bake.Check(pick(g, "$prey.Purse.Coins > Purse.Coins", "Body.Friend.Purse.Coins % 2 == $tide % 2"))
	case choice == 8:
		return g.listen(bake.Signal)
	case choice >= 6 || g.sleepy && choice > 1:
		return bake.Check(g.expression(blob.TypeBool, g.between(1, 3)))
	}
	n := g.identify(pick(g, bake.Condition, bake.Leaf)(pick(g, "Test", "TestMany", "Test", "TestMany", "TripTest", "Picky")))
	if g.oneIn(4) {
		g.from(n, 1)
	}
	return n
}

func (g *grower) assignment() *bake.Node {
	n := &bake.Node{Kind: "set"}
	if g.oneIn(6) {
		n.With("tide", "($tide + 1) % 7")
	}
	for range g.between(1, 3) {
		v := pick(g, variables...)
		n.With(v.Name, g.expression(v.Type, g.between(0, 3)))
	}
	return n
}

func (g *grower) children(size int, child func(size int) *bake.Node) []*bake.Node {
	children := make([]*bake.Node, g.between(min(2, size), min(4, size)))
	if g.oneIn(10) {
		children = children[:1]
	}
	for i := range children {
		share := size
		if later := len(children) - 1 - i; later > 0 {
			share = g.between(1, size-later)
		}
		children[i], size = child(share), size-share
	}
	return children
}

// oftenGuarded draws a child for a parent that lets guards displace.
func (g *grower) oftenGuarded(size int) *bake.Node {
	if g.oneIn(2) {
		return pick(g, g.guard, g.guard, g.guard, g.onSignal)(size)
	}
	return g.node(size)
}

func (g *grower) composite(size int) *bake.Node {
	switch g.between(1, 11) {
	case 11:
		return g.choice(size)
	case 1, 2:
		return pick(g, bake.Sequence, bake.Selector)(g.children(size, g.node)...)
	case 3, 4, 5:
		return pick(g, bake.ReactiveSelector, bake.ReactiveSelector, bake.ReactiveSequence)(g.children(size, g.oftenGuarded)...)
	case 6, 7:
		n := bake.Parallel(g.children(size, g.node)...)
		return n.Succeed(g.setting(blob.TypeInt, g.between(1, len(n.Children)))).Fail(g.setting(blob.TypeInt, g.between(1, len(n.Children))))
	case 8:
		n := pick(g, bake.Random, bake.RandomSelector, bake.RandomSequence)(g.children(size, g.node)...)
		for _, child := range n.Children[1:] {
			child.Weight(pick(g, 1, 3, 0.25, 0))
		}
		return n
	case 9:
		n := bake.Utility(g.children(size, g.node)...).Margin(g.setting(blob.TypeFloat, pick[any](g, 0, 1, 0.5, "$rage")))
		for _, child := range n.Children {
			if g.leaves++; g.sleepy || g.oneIn(3) {
				child.Score("0 + " + g.expression(blob.TypeFloat, 2))
			} else {
				child.Scorer("Rate", map[string]any{"id": g.leaves})
			}
		}
		return n
	}
	return g.from(g.identify(bake.Custom(pick(g, "Rotate", "Whim"), g.children(size, g.node)...)), pick[any](g, "$count", 1))
}

func (g *grower) guard(size int) *bake.Node {
	n := bake.Guard(g.test(g.between(1, 3)), g.node(size))
	if g.oneIn(4) || g.sleepy && g.oneIn(2) {
		n.Every(g.span())
	}
	if g.oneIn(3) {
		n.Force()
	}
	return n
}

func (g *grower) decorator(size int) *bake.Node {
	if g.contested && g.oneIn(3) {
		return g.semaphore(g.node(size))
	}
	if g.oneIn(3) {
		return g.addedDecorator(size)
	}
	switch g.between(1, 14) {
	case 1:
		return g.guard(size)
	case 2, 3:
		return bake.Uninterruptible(g.node(size))
	case 4, 5:
		loop := pick(g, bake.Repeat, bake.Retry)
		if g.oneIn(8) {
			return g.endless(loop, size)
		}
		if g.oneIn(2) {
			return loop(pick[any](g, 2, 1, 3), g.node(size)).SameTick()
		}
		return loop(pick(g, g.times(), "forever", bake.Between(pick[any](g, 1, g.times()), g.setting(blob.TypeInt, pick[any](g, 3, 4, "$count")))), g.node(size))
	case 6, 7:
		return pick(g, bake.Timeout, bake.Timer, bake.Delay)(g.span(), g.node(size))
	case 8:
		n := g.keyed(bake.Cooldown(g.span(), g.node(size)))
		if g.oneIn(2) {
			n.FromStart()
		}
		return n
	case 9:
		n := g.keyed(bake.Limit(g.times(), g.node(size)))
		if g.oneIn(4) {
			return n
		}
		return n.Count(pick(g, "starts", "successes", "finishes"))
	case 10:
		return bake.Chance(g.setting(blob.TypeFloat, pick[any](g, 0.5, 0.9, 0, 1, "$rage")), g.node(size))
	case 11:
		return g.semaphore(g.node(size))
	case 12, 13:
		cleanUp := g.between(1, min(size, 5))
		return bake.Finally(g.node(size-cleanUp), g.node(cleanUp))
	}
	return pick(g, bake.Invert, bake.ForceSuccess, bake.ForceFailure, bake.UntilFail)(g.node(size))
}

// endless draws a loop that can use up the agent's repeats. That is slow, so it
// is small and few agents get to it.
func (g *grower) endless(loop func(any, *bake.Node) *bake.Node, size int) *bake.Node {
	spin := loop(pick[any](g, "forever", 600, "$count"), g.node(min(size, 2))).SameTick()
	return bake.Selector(bake.Guard(bake.Check("Body.Level == 0 and Body.HP < 1"), spin), g.node(size-2))
}

func (g *grower) keyed(n *bake.Node) *bake.Node {
	if g.oneIn(2) {
		key := fmt.Sprint(n.Kind, g.between(1, 2))
		g.keys = append(g.keys, key)
		n.Key(key)
	}
	return n
}

func (g *grower) semaphore(child *bake.Node) *bake.Node {
	if g.contested && !g.oneIn(4) {
		name := pick(g, "gate", "bench", "biters")
		if g.oneIn(4) {
			return limited(name, child)
		}
		return limited(name, g.identify(bake.Custom("Hold", child)).With("permit", name).With("target", "$prey"))
	}
	switch g.between(1, 4) {
	case 4:
		return bake.Semaphore("purse", child).AgentScope().Per("$count + " + g.expression(blob.TypeInt, 1)).Max("Body.Friend.Body.Level % 3")
	case 1:
		return bake.Semaphore("hands", child).AgentScope()
	case 2:
		return bake.Semaphore("targets", child).AgentScope().Per("$count").Max(2)
	}
	return bake.Semaphore("plenty", child).Max(blob.MaxCount).Per(g.setting(blob.TypeSymbol, "$mood").(string))
}

func limited(name string, child *bake.Node) *bake.Node {
	n := bake.Semaphore(name, child).Max(permitLimits[name])
	if name == "biters" {
		n.Per("$prey")
	}
	return n
}
