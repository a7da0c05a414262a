package engine

import (
	"slices"
	"sync/atomic"
	"time"
)

// NodeProfile counts what one node has cost, its children included.
type NodeProfile struct {
	Ticks, Successes, Failures, Nanoseconds atomic.Int64
}

// Trace records what happens to one row of a block.
type Trace struct {
	// Index is the row's.
	Index  int
	Visits []Visit
}

// Visit is one tick or halt of a node.
type Visit struct {
	Node int
	// Result is 0 for a halt.
	Result Status
	Reason string
}

// observe is visit with a trace, a profile or both.
func (b *Block) observe(o *op, rows []Row, s, f *list) {
	succeeded, failed, visit := s.n, f.n, -1
	trace := b.Trace
	var traced Row
	if trace != nil {
		if at := trace.find(rows); at >= 0 {
			visit, traced = len(trace.Visits), rows[at]
			trace.Visits = append(trace.Visits, Visit{Node: int(o.index), Result: Running})
		}
	}

	if profile := b.Program.Profile; profile == nil {
		b.visit(o, rows, s, f)
	} else {
		start := time.Now()
		b.visit(o, rows, s, f)
		node := &profile[o.index]
		node.Nanoseconds.Add(int64(time.Since(start)))
		node.Ticks.Add(int64(len(rows)))
		node.Successes.Add(int64(s.n - succeeded))
		node.Failures.Add(int64(f.n - failed))
	}

	if visit >= 0 {
		v := &trace.Visits[visit]
		if trace.find(s.since(succeeded)) >= 0 {
			v.Result = Success
		} else if trace.find(f.since(failed)) >= 0 {
			v.Result = Failure
		}
		if v.Reason == "" {
			v.Reason = b.reason(o, traced, v.Result, trace.Visits[visit+1:])
		}
	}
}

func (t *Trace) find(rows []Row) int {
	return slices.IndexFunc(rows, func(r Row) bool { return r.Index() == t.Index })
}

func (t *Trace) halted(o *op, r Row) {
	if r.Index() == t.Index {
		t.Visits = append(t.Visits, Visit{Node: int(o.index)})
	}
}

func (t *Trace) explain(o *op, r Row, reason string) {
	if r.Index() != t.Index {
		return
	}
	for i := len(t.Visits) - 1; i >= 0; i-- {
		if t.Visits[i].Node == int(o.index) {
			t.Visits[i].Reason = reason
			return
		}
	}
}

// Traced reports whether the agent is being recorded.
func (a Agent) Traced() bool { return a.Block.Trace != nil && a.Block.Trace.Index == a.Row.Index() }

// Explain gives the reason for the current leaf's result, if the agent is traced.
func (a Agent) Explain(reason string) {
	if b := a.Block; b.Trace != nil && b.op != nil {
		b.Trace.explain(b.op, a.Row, reason)
	}
}
