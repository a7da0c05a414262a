package engine

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/thicket/thicket/blob"
)

// NodeProfile counts what one node has cost. The time leaves out its children's.
type NodeProfile struct {
	Ticks, Successes, Failures, Nanoseconds atomic.Int64
}

// Trace records what happens to one agent.
type Trace struct {
	// Tree is what the visits refer to.
	Tree   *blob.Tree
	Visits []Visit
	// open holds the positions of the visits that have no result yet.
	open []int
}

// Visit is one tick or halt of a node.
type Visit struct {
	Node int
	// Result is 0 for a halt.
	Result Status
	Reason string
}

// observe changes over to the code with marks.
func (b *Block) observe() {
	b.code = b.Program.observed()
	b.stopwatch.last = time.Now()
}

// mark runs an opMark for one row.
func (b *Block) mark(in *instruction, r Row) {
	n, result := &b.Program.nodes[in.node], Status(in.other)
	if b.Program.Profile != nil {
		b.count(in, 1)
		if result != 0 {
			b.lap(n.index)
		} else if n.parent != nil {
			b.lap(n.parent.index)
		}
	}
	switch t := b.Trace; {
	case t == nil:
	case result == 0:
		t.Tree = b.Program.Tree
		t.open = append(t.open, len(t.Visits))
		t.Visits = append(t.Visits, Visit{Node: int(n.index), Result: Running})
	default:
		at := t.open[len(t.open)-1]
		t.open = t.open[:len(t.open)-1]
		visit := &t.Visits[at]
		visit.Result = result
		if visit.Reason == "" {
			visit.Reason = b.reason(n, r, result, t.Visits[at+1:])
		}
	}
}

// count enters rows that pass a mark in the profile.
func (b *Block) count(in *instruction, rows int) {
	switch profile := &b.Program.Profile[in.node]; Status(in.other) {
	case 0:
		profile.Ticks.Add(int64(rows))
	case Success:
		profile.Successes.Add(int64(rows))
	case Failure:
		profile.Failures.Add(int64(rows))
	}
}

type stopwatch struct{ last time.Time }

// lap charges the time since the last lap to a node.
func (b *Block) lap(node uint16) {
	elapsed := time.Since(b.stopwatch.last)
	b.stopwatch.last = b.stopwatch.last.Add(elapsed)
	b.Program.Profile[node].Nanoseconds.Add(int64(elapsed))
}

func (t *Trace) halted(n *node) { t.Visits = append(t.Visits, Visit{Node: int(n.index)}) }

// explain gives the reason for a node's latest visit.
func (t *Trace) explain(node uint16, reason string) {
	for i, visit := range slices.Backward(t.Visits) {
		if visit.Node == int(node) {
			t.Visits[i].Reason = reason
			return
		}
	}
}

// Traced reports whether the agent is being recorded.
func (a Agent) Traced() bool { return a.Block.Trace != nil }

// Explain gives the reason for the current leaf's result, if the agent is traced.
func (a Agent) Explain(reason string) {
	if a.Traced() {
		a.Block.Trace.explain(a.Call.leaf.index, reason)
	}
}
