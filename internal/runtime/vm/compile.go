package vm

import (
	"errors"
	"fmt"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/typing"
)

// Binder is what the host supplies to [Compile].
type Binder interface {
	// Leaf binds a node of the given kind; KindUtility stands for a scorer.
	Leaf(p *Program, kind blob.Kind, data blob.Data) (*Leaf, error)
	// Member resolves a path such as "Health.HP", of the agent or another entity.
	Member(path string, other bool) (*Member, error)
	// Resource resolves a path such as "Weather.Night".
	Resource(path string) (*Member, error)
	// Shared returns the storage of a shared variable.
	Shared(v blob.Variable) (*Shared, error)
	// Semaphore returns the system's semaphore of that name. A limit above 0 is
	// the constant that the tree gives it.
	Semaphore(name string, limit int64) (*Semaphore, error)
	// Constant reads a constant under "with" as a value of a type.
	Constant(x blob.Expr, t blob.Type) (blob.Value, error)
	// SignalType returns the type of a signal's value, or auto if it carries none.
	SignalType(name string) blob.Type
	Alive(Entity) bool
	// Workers returns the number of blocks that may run the program at once.
	Workers() int
}

// compiler binds the nodes of a tree and lays out its records.
type compiler struct {
	*Program
	binder Binder
	// past is set for [Recall].
	past *past
	// data holds each node's settings as they fit the game.
	data []blob.Data
	// misfits holds the type checker's problems by node. With any, nodes are not configured.
	misfits     map[int][]error
	layout      layout
	variables   map[string]*Variable
	keyed       map[string]*Cell
	private     map[string]*Semaphore
	resumables  map[string][]*node
	leaves      []*Leaf
	expressions []ownedExpr
	// followers are the nodes that use the lane of another.
	followers []follower
	// timed and loops say that records need the time of the last tick, and a
	// count of same-tick repeats.
	timed, loops bool
	problems     []error
}

type follower struct{ node, first *node }

// Compile binds a tree, given what the type checker made of it. The error lists
// every problem, each with its position.
func Compile(tree *blob.Tree, bound *typing.Bound, misfits []typing.Problem, binder Binder) (*Program, error) {
	return compile(tree, bound, misfits, binder, nil)
}

func compile(tree *blob.Tree, bound *typing.Bound, misfits []typing.Problem, binder Binder, old *past) (*Program, error) {
	p := &Program{Tree: tree, nodes: make([]node, tree.Len()), alive: binder.Alive}
	c := compiler{
		Program: p, binder: binder, past: old, variables: map[string]*Variable{}, keyed: map[string]*Cell{},
		private: map[string]*Semaphore{}, resumables: map[string][]*node{}, data: bound.Data, misfits: map[int][]error{},
	}
	for _, problem := range misfits {
		c.misfits[problem.Node] = append(c.misfits[problem.Node], problem.Err)
	}
	variables := bound.Variables
	for _, v := range variables {
		c.declare(v)
	}
	c.compile(c.link(0, nil), nil, nil)
	if len(c.problems) > 0 {
		return nil, errors.Join(c.problems...)
	}
	if old != nil {
		c.timed = old.Timed
	}
	p.asksTime = c.timed
	c.finishRecord(variables)
	for _, x := range c.expressions {
		c.finishExpression(x.node, x.root)
	}
	c.packedCalls = packCalls(c.leaves, binder.Workers())
	p.findShortcuts()
	p.lowerOwn()
	return p, nil
}

// Where names a node for a message.
func Where(tree *blob.Tree, node int) string {
	n, source := tree.Node(node), tree.Source(node)
	text := fmt.Sprintf("tree %q, node %d (%s", tree.Name(), node, n.Type)
	if name := tree.Data(n.DataID).Name; name != "" {
		text += " " + name
	}
	if source.Label != "" {
		text += fmt.Sprintf(", %q", source.Label)
	}
	if position := source.Position.String(); position != "" {
		text = position + ": " + text
	}
	return text + ")"
}

func (c *compiler) report(n *node, err error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range several.Unwrap() {
			c.report(n, err)
		}
	} else if err != nil {
		c.problems = append(c.problems, fmt.Errorf("%s: %w", Where(c.Tree, int(n.index)), err))
	}
}

func (c *compiler) declare(declared blob.Variable) {
	v := &Variable{Name: declared.Name, Type: declared.Default.Type}
	c.Variables = append(c.Variables, v)
	c.variables[v.Name] = v
	if !declared.Shared {
		c.layout.place(ShapeOf(v.Type), false, &v.Offset)
		return
	}
	var err error
	v.Shared, err = c.binder.Shared(declared)
	c.report(&c.nodes[0], err)
}

// watch returns a variable that the tree's own nodes read.
func (c *compiler) watch(name string) *Variable {
	c.variables[name].Watched = true
	return c.variables[name]
}

