package vm

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/base/suggest"
)

// Frame is an agent's place in a tree that a run node has called. It is valid
// until the agent is ticked or halted, or the library settles.
type Frame struct {
	*Program
	// Node is the run node, in the caller.
	Node int
	// Cursor is that of the root's lane.
	Cursor uint16
	Record unsafe.Pointer
}

// FrameAt returns the call of a node, if it is a run node that has one.
func (p *Program) FrameAt(node int, record unsafe.Pointer) (Frame, bool) {
	n := &p.nodes[node]
	if !n.calls() || n.invocation(record).program == 0 {
		return Frame{}, false
	}
	call := n.invocation(record)
	callee := p.library.programs[call.program]
	return Frame{Program: callee, Node: node, Cursor: call.cursor, Record: callee.Frames.record(call.slot)}, true
}

// EachFrame calls fn with the calls that the record's own run nodes have.
func (p *Program) EachFrame(record unsafe.Pointer, fn func(Frame)) {
	for _, n := range p.runs {
		if f, ok := p.FrameAt(int(n.index), record); ok {
			fn(f)
		}
	}
}

// AnyFrame reports whether a call matches, at any depth.
func (p *Program) AnyFrame(record unsafe.Pointer, match func(Frame) bool) bool {
	for _, n := range p.runs {
		if f, ok := p.FrameAt(int(n.index), record); ok && (match(f) || f.AnyFrame(f.Record, match)) {
			return true
		}
	}
	return false
}

// NewRecord returns a record that lies in no pool, for [Program.PlaceFrame].
func (p *Program) NewRecord() unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(slices.Clone(p.pattern)))
}

// PlaceFrame gives a run node a call, outside a tick. It copies f's record, which
// must have no calls yet, and returns the copy.
func (p *Program) PlaceFrame(record unsafe.Pointer, f Frame) unsafe.Pointer {
	slot := f.Frames.hands[0].take()
	*p.nodes[f.Node].invocation(record) = invocation{program: f.id, slot: slot, cursor: f.Cursor}
	own, size := f.Frames.record(slot), uint32(f.Frames.first.stride)
	copy(bytesAt(own, 0, size), bytesAt(f.Record, 0, size))
	return own
}

// DropCalls frees the frames and their permits for an agent that is gone. No hook runs.
func (p *Program) DropCalls(record unsafe.Pointer) {
	p.EachFrame(record, func(f Frame) {
		f.ReleasePermits(f.Record)
		f.DropCalls(f.Record)
		call := p.nodes[f.Node].invocation(record)
		f.Frames.hands[0].give(call.slot)
		call.program = 0
	})
}

// callsExclusive reports whether halting the row's calls could take a permit.
func (b *Block) callsExclusive(r Row) bool {
	return b.Program.AnyFrame(b.Record(r), func(f Frame) bool { return f.called.exclusive })
}

func (lib *Library) unknown(name Symbol) error {
	var names []string
	for _, p := range lib.named {
		if p != nil {
			names = append(names, p.Tree.Name())
		}
	}
	return fmt.Errorf("the system has no tree %q%s", name, suggest.Hint(name.String(), names))
}
