package vm

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// Program is a tree bound to one system's leaves, with its agents' records.
type Program struct {
	// What every tick reads comes first, so that it shares a cache line.
	plain code
	// Profile has an element for each node while the program is profiled.
	Profile []NodeProfile

	Pool Pool
	// lastTick, tickBefore and repeats are offsets in the record, or 0 if unused.
	lastTick, tickBefore, repeats uint32
	// shortcuts has an element for each node.
	shortcuts []shortcut
	// packedCalls is the memory that holds the calls of leaves with constant parameters.
	packedCalls [][]byte

	Tree *blob.Tree
	// Variables are in the tree's order.
	Variables []*Variable
	// Handles finds a variable by the number of the host's handle; an element is
	// nil where the tree has no such variable.
	Handles []*Variable
	// Signals are those that the tree tests, or in a caller that any tree does.
	Signals []Symbol
	// Kept is the storage that outlives a node's run, variables aside.
	Kept []*Cell

	// Frames holds the program's records as a callee. It is nil while no tree has a run node.
	Frames *Frames
	// Host is the host's data for this program.
	Host any

	nodes []node
	// observed is plain with a mark at each node's entry and exits.
	observed   func() *code
	traps      []*Trap
	semaphores []*node
	// binding holds the hidden variables of the leaf that the host is binding.
	binding []*Variable
	alive   func(Entity) bool
	// mailboxes has an element for each of Signals.
	mailboxes []*mailbox
	linkage

	// asksTime says that one of its own leaves is timed.
	asksTime bool
	// portable is what Portable made of portableOf.
	portable   []byte
	portableOf *blob.Tree
}

// node holds what a node's instructions and halts need to know.
type node struct {
	// What a halt reads comes first, so that it shares a cache line.
	kind       blob.Kind
	index, end uint16
	// lane is the offset of the cursor of the node's lane, or 0 for State.Node.
	lane uint32
	leaf *Leaf
	// onHalt, if set, does what the node owes when it is halted, after its own
	// lane below it has been.
	onHalt func(*Block, *node, Row)
	// unwind is the nearest ancestor with an onHalt.
	unwind *node
	// lanes holds the first node of each lane that this node opens.
	lanes []*node

	parent   *node
	children []*node
	// aside is the child that is ticked once in a lane of its own, and never stays running.
	aside *node
	// resumer is the nearest resumable above.
	resumer *node
	// preempt lists what is halted before this action starts, or any that this node calls.
	preempt *preemption
	// cleansUp says that the node lies in the clean-up of a finally.
	cleansUp bool
	// rests says that the subtree can be running, and restsBehind that a later
	// sibling can.
	rests, restsBehind bool
	// shields says that the subtree holds an uninterruptible node.
	shields bool
	// shield is the index of the nearest uninterruptible ancestor, or -1.
	shield int32

	force, sameTick, fromStart, ownScope, reactive, restart bool
	result                                                  Status
	value, upper                                            setting
	weight                                                  float64
	// at is the offset of the node's main storage; extra, of its second.
	at, extra uint32
	// pick is the offset of the position of the child that the node has chosen.
	pick    uint32
	running []*Cell

	test    *expr
	assigns []assignment
	// hidden holds the settings and bound parameters that are expressions.
	hidden    []assignment
	scores    []score
	signal    *mailbox
	memory    *Cell
	resets    []*Cell
	semaphore *Semaphore
	per       *Variable

	// as receives an element of list, or the value of signal.
	as   *Variable
	list *list
	rank *expr
	// cases are sorted; otherwise is the position of the child for any other value.
	cases     []switchCase
	otherwise int
	arguments []argument
	// keys name the keyed cells that the node uses, and commons has their numbers in the library.
	keys    []string
	commons []int
	// bookmark and finished are offsets, or 0. bookmarks lists the nodes of the subtree
	// that have one, as far as they share a resumer.
	bookmark, finished uint32
	bookmarks          []*node
	// forgets lists the resumables that a reset clears.
	forgets []*node
}

// displaces reports whether n is an action whose start pre-empts other branches.
func (n *node) displaces() bool {
	return n.leaf != nil && n.leaf.acts() && n.kind != blob.KindCustom && !n.leaf.Passive
}

func (n *node) calls() bool { return n.kind == blob.KindRun }

// contains reports whether the node at index lies in n's subtree.
func (n *node) contains(index uint16) bool { return index >= n.index && index < n.end }

// subtree returns the cursors with which n is running.
func (n *node) subtree() kernel.Span { return kernel.NewSpan(n.index, n.end) }

// starting returns the cursors with which n is not running.
func (n *node) starting() kernel.Span { return n.subtree().Complement() }

// here returns the cursor with which n itself gives Running.
func (n *node) here() kernel.Span { return kernel.NewSpan(n.index, n.index+1) }

// descendants returns n's subtree without n.
func (n *node) descendants() kernel.Span { return kernel.NewSpan(n.index+1, n.end) }

// behind returns the subtrees of n's later siblings.
func (n *node) behind() kernel.Span { return kernel.NewSpan(n.end, n.parent.end) }

// Leaf returns the leaf that is bound to a node, or nil.
func (p *Program) Leaf(node int) *Leaf { return p.nodes[node].leaf }

// Variable returns the variable of that name, or nil.
func (p *Program) Variable(name string) *Variable {
	for _, all := range [...][]*Variable{p.binding, p.Variables} {
		for _, v := range all {
			if v.Name == name {
				return v
			}
		}
	}
	return nil
}
