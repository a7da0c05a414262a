package intent

import (
	"time"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// progress is an intent node's memory. It holds a number of 48 bits, which tells the
// node's latest run from the others.
type progress struct {
	// low has the number's low bits.
	low, _ uint32
	// rest has the status in its low byte, takenBit, the number's high bits in the
	// next 16, and in its high half the shift of [ShiftTickets].
	rest uint64
}

var runShape = value.Shape{Size: 16, Align: 8, Fields: []value.Field{{Size: 4}, {Offset: 8, Size: 8}}}

const takenBit = 1 << 8

func (p *progress) number() uint64                { return uint64(uint16(p.rest>>16))<<32 | uint64(p.low) }
func (p *progress) status() value.Status          { return value.Status(p.rest) }
func (p *progress) setStatus(status value.Status) { p.rest = p.rest&^0xFF | uint64(status) }
func (p *progress) pending() bool                 { return p.status() == value.Running }

// start numbers a run by its frame, which holds across reloads and other trees.
// An imported agent's numbers may be ahead of the frame, and then count on.
func (p *progress) start(frame uint64) {
	number := max(frame, p.number()+1)
	*p = progress{low: uint32(number), rest: uint64(uint16(number>>32))<<16 | uint64(value.Running)}
}

// Run is a run of an intent that waits for a report, until its agent is changed.
type Run struct {
	Leaf   *vm.Leaf
	Record unsafe.Pointer
	// path tells the calls of an agent apart, and is 0 in its own tree.
	path uint16
}

func (r Run) progress() *progress { return value.Within[progress](r.Record, r.Leaf.MemoryOffset) }

// Ticket tells the run from the agent's others.
func (r Run) Ticket() uint64 {
	p := r.progress()
	return (uint64(r.path)^p.rest>>48)<<48 ^ p.number()<<16 ^ uint64(r.Leaf.Node().Index^uint16(p.rest>>32))
}

// Taken reports whether a system has taken the run.
func (r Run) Taken() bool { return r.progress().rest&takenBit != 0 }

// Fill writes the run's parameters, with the current values of their variables, into
// a copy of their struct. Each Var there then belongs to the run.
func (r Run) Fill(params unsafe.Pointer) {
	_ = r.Leaf.Params.Fill(params, r.Record) // the tick has reported a value that does not convert
	for _, offset := range r.Leaf.Params.Vars {
		(*bind.Ref)(unsafe.Add(params, offset)).Run = r.Ticket()
	}
}

func pathInto(path uint16, c vm.Call) uint16 { return path*251 + uint16(c.Node) + 1 }

// Find returns the first waiting run that matches, in an agent's record or in its calls.
func Find(t *vm.Tree, record unsafe.Pointer, match func(Run) bool) (Run, bool) {
	return find(t, record, 0, match)
}

func find(t *vm.Tree, record unsafe.Pointer, path uint16, match func(Run) bool) (Run, bool) {
	for _, leaf := range t.Intents {
		if run := (Run{Leaf: leaf, Record: record, path: path}); run.progress().pending() && match(run) {
			return run, true
		}
	}
	for _, n := range t.Runs {
		if c, ok := t.CallAt(n, record); ok {
			if run, ok := find(c.Tree, c.Record, pathInto(path, c), match); ok {
				return run, true
			}
		}
	}
	return Run{}, false
}

// Each calls fn with every waiting run of an agent.
func Each(t *vm.Tree, record unsafe.Pointer, fn func(Run)) {
	Find(t, record, func(run Run) bool {
		fn(run)
		return false
	})
}

// OfferAgain lets systems take an agent's waiting runs anew.
func OfferAgain(t *vm.Tree, record unsafe.Pointer) {
	Each(t, record, func(run Run) { run.progress().rest &^= takenBit })
}

// ShiftTickets comes before and after a migration. A ticket holds the path and the
// node of its run, and the run's shift cancels the change in them.
func ShiftTickets(t *vm.Tree, record unsafe.Pointer) { shiftTickets(t, record, 0) }

func shiftTickets(t *vm.Tree, record unsafe.Pointer, path uint16) {
	for _, leaf := range t.Intents {
		if p := (Run{Leaf: leaf, Record: record}).progress(); p.status() != 0 {
			p.rest ^= uint64(path)<<48 | uint64(leaf.Node().Index)<<32
		}
	}
	t.EachCall(record, func(c vm.Call) { shiftTickets(c.Tree, c.Record, pathInto(path, c)) })
}

// Age returns how much of the agent's own time the run has waited. It is 0 if a save did not say.
func (r Run) Age(now int64) time.Duration {
	if started := *value.Within[int64](r.Record, r.Leaf.Node().Leaf.Asked); started != value.Never {
		return time.Duration(now - started)
	}
	return 0
}
