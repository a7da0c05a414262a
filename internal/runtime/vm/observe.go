package vm

import (
	"sync/atomic"
	"time"
)

// NodeProfile counts what one node has cost. The time leaves out its children's.
type NodeProfile struct {
	Ticks, Successes, Failures, Nanoseconds atomic.Int64
}

// observe changes over to the code with marks.
func (b *Block) observe() {
	if b.depth == 0 {
		b.code = b.Program.observed()
	} else {
		b.code = b.Program.calledObserved()
	}
	if b.Program.Profile != nil {
		b.stopwatch.last = time.Now()
	}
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
	switch {
	case b.Trace == nil:
	case result == 0:
		b.enter(n, r)
	default:
		b.exit(n, r, result)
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
