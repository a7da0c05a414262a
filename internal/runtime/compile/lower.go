package compile

import (
	"slices"

	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

type (
	address     = program.Address
	instruction = program.Instruction
)

// lowering builds code from its end, so that whatever follows an instruction is
// known when that is emitted. Each method returns where its part begins.
type lowering struct {
	*program.Program
	code program.Code
	// marked adds the marks that observers need.
	marked bool
	// kept counts the guards above that keep their test's result.
	kept int
	// nesting counts the subtrees above that are ticked from Go code, where a tick cannot be suspended.
	nesting int
}

// exits says where an agent goes when a node has given its result.
type exits struct{ success, failure, running address }

// inverted exchanges success and failure, which makes a selector of a sequence.
func (to exits) inverted() exits {
	return exits{success: to.failure, failure: to.success, running: to.running}
}

func (to exits) invertedIf(invert bool) exits {
	if invert {
		return to.inverted()
	}
	return to
}

// through returns the exits with a step before both success and failure.
func (to exits) through(step func(next address) address) exits {
	return exits{failure: step(to.failure), success: step(to.success), running: to.running}
}

// always returns exits that all lead to one place.
func always(next address) exits { return exits{success: next, failure: next, running: next} }

// bisect chooses among the ways from first up to, but without, end. fork emits
// the question whether the way is i or a later one.
func bisect(first, end int, way func(int) address, fork func(i int, later, earlier address) address) address {
	if end-first == 1 {
		return way(first)
	}
	middle := (first + end) / 2
	later := bisect(middle, end, way, fork)
	return fork(middle, later, bisect(first, middle, way, fork))
}

// tree lowers the whole tree. The same code serves the agents whose own tree it is, and those that call it.
func (l *lowering) tree() *program.Code {
	l.code.Instructions, l.code.Nested = make([]instruction, program.FirstInstruction), map[uint16]address{}
	root, over := &l.Nodes[0], program.ExitRunning
	finish := func(result value.Status) address {
		return l.apply(root, program.Finish, 0, eval.Int(int64(result)), over)
	}
	entry := l.node(root, exits{
		failure: l.ifCalled(root, l.do(root, program.FailCall, over), finish(value.Failure)),
		success: l.ifCalled(root, over, finish(value.Success)),
		running: over,
	})
	dropNeedlessWaking(&l.code, entry)

	own, called := entry, entry
	if l.Loops || l.Calls() {
		own = l.do(root, program.RenewRepeats, own)
	}
	own = l.do(root, program.NoteTick, own)
	if l.code.Exclusive {
		own, called = l.suspend(root, own), l.suspend(root, called)
	} else if l.Calls() {
		// Any node may halt the call, and a halt cannot be suspended.
		own = l.ask(root, program.CallsExclusive, l.suspend(root, own), own)
	}
	if l.code.Sleeps {
		own = l.do(root, program.FallAsleep, own)
	} else {
		called = l.append(root, instruction{Op: program.OpWake, Yes: called})
	}
	l.code.Start = l.ifCalled(root, called, own)
	tidy(&l.code)
	return &l.code
}

// node lowers a subtree.
func (l *lowering) node(n *node, to exits) address {
	lower := rules[n.Kind].lower
	to = l.passing(n, to)
	if !l.marked {
		return lower(l, n, to)
	}
	mark := func(result value.Status, next address) address {
		return l.emit(n, instruction{Op: program.OpMark, Result: result, Yes: next})
	}
	marked := exits{running: mark(value.Running, to.running), failure: mark(value.Failure, to.failure), success: mark(value.Success, to.success)}
	return mark(0, lower(l, n, marked))
}

// children lowers all children of n with the same exits.
func (l *lowering) children(n *node, to exits) []address {
	entries := make([]address, len(n.Children))
	for i, child := range slices.Backward(n.Children) {
		entries[i] = l.node(child, to)
	}
	return entries
}

// nest lowers a subtree that Go code ticks.
func (l *lowering) nest(n *node) {
	l.nesting++
	l.code.Nested[n.Index] = l.node(n, exits{success: program.ExitSuccess, failure: program.ExitFailure, running: program.ExitRunning})
	l.nesting--
}

// emit adds an instruction, and keeps the agent awake where its effect calls for that.
func (l *lowering) emit(n *node, in instruction) address {
	wake := func(next address) address { return l.append(n, instruction{Op: program.OpWake, Yes: next}) }
	switch effect := in.Effect(n); {
	case effect == program.ChangesIfYes:
		in.Yes = wake(in.Yes)
	case effect == program.Changes, effect == program.Looks && l.kept == 0:
		return wake(l.append(n, in))
	}
	return l.append(n, in)
}

func (l *lowering) append(n *node, in instruction) address {
	in.Node = n.Index
	l.code.Instructions = append(l.code.Instructions, in)
	return address(len(l.code.Instructions) - 1)
}

// loop lowers a part that can go back to its own beginning.
func (l *lowering) loop(n *node, body func(again address) address) address {
	again := l.append(n, instruction{Op: program.OpJump})
	head := body(again)
	l.code.Instructions[again].Yes = head
	return head
}

// do applies a step to n.
func (l *lowering) do(n *node, step program.Step, next address) address {
	return l.apply(n, step, 0, nil, next)
}

// ask divides agents by what a step says of n.
func (l *lowering) ask(n *node, step program.Step, yes, no address) address {
	return l.test(n, step, 0, nil, yes, no)
}

// apply is do for a step on a cell and an operand, either of which may be missing.
func (l *lowering) apply(n *node, step program.Step, cell uint32, x *eval.Expr, next address) address {
	return l.test(n, step, cell, x, next, 0)
}

// test is ask for such a step.
func (l *lowering) test(n *node, step program.Step, cell uint32, x *eval.Expr, yes, no address) address {
	keyed := n.Counter != nil && n.Counter.Key != 0 && cell == n.Counter.Offset
	return l.emit(n, instruction{Op: program.OpStep, Step: step, Cell: cell, Keyed: keyed, X: x, Yes: yes, No: no})
}

// branch divides agents by whether their cursor lies in span.
func (l *lowering) branch(n *node, span program.Span, inside, outside address) address {
	return l.emit(n, instruction{Op: program.OpBranch, Span: span, Yes: inside, No: outside})
}

func (l *lowering) ifCalled(n *node, called, own address) address {
	return l.emit(n, instruction{Op: program.OpCalled, Yes: called, No: own})
}

// unlessRunning sends the agents for which n runs straight to its child, and
// the others to the gate that decides whether it may start.
func (l *lowering) unlessRunning(n *node, child, gate address) address {
	if !n.Rests || child == gate {
		return gate
	}
	return l.branch(n, n.Subtree(), child, gate)
}

// unlessShielded sends the agents for which an uninterruptible node runs below n
// to shielded, and the others to exposed.
func (l *lowering) unlessShielded(n *node, shielded, exposed address) address {
	if !n.Shields {
		return exposed
	}
	return l.branch(n, n.Descendants(), l.ask(n, program.Shielded, shielded, exposed), exposed)
}

// rest gives Running at n.
func (l *lowering) rest(n *node, running address) address {
	return l.branch(n, n.Here(), running, l.do(n, program.Rest, running))
}

// vacate ends a rest at n.
func (l *lowering) vacate(n *node, next address) address {
	return l.branch(n, n.Here(), l.do(n, program.Vacate, next), next)
}

// halt halts what runs in span, which lies under n.
func (l *lowering) halt(n *node, span program.Span, next address) address {
	// The halt of an outer composite often takes up where this one ends.
	if outer := l.code.Instructions[next]; outer.Op == program.OpHalt && span.To == outer.Span.From {
		span.To, next = outer.Span.To, outer.Yes
	}
	return l.emit(n, instruction{Op: program.OpHalt, Span: span, Yes: next})
}

// suspend stands before what only one agent may do at a time.
func (l *lowering) suspend(n *node, next address) address {
	if l.nesting > 0 {
		l.code.Exclusive = true
		return next
	}
	return l.emit(n, instruction{Op: program.OpSuspend, Yes: next})
}

// enterLane gives agents the cursor of the lane that n lies in.
func (l *lowering) enterLane(n *node, next address) address {
	in := instruction{Op: program.OpLane, Yes: next}
	if opener := n.Opener(); opener == nil || opener.Leaf == nil {
		in.Cell = n.Lane // that of a custom parent's child is the leaf's to decide
	}
	return l.emit(n, in)
}

// clearLanes readies the lanes of a node that starts.
func (l *lowering) clearLanes(n *node, next address) address {
	for _, first := range n.Lanes {
		next = l.apply(n, program.StoreSmall, first.Lane, eval.Int(value.Nowhere), next)
	}
	return next
}

// resume sends an agent to the child of n that runs for it, or else to start.
// entries holds where each child begins.
func (l *lowering) resume(n *node, entries []address, start address) address {
	var resting []int
	for i, child := range n.Children {
		if child.Rests && entries[i] != start {
			resting = append(resting, i)
		}
	}
	start = l.recall(n, entries, start)
	if len(resting) == 0 {
		return start
	}
	from := func(i int) program.Span { return program.Span{From: n.Children[resting[i]].Index, To: n.End} }
	running := bisect(0, len(resting), func(i int) address { return entries[resting[i]] },
		func(i int, later, earlier address) address { return l.branch(n, from(i), later, earlier) })
	return l.branch(n, from(0), running, start)
}

// dispatch sends an agent to the entry at the position that n has picked.
func (l *lowering) dispatch(n *node, entries []address) address {
	return bisect(0, len(entries), func(i int) address { return entries[i] }, func(i int, later, earlier address) address {
		return l.test(n, program.AtLeast, n.Pick, eval.Int(int64(i)), later, earlier)
	})
}

// explain gives observers a reason that the node's result would not show.
func (l *lowering) explain(n *node, reason program.Reason, next address) address {
	if !l.marked {
		return next
	}
	return l.emit(n, instruction{Op: program.OpExplain, Reason: &reason, Yes: next})
}
