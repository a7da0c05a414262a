// Package program holds a compiled tree as plain data: its nodes, the layout of an
// agent's record, and its instructions. Package compile makes one. The machine in
// package vm runs it, and thicket generate prints it as Go.
//
// # Cursors and lanes
//
// Nodes are numbered in pre-order, so one number, the cursor, says everything
// that runs: the node it names and that node's ancestors. A node is starting
// when the cursor lies outside its subtree.
//
// Running passes straight up through most parents, so the node that gives it
// can move the cursor and halt what ran before, there and then. The parents
// that act on a running child (parallel, timer, custom, and finally for its
// clean-up) give that child a lane: a cursor of its own, kept in the agent's
// record. In the lane above, such a parent looks like a leaf.
//
// # Records
//
// All that a tick remembers lies in the agent's state and its record, whose layout
// depends on this tree and its leaves alone. The storage of leaves comes last. So
// the instructions are the same whatever memory and hooks the leaves have.
package program

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Program is a tree that fits a game.
type Program struct {
	Tree  *blob.Tree
	Nodes []Node
	// Variables are in the tree's order.
	Variables []*value.Variable
	// Leaves are in the order in which the game bound them.
	Leaves []*Leaf

	Layout
	// Runs, Permits and Receivers list the nodes that call a tree, hold a permit, and take a signal.
	Runs, Permits, Receivers []*Node
	Code                     *Code
}

// Layout describes a record as a whole.
type Layout struct {
	// Pattern is a new record, and Optional says that an agent can do without one.
	Pattern  []uint64
	Optional bool
	// Kept is the storage that outlives a node's run, variables aside. Saves have it in this order.
	Kept []*Cell
	// Times are the offsets of all that reads the clock, and so stands still with the agent.
	Times []uint32
	// LastTick and TickBefore are the offsets of the times of the agent's last two ticks, or 0.
	LastTick, TickBefore uint32
	// Timed says that one of the tree's own leaves asks for the time since the last tick.
	Timed bool
	// Loops says that a tick may use its budget of same-tick repeats.
	Loops bool
}

// Cell is a piece of a record.
type Cell struct {
	value.Shape
	Offset uint32
	// Key, if set, names a kept cell in any tree. Its text is the kind of node and the author's key.
	Key value.Symbol
	// Initial is the first word of the cell in a new record.
	Initial int64
}

// Attachment returns what stands for a keyed cell in an agent whose own tree lacks it.
func (c *Cell) Attachment(word int64) value.Attachment {
	if c.Fields[0].Class == value.Time {
		return value.Attachment{Kind: value.Cooldown, Key: uint32(c.Key), Word: word}
	}
	return value.Attachment{Kind: value.Limit, Key: uint32(c.Key), Word: word}
}

// Calls reports whether the program has a run node.
func (p *Program) Calls() bool { return p.Runs != nil }

// Variable returns the variable of that name, or nil.
func (p *Program) Variable(name string) *value.Variable {
	for _, v := range p.Variables {
		if v.Name == name {
			return v
		}
	}
	return nil
}

// Keyed returns the cell with that key, or nil.
func (p *Program) Keyed(key value.Symbol) *Cell {
	for _, cell := range p.Kept {
		if cell.Key == key && key != 0 {
			return cell
		}
	}
	return nil
}

// Receives reports whether one of the tree's own nodes takes that signal.
func (p *Program) Receives(signal value.Symbol) bool {
	return slices.ContainsFunc(p.Receivers, func(n *Node) bool { return n.Symbol == signal })
}

// SetLastTick records when the agent ticked last, or would have had it not slept.
func (p *Program) SetLastTick(record unsafe.Pointer, time int64) {
	if p.LastTick != 0 {
		*value.Within[int64](record, p.LastTick) = time
	}
}

// Postpone moves every time in a record by d.
func (p *Program) Postpone(record unsafe.Pointer, d int64) {
	for _, offset := range p.Times {
		value.Postpone(value.Within[int64](record, offset), d)
	}
}

// NewRecord returns a record that lies in no pool.
func (p *Program) NewRecord() unsafe.Pointer { return unsafe.Pointer(&slices.Clone(p.Pattern)[0]) }

// CopyRecord copies all of a record but its header.
func (p *Program) CopyRecord(to, from unsafe.Pointer) {
	const header = value.HeaderSize / 8
	copy(unsafe.Slice((*uint64)(to), len(p.Pattern))[header:], unsafe.Slice((*uint64)(from), len(p.Pattern))[header:])
}

// LastTickKey is that of the cell at LastTick, unless the program is Timed.
var LastTickKey = value.Intern("last tick")