// link builds the nodes of a subtree, without their settings.
func (c *compiler) link(index int, parent *node) *node {
	baked, n := c.Tree.Node(index), &c.nodes[index]
	*n = node{kind: baked.Type, index: uint16(index), end: uint16(index + 1), parent: parent, weight: baked.Weight, shield: -1}
	switch {
	case parent == nil:
	case parent.kind == blob.KindUninterruptible:
		n.shield = int32(parent.index)
	default:
		n.shield = parent.shield
	}
	if parent != nil {
		n.resumer, n.cleansUp = parent.resumer, parent.cleansUp || parent.kind == blob.KindFinally && len(parent.children) == 1
		if parent.kind == blob.KindResumable {
			n.resumer = parent
		}
	}
	n.shields = n.kind == blob.KindUninterruptible
	for next := baked.ChildStart; next != blob.None; next = c.Tree.Node(int(next)).NextSibling {
		child := c.link(int(next), n)
		n.children = append(n.children, child)
		n.end = child.end
		n.shields = n.shields || child.shields
	}
	return n
}

// compile configures a subtree in the lane that starts at first, which is nil
// for the root's.
func (c *compiler) compile(n, first *node, preempt *preemption) {
	if first != nil && first != n {
		c.followers = append(c.followers, follower{node: n, first: first})
	}
	if parent := n.parent; parent != nil && parent.onHalt != nil {
		n.unwind = parent
	} else if parent != nil {
		n.unwind = parent.unwind
	}
	c.report(n, c.configure(n))
	if n.displaces() || n.calls() {
		n.preempt = preempt
	}

	start, end := c.layout.running, c.layout.running
	for i, child := range n.children {
		if !rules[n.kind].coexist {
			c.layout.running = start
		}
		c.compile(child, n.laneOf(i, first), n.preemptionOf(i, preempt))
		end = end.atLeast(c.layout.running)
	}
	c.layout.running = end

	behind := false
	for i := len(n.children) - 1; i >= 0; i-- {
		n.children[i].restsBehind = behind
		behind = behind || n.children[i].rests
	}
	n.rests = n.rests || behind
	c.addBookmark(n)
	if n.kind == blob.KindGuard && n.children[0].rests {
		c.report(n, errors.New("the guard's test holds an action, but may hold conditions only"))
	}
}

func (c *compiler) configure(n *node) error {
	data := c.data[n.index]
	if len(c.misfits) > 0 {
		return c.diagnose(n, data)
	}
	n.force, n.sameTick, n.fromStart, n.ownScope = data.Force, data.SameTick, data.FromStart, data.AgentScope
	switch rule := rules[n.kind]; {
	case rule.lower == nil:
		return errors.New("the engine has no rule for this kind of node")
	case rule.configure != nil:
		return rule.configure(c, n, data)
	}
	return nil
}

// diagnose stands for configure in a tree that does not fit the game. It adds the
// mistakes in calls of leaves, so that one error lists both kinds.
func (c *compiler) diagnose(n *node, data blob.Data) error {
	problems := c.misfits[int(n.index)]
	if kinds.Of(n.kind).Calls != nil && data.Name != "" {
		_, err := c.hostLeaf(n, n.kind, blob.Data{Name: data.Name, Args: data.Args})
		problems = append(problems, err)
	}
	for i, score := range data.Scores {
		if score.Scorer != "" {
			_, err := c.hostLeaf(n, blob.KindUtility, blob.Data{Name: score.Scorer, Args: score.Args})
			c.report(n.children[i], err)
		}
	}
	return errors.Join(problems...)
}

// laneOf returns the first node of a child's lane, given that of n's own.
func (n *node) laneOf(child int, own *node) *node {
	switch {
	case n.lanes == nil, n.aside != nil && n.children[child] != n.aside:
		return own
	case len(n.lanes) == 1:
		return n.lanes[0]
	}
	return n.lanes[child]
}

// preemptionOf returns what the actions under a child pre-empt.
func (n *node) preemptionOf(child int, outer *preemption) *preemption {
	branch := n.children[child]
	takesOver := branch.kind == blob.KindGuard || branch.kind == blob.KindOnSignal
	guardsLater := n.kind == blob.KindReactiveSelector && takesOver && branch.end < n.end
	switch {
	case guardsLater, n.kind == blob.KindUtility:
		return &preemption{parent: n, branch: branch, outer: outer}
	case n.kind == blob.KindFinally && child == 1:
		return nil
	}
	return outer
}

// finishRecord makes all offsets final, and gives the pool its pattern.
func (c *compiler) finishRecord(variables []blob.Variable) {
	if len(c.Signals) > 0 {
		var flags []*uint32
		for _, m := range c.mailboxes {
			flags = append(flags, &m.flags)
		}
		c.layout.place(array(bitsetSize(len(c.Signals)), 1), false, flags...)
	}
	if c.timed {
		c.keep(scalar(8, Time), "", &c.lastTick)
		c.layout.place(scalar(8, Time), false, &c.tickBefore)
	}
	if c.loops {
		c.layout.place(scalar(2, Unsigned), false, &c.repeats)
	}
	size := c.layout.finish()
	for _, f := range c.followers {
		f.node.lane = f.first.lane
	}
	for i := range c.nodes {
		if n := &c.nodes[i]; n.kind == blob.KindReset {
			n.resets, n.forgets = c.cellsOf(c.data[i].Name), c.resumables[c.data[i].Name]
		}
	}

	c.Pool = Pool{words: make([]uint64, size/8), stride: uintptr(size)}
	pattern := c.Pool.Record(0)
	for i, v := range c.Variables {
		if v.Shared == nil {
			Encode(v.Address(pattern), variables[i].Default)
		}
	}
	for _, cell := range c.Kept {
		if cell.initial != 0 {
			*within[int64](pattern, cell.Offset) = cell.initial
		}
	}
}
