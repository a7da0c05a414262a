package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// A query that the game's code leaves open locks the world for good. To name the
// leaf, its first calls are audited: the world's locks are counted before and
// after each. Later calls cost nothing, and then only a panic points at it.

// auditedCalls is the number of calls for which a leaf is audited, unless the
// system is being profiled.
const auditedCalls = 256

// auditedNodes is the most nodes of one leaf that are audited at a time.
const auditedNodes = 1024

// queryAuditor implements [vm.Auditor] for all nodes that call one leaf.
type queryAuditor struct {
	system *System
	leaf   string
	calls  int
	// audited holds the nodes that it is around.
	audited []*vm.Leaf
}

func (a *queryAuditor) Before() int { return a.system.world.Locks() }

func (a *queryAuditor) After(locks int) {
	if r := a.system.registry; r.World.Locks() > locks && r.culprit == "" {
		r.culprit = fmt.Sprintf("the leaf %q", a.leaf)
	}
	a.calls = min(a.calls+1, auditedCalls)
	if a.calls == auditedCalls && !a.system.profiling {
		a.end()
	}
}

// unnamedLeaf stands for a leaf that no audit has caught.
const unnamedLeaf = "a leaf (SetProfiling(true) on a system with one worker finds its name)"

// conclude applies the commands of code that has run in a world that was unlocked
// before, and returns its faults. If that code has left a query open, they wait.
func (s *System) conclude(suspect string) error {
	r := s.registry
	if !r.World.Locked() {
		r.culprit, suspect = "", "the handler of a command"
		s.Commands.Apply()
	}
	if !r.World.Locked() {
		return nil
	}
	if r.culprit == "" {
		r.culprit = suspect
		s.faults.gather(s)
		if i := slices.IndexFunc(s.faults.log.All, func(f *vm.Fault) bool { return f.Stack != nil }); i >= 0 {
			f := faultOf(s.faults.log.All[i])
			cause, _, _ := strings.Cut(f.Cause.Error(), "\n")
			r.culprit = fmt.Sprintf("probably the code that panicked at %s (%s)", f.Where, cause)
		}
	}
	return r.checkUnlocked()
}

var errLocked = errors.New("thicket: the world is locked by an open query")

func (r *Registry) checkUnlocked() error {
	switch {
	case !r.World.Locked():
		r.culprit = ""
		return nil
	case r.culprit == "":
		return errLocked
	}
	return fmt.Errorf("%w, left open by %s; in a leaf, go over entities with Finder.Each", errLocked, r.culprit)
}

// audits holds a system's auditors, by the name of their leaf.
type audits struct {
	system *System
	byLeaf map[string]*queryAuditor
	active bool
}

func (as *audits) begin(v *trees.Version) {
	if as.byLeaf == nil {
		as.byLeaf = map[string]*queryAuditor{}
	}
	for i, leaf := range v.Code {
		name := v.Leaves[i].Name
		if as.byLeaf[name] == nil {
			as.byLeaf[name] = &queryAuditor{system: as.system, leaf: name}
		}
		// A leaf that is never called must not keep old versions alive.
		if a := as.byLeaf[name]; (a.calls < auditedCalls && len(a.audited) < auditedNodes) || as.system.profiling {
			leaf.Audit(a)
			a.audited, as.active = append(a.audited, leaf), true
		}
	}
}

// endAll must come before workers run side by side.
func (as *audits) endAll() {
	if !as.active {
		return
	}
	as.active = false
	for _, a := range as.byLeaf {
		a.end()
	}
}

func (a *queryAuditor) end() {
	for _, leaf := range a.audited {
		leaf.EndAudit()
	}
	a.audited = nil
}
