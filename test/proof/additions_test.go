package proof

import (
	"fmt"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// This file draws the nodes that choose, resume, receive and call, and the body's.

// lists gives, for each list, a variable that can hold its elements.
var lists = [][2]string{
	{"Body.Route", "$home"}, {"$prey.Body.Route", "$home"}, {"Body.Senses", "$rage"}, {"resource(Sky).Winds", "$rage"},
}

// contents gives, for each signal with a value, the variables that can receive it.
var contents = map[string][]string{"bell": {"$count", "$rage", "$tide"}, "horn": {"$home"}}

var poses = []string{"idle", "swing", "windup", "strike", "dazed"}

const machineSource = `
machine: body
initial: idle
states:
  idle: {}
  swing: {enter: Raise, exit: Lower, states: {windup: {enter: Raise, exit: Lower, duration: 200ms, next: strike}, strike: {duration: 100ms, next: idle}}}
  dazed: {lock: 300ms, duration: 500ms, next: idle}
`

func jobName(i int) string { return fmt.Sprint("job", i) }

// listen lets a node that takes a signal ask for its value and its age.
func (g *grower) listen(build func(signal string) *bake.Node) *bake.Node {
	signal := pick(g, signals...)
	n := build(signal)
	if g.oneIn(2) {
		n.As(pick(g, contents[signal]...))
	}
	if g.oneIn(3) {
		n.Within(g.duration())
	}
	return n
}

func (g *grower) best() *bake.Node {
	list := pick(g, lists...)
	n := bake.Best(list[0], list[1], pick(g, "$rage - $home.Y", g.expression(blob.TypeFloat, 1)))
	if g.oneIn(2) {
		n.Where(pick(g, "$home.X != 1 and $rage != 1", g.expression(blob.TypeBool, 1)))
	}
	return n
}

func (g *grower) claim(size int) *bake.Node {
	if g.oneIn(3) {
		list := pick(g, "Body.Senses", "resource(Sky).Winds")
		return bake.Claim(list, "notes", "$rage", g.node(size)).Max(g.setting(blob.TypeInt, pick(g, 3, 1, 40)))
	}
	child := g.node(size)
	if !g.oneIn(4) {
		child = g.identify(bake.Custom("Hold", child)).With("permit", "seats").With("target", "$prey")
	}
	n := bake.Claim(pick(g, "Body.Haunts", "resource(Sky).Perches", "$prey.Body.Haunts"), "seats", "$prey", child)
	n.Max(pick[any](g, permitLimits["seats"], 1, "$prey.Body.Rank % 4"))
	if g.oneIn(2) {
		n.By(pick(g, "$prey.Body.HP", "-distance(Body.Pos, $prey.Body.Pos)", g.expression(blob.TypeFloat, 1)))
	}
	if g.oneIn(3) {
		n.Where(pick(g, "$prey != self()", g.expression(blob.TypeBool, 1)))
	}
	return n
}

func (g *grower) run() *bake.Node {
	name := func() string { return `"` + g.prefix + jobName(g.between(0, g.jobs-1)) + `"` }
	called := name()
	if g.oneIn(2) {
		called = g.expression(blob.TypeBool, 1) + " ? " + called + " : " + name()
	}
	if g.oneIn(20) {
		called = `$flag ? "nobody" : (` + called + ")"
	}
	n := bake.Run(called)
	if g.oneIn(2) {
		n.With("count", pick[any](g, "$count", 3, "$tide")).With("unheard_of", 1)
	}
	if g.oneIn(2) {
		return n.With("pause", g.plainDuration())
	}
	return n.Bind("pause", g.expression(blob.TypeDuration, 1))
}

// note gives a leaf parameters of every type: constants, variables and expressions.
func (g *grower) note() *bake.Node {
	n := g.identify(bake.Action("Note"))
	for _, v := range variables {
		switch choice := g.between(1, 5); {
		case paramTypes[v.Name] == nil:
		case choice == 1 && v.Name == "mood":
			n.With(v.Name, pick(g, "wild", "calm"))
		case choice == 1 && v.Name != "prey":
			n.With(v.Name, noted[v.Name].written)
		case choice == 2:
			n.With(v.Name, "$"+v.Name)
		case choice == 3:
			n.Bind(v.Name, g.expression(v.Type, g.between(0, 3)))
		}
	}
	if g.sleepy || g.oneIn(2) {
		return n.With("weapon", pick(g, "bow", "fists"))
	}
	return n.Bind("weapon", pick(g, "Body.Weapon", "$flag ? axe : Body.Friend.Body.Weapon"))
}

func (g *grower) pose() *bake.Node {
	switch state := pick(g, poses...); g.between(1, 4) {
	case 1:
		return bake.WaitState(state)
	case 2:
		return bake.RequestState(state).Force()
	default:
		return bake.RequestState(state)
	}
}

func (g *grower) choice(size int) *bake.Node {
	subject := pick(g, []struct {
		value string
		cases [][]any
	}{
		{value: "$count", cases: [][]any{{2}, {0, 1}, {3}, {-1, 4}}},
		{value: "Body.Weapon", cases: [][]any{{"bow"}, {"fists"}, {"axe"}, {0}}},
		{value: "$prey.Body.HP", cases: [][]any{{0.1, 2}, {0}, {1}, {-3}}},
		{value: g.expression(blob.TypeSymbol, 1), cases: [][]any{{"wild"}, {"calm"}, {"odd"}, {"even"}}},
	}...)
	n := bake.Switch(subject.value, g.children(size, g.node)...)
	for i, child := range n.Children {
		if i == 0 || i < len(n.Children)-1 || g.oneIn(2) {
			child.Case(subject.cases[i]...)
		}
	}
	if g.oneIn(2) {
		n.Reactive()
	}
	return n
}

func (g *grower) onSignal(size int) *bake.Node {
	n := g.listen(func(signal string) *bake.Node { return bake.OnSignal(signal, g.node(size)) })
	if g.oneIn(2) {
		n.Restart()
	}
	return n
}

func (g *grower) resumable(size int) *bake.Node {
	n := g.keyed(bake.Resumable(pick(g, "forever", g.duration()), g.node(size)))
	if g.oneIn(2) {
		// Only a halt gives it anything to do.
		return bake.Guard(g.test(1), n)
	}
	return n
}

func (g *grower) addedDecorator(size int) *bake.Node {
	switch g.between(1, 7) {
	case 7:
		return g.claim(size)
	case 1:
		list := pick(g, lists...)
		n := bake.ForEach(list[0], list[1], g.node(size))
		if g.oneIn(2) {
			n.SameTick()
		}
		return n
	case 2:
		service := g.between(1, min(size, 4))
		return bake.Service(g.span(), g.node(service), g.node(size-service))
	case 3:
		return bake.RestartOn(g.expression(pick(g, variables...).Type, g.between(0, 1)), g.node(size))
	case 4:
		return g.onSignal(size)
	}
	return g.resumable(size)
}
