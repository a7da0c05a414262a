package program

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Node is what the instructions, halts, saves and patches need to know of one node.
// Those ask what a node has, never which kind it is.
type Node struct {
	// What a halt reads comes first, so that it shares a cache line.
	Kind blob.Kind
	// Duty is what the node owes when it is halted, after its own lane below it has been.
	Duty Duty
	// Index and End bound the subtree.
	Index, End uint16
	// Lane is the offset of the cursor of the node's lane, or 0 for State.Node.
	Lane uint32
	// Unwind is the nearest ancestor with a Duty, Resumer the nearest resumable, and
	// Pin the nearest that has a Pinned variable.
	Unwind, Resumer, Pin *Node
	Parent               *Node
	Children             []*Node

	Links
	Settings
	Operands
	Cells
	Traits
	// Reasons explain its results in the debugger. The first that applies counts.
	Reasons []Reason
}

// Duty is what a node has to do when it is halted.
type Duty uint8

// The duties.
const (
	NoDuty Duty = iota
	EndLeaf
	EndLanes
	EndCall
	RunCleanUp
	ReturnPermit
)

// Settings are what the tree says of a node, with every name resolved. Package
// blob tells which kind has which.
type Settings struct {
	Leaf *Leaf
	// Symbol is the node's name, if that is a signal's, a key's or a semaphore's.
	Name                         string
	Symbol                       value.Symbol
	Value, Upper, Per, By, Where *eval.Expr
	// As receives an Element of the list in Value, or a signal's value of type Received.
	As       *value.Variable
	Element  *value.Member
	Received blob.Type
	// Assignments are those of a set.
	Assignments []Assignment
	Arguments   []Argument
	// Cases are sorted. Otherwise is the position of the child for any other value.
	Cases     []Case
	Otherwise int
	// Semaphore is nil for permits that each agent has to itself.
	Semaphore                                     *value.Semaphore
	Counts                                        string
	Force, SameTick, FromStart, Reactive, Restart bool

	// Weight, Score and Scorer are what the node's parent chooses it by.
	Weight float64
	Score  *eval.Expr
	Scorer *Leaf
}

// Assignment gives a variable the value of an expression.
type Assignment struct {
	To   *value.Variable
	From *eval.Expr
}

// Argument is an entry of a run node's "with" or "bind". The callee decides its type.
type Argument struct {
	Name value.Symbol
	// From is nil for a constant. Variable is set if "with" gives one.
	From     *eval.Expr
	Variable *value.Variable
	// Constants holds what a constant is as each type.
	Constants *[blob.TypeVec3 + 1]TypedConstant
}

// TypedConstant is a constant as one type, or why it cannot be that.
type TypedConstant struct {
	Value value.Value
	Err   error
}

// Case leads from the [value.Value.Key] of a constant to the position of a child.
type Case struct {
	Key   uint64
	Child int
}

// Operands are a node's settings as its steps read them: as constants and variables.
type Operands struct {
	// Computed fills the hidden variables that stand for expressions, in settings and under "bind".
	Computed []Assignment
	// Amount, Most and Holder stand for Value, Upper and Per.
	Amount, Most, Holder *eval.Expr
	// Max is the expression for the number of permits, or nil if that is the semaphore's own.
	Max *eval.Expr
	// Drawn holds what was drawn from between Amount and Most.
	Drawn *value.Variable
	// Noted holds the value that the node's child started with, or that its permit is for.
	Noted *value.Variable
	// Pinned is a variable that has the Noted value while the child is halted.
	Pinned *value.Variable
}

// Cells are the offsets of a node's storage in a record, or 0 for what it lacks.
type Cells struct {
	// Running is what lasts from the node's start to its end. Saves have it in this order.
	Running []*Cell
	// Deadline is when the node's time is up.
	Deadline uint32
	// Progress counts runs or elements. Tried is a set of children, and Tally a [Tally].
	Progress, Tried, Tally uint32
	// Pick is the position of the chosen child, and Scores has a float for each child.
	Pick, Scores uint32
	// Held says whether the node holds a permit, and Call is its call. Neither shares its
	// place with another node, so both can be read in the record of an agent that has vanished.
	Held, Call uint32
	// Sent and Content hold the time and the value of the signal that the node has just taken.
	Sent, Content uint32

	// Counter is the stamp of a cooldown or the count of a limit.
	Counter *Cell
	// LastDraw is how long a cooldown with a range rests. It goes wherever the stamp does.
	LastDraw *Cell
	// Since is until when a guard keeps its test, or when a resumable was halted. Flag is
	// that test's result, or whether the resumable has been reset since its last tick.
	Since, Flag uint32
	// Bookmark names the child that was running when the Resumer was halted. Finished
	// says that the node had finished under its parallel by then.
	Bookmark, Finished uint32
}

// Tally counts the finished children of a parallel. Such a child has the
// parallel's own index as its cursor.
type Tally struct{ Successes, Failures uint16 }

