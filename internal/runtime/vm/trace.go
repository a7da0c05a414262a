package vm

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Trace records what happens to one agent: its tick, and the halts around that.
type Trace struct {
	// Tree is the agent's own.
	Tree   *blob.Tree
	Ticked bool
	// Calls are those that the rest refers to. A Call counts them from 1, and is 0 for the agent's own tree.
	Calls []TracedCall
	// Visits are in the order in which they began.
	Visits []Visit
	Scores []TracedScore
	Faults []TracedFault
	// Left are the nodes that were halted in trees that the agent has left since its last frame.
	Left []LeftNode

	// open holds the positions of the visits that have no result yet.
	open []int
	// sketchy leaves out the reasons, which cost far more than the rest.
	sketchy bool
	// caught says that a trap holds the trace.
	caught bool
}

// Visit is one tick or halt of a node.
type Visit struct {
	Call, Node int
	// Result is 0 for a halt.
	Result value.Status
	Reason string
	// Under is the position of the innermost visit that was going on, or -1: a
	// tick's parent, or what caused a halt.
	Under int

	// remarks will precede the reason.
	remarks string
}

// TracedCall is a run node with the tree that it has called.
type TracedCall struct {
	Call, Node int
	Tree       *blob.Tree
}

// LeftNode is a node of a former tree.
type LeftNode struct {
	Tree *blob.Tree
	Node int
}

// TracedScore is what the utility node of the visit Under made of a child.
type TracedScore struct {
	Under, Node int
	Value       float64
}

// TracedFault is a fault of the agent. Outside any tree, Node is -1.
type TracedFault struct {
	Call, Node int
	Text       string
	// After is the number of visits that had begun.
	After int
}

// Reset empties the trace.
func (t *Trace) Reset() {
	*t = Trace{Calls: t.Calls[:0], Visits: t.Visits[:0], Scores: t.Scores[:0], Faults: t.Faults[:0], open: t.open[:0]}
}

// WithoutNodes returns what is left of the trace for an agent that has another tree by now.
func (t *Trace) WithoutNodes() *Trace {
	rest := &Trace{sketchy: t.sketchy, Left: slices.Clone(t.Left)}
	for _, v := range t.Visits {
		if halt := (LeftNode{Tree: t.Tree, Node: v.Node}); v.Result == 0 {
			if v.Call > 0 {
				halt.Tree = t.Calls[v.Call-1].Tree
			}
			rest.Left = append(rest.Left, halt)
		}
	}
	for _, fault := range t.Faults {
		rest.Faults = append(rest.Faults, TracedFault{Node: -1, Text: fault.Text})
	}
	return rest
}

// begin comes before a tick, and before a halt from outside.
func (t *Trace) begin(tree *blob.Tree) {
	if t.Tree != nil && t.Tree != tree {
		*t = *t.WithoutNodes()
	}
	t.Tree = tree
}

func (t *Trace) innermost() int {
	if len(t.open) == 0 {
		return -1
	}
	return t.open[len(t.open)-1]
}

// NumberOf returns a call's number, and gives it one if need be.
func (t *Trace) NumberOf(call TracedCall) int {
	i := slices.Index(t.Calls, call)
	if i < 0 {
		i, t.Calls = len(t.Calls), append(t.Calls, call)
	}
	return i + 1
}

// scored is also called without a trace.
func (t *Trace) scored(child *program.Node, score float64) {
	if t != nil {
		t.Scores = append(t.Scores, TracedScore{Under: t.innermost(), Node: int(child.Index), Value: score})
	}
}

// explain gives the reason for the result of a node that is being ticked.
func (t *Trace) explain(node uint16, reason string) {
	if at := t.innermost(); at >= 0 && t.Visits[at].Node == int(node) {
		t.Visits[at].Reason = reason
	}
}

// Traced reports whether the agent is being recorded with its reasons.
func (a Agent) Traced() bool { return a.Block.Trace != nil && !a.Block.Trace.sketchy }

// Explain gives the reason for the current leaf's result, if the agent is traced.
func (a Agent) Explain(reason string) {
	if t := a.Block.Trace; t != nil && a.Call.leaf != nil {
		t.explain(a.Call.leaf.index, reason)
	}
}
