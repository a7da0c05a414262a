package program

import (
	"errors"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Transfer reads or writes storage of the given shape.
type Transfer func(at unsafe.Pointer, shape value.Shape)

var cursorShape = value.Scalar(2, value.Unsigned)

var errBadCursor = errors.New("an agent runs at a node where it cannot")

// TransferRunning passes the cursors and the storage of the agent's running
// nodes to fn, each before it is needed to find the next, so that one walk
// serves to save and to restore. It marks their permits as held.
func (p *Program) TransferRunning(cursor *uint16, record unsafe.Pointer, fn Transfer) error {
	return p.transferLane(cursor, nil, 0, record, fn)
}

func (p *Program) transferLane(cursor *uint16, opener *Node, lane uint32, record unsafe.Pointer, fn Transfer) error {
	fn(unsafe.Pointer(cursor), cursorShape)
	if *cursor == value.Nowhere || opener != nil && opener.Tally != 0 && *cursor == opener.Index {
		return nil
	}
	if int(*cursor) >= len(p.Nodes) {
		return errBadCursor
	}
	// At a node that never stays, a cursor would never be cleared.
	deepest := &p.Nodes[*cursor]
	if !deepest.Stays || deepest.Lane != lane || deepest.Opener() != opener {
		return errBadCursor
	}
	for n := deepest; n != opener; n = n.Parent {
		for _, cell := range n.Running {
			fn(unsafe.Add(record, cell.Offset), cell.Shape)
		}
		if n.Held != 0 {
			*n.Holds(record) = true
		}
	}
	for _, first := range deepest.RunningLanes() {
		if err := p.transferLane(value.Within[uint16](record, first.Lane), deepest, first.Lane, record, fn); err != nil {
			return err
		}
	}
	return nil
}

// IsRunning reports whether a node is running, given the cursor of the root's lane.
func (p *Program) IsRunning(cursor uint16, record unsafe.Pointer, node int) (runs bool) {
	p.EachRunning(cursor, record, func(running int) { runs = runs || running == node })
	return runs
}

// EachRunning calls fn with every running node, deepest first, given the cursor of the root's lane.
func (p *Program) EachRunning(cursor uint16, record unsafe.Pointer, fn func(node int)) {
	if int(cursor) < len(p.Nodes) {
		p.eachRunning(&p.Nodes[cursor], nil, record, fn)
	}
}

func (p *Program) eachRunning(deepest, opener *Node, record unsafe.Pointer, fn func(node int)) {
	for _, first := range deepest.RunningLanes() {
		if cursor := *value.Within[uint16](record, first.Lane); cursor != deepest.Index && deepest.Contains(cursor) {
			p.eachRunning(&p.Nodes[cursor], deepest, record, fn)
		}
	}
	for n := deepest; n != opener; n = n.Parent {
		fn(int(n.Index))
	}
}
