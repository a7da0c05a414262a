package sim

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/savefile"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// LoadOptions holds the options of Restore and Import.
type LoadOptions struct {
	savefile.Policy
	Remap func(vm.Entity) vm.Entity
}

// loading offers a system's trees to the reader of a save.
type loading struct {
	savefile.Target
	system *System
	// recalled holds the versions that the save has brought along.
	recalled []*version
	// trial, if set, takes them in place of the system.
	trial *vm.Library
}

// load calls read, which must change nothing, and leaves the system as it was after an error.
//
// A recalled version has to be installed before its agents are read, and that can
// widen the records of other trees for good. So a save that has one is read twice:
// first apart from the system, to see that all fits.
func (s *System) load(options LoadOptions, read func(savefile.Target) error) (recalled []*version, _ error) {
	trial := s.newLoading(options, &vm.Library{Workers: len(s.workers)})
	if err := read(trial.Target); err != nil || len(trial.recalled) == 0 {
		return nil, err
	}
	l := s.newLoading(options, nil)
	if err := read(l.Target); err != nil {
		for _, v := range l.recalled {
			s.drop(v)
		}
		return nil, err
	}
	return l.recalled, nil
}

func (s *System) newLoading(options LoadOptions, trial *vm.Library) *loading {
	l := &loading{system: s, trial: trial}
	l.Target = savefile.Target{
		Policy: options.Policy, Versions: l.versions, Recall: l.recall, Machines: s.machines, Variables: &s.registry.Variables,
	}
	return l
}

func (l *loading) versions(name string) (offered []savefile.Tree) {
	for _, v := range l.system.versionsOf(l.system.trees[name]) {
		offered = append(offered, v.savedTree())
	}
	return offered
}

func (l *loading) recall(baked *blob.Tree, facts *vm.Facts, heir string) (savefile.Tree, error) {
	s, t := l.system, l.system.trees[heir]
	if t == nil {
		t = s.gone
	}
	if err := s.room(); err != nil {
		return savefile.Tree{}, err
	}
	v, err := s.recall(baked, facts, t)
	if err != nil {
		return savefile.Tree{}, err
	}
	l.recalled = append(l.recalled, v)
	if l.trial != nil {
		l.trial.Add(v.Program)
	} else {
		s.retired++
		s.install(v, s.freeIndex(t))
	}
	return v.savedTree(), nil
}

// migrateLoaded begins the migration of what was read, and has been placed, with its
// bodies. As in a reload they come first, since a clean-up may ask for a state.
func (s *System) migrateLoaded(recalled []*version, saved *savefile.Members) *migration {
	m := s.newMigration(recalled)
	m.report.Dropped = saved.Dropped
	for _, restart := range saved.Restarted {
		m.restarted(restart.Entity, restart.Reason)
	}
	for i := range saved.Bodies {
		if b := &saved.Bodies[i]; b.Moves {
			m.moveBody(b.Entity, b.Machine, b.Heir)
		}
	}
	return m
}
