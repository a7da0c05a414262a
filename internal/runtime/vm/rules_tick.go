package vm

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// FallAsleep begins the tick of an agent that may sleep after it.
func (t Rules) FallAsleep(r Row) {
	if b := t.b; !b.NoSleep {
		state := b.State(r)
		state.Flags |= value.Asleep
		state.Wake = value.Beat(b.Now + value.MaxSleep)
	}
}

// Wake undoes FallAsleep.
func (t Rules) Wake(r Row) { t.b.State(r).Flags &^= value.Asleep }

// NoteTick begins the tick of an agent that can be asked for the time since the one before.
func (t Rules) NoteTick(r Row) {
	if p := t.b.scope.tree.Program; p.LastTick != 0 {
		record := t.b.Record(r)
		last := value.Within[int64](record, p.LastTick)
		*value.Within[int64](record, p.TickBefore), *last = *last, t.b.Now
	}
}

// repeatBudget is how many same-tick repeats an agent has in one tick.
const repeatBudget = 1000

// RenewRepeats fills the agent's budget of same-tick repeats.
func (t Rules) RenewRepeats(r Row) { value.HeaderOf(t.b.Record(r)).Repeats = 0 }

// SpendRepeat takes one from the budget, if any is left.
func (t Rules) SpendRepeat(r Row) bool {
	_, record := t.b.own(r)
	header := value.HeaderOf(record)
	if header.Repeats >= repeatBudget {
		return false
	}
	header.Repeats++
	return true
}

// CallsExclusive reports whether halting the agent's calls could take a permit beside other agents.
func (t Rules) CallsExclusive(r Row) bool {
	b := t.b
	return !b.Exclusive && b.library.exclusive > 0 &&
		b.scope.tree.AnyCall(b.Record(r), func(c Call) bool { return c.Program.Code.Exclusive })
}

// Finish ends a tick whose root has given a result.
func (t Rules) Finish(r Row, result int64) {
	state := t.b.State(r)
	state.Status = value.Status(result)
	if state.Flags&value.Once != 0 {
		// A sleeper counts as ticked, which one that has run its tree once is not.
		state.Flags = state.Flags&^(value.Once|value.Asleep) | value.Stopped
	}
}

// FailCall ends the tick of a callee whose root has failed.
func (t Rules) FailCall(r Row) { t.b.places.of(r).slot = failedSlot }

// Rest makes n the running node of its lane, and halts what it displaces.
func (t Rules) Rest(r Row, n *program.Node) Row { return t.b.moveTo(n.Lane, n.Index, r) }

// Vacate ends the rest at n.
func (t Rules) Vacate(r Row, n *program.Node) Row { return t.b.setCursor(n.Lane, r, value.Nowhere) }

// Abandon halts a leaf that cannot be called again.
func (t Rules) Abandon(r Row, n *program.Node) Row {
	if n.Parent == nil {
		return t.b.halt(r, value.Nowhere)
	}
	return t.b.halt(r, n.Parent.Index)
}

// Preempt halts the branches that the start of n takes over from.
func (t Rules) Preempt(r Row, n *program.Node) Row {
	b := t.b
	for p := n.Preempt; p != nil; p = p.Outer {
		rival := b.inLane(p.Parent, r)
		if p.Parent.Contains(rival.Cursor()) && !p.Branch.Contains(rival.Cursor()) {
			b.halt(rival, p.Parent.Index)
			// A custom parent can tick a child twice, so an outer sibling may run too.
			r = b.inLane(n, r)
		}
	}
	return r
}

// PreemptCallers halts, before an action of a callee starts, what the run nodes above take over from.
func (t Rules) PreemptCallers(r Row) {
	if t.b.levels[t.b.depth-1].preempts {
		caller(t).preempt(r)
	}
}

// Tend readies the storage of n's leaf for a call.
func (t Rules) Tend(r Row, n *program.Node) {
	leaf, record := n.Leaf, t.b.Record(r)
	if r.Cursor() != n.Index {
		if !leaf.KeepMemory {
			clear(value.BytesAt(record, leaf.MemoryOffset, leaf.Memory.Size))
		}
		if leaf.Started != 0 {
			*value.Within[int64](record, leaf.Started), *value.Within[int64](record, leaf.Ticks) = t.b.Now, 0
		}
		openLanes(n, record)
	}
	if leaf.Ticks != 0 {
		*value.Within[int64](record, leaf.Ticks)++
	}
	if leaf.Remembered != nil {
		leaf.Remember(record)
	}
}

func openLanes(n *program.Node, record unsafe.Pointer) {
	for _, first := range n.Lanes {
		*value.Within[uint16](record, first.Lane) = value.Nowhere
	}
}

// HaltLanes halts what runs in n's lanes, left to right.
func (t Rules) HaltLanes(r Row, n *program.Node) {
	for _, first := range n.Lanes {
		if inner := t.b.inLane(first, r); inner.Cursor() != n.Index && n.Contains(inner.Cursor()) {
			t.b.halt(inner, n.Index)
		}
	}
}

// CleanUp ticks the clean-up of a finally node once, and halts it if it runs.
func (t Rules) CleanUp(r Row, n *program.Node) {
	openLanes(n, t.b.Record(r))
	parting := t.b.Commands.Parting
	t.b.Commands.Parting = true
	t.b.tickNested(n.Aside, r)
	t.b.Commands.Parting = parting
	t.HaltLanes(r, n)
}

// Shielded reports whether an uninterruptible node below n, which is running, is running too.
func (t Rules) Shielded(r Row, n *program.Node) bool {
	return t.b.scope.tree.shieldsAt(r.Cursor(), int32(n.Index), t.b.Record(r))
}

// shieldsAt reports whether an uninterruptible node runs at a cursor, below the node above.
func (t *Tree) shieldsAt(cursor uint16, above int32, record unsafe.Pointer) bool {
	n := &t.Nodes[cursor]
	if n.Shield > above || !n.Shields {
		return n.Shield > above
	}
	if c, ok := t.CallAt(n, record); ok {
		return c.Cursor != value.Nowhere && c.shieldsAt(c.Cursor, -1, c.Record)
	}
	return slices.ContainsFunc(n.Lanes, func(first *program.Node) bool {
		inner := *value.Within[uint16](record, first.Lane)
		return inner != n.Index && n.Contains(inner) && t.shieldsAt(inner, int32(n.Index), record)
	})
}
