package vm

import (
	"errors"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// Transfer reads or writes storage of the given shape.
type Transfer func(at unsafe.Pointer, shape Shape)

var cursorShape = scalar(2, Unsigned)

var errBadCursor = errors.New("an agent runs at a node where it cannot")

// TransferRunning passes the cursors and the storage of the agent's running
// nodes to fn, each before it is needed to find the next, so that one walk
// serves to save and to restore. It marks their permits as held.
func (p *Program) TransferRunning(state *State, record unsafe.Pointer, fn Transfer) error {
	return p.transferLane(&state.Node, nil, 0, record, fn)
}

func (p *Program) transferLane(cursor *uint16, opener *node, lane uint32, record unsafe.Pointer, fn Transfer) error {
	fn(unsafe.Pointer(cursor), cursorShape)
	if *cursor == Nowhere || opener != nil && opener.kind == blob.KindParallel && *cursor == opener.index {
		return nil
	}
	if int(*cursor) >= len(p.nodes) {
		return errBadCursor
	}
	deepest := &p.nodes[*cursor]
	if !deepest.canBeCursor() || deepest.lane != lane || deepest.opener() != opener {
		return errBadCursor
	}
	for n := deepest; n != opener; n = n.parent {
		for _, cell := range n.running {
			fn(unsafe.Add(record, cell.Offset), cell.Shape)
		}
		if n.kind == blob.KindSemaphore {
			*n.holds(record) = true
		}
	}
	for _, first := range deepest.runningLanes() {
		if err := p.transferLane(within[uint16](record, first.lane), deepest, first.lane, record, fn); err != nil {
			return err
		}
	}
	return nil
}

// canBeCursor reports whether n can give Running of its own accord. At any other
// node a cursor would never be cleared.
func (n *node) canBeCursor() bool {
	switch n.kind {
	case blob.KindParallel, blob.KindTimer, blob.KindCustom, blob.KindDelay, blob.KindRepeat, blob.KindRetry, blob.KindUntilFail,
		blob.KindForEach:
		return n.rests
	}
	return n.rests && len(n.children) == 0 && n.kind != blob.KindRequestState
}

// opener returns the node that opens n's lane, or nil for the root's. Offsets
// alone cannot tell, since lanes share storage.
func (n *node) opener() *node {
	for ; n.parent != nil; n = n.parent {
		if parent := n.parent; parent.lanes != nil && (parent.aside == nil || n == parent.aside) {
			return parent
		}
	}
	return nil
}

// runningLanes returns the lanes of n that outlast a tick.
func (n *node) runningLanes() []*node {
	if n.aside != nil {
		return nil
	}
	return n.lanes
}

// Runs reports whether a node is running, given the cursor of the root's lane.
func (p *Program) Runs(cursor uint16, record unsafe.Pointer, node int) (runs bool) {
	p.EachRunning(&State{Node: cursor}, record, func(running int) { runs = runs || running == node })
	return runs
}

// EachRunning calls fn with every running node of the agent, deepest first.
func (p *Program) EachRunning(state *State, record unsafe.Pointer, fn func(node int)) {
	if int(state.Node) < len(p.nodes) {
		p.eachRunning(&p.nodes[state.Node], nil, record, fn)
	}
}

func (p *Program) eachRunning(deepest, opener *node, record unsafe.Pointer, fn func(node int)) {
	for _, first := range deepest.runningLanes() {
		if cursor := *within[uint16](record, first.lane); cursor != deepest.index && deepest.contains(cursor) {
			p.eachRunning(&p.nodes[cursor], deepest, record, fn)
		}
	}
	for n := deepest; n != opener; n = n.parent {
		fn(int(n.index))
	}
}

// AppendSignature appends what saves of version 1 check in place of [Facts]:
// the kinds of its leaves, the numbers that they store, and the types that the
// game gives hidden variables.
func (p *Program) AppendSignature(out []byte) []byte {
	for i := range p.nodes {
		for _, hidden := range p.nodes[i].hidden {
			out = append(out, 0x40|byte(hidden.variable.Type))
		}
		if p.nodes[i].kind == blob.KindRestartOn {
			out = append(out, 0x40|byte(p.nodes[i].test.typ))
		}
		if leaf := p.nodes[i].leaf; leaf != nil {
			out = append(out, byte(one(leaf.acts())|one(leaf.clock != 0)<<1|one(leaf.KeepMemory)<<2))
			for _, f := range leaf.Memory.Fields {
				out = append(out, 0x80|byte(f.Class))
			}
		}
	}
	return out
}
