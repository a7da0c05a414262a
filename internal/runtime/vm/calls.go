package vm

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
)

// Call is an agent's place in a tree that a run node has called. It is valid
// until the agent is ticked or halted, or the library settles.
type Call struct {
	*Tree
	// Node is the run node, in the caller.
	Node int
	// Cursor is that of the root's lane.
	Cursor uint16
	Record unsafe.Pointer
}

// CallAt returns the call of a node, if it is a run node that has one.
func (t *Tree) CallAt(n *program.Node, record unsafe.Pointer) (Call, bool) {
	if n.Call == 0 || invocationOf(n, record).tree == 0 {
		return Call{}, false
	}
	call := invocationOf(n, record)
	callee := t.library.byID[call.tree]
	return Call{Tree: callee, Node: int(n.Index), Cursor: call.cursor, Record: callee.CallRecords.record(call.slot)}, true
}

// EachCall calls fn with the calls that the record's own run nodes have.
func (t *Tree) EachCall(record unsafe.Pointer, fn func(Call)) {
	for _, n := range t.Runs {
		if c, ok := t.CallAt(n, record); ok {
			fn(c)
		}
	}
}

// AnyCall reports whether a call matches, at any depth.
func (t *Tree) AnyCall(record unsafe.Pointer, match func(Call) bool) bool {
	for _, n := range t.Runs {
		if c, ok := t.CallAt(n, record); ok && (match(c) || c.AnyCall(c.Record, match)) {
			return true
		}
	}
	return false
}

// PlaceCall gives a run node a call outside a tick, in place of any that it has. It
// copies c's record, with the calls that this has, and returns the copy.
func (t *Tree) PlaceCall(record unsafe.Pointer, c Call) unsafe.Pointer {
	n := &t.Nodes[c.Node]
	t.dropCall(n, record)
	slot := c.CallRecords.hands[0].take()
	*invocationOf(n, record) = invocation{tree: c.ID, slot: slot, cursor: c.Cursor}
	own := c.CallRecords.record(slot)
	c.CopyRecord(own, c.Record)
	return own
}

// Discard frees the permits and the calls of a record that is done with. No hook runs.
func (t *Tree) Discard(record unsafe.Pointer) {
	t.ReturnPermits(record)
	for _, n := range t.Runs {
		t.dropCall(n, record)
	}
}

func (t *Tree) dropCall(n *program.Node, record unsafe.Pointer) {
	if c, ok := t.CallAt(n, record); ok {
		c.Discard(c.Record)
		call := invocationOf(n, record)
		c.CallRecords.hands[0].give(call.slot)
		call.tree = 0
	}
}
