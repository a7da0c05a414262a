package vm

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
)

// NodeProfile counts what one node has cost. The time leaves out its children's.
type NodeProfile struct {
	Ticks, Successes, Failures, Nanoseconds atomic.Int64
}

// observer is a block as it feeds a trace, a trap or a profile.
type observer struct{ b *Block }

// mark runs an opMark for one row.
func (o observer) mark(in *instruction, r Row) {
	n, result := &o.b.scope.tree.Nodes[in.node], value.Status(in.other)
	if o.b.scope.tree.Profile != nil {
		o.count(in, 1)
		if result != 0 {
			o.charge(n.Index)
		} else if n.Parent != nil {
			o.charge(n.Parent.Index)
		}
	}
	switch {
	case o.b.Trace == nil:
	case result == 0:
		o.enter(n, r)
	default:
		o.exit(n, r, result)
	}
}

// count enters rows that pass a mark in the profile.
func (o observer) count(in *instruction, rows int) {
	switch profile := &o.b.scope.tree.Profile[in.node]; value.Status(in.other) {
	case 0:
		profile.Ticks.Add(int64(rows))
	case value.Success:
		profile.Successes.Add(int64(rows))
	case value.Failure:
		profile.Failures.Add(int64(rows))
	}
}

// charge gives a node the time since the last charge.
func (o observer) charge(node uint16) {
	elapsed := time.Since(o.b.lap)
	o.b.lap = o.b.lap.Add(elapsed)
	o.b.scope.tree.Profile[node].Nanoseconds.Add(int64(elapsed))
}

// call returns the number that the trace has for the call that the block is in.
func (o observer) call() (number int) {
	b := o.b
	for depth, lv := range b.levels[:b.depth] {
		callee := b.scope.tree
		if depth+1 < b.depth {
			callee = b.levels[depth+1].scope.tree
		}
		number = b.Trace.NumberOf(TracedCall{Call: number, Node: int(lv.node.Index), Tree: callee.Tree})
	}
	return number
}

func (o observer) enter(n *program.Node, r Row) {
	t := o.b.Trace
	t.Visits = append(t.Visits, Visit{Call: o.call(), Node: int(n.Index), Result: value.Running, Under: t.innermost()})
	t.open = append(t.open, len(t.Visits)-1)
	for _, trap := range o.b.scope.tree.traps {
		if trap.node == n && !n.Contains(r.Cursor()) {
			o.spring(trap, r)
		}
	}
}

func (o observer) exit(n *program.Node, r Row, result value.Status) {
	t := o.b.Trace
	at := t.innermost()
	t.open = t.open[:len(t.open)-1]
	visit := &t.Visits[at]
	visit.Result = result
	if visit.Reason == "" && !t.sketchy {
		visit.Reason = o.reason(n, r, at)
	}
	visit.Reason, visit.remarks = strings.TrimSuffix(visit.remarks+visit.Reason, "; "), ""
}

func (o observer) halted(n *program.Node) {
	t := o.b.Trace
	t.Visits = append(t.Visits, Visit{Call: o.call(), Node: int(n.Index), Under: t.innermost()})
}

// faulted keeps a node's first fault.
func (o observer) faulted(n *program.Node, cause error) {
	t, call := o.b.Trace, o.call()
	if !slices.ContainsFunc(t.Faults, func(f TracedFault) bool { return f.Call == call && f.Node == int(n.Index) }) {
		t.Faults = append(t.Faults, TracedFault{Call: call, Node: int(n.Index), Text: cause.Error(), After: len(t.Visits)})
	}
}

// mute keeps what a debugger reads from being a fault of the game, until its result is called.
func (o observer) mute() (unmute func()) {
	o.b.Faults.muted = true
	return func() { o.b.Faults.muted = false }
}
