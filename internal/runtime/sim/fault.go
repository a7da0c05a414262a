package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Fault is a failure of the game's code.
type Fault struct {
	Where string
	// Tree and Node are "" and -1 for a fault outside a tree.
	Tree string
	Node int
	// Entity is the first one affected, and Count says how many times it happened.
	Entity value.Entity
	Count  int
	Cause  error
	Stack  []byte
}

// Unwrap returns the cause.
func (f *Fault) Unwrap() error { return f.Cause }

func (f *Fault) Error() string {
	text := fmt.Sprintf("%s, %s: %v", f.Where, f.Entity, f.Cause)
	if f.Count > 1 {
		text += fmt.Sprintf(" (%d times)", f.Count)
	}
	if f.Stack != nil {
		text += "\n" + string(f.Stack)
	}
	return text
}

// faultReport collects the faults until the game is told.
type faultReport struct {
	// log holds those that happen outside a worker.
	log     vm.FaultLog
	publish func(*Fault) error
}

func (fr *faultReport) note(where string, e value.Entity, cause error) {
	noteFault(&fr.log, where, e, cause)
}

func noteFault(log *vm.FaultLog, where string, e value.Entity, cause error) {
	log.Note(vm.Place{Name: where}, e, 1).Cause = cause
}

// reportHook implements [body.Reporter].
func (s *System) reportHook(a vm.Agent, where string, cause any) {
	e := a.State().Owner
	if trace := cmp.Or(a.Block.Trace, s.probes.traces[e]); trace != nil {
		text := where + ": " + value.PanicError(cause).Error()
		trace.Faults = append(trace.Faults, vm.TracedFault{Node: -1, Text: text, After: len(trace.Visits)})
	}
	a.Block.Faults.Panicked(vm.Place{Name: where}, e, cause, 1, s.world)
}

// gather moves the workers' faults to the log.
func (fr *faultReport) gather(s *System) {
	for _, w := range s.crew.workers {
		if w.Faults.All == nil {
			continue
		}
		for _, f := range w.Faults.All {
			if all := fr.log.Note(f.Place, f.Entity, f.Count); all.Cause == nil {
				all.Cause, all.Stack = f.Cause, f.Stack
			}
		}
		w.Faults.Reset()
	}
}

func faultOf(f *vm.Fault) *Fault {
	fault := &Fault{Where: f.Name, Node: -1, Entity: f.Entity, Count: f.Count, Cause: f.Cause, Stack: f.Stack}
	if f.Tree != nil {
		baked := f.Tree.Tree
		fault.Where, fault.Tree, fault.Node = program.Where(baked, f.Node), baked.Name(), f.Node
	}
	// The ECS's own advice, which is long, is for those who hold the query.
	if f.Stack != nil && strings.Contains(f.Cause.Error(), "a locked world") {
		fault.Cause = lockedError{f.Cause}
	}
	return fault
}

type lockedError struct{ error }

func (e lockedError) Unwrap() error { return e.error }

func (lockedError) Error() string {
	return "it tried to create, remove or reshape an entity in a locked world; in a leaf or hook use a.Despawn, bt.Edit or a spawner"
}

// take returns first, which may be nil, and the faults since the last call as one error, or nil.
func (fr *faultReport) take(s *System, first error) error {
	if fr.gather(s); fr.log.All == nil {
		return first
	}
	var faults []*Fault
	for _, f := range fr.log.All {
		faults = append(faults, faultOf(f))
		s.stats.Faults += f.Count
	}
	fr.log.Reset()
	slices.SortStableFunc(faults, func(a, b *Fault) int { return cmp.Or(cmp.Compare(a.Tree, b.Tree), a.Node-b.Node) })
	if len(faults) > vm.MaxStacks {
		rest := faults[vm.MaxStacks:]
		more := &Fault{Where: fmt.Sprintf("%d more places", len(rest)), Node: -1, Entity: rest[0].Entity}
		for _, f := range rest {
			more.Count += f.Count
		}
		more.Cause = fmt.Errorf("the first is %s: %w", rest[0].Where, rest[0].Cause)
		faults = append(faults[:vm.MaxStacks], more)
	}
	all := []error{first}
	for _, f := range faults {
		if s.faultObserver != nil {
			s.faultObserver(f)
		}
		if fr.publish == nil {
			all = append(all, f)
		} else {
			all = append(all, fr.publish(f))
		}
	}
	return errors.Join(all...)
}
