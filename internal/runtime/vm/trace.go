package vm

import (
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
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
	Result Status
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
	rest := &Trace{sketchy: t.sketchy}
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

// tracedCall returns the number of the call that the block is in.
func (b *Block) tracedCall() (number int) {
	for depth, lv := range b.levels[:b.depth] {
		callee := b.Program
		if depth+1 < b.depth {
			callee = b.levels[depth+1].Program
		}
		number = b.Trace.NumberOf(TracedCall{Call: number, Node: int(lv.node.index), Tree: callee.Tree})
	}
	return number
}

func (b *Block) enter(n *node, r Row) {
	t := b.Trace
	t.Visits = append(t.Visits, Visit{Call: b.tracedCall(), Node: int(n.index), Result: Running, Under: t.innermost()})
	t.open = append(t.open, len(t.Visits)-1)
	for _, trap := range b.Program.traps {
		if trap.node == n && !n.contains(r.Cursor()) {
			b.spring(trap, r)
		}
	}
}

func (b *Block) exit(n *node, r Row, result Status) {
	t := b.Trace
	at := t.innermost()
	t.open = t.open[:len(t.open)-1]
	visit := &t.Visits[at]
	visit.Result = result
	if visit.Reason == "" && !t.sketchy {
		visit.Reason = b.reason(n, r, at)
	}
	visit.Reason, visit.remarks = strings.TrimSuffix(visit.remarks+visit.Reason, "; "), ""
}

func (b *Block) traceHalt(n *node) {
	t := b.Trace
	t.Visits = append(t.Visits, Visit{Call: b.tracedCall(), Node: int(n.index), Under: t.innermost()})
}

// scored is also called without a trace, while a profile is taken.
func (t *Trace) scored(child *node, value float64) {
	if t != nil {
		t.Scores = append(t.Scores, TracedScore{Under: t.innermost(), Node: int(child.index), Value: value})
	}
}

// traceFault keeps a node's first fault, since a panic also leaves a leaf without a status.
func (b *Block) traceFault(n *node, cause error) {
	t, call := b.Trace, b.tracedCall()
	if !slices.ContainsFunc(t.Faults, func(f TracedFault) bool { return f.Call == call && f.Node == int(n.index) }) {
		t.Faults = append(t.Faults, TracedFault{Call: call, Node: int(n.index), Text: cause.Error(), After: len(t.Visits)})
	}
}

// forgetFaults keeps only so many. What a debugger reads must not be a fault of the game.
func (b *Block) forgetFaults(reported, traced int) {
	b.Faults, b.Trace.Faults = b.Faults[:reported], b.Trace.Faults[:traced]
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
