package vm

import (
	"cmp"
	"fmt"

	"github.com/thicket/thicket/blob"
)

// hostLeaf asks the host for the code of a node, or of the scorer that rates it.
func (c *compiler) hostLeaf(n *node, kind blob.Kind, data blob.Data) (*Leaf, error) {
	leaf, err := c.binder.Leaf(c.Program, kind, data)
	switch {
	case c.past != nil && err != nil:
		leaf = c.recallLeaf(n, kind, nil)
	case c.past != nil:
		leaf = c.recallLeaf(n, kind, leaf)
	case err != nil:
		return nil, err
	}
	leaf.node, leaf.index = n, n.index
	leaf.ParamsKey, leaf.MemoryKey = cmp.Or(leaf.ParamsKey, noKey), cmp.Or(leaf.MemoryKey, noKey)
	c.timed = c.timed || leaf.Timed
	c.leaves = append(c.leaves, leaf)
	return leaf, nil
}

// leaf configures any node whose code is the host's.
func (c *compiler) leaf(n *node, data blob.Data) error {
	leaf, err := c.boundLeaf(n, data)
	if err != nil {
		return err
	}
	n.leaf = leaf
	if leaf.Parent != nil {
		c.custom(n)
	}
	if !leaf.acts() {
		return nil
	}
	n.rests = true
	if leaf.End != nil || n.lanes != nil {
		n.onHalt = func(b *Block, n *node, r Row) { b.end(n, r, Halted) }
	}
	if leaf.Timed {
		c.giveClock(n)
	}
	if leaf.MemoryNames != nil {
		leaf.Memory.Owner = c.title(n)
	}
	switch {
	case leaf.Memory.Size == 0:
	case leaf.KeepMemory:
		c.keep(leaf.Memory, "", &leaf.MemoryOffset)
	default:
		c.whileRunning(n, leaf.Memory, &leaf.MemoryOffset)
	}
	return nil
}

func (l *lowering) leaf(n *node, to exits) address {
	leaf, entry := n.leaf, to.success
	if leaf.acts() {
		entry = l.action(n, to)
	}
	if leaf.Test != nil || leaf.TestBatch != nil {
		in := leaf.testInstruction()
		in.yes, in.no = entry, to.failure
		entry = l.test(n, in)
	}
	entry = l.bind(n, l.noteClamps(n, leaf, entry), to.failure)
	if leaf.Quiet {
		return entry
	}
	return l.keepAwake(n, entry)
}

// action lowers an action or a custom parent. An agent that stays in a plain one
// costs the call, and nothing else.
func (l *lowering) action(n *node, to exits) address {
	leaf := n.leaf
	in := leaf.actInstruction()
	in.yes, in.no, in.other = to.success, to.failure, to.running
	entry := l.emit(n, in)
	if clock := leaf.clock; clock != 0 {
		entry = l.move(n, func(b *Block, r Row) Row {
			field[runClock](b, r, clock).ticks++
			return r
		}, entry)
	}
	preemptsCallers := l.called && n.displaces() && !n.cleansUp
	if n.preempt != nil || preemptsCallers {
		// The clean-up of what it has halted may have changed a bound parameter.
		entry = l.readAtStart(n, entry, to.failure)
	}
	if preemptsCallers {
		entry = l.emit(n, instruction{opcode: opPreempt, span: n.starting(), yes: entry})
	}
	if n.preempt != nil || n.running != nil || n.lanes != nil {
		entry = l.moveIf(n, n.here().Complement(), func(b *Block, r Row) Row { return b.begin(n, r) }, entry)
	}
	return entry
}

// begin prepares the start of an action or a custom parent.
func (b *Block) begin(n *node, r Row) Row {
	r = b.preemptFor(n, r)
	leaf := n.leaf
	if leaf.Memory.Size > 0 && !leaf.KeepMemory {
		clear(bytesAt(b.Record(r), leaf.MemoryOffset, leaf.Memory.Size))
	}
	if leaf.clock != 0 {
		*field[runClock](b, r, leaf.clock) = runClock{start: b.Now}
	}
	b.openLanes(n, r)
	return r
}

// settle deals with any result of an action but that it goes on running, and
// returns where the agent goes next. It runs the halts that follow, too.
func (b *Block) settle(in *instruction, r Row, result Status) (Row, address) {
	if result == Running && r.Cursor() != in.node && b.shortcutTo(in.node) != nil {
		return b.moveInLane(0, in.node, r), in.other
	}
	n := &b.Program.nodes[in.node]
	if n.lanes != nil {
		// An action in a lane below may have pre-empted what ran in this one.
		r = b.inLane(n, r)
	}
	why, next := Outcome(result), in.no
	switch result {
	case Running:
		if r.Cursor() != n.index {
			r = b.moveTo(n, r)
		}
		return r, in.other
	case Success:
		next = in.yes
	case Failure:
	default:
		b.badResult(n, r, result)
		why = Faulted
	}
	b.end(n, r, why)
	r = b.vacate(n, r)
	for halt := &b.code.instructions[next]; halt.opcode == opHalt; halt = &b.code.instructions[next] {
		r, next = b.haltIn(halt, r), halt.yes
	}
	return r, next
}

// badResult reports an invalid status, unless a panic in n is the known cause.
func (b *Block) badResult(n *node, r Row, result Status) {
	if b.unreported(n) {
		b.fault(n, r, fmt.Errorf("the leaf gave %d, which is no status", result), nil)
	}
}

// end ends the run of an action or a custom parent.
func (b *Block) end(n *node, r Row, why Outcome) {
	b.haltLanes(n, r)
	if n.leaf.End != nil {
		b.notify(n.leaf.End, b.agent(n.leaf, r), why)
	}
}

// notify calls an end hook.
func (b *Block) notify(end func(Agent, Outcome), a Agent, why Outcome) {
	returned := false
	defer func() {
		if !returned {
			b.panicked(a.Call.leaf.node, a.Row, recover())
		}
	}()
	end(a, why)
	returned = true
}
