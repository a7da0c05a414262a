package engine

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
	Tree *blob.Tree
	Node int
	// Result is 0 for a halt.
	Result Status
	Reason string
	// Under is the position of the innermost visit that was going on, or -1: a
	// tick's parent, or what caused a halt.
	Under int

	// remarks will precede the reason.
	remarks string
}

// TracedScore is what the utility node of the visit Under made of a child.
type TracedScore struct {
	Under, Node int
	Value       float64
}

// TracedFault is a fault of the agent. Outside any tree, Tree is nil and Node -1.
type TracedFault struct {
	Tree *blob.Tree
	Node int
	Text string
	// After is the number of visits that had begun.
	After int
}

// Reset empties the trace.
func (t *Trace) Reset() {
	*t = Trace{Visits: t.Visits[:0], Scores: t.Scores[:0], Faults: t.Faults[:0], open: t.open[:0]}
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

func (b *Block) enter(n *node, r Row) {
	t := b.Trace
	t.Visits = append(t.Visits, Visit{Tree: b.Program.Tree, Node: int(n.index), Result: Running, Under: t.innermost()})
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
		visit.Reason = b.reason(n, r, result, t.Visits[at+1:])
	}
	visit.Reason, visit.remarks = strings.TrimSuffix(visit.remarks+visit.Reason, "; "), ""
}

func (t *Trace) halted(p *Program, n *node) {
	t.Visits = append(t.Visits, Visit{Tree: p.Tree, Node: int(n.index), Under: t.innermost()})
}

// scored is also called without a trace, while a profile is taken.
func (t *Trace) scored(child *node, value float64) {
	if t != nil {
		t.Scores = append(t.Scores, TracedScore{Under: t.innermost(), Node: int(child.index), Value: value})
	}
}

// faulted keeps a node's first fault, since a panic also leaves a leaf without a status.
func (t *Trace) faulted(p *Program, n *node, cause error) {
	if !slices.ContainsFunc(t.Faults, func(f TracedFault) bool { return f.Tree == p.Tree && f.Node == int(n.index) }) {
		t.Faults = append(t.Faults, TracedFault{Tree: p.Tree, Node: int(n.index), Text: cause.Error(), After: len(t.Visits)})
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
