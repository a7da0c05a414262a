package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/savefile"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// This file follows an agent into the trees that its run nodes have called.

// versionOf returns the version that has a program.
func versionOf(p *vm.Program) *version { return p.Host.(*version) }

// haltCalls halts the agent's calls of the programs that match, between frames.
// Their run nodes call anew in its next tick.
func (a agent) haltCalls(match func(*vm.Program) bool) {
	if !a.AnyFrame(a.record(), func(f vm.Frame) bool { return match(f.Program) }) {
		return
	}
	a.wake()
	w := a.system.focus(a.state.Owner)
	defer a.system.unfocus()
	w.Trace = a.system.debug.probes.traces[a.state.Owner]
	w.HaltCalls(a.Program, match)
	w.Trace = nil
}

// calls returns the number of calls of a tree that are going on, in any version.
func (s *System) calls(t *Tree) (n int) {
	for _, v := range s.versionsOf(t) {
		n += v.Frames.Used()
	}
	return n
}

// CallsUsed returns the number of calls that are going on.
func (s *System) CallsUsed() (n int) {
	for v := range s.eachVersion {
		n += v.Frames.Used()
	}
	return n
}

// savedCalls lists the calls of a record's running nodes.
func savedCalls(p *vm.Program, cursor uint16, record unsafe.Pointer) (calls []savefile.Call) {
	p.EachFrame(record, func(f vm.Frame) {
		if p.Runs(cursor, record, f.Node) {
			retired := versionOf(f.Program).retired()
			calls = append(calls, savefile.Call{Frame: f, Retired: retired, Calls: savedCalls(f.Program, f.Cursor, f.Record)})
		}
	})
	return calls
}

// placeCalls gives a record the calls that were read for it.
func placeCalls(p *vm.Program, record unsafe.Pointer, calls []savefile.Call) {
	for _, call := range calls {
		placeCalls(call.Program, p.PlaceFrame(record, call.Frame), call.Calls)
	}
}
