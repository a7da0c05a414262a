package compile

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// The nodes that call the game's code, or another tree.

func init() {
	leaf := rule{prepare: (*compiler).leaf, lower: (*lowering).leaf}
	for _, kind := range []blob.Kind{blob.KindCondition, blob.KindAction, blob.KindLeaf, blob.KindInState, blob.KindWaitState} {
		rules[kind] = leaf
	}
	rules[blob.KindRequestState] = rule{prepare: (*compiler).request, lower: (*lowering).leaf}
	rules[blob.KindCustom] = rule{prepare: (*compiler).custom, lower: (*lowering).custom, coexist: true, join: program.JoinNever}
	rules[blob.KindRun] = rule{prepare: (*compiler).run, lower: (*lowering).run,
		reasons: []program.Reason{remark("%s", program.ReadCallee), remark("%s", program.ReadOperands)}}
}

func (c *compiler) leaf(n *node) {
	leaf := n.Leaf
	for _, bound := range n.Computed {
		if leaf.Acts {
			c.own.whileRunning(n, value.ShapeOf(bound.To.Type), &bound.To.Offset)
		} else {
			c.scratch(bound.To)
		}
	}
	if !leaf.Acts {
		return
	}
	n.Stays = true
	if leaf.Ends || leaf.Parent {
		n.Duty = program.EndLeaf
	}
	if leaf.Ends {
		c.rememberInputs(leaf)
	}
	if leaf.Quiet {
		c.leaves.place(timeShape, true, &leaf.Asked)
	}
	switch {
	case leaf.ClockUnsaved:
		c.leaves.place(timeShape, false, &leaf.Started)
		c.leaves.place(countShape, false, &leaf.Ticks)
	case leaf.Timed:
		c.leaves.whileRunning(n, timeShape, &leaf.Started)
		c.leaves.whileRunning(n, countShape, &leaf.Ticks)
	}
	if leaf.MemoryNames != nil {
		leaf.Memory.Owner = c.Title(n)
	}
	switch {
	case leaf.Memory.Size == 0:
	case leaf.KeepMemory:
		c.keep(&c.leaves, leaf.Memory, &leaf.MemoryOffset)
	default:
		c.leaves.whileRunning(n, leaf.Memory, &leaf.MemoryOffset)
	}
}

// rememberInputs makes room for the parameters of an action's last call. A hidden
// variable holds its own. An agent that sleeps in the action must wake when one
// changes, or its last call would depend on its sleep.
func (c *compiler) rememberInputs(leaf *program.Leaf) {
	for _, v := range leaf.Inputs {
		if v.Source != "" || slices.ContainsFunc(leaf.Remembered, func(memo program.Memo) bool { return memo.Of == v }) {
			continue
		}
		v.Watched = v.Watched || leaf.Quiet
		memo := program.Memo{Of: v, Copy: &value.Variable{Name: v.Name, Type: v.Type}}
		c.leaves.place(value.ShapeOf(v.Type), true, &memo.Copy.Offset)
		leaf.Remembered = append(leaf.Remembered, memo)
	}
}

// request is an action that never gives Running.
func (c *compiler) request(n *node) {
	c.leaf(n)
	n.Rests, n.Stays = n.Stays, false
}

func (l *lowering) leaf(n *node, to exits) address {
	entry := to.success
	if n.Leaf.Acts {
		entry = l.action(n, to)
	}
	if n.Leaf.Tests {
		entry = l.emit(n, instruction{Op: program.OpTest, Yes: entry, No: to.failure})
	}
	void := to.failure
	if n.Computed != nil && n.Rests {
		void = l.branch(n, n.Here(), l.do(n, program.Abandon, void), void)
	}
	return l.readSettings(n, l.explain(n, remark("%s", program.ReadClamps), entry), void)
}

// action lowers an action or a custom parent. An agent that stays in a plain one
// costs the call, and nothing else.
func (l *lowering) action(n *node, to exits) address {
	act := l.do(n, program.Tend, l.emit(n, instruction{Op: program.OpAct, Yes: to.success, No: to.failure, Other: to.running}))
	if !displaces(n) {
		return act
	}
	// The clean-up of what it has halted may have changed a bound parameter.
	own, called := act, l.readSettings(n, act, to.failure)
	if n.Preempt != nil {
		own = called
	}
	if !n.CleansUp {
		called = l.do(n, program.PreemptCallers, called)
	}
	if n.Preempt != nil {
		return l.branch(n, n.Here(), act, l.do(n, program.Preempt, l.ifCalled(n, called, own)))
	}
	return l.ifCalled(n, l.branch(n, n.Here(), act, called), act)
}

func (c *compiler) custom(n *node) {
	c.leaf(n)
	c.Loops, n.Reenters = true, true
	if n.Leaf.Concurrent {
		c.leaves.openLanes(n, n.Children)
	} else {
		c.leaves.openLanes(n, n.Children[:1])
	}
}

func (l *lowering) custom(n *node, to exits) address {
	for _, child := range slices.Backward(n.Children) {
		l.nest(child)
	}
	return l.leaf(n, to)
}

// run knows nothing of its callees, so it reckons with all that a tree can do.
func (c *compiler) run(n *node) {
	c.Runs, n.Stays, n.Shields, n.Duty = append(c.Runs, n), true, true, program.EndCall
	c.own.place(value.Shape{Size: program.CallSize, Align: 4}, false, &n.Call)
}

func (l *lowering) run(n *node, to exits) address {
	// Any callee may come to take a permit, and Go code cannot be suspended.
	l.code.Exclusive = l.code.Exclusive || l.nesting > 0
	return l.emit(n, instruction{Op: program.OpCall, Yes: to.success, No: to.failure, Other: to.running})
}
