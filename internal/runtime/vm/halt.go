package vm

import (
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// setCursor moves the cursor of a lane, and returns the row with it.
func (b *Block) setCursor(lane uint32, r Row, to uint16) Row {
	at, s := b.places.of(r), b.scope
	if lane != 0 {
		*value.Within[uint16](s.records.At(at.slot), lane) = to
	} else if at.cursor = to; s.mirrors {
		value.HeaderOf(s.records.At(at.slot)).Cursor = to
	}
	b.KeepAwake(r)
	return r.WithCursor(to)
}

// inLane returns the row with the cursor of the lane that n lies in.
func (b *Block) inLane(n *program.Node, r Row) Row { return r.WithCursor(*b.cursor(n.Lane, r)) }

// moveTo makes a node the running one of its lane, and halts what it displaces.
func (b *Block) moveTo(lane uint32, index uint16, r Row) Row {
	if r.Cursor() != value.Nowhere {
		b.halt(r, index)
	}
	if lane == 0 {
		b.State(r).Status = value.Running
	}
	return b.setCursor(lane, r, index)
}

// vacate clears the cursor of a row that finishes n, if it rested there. It
// may just as well name a later sibling, which runs on.
func (b *Block) vacate(n *program.Node, r Row) Row {
	if r.Cursor() != n.Index {
		return r
	}
	return b.setCursor(n.Lane, r, value.Nowhere)
}

// shortcutTo returns the shortcut to a node, or nil.
func (b *Block) shortcutTo(node uint16) *shortcut {
	if all := b.scope.tree.shortcuts; int(node) < len(all) && all[node].call != nil && b.Trace == nil {
		return &all[node]
	}
	return nil
}

// halt stops the nodes that run at the row's cursor, deepest first, except
// those that contain the node keep. With Nowhere, it stops them all.
func (b *Block) halt(r Row, keep uint16) Row {
	if s := b.shortcutTo(r.Cursor()); s != nil && keep != r.Cursor() {
		b.setCursor(0, r, value.Nowhere)
		if s.end != nil {
			b.notify(s.end, Agent{Block: b, Call: s.call, Row: r}, value.Halted)
		}
		return r.WithCursor(value.Nowhere)
	}
	// A game can plant a cursor of another tree by writing back an old component.
	if nodes := b.scope.tree.outline; int(r.Cursor()) < len(nodes) {
		n := &nodes[r.Cursor()]
		if n.Resumer != nil {
			b.bookmarks(r).rememberAbove(n, keep, b.Now)
		}
		b.setCursor(n.Lane, r, value.Nowhere)
		b.unwind(n, r, keep, nil)
	}
	return r.WithCursor(value.Nowhere)
}

// unwind does the duties of n and its ancestors, up to those that contain keep.
// pinned is the innermost node whose variable has been seen to.
func (b *Block) unwind(n *program.Node, r Row, keep uint16, pinned *program.Node) {
	var outermost *program.Node
	for pin := n.Pin; pin != nil && pin != pinned && !pin.Children[0].Contains(keep); pin = pin.Pin {
		outermost = pin
	}
	if outermost != nil {
		b.unwindPinned(n, r, outermost)
		n = outermost
	}
	for n != nil && !n.Contains(keep) {
		switch n.Duty {
		case program.EndLeaf:
			b.end(n, r, value.Halted)
		case program.EndLanes:
			Rules{b}.HaltLanes(r, n)
		case program.EndCall:
			caller{b}.halt(n, r)
		case program.RunCleanUp:
			Rules{b}.CleanUp(r, n)
		case program.ReturnPermit:
			Rules{b}.Release(r, n)
		}
		if b.Trace == nil {
			n = n.Unwind
		} else {
			observer{b}.halted(n)
			n = n.Parent
		}
	}
}

// unwindPinned halts pin's child, whose clean-up sees the value that it started with.
func (b *Block) unwindPinned(n *program.Node, r Row, pin *program.Node) {
	record, v := b.Record(r), pin.Pinned
	now, then := v.Load(record), pin.Noted.Load(record)
	then.Store(v.Address(record), v.Type)
	if b.unwind(n, r, pin.Index, pin); now != then {
		now.Store(v.Address(record), v.Type)
	}
}

// settle deals with any result of an action but that it goes on running. It returns
// the result that counts.
func (b *Block) settle(node uint16, r Row, result value.Status) (Row, value.Status) {
	switch s := b.shortcutTo(node); {
	case s == nil:
	case result == value.Running && r.Cursor() != node:
		return b.moveTo(0, node, r), result
	case result == value.Success || result == value.Failure:
		if s.end != nil {
			b.notify(s.end, Agent{Block: b, Call: s.call, Row: r}, value.Outcome(result))
		}
		if r.Cursor() == node {
			r = b.setCursor(0, r, value.Nowhere)
		}
		return r, result
	}
	n := &b.scope.tree.outline[node]
	if n.Lanes != nil {
		// An action in a lane below may have pre-empted what ran in this one.
		r = b.inLane(n, r)
	}
	why := value.Outcome(result)
	switch result {
	case value.Running:
		if r.Cursor() != node {
			r = b.moveTo(n.Lane, node, r)
		}
		return r, result
	case value.Success, value.Failure:
	default:
		b.badResult(n, r, result)
		why, result = value.Faulted, value.Failure
	}
	if n.Duty == program.EndLeaf {
		b.end(n, r, why)
	}
	return b.vacate(n, r), result
}

// afterAction is settle for an instruction, and returns where the agent goes next. It runs the halts that follow, too.
func (b *Block) afterAction(in *instruction, r Row, result value.Status) (Row, address) {
	next := in.no
	switch r, result = b.settle(in.node, r, result); result {
	case value.Running:
		return r, in.other
	case value.Success:
		next = in.yes
	}
	all := b.scope.code.instructions
	for halt := &all[next]; halt.opcode == opHalt; halt = &all[next] {
		r, next = b.haltIn(halt, r), halt.yes
	}
	return r, next
}

// haltIn halts what runs for the row, if that lies in the instruction's span.
func (b *Block) haltIn(in *instruction, r Row) Row {
	if in.span.Holds(r) {
		return b.halt(r, in.node)
	}
	return r
}

// end ends the run of an action or a custom parent.
func (b *Block) end(n *program.Node, r Row, why value.Outcome) {
	Rules{b}.HaltLanes(r, n)
	if leaf := b.scope.tree.Leaf(n); leaf.End != nil {
		b.notify(leaf.End, b.agent(leaf, &leaf.lastParams, r), why)
	}
}

// notify calls an end hook.
func (b *Block) notify(end func(Agent, value.Outcome), a Agent, why value.Outcome) {
	returned, parting := false, b.Commands.Parting
	b.Commands.Parting = true
	defer func() {
		if b.Commands.Parting = parting; !returned {
			b.panicked(a.Call.leaf.node, a.Row, recover(), 1, false)
		}
	}()
	end(a, why)
	returned = true
}
