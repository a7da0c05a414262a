package vm

import (
	"sync"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// lowering builds code from its end, so that whatever follows an instruction is
// known when that is emitted. Each method returns where its part begins.
type lowering struct {
	*Program
	code code
	// marked adds the marks that observers need.
	marked bool
	// called says that the code is for the tree as a callee.
	called bool
	// drowsing counts the guards above that keep their test's result, so that
	// what the test reads keeps nobody awake.
	drowsing int
	// nesting counts the subtrees above that are ticked from Go code, where a tick
	// cannot be suspended; exclusive says that one of them needs to be.
	nesting   int
	exclusive bool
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

// lowerOwn gives p the code for the agents whose own tree it is.
func (p *Program) lowerOwn() {
	p.plain = (&lowering{Program: p}).own()
	p.observed = sync.OnceValue(func() *code { return new((&lowering{Program: p, marked: true}).own()) })
}

// lowerCalled gives p the code for the agents that call it.
func (p *Program) lowerCalled() {
	p.called = (&lowering{Program: p, called: true}).callee()
	p.calledObserved = sync.OnceValue(func() *code { return new((&lowering{Program: p, called: true, marked: true}).callee()) })
}

func (l *lowering) own() code {
	p, root := l.Program, &l.nodes[0]
	entry := l.tree()
	if p.repeats != 0 {
		entry = l.do(root, func(b *Block, r Row) { *field[uint16](b, r, p.repeats) = 0 }, entry)
	}
	if p.Timed() {
		entry = l.move(root, (*Block).noteTick, entry)
	}
	if !l.exclusive && p.calleesMay(exclusive) {
		// Any node may halt the call, and a halt cannot be suspended.
		entry = l.decide(root, (*Block).callsExclusive, l.suspend(root, entry), entry)
	}
	l.begin(entry)
	if l.code.sleeps {
		l.code.start = l.move(root, (*Block).fallAsleep, l.code.entry)
	}
	l.code.optimize()
	return l.code
}

func (l *lowering) callee() code {
	l.begin(l.tree())
	if !l.code.sleeps {
		l.code.entry = l.keepAwake(&l.nodes[0], l.code.entry)
	}
	l.code.optimize()
	return l.code
}

// tree lowers the root.
func (l *lowering) tree() address {
	l.code.instructions = make([]instruction, firstInstruction)
	root := &l.nodes[0]
	return l.node(root, exits{success: l.conclude(root, Success), failure: l.conclude(root, Failure), running: exitRunning})
}

// begin makes an instruction the first.
func (l *lowering) begin(entry address) {
	if l.exclusive {
		entry = l.suspend(&l.nodes[0], entry)
	}
	l.code.start, l.code.entry, l.code.exclusive = entry, entry, l.exclusive
	l.code.dropNeedlessWaking()
}

func (l *lowering) conclude(root *node, result Status) address {
	if l.called && result == Success {
		return exitRunning
	}
	if l.called {
		return l.move(root, func(b *Block, r Row) Row {
			b.places.of(r).slot = failedSlot
			return r
		}, exitRunning)
	}
	return l.do(root, func(b *Block, r Row) {
		state := b.state(r)
		state.Status = result
		if state.Flags&Once != 0 {
			// A sleeper counts as ticked, which one that has run its tree once is not.
			state.Flags = state.Flags&^(Once|Asleep) | Stopped
		}
	}, exitRunning)
}

// node lowers a subtree.
func (l *lowering) node(n *node, to exits) address {
	lower := rules[n.kind].lower
	to = l.passing(n, to)
	if !l.marked {
		return lower(l, n, to)
	}
	mark := func(result Status, next address) address {
		return l.emit(n, instruction{opcode: opMark, yes: next, other: address(result)})
	}
	marked := exits{running: mark(Running, to.running), failure: mark(Failure, to.failure), success: mark(Success, to.success)}
	return mark(0, lower(l, n, marked))
}

// nest lowers a subtree for Block.tickNested.
func (l *lowering) nest(n *node) {
	if l.code.nested == nil {
		l.code.nested = map[*node]address{}
	}
	l.nesting++
	l.code.nested[n] = l.node(n, exits{success: exitSuccess, failure: exitFailure, running: exitRunning})
	l.nesting--
}

func (l *lowering) emit(n *node, in instruction) address {
	in.node = n.index
	l.code.instructions = append(l.code.instructions, in)
	return address(len(l.code.instructions) - 1)
}

// loop lowers a part that can go back to its own beginning.
func (l *lowering) loop(n *node, body func(again address) address) address {
	again := l.emit(n, instruction{opcode: opJump})
	head := body(again)
	l.code.instructions[again].yes = head
	return head
}

func (l *lowering) decide(n *node, test decision, yes, no address) address {
	return l.emit(n, instruction{opcode: opDecide, operand: pack(test), yes: yes, no: no})
}

// branch divides agents by whether their cursor lies in span.
func (l *lowering) branch(n *node, span kernel.Span, inside, outside address) address {
	return l.emit(n, instruction{opcode: opBranch, span: span, yes: inside, no: outside})
}

// move applies an effect that may move the cursor.
func (l *lowering) move(n *node, change effect, next address) address {
	return l.emit(n, instruction{opcode: opDo, operand: pack(change), yes: next})
}

// moveIf is move for the agents whose cursor lies in span.
func (l *lowering) moveIf(n *node, span kernel.Span, change effect, next address) address {
	return l.emit(n, instruction{opcode: opDoIf, operand: pack(change), span: span, yes: next})
}

// do applies a change that leaves the cursor alone.
func (l *lowering) do(n *node, change func(*Block, Row), next address) address {
	return l.move(n, func(b *Block, r Row) Row {
		change(b, r)
		return r
	}, next)
}

// atStart is do for the agents for which n is not running.
func (l *lowering) atStart(n *node, change func(*Block, Row), next address) address {
	return l.moveIf(n, n.starting(), func(b *Block, r Row) Row {
		change(b, r)
		return r
	}, next)
}

// unlessRunning sends the agents for which n runs straight to its child, and
// the others to the gate that decides whether it may start.
func (l *lowering) unlessRunning(n *node, child, gate address) address {
	if !n.rests {
		return gate
	}
	return l.branch(n, n.subtree(), child, gate)
}

// rest gives Running at n.
func (l *lowering) rest(n *node, running address) address {
	return l.moveIf(n, n.here().Complement(), func(b *Block, r Row) Row { return b.moveTo(n, r) }, running)
}

// vacate ends a rest at n.
func (l *lowering) vacate(n *node, next address) address {
	return l.moveIf(n, n.here(), func(b *Block, r Row) Row { return b.vacate(n, r) }, next)
}

// halt halts what runs in span, which lies under n.
func (l *lowering) halt(n *node, span kernel.Span, next address) address {
	if next >= firstInstruction {
		// The halt of an outer composite often takes up where this one ends.
		if outer := l.code.instructions[next]; outer.opcode == opHalt && span.Adjoins(outer.span) {
			span, next = span.Through(outer.span), outer.yes
		}
	}
	return l.emit(n, instruction{opcode: opHalt, span: span, yes: next})
}

// test emits a condition. It takes over a halt that follows its failure, as
// under any guard or reactive sequence.
func (l *lowering) test(n *node, in instruction) address {
	if in.no >= firstInstruction {
		if halt := l.code.instructions[in.no]; halt.opcode == opHalt {
			in.span, in.no = halt.span, halt.yes
		}
	}
	return l.emit(n, in)
}

// call returns the instruction that calls a leaf.
func call(code opcode, c *Call) instruction {
	if len(c.leaf.Params.Inputs) > 0 {
		code |= opBound
	}
	return instruction{opcode: code, operand: unsafe.Pointer(c)}
}

// keepAwake stands before whatever changes an agent or reads the world.
func (l *lowering) keepAwake(n *node, next address) address {
	if l.drowsing > 0 {
		return next
	}
	return l.emit(n, instruction{opcode: opKeepAwake, yes: next})
}

// suspend stands before what only one agent may do at a time.
func (l *lowering) suspend(n *node, next address) address {
	if l.nesting > 0 {
		l.exclusive = true
		return next
	}
	return l.emit(n, instruction{opcode: opSuspend, yes: next})
}

// enterLane gives rows the cursor of the lane that n lies in.
func (l *lowering) enterLane(n *node, next address) address {
	return l.emit(n, instruction{opcode: opLane, yes: next, other: address(n.lane)})
}

// resume sends an agent to the child of n that runs for it, or else to start.
// entries holds where each child begins.
func (l *lowering) resume(n *node, entries []address, start address) address {
	var resting []int
	for i, child := range n.children {
		if child.rests && entries[i] != start {
			resting = append(resting, i)
		}
	}
	start = l.recall(n, entries, start)
	if len(resting) == 0 {
		return start
	}
	from := func(i int) kernel.Span { return kernel.NewSpan(n.children[resting[i]].index, n.end) }
	running := bisect(0, len(resting), func(i int) address { return entries[resting[i]] },
		func(i int, later, earlier address) address { return l.branch(n, from(i), later, earlier) })
	return l.branch(n, from(0), running, start)
}

// dispatch sends an agent to the entry at the position that n has picked.
func (l *lowering) dispatch(n *node, entries []address) address {
	return bisect(0, len(entries), func(i int) address { return entries[i] },
		func(i int, later, earlier address) address {
			return l.decide(n, func(b *Block, r Row) bool { return int(*field[uint16](b, r, n.pick)) >= i }, later, earlier)
		})
}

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

// children lowers all children of n with the same exits.
func (l *lowering) children(n *node, to exits) []address {
	entries := make([]address, len(n.children))
	for i := len(entries) - 1; i >= 0; i-- {
		entries[i] = l.node(n.children[i], to)
	}
	return entries
}
