package savefile

import (
	"errors"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Call is what a run node has called. The record of one that was read lies in no pool.
type Call struct {
	vm.Frame
	// Retired says that a reload has replaced the callee.
	Retired bool
	// Calls are the callee's own, in the order of their nodes.
	Calls []Call
}

func (c *Call) tree() Tree { return Tree{Program: c.Program, Retired: c.Retired} }

func numberCallees(trees *numbering[Tree], calls []Call) {
	for i := range calls {
		trees.add(calls[i].tree())
		numberCallees(trees, calls[i].Calls)
	}
}

func writeCalls(w *writer, trees *numbering[Tree], calls []Call) (err error) {
	w.count(len(calls))
	for i := range calls {
		call := &calls[i]
		w.count(call.Node)
		w.count(trees.indexes[call.tree()])
		writeVariables(w, call.Program, call.Record)
		err = errors.Join(err, writePlace(w, call.Program, &vm.State{Node: call.Cursor}, call.Record))
		err = errors.Join(err, writeCalls(w, trees, call.Calls))
	}
	return err
}

// readCalls reads the calls of a caller at that depth, and drops those of which
// either tree has changed. The run node of a dropped call calls anew.
func (l *loader) readCalls(caller *savedTree, cursor uint16, record unsafe.Pointer, depth int) (calls []Call) {
	if l.version < 2 {
		return nil
	}
	previous := -1
	for range l.count() {
		node := int(l.upTo(vm.Nowhere))
		callee, ok := choose(l.reader, l.trees)
		if !ok || depth == vm.MaxCalls || node <= previous {
			l.fail(errMalformed)
			return nil
		}
		previous = node
		p := caller.version.Program
		if !caller.changed && (!p.Runs(cursor, record, node) || p.Tree.Node(node).Type != blob.KindRun) {
			l.fail(errMalformed)
			return nil
		}

		call := Call{Frame: vm.Frame{Program: callee.version.Program, Node: node}, Retired: callee.version.Retired}
		call.Record = call.NewRecord()
		l.readInto(call.Record, callee.variables)
		state := vm.State{Node: vm.Nowhere}
		l.readPlace(callee, &state, call.Record)
		if l.Err != nil {
			return nil
		}
		call.Cursor = state.Node
		call.Calls = l.readCalls(callee, call.Cursor, call.Record, depth+1)
		if !caller.changed && !callee.changed {
			calls = append(calls, call)
		}
	}
	return calls
}