// Traits say how a node behaves.
type Traits struct {
	// Rests says that the subtree can be running, and RestsBehind that a later sibling can.
	Rests, RestsBehind bool
	// Stays says that the node can give Running of its own accord, and so be a cursor.
	Stays bool
	// Shields says that an uninterruptible node may run in the subtree.
	Shields bool
	// Shield is the index of the nearest uninterruptible ancestor, or -1.
	Shield int32
	// CleansUp says that the node lies in the clean-up of a finally.
	CleansUp bool
	// Reenters says that the node may tick a child twice in one tick, and Delays that
	// it waits before it ticks any.
	Reenters, Delays bool
	// Remembers says that the node is the Resumer of those below it.
	Remembers bool
	// Decorates says that a patch which removes the node leaves its child running.
	Decorates bool
	Join      Join
}

// Join says how a node starts that a patch puts above one that is running.
type Join uint8

// The ways to join.
const (
	JoinAsItIs Join = iota
	// JoinNever is for a node whose start takes a tick.
	JoinNever
	// JoinDue has its deadline now, and JoinTiming its Amount from now.
	JoinDue
	JoinTiming
	JoinWithPermit
)

// Links lead to the other nodes that a node has to do with.
type Links struct {
	// Lanes holds the first node of each lane that this node opens.
	Lanes []*Node
	// Aside is the child that is ticked once in a lane of its own, and never stays running.
	Aside *Node
	// Preempt lists what is halted before this action starts, or any that this node calls.
	Preempt *Preemption
	// Bookmarks lists the nodes of the subtree that have one, as far as they share a Resumer.
	Bookmarks []*Node
	// Forgets lists the resumables that a reset clears, and Resets the keys of the cells.
	Forgets []*Node
	Resets  []value.Symbol
}

// Preemption names the siblings that an action halts before it starts: those
// under Parent that are not under Branch.
type Preemption struct {
	Parent, Branch *Node
	Outer          *Preemption
}

// Contains reports whether the node at index lies in n's subtree.
func (n *Node) Contains(index uint16) bool { return index >= n.Index && index < n.End }

// Subtree returns the cursors with which n is running.
func (n *Node) Subtree() Span { return Span{n.Index, n.End} }

// Here returns the cursor with which n itself gives Running.
func (n *Node) Here() Span { return Span{n.Index, n.Index + 1} }

// Descendants returns n's subtree without n.
func (n *Node) Descendants() Span { return Span{n.Index + 1, n.End} }

// Behind returns the subtrees of n's later siblings.
func (n *Node) Behind() Span { return Span{n.End, n.Parent.End} }

// PositionOf returns the position of the child whose subtree holds a descendant.
func (n *Node) PositionOf(descendant uint16) int {
	after, _ := slices.BinarySearchFunc(n.Children, int(descendant)+1, func(child *Node, index int) int { return int(child.Index) - index })
	return after - 1
}

// Opener returns the node that opens n's lane, or nil for the root's. Offsets
// alone cannot tell, since lanes share storage.
func (n *Node) Opener() *Node {
	for ; n.Parent != nil; n = n.Parent {
		if parent := n.Parent; parent.Lanes != nil && (parent.Aside == nil || n == parent.Aside) {
			return parent
		}
	}
	return nil
}

// RunningLanes returns the lanes of n that outlast a tick.
func (n *Node) RunningLanes() []*Node {
	if n.Aside != nil {
		return nil
	}
	return n.Lanes
}

// Range returns the ends of the node's range in order, for the agent with that record. A count is at least 1.
func (n *Node) Range(record unsafe.Pointer) (low, high int64) {
	least := int64(value.One(n.Drawn.Type == blob.TypeInt))
	a, b := max(n.Amount.Plain(record).Int(), least), max(n.Most.Plain(record).Int(), least)
	return min(a, b), max(a, b)
}

// CooldownLength returns how long a cooldown rests, for the agent with that record. It
// holds the last draw within its own range, since another node may have made that.
func (n *Node) CooldownLength(record unsafe.Pointer, lastDraw int64) int64 {
	if n.Drawn == nil {
		return n.Amount.Plain(record).Int()
	}
	low, high := n.Range(record)
	return min(max(lastDraw, low), high)
}

// CallSize is the room for a node's Call.
const CallSize = 16

// Accumulates reports whether a set reads a shared variable that it assigns. Agents
// then have to take turns, or all but one of their updates would be lost.
func (n *Node) Accumulates() bool {
	assigned := func(x *eval.Expr) bool {
		return x.Op == blob.OpVar && x.Variable.Shared != nil &&
			slices.ContainsFunc(n.Assignments, func(a Assignment) bool { return a.To == x.Variable })
	}
	return slices.ContainsFunc(n.Assignments, func(a Assignment) bool { return a.From.Any(assigned) })
}
