package engine

import (
	"errors"
	"fmt"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

// Binder is what the host supplies to [Compile].
type Binder interface {
	// Leaf binds a node of the given kind; KindUtility stands for a scorer.
	Leaf(p *Program, kind blob.Kind, data blob.Data) (*Leaf, error)
	// Member resolves a path such as "Health.HP", of the agent or another entity.
	Member(path string, other bool) (*Member, error)
	// Shared returns the storage of a shared variable.
	Shared(v blob.Variable) (*Shared, error)
	// Semaphore returns the system's semaphore of that name. A limit above 0 is
	// the constant that the tree gives it.
	Semaphore(name string, limit int64) (*Semaphore, error)
	Alive(Entity) bool
}

type compiler struct {
	*Program
	binder    Binder
	layout    layout
	variables map[string]*Variable
	keyed     map[string]*Cell
	private   map[string]*Semaphore
	signalIDs map[string]int
	// followers are the nodes that use the lane of another.
	followers [][2]*op
	timed     bool
	problems  []error
}

// Compile binds a tree. variables are the tree's own, with every type decided.
// The error lists every problem, each with its position.
func Compile(tree *blob.Tree, variables []blob.Variable, binder Binder) (*Program, error) {
	c := compiler{
		Program: &Program{Tree: tree, ops: make([]op, tree.Len()), alive: binder.Alive},
		binder:  binder, variables: map[string]*Variable{}, keyed: map[string]*Cell{},
		private: map[string]*Semaphore{}, signalIDs: map[string]int{},
	}
	for _, v := range variables {
		c.declare(v)
	}
	c.link(0, nil)
	c.scratch = 1 + c.compile(&c.ops[0], nil, nil)
	if len(c.problems) > 0 {
		return nil, errors.Join(c.problems...)
	}
	c.finish(variables)
	return c.Program, nil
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

func (c *compiler) report(o *op, err error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range several.Unwrap() {
			c.report(o, err)
		}
	} else if err != nil {
		c.problems = append(c.problems, fmt.Errorf("%s: %w", Where(c.Tree, int(o.index)), err))
	}
}

func (c *compiler) declare(declared blob.Variable) {
	v := &Variable{Name: declared.Name, Type: declared.Default.Type}
	c.Variables, c.variables[v.Name] = append(c.Variables, v), v
	if !declared.Shared {
		c.layout.place(ShapeOf(v.Type), false, &v.Offset)
		return
	}
	var err error
	v.Shared, err = c.binder.Shared(declared)
	c.report(&c.ops[0], err)
}

// watch returns a variable that the tree's own nodes read.
func (c *compiler) watch(name string) *Variable {
	c.variables[name].Watched = true
	return c.variables[name]
}

// link builds the ops of a subtree, without their settings.
func (c *compiler) link(index int, parent *op) *op {
	node, o := c.Tree.Node(index), &c.ops[index]
	*o = op{kind: node.Type, index: uint16(index), end: uint16(index + 1), parent: parent, weight: node.Weight, shield: -1}
	if parent != nil {
		if o.shield = parent.shield; parent.kind == blob.KindUninterruptible {
			o.shield = int32(parent.index)
		}
	}
	o.shields = o.kind == blob.KindUninterruptible
	for next := node.ChildStart; next != blob.None; next = c.Tree.Node(int(next)).NextSibling {
		child := c.link(int(next), o)
		o.children, o.end, o.shields = append(o.children, child), child.end, o.shields || child.shields
	}
	o.span, o.elsewhere = kernel.NewSpan(o.index, o.end), kernel.NewSpan(o.index+1, o.index)
	return o
}

// compile configures a subtree in the lane that starts at first, which is nil
// for the root's. It returns the words of scratch that a row needs there.
func (c *compiler) compile(o, first *op, preempt *preemption) (scratch int) {
	if first != nil && first != o {
		c.followers = append(c.followers, [2]*op{o, first})
	}
	if parent := o.parent; parent != nil {
		if o.unwind = parent.unwind; parent.lanes != nil || parent.kind == blob.KindSemaphore {
			o.unwind = parent
		}
	}
	c.report(o, c.configure(o, c.Tree.Data(c.Tree.Node(int(o.index)).DataID)))
	if o.leaf != nil && o.leaf.Act != nil && o.kind != blob.KindCustom && !o.leaf.Passive {
		o.preempt = preempt
	}
	o.crossed = o.lanes != nil && preempt != nil

	start, end := c.layout.running, c.layout.running
	for i, child := range o.children {
		if !o.childrenCoexist() {
			c.layout.running = start
		}
		scratch = max(scratch, c.compile(child, o.laneOf(i, first), o.preemptionOf(i, preempt)))
		end = end.atLeast(c.layout.running)
	}
	c.layout.running = end

	behind := false
	for i := len(o.children) - 1; i >= 0; i-- {
		o.children[i].restsBehind = behind
		behind = behind || o.children[i].rests
	}
	o.rests = o.rests || behind
	if o.kind == blob.KindGuard && o.children[0].rests {
		c.report(o, errors.New("the guard's test holds an action, but may hold conditions only"))
	}
	return scratch + o.ownScratch()
}

// childrenCoexist reports whether a child of o can start while another runs.
func (o *op) childrenCoexist() bool {
	switch o.kind {
	case blob.KindReactiveSequence, blob.KindReactiveSelector, blob.KindParallel, blob.KindUtility, blob.KindCustom:
		return true
	}
	return false
}

// laneOf returns the first node of a child's lane, given that of o's own.
func (o *op) laneOf(child int, own *op) *op {
	switch {
	case o.lanes == nil, o.kind == blob.KindFinally && child == 0:
		return own
	case len(o.lanes) == 1:
		return o.lanes[0]
	}
	return o.lanes[child]
}

// preemptionOf returns what the actions under a child pre-empt.
func (o *op) preemptionOf(child int, outer *preemption) *preemption {
	branch := o.children[child]
	guardsLater := o.kind == blob.KindReactiveSelector && branch.kind == blob.KindGuard && branch.end < o.end
	switch {
	case guardsLater, o.kind == blob.KindUtility:
		return &preemption{o, branch, outer}
	case o.kind == blob.KindFinally && child == 1:
		return nil
	}
	return outer
}

// ownScratch bounds the words for each row that o holds while its children
// tick. Too low a figure costs an allocation, once.
func (o *op) ownScratch() int {
	words := 0
	for _, score := range o.scores {
		if score.value != nil {
			words = max(words, score.value.scratch)
		}
	}
	for _, a := range o.assigns {
		words = max(words, a.value.scratch+3*len(o.assigns))
	}
	switch o.kind {
	case blob.KindCondition, blob.KindAction, blob.KindInvert, blob.KindUninterruptible:
		return 1
	case blob.KindReactiveSequence, blob.KindReactiveSelector, blob.KindGuard:
		return 1 + one(o.shields)
	case blob.KindCheck:
		if o.test != nil && o.test.fused == nil {
			return o.test.scratch
		}
		return 0
	case blob.KindRandom, blob.KindRandomSelector, blob.KindRandomSequence, blob.KindUtility:
		return words + 6 + min(len(o.scores), 4)
	}
	return words + 3
}

func (c *compiler) finish(variables []blob.Variable) {
	if len(c.Signals) > 0 {
		c.layout.place(array(bitsetSize(len(c.Signals)), 1), false, &c.signals)
	}
	if c.timed {
		c.keep(scalar(8, Time), "", &c.lastTick)
	}
	size := c.layout.finish()
	for _, pair := range c.followers {
		pair[0].lane = pair[1].lane
	}
	for i := range c.ops {
		if o := &c.ops[i]; o.kind == blob.KindReset {
			o.resets = c.cellsOf(c.Tree.Data(c.Tree.Node(i).DataID).Name)
		}
	}
	c.sleeps = c.ops[0].mayBeQuiet()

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
