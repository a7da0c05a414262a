package engine

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/thicket/thicket/blob"
)

// NodeProfile counts what one node has cost, its children included.
type NodeProfile struct {
	Ticks, Successes, Failures, Nanoseconds atomic.Int64
}

// Trace records what happens to one row of a block.
type Trace struct {
	// Index is the row's.
	Index int
	// Next is another trace in the same block, or nil.
	Next *Trace
	// Tree is what the visits refer to.
	Tree   *blob.Tree
	Visits []Visit
}

// Visit is one tick or halt of a node.
type Visit struct {
	Node int
	// Result is 0 for a halt.
	Result Status
	Reason string
}

// observe is visit with traces, a profile or both.
func (b *Block) observe(trace *Trace, o *op, rows []Row, s, f *list) {
	if trace == nil {
		b.measure(o, rows, s, f)
		return
	}
	at := trace.find(rows)
	if at < 0 {
		b.observe(trace.Next, o, rows, s, f)
		return
	}
	r, succeeded, failed, visit := rows[at], s.n, f.n, len(trace.Visits)
	trace.Tree, trace.Visits = b.Program.Tree, append(trace.Visits, Visit{Node: int(o.index), Result: Running})
	b.observe(trace.Next, o, rows, s, f)

	v := &trace.Visits[visit]
	if trace.find(s.since(succeeded)) >= 0 {
		v.Result = Success
	} else if trace.find(f.since(failed)) >= 0 {
		v.Result = Failure
	}
	if v.Reason == "" {
		v.Reason = b.reason(o, r, v.Result, trace.Visits[visit+1:])
	}
}

func (b *Block) measure(o *op, rows []Row, s, f *list) {
	if b.Program.Profile == nil {
		b.visit(o, rows, s, f)
		return
	}
	succeeded, failed, start := s.n, f.n, time.Now()
	b.visit(o, rows, s, f)
	node := &b.Program.Profile[o.index]
	node.Nanoseconds.Add(int64(time.Since(start)))
	node.Ticks.Add(int64(len(rows)))
	node.Successes.Add(int64(s.n - succeeded))
	node.Failures.Add(int64(f.n - failed))
}

func (t *Trace) find(rows []Row) int {
	return slices.IndexFunc(rows, func(r Row) bool { return r.Index() == t.Index })
}

func (t *Trace) halted(o *op, r Row) {
	for ; t != nil; t = t.Next {
		if r.Index() == t.Index {
			t.Visits = append(t.Visits, Visit{Node: int(o.index)})
		}
	}
}

func (t *Trace) explain(o *op, r Row, reason string) {
	for ; t != nil; t = t.Next {
		for i := len(t.Visits) - 1; i >= 0 && r.Index() == t.Index; i-- {
			if t.Visits[i].Node == int(o.index) {
				t.Visits[i].Reason = reason
				break
			}
		}
	}
}

// Traced reports whether the agent is being recorded.
func (a Agent) Traced() bool {
	t := a.Block.Trace
	for t != nil && t.Index != a.Row.Index() {
		t = t.Next
	}
	return t != nil
}

// Explain gives the reason for the current leaf's result, if the agent is traced.
func (a Agent) Explain(reason string) {
	if b := a.Block; b.Trace != nil && b.op != nil {
		b.Trace.explain(b.op, a.Row, reason)
	}
}
