package sim

import (
	"errors"
	"fmt"

	"github.com/thicket/thicket/internal/runtime/vm"
)

// A query that the game's code leaves open locks the world for good. To name the
// leaf, its first calls are audited: the world's locks are counted before and
// after each. Later calls cost nothing, and then only a panic points at it.

// auditedCalls is the number of calls for which a leaf is audited, unless the
// system is being profiled.
const auditedCalls = 256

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
	if a.calls == auditedCalls && !a.system.debug.profiling {
		for _, leaf := range a.audited {
			leaf.EndAudit()
		}
		a.audited = nil
	}
}

type gameLeaf struct {
	*vm.Leaf
	name string
}

func (s *System) audit(v *version) {
	s.auditing, v.audited = true, true
	for _, leaf := range v.leaves {
		if s.auditors[leaf.name] == nil {
			s.auditors[leaf.name] = &queryAuditor{system: s, leaf: leaf.name}
		}
		if a := s.auditors[leaf.name]; a.calls < auditedCalls || s.debug.profiling {
			leaf.Audit(a)
			a.audited = append(a.audited, leaf.Leaf)
		}
	}
}

// endAudits must come before workers run side by side.
func (s *System) endAudits() {
	if !s.auditing {
		return
	}
	s.auditing = false
	for v := range s.eachVersion {
		for i := 0; v.audited && i < len(v.leaves); i++ {
			v.leaves[i].EndAudit()
		}
		v.audited = false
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
		s.applyCommands()
	}
	if !r.World.Locked() {
		return nil
	}
	if r.culprit == "" {
		r.culprit = suspect
		s.gatherFaults()
		for _, f := range s.faults {
			if f.Stack != nil {
				r.culprit = "probably the code that panicked at " + f.Where
				break
			}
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
