package sim

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/thicket/thicket/internal/runtime/vm"
)

// Fault is a failure of the game's code.
type Fault struct {
	Where string
	// Tree and Node are "" and -1 for a fault outside a tree.
	Tree   string
	Node   int
	Entity vm.Entity
	Cause  error
	Stack  []byte
}

// Unwrap returns the cause.
func (f *Fault) Unwrap() error { return f.Cause }

func (f *Fault) Error() string {
	text := fmt.Sprintf("%s, %s: %v", f.Where, f.Entity, f.Cause)
	if f.Stack != nil {
		text += "\n" + string(f.Stack)
	}
	return text
}

// maxFaults bounds the report of a frame in which everything goes wrong.
const maxFaults = 16

func (s *System) report(f *Fault) {
	same := slices.IndexFunc(s.faults, func(other *Fault) bool { return other.Where == f.Where })
	switch {
	case same < 0 && len(s.faults) < maxFaults:
		s.faults = append(s.faults, f)
	case same >= 0 && f.Entity.ID < s.faults[same].Entity.ID:
		s.faults[same] = f
	}
}

// reportHook implements [body.Reporter].
func reportHook(a vm.Agent, where string, cause any) {
	w := workerOf(a.Block)
	if trace := cmp.Or(w.Trace, w.system.debug.probes.traces[a.State().Owner]); trace != nil {
		text := where + ": " + vm.PanicError(cause).Error()
		trace.Faults = append(trace.Faults, vm.TracedFault{Node: -1, Text: text, After: len(trace.Visits)})
	}
	// Keeping the lowest entity makes the report the same for any number of workers.
	e, same := a.State().Owner, slices.IndexFunc(w.hookFaults, func(f *Fault) bool { return f.Where == where })
	if same < 0 && len(w.hookFaults) < maxFaults {
		same, w.hookFaults = len(w.hookFaults), append(w.hookFaults, nil)
	} else if same < 0 || e.ID >= w.hookFaults[same].Entity.ID {
		return
	}
	w.hookFaults[same] = &Fault{Where: where, Node: -1, Entity: e, Cause: vm.PanicError(cause), Stack: debug.Stack()}
}

var errReleased = errors.New("its tree has been released, so it is left without one")

func (s *System) gatherFaults() {
	for _, w := range s.workers {
		for _, f := range w.Faults {
			s.report(&Fault{
				Where: vm.Where(f.Program.Tree, f.Node), Tree: f.Program.Tree.Name(), Node: f.Node,
				Entity: f.Entity, Cause: f.Cause, Stack: f.Stack,
			})
		}
		for _, f := range w.hookFaults {
			s.report(f)
		}
		if w.stray.ID != 0 {
			s.report(&Fault{Where: "a new agent", Node: -1, Entity: w.stray, Cause: errReleased})
		}
		w.Faults, w.hookFaults, w.stray = nil, nil, vm.Entity{}
	}
}

// faultsAnd is takeFaults with another error, which may be nil, before them.
func (s *System) faultsAnd(err error) error {
	if err == nil {
		return s.takeFaults()
	}
	return errors.Join(err, s.takeFaults())
}

// takeFaults returns the faults since the last call as one error, or nil.
func (s *System) takeFaults() error {
	s.gatherFaults()
	if len(s.faults) == 0 {
		return nil
	}
	slices.SortStableFunc(s.faults, func(a, b *Fault) int { return cmp.Or(cmp.Compare(a.Tree, b.Tree), a.Node-b.Node) })
	all := make([]error, len(s.faults))
	for i, f := range s.faults {
		all[i] = f
		if s.publish != nil {
			all[i] = s.publish(f)
			if s.debug.faultObserver != nil {
				s.debug.faultObserver(f)
			}
		}
	}
	s.faults = nil
	return errors.Join(all...)
}
