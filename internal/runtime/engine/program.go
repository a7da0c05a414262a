package engine

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
)

// Program is a tree bound to one system's leaves, with its agents' records.
type Program struct {
	Tree *blob.Tree
	// Variables are in the tree's order.
	Variables []*Variable
	// Handles finds a variable by the number of the host's handle; an element is
	// nil where the tree has no such variable.
	Handles []*Variable
	// Signals are those that the tree tests.
	Signals []Symbol
	// Kept is the storage that outlives a node's run, variables aside.
	Kept []*Cell
	Pool Pool
	// Contested says that agents compete for permits, so blocks must take turns.
	Contested bool
	// Profile has an element for each node while the program is profiled.
	Profile []NodeProfile

	ops        []op
	semaphores []*op
	alive      func(Entity) bool
	// signals and lastTick are offsets in the record; lastTick is 0 if unused.
	signals, lastTick uint32
	loops, sleeps     bool
	// scratch is the most words for each row that a tick takes from the stack.
	scratch int
}

// op is a node, ready to run.
type op struct {
	kind       blob.Kind
	index, end uint16
	// lane is the offset of the cursor of the node's lane, or 0 for State.Node.
	lane uint32
	// span is the node's subtree, and elsewhere all cursors but its own index.
	span, elsewhere kernel.Span
	children        []*op
	leaf            *Leaf
	// preempt lists what is halted before this action starts.
	preempt *preemption

	// rests says that the subtree can be running, and restsBehind that a later
	// sibling can.
	rests, restsBehind bool
	// shields says that the subtree holds an uninterruptible node.
	shields bool
	// crossed says that a lane below can move this node's own cursor.
	crossed                              bool
	force, sameTick, fromStart, ownScope bool
	result                               Status

	parent *op
	// unwind is the nearest ancestor with work to do when it is halted.
	unwind *op
	// shield is the index of the nearest uninterruptible ancestor, or -1.
	shield int32
	// lanes holds the first node of each lane that this node opens.
	lanes []*op

	value, upper setting
	weight       float64
	// at is the offset of the node's main storage; extra, of its second.
	at, extra uint32
	running   []*Cell

	test      *expr
	assigns   []assignment
	scores    []score
	signal    int
	memory    *Cell
	resets    []*Cell
	semaphore *Semaphore
	per       *Variable
}

// contains reports whether the node at index lies in o's subtree.
func (o *op) contains(index uint16) bool { return index >= o.index && index < o.end }

// descendants returns o's subtree without o.
func (o *op) descendants() kernel.Span { return kernel.NewSpan(o.index+1, o.end) }

// behind returns the subtrees of o's later siblings.
func (o *op) behind() kernel.Span { return kernel.NewSpan(o.end, o.parent.end) }

// Leaf returns the leaf that is bound to a node, or nil.
func (p *Program) Leaf(node int) *Leaf { return p.ops[node].leaf }

// Variable returns the variable of that name, or nil.
func (p *Program) Variable(name string) *Variable {
	for _, v := range p.Variables {
		if v.Name == name {
			return v
		}
	}
	return nil
}
