package persist

import (
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// ReloadMode says how agents change to a new version.
type ReloadMode uint8

// The modes, as in package systems.
const (
	AtOnce ReloadMode = iota
	WhenFinished
	InPlace
)

// Reload replaces the machines and trees of the same names, or after an error none.
// Faults of end hooks are reported by the next Update.
func Reload(s *sim.System, machines []*blob.Machine, all []*blob.Tree, mode ReloadMode) error {
	if err := s.Idle(); err != nil {
		return err
	}
	stage := s.Stage(true)
	for _, m := range machines {
		stage.Machine(m)
	}
	for _, t := range all {
		stage.Tree(t)
	}
	return commit(s, stage, mode)
}

// Patch is Reload in place for those of a store's machines and trees that the system has.
func Patch(s *sim.System, store *blob.Store) error {
	if store == nil {
		return errors.New("thicket: the store is nil")
	}
	machines := slices.DeleteFunc(store.Machines(), func(m *blob.Machine) bool { return s.Machines.Named(m.Name()) == nil })
	all := slices.DeleteFunc(store.Trees(), func(t *blob.Tree) bool { return s.Tree(t.Name()) == nil })
	return Reload(s, machines, all, InPlace)
}

// Substitute puts a test's code in the place of a leaf's. The trees that call the
// leaf are bound again, as by a reload [AtOnce].
func Substitute(s *sim.System, name string, role bind.Role, code vm.Leaf) error {
	if err := s.Idle(); err != nil {
		return err
	}
	if err := s.Registry().Leaves.Substitute(name, role, code); err != nil {
		return err
	}
	stage := s.Stage(true)
	for _, t := range s.Trees() {
		if slices.ContainsFunc(t.Current().Leaves, func(leaf *program.Leaf) bool { return leaf.Name == name }) {
			stage.Rebind(t.Baked())
		}
	}
	return commit(s, stage, AtOnce)
}

func commit(s *sim.System, stage *trees.Stage, mode ReloadMode) error {
	if err := stage.Err(); err != nil {
		return err
	}
	// Both are told apart only by the old versions.
	var states []*value.State
	s.Census.EachAgent(func(a sim.Agent) { states = append(states, a.State) })
	started := map[*body.Machine][]value.Entity{}
	s.Bodies.Each(func(b *body.Body, e value.Entity) {
		if b.Progress(e).State != 0 {
			started[s.Machines.Of(b)] = append(started[s.Machines.Of(b)], e)
		}
	})
	changes := stage.Commit()
	for _, state := range states {
		if index, moved := changes.Moved[state.Tree]; moved {
			state.Tree, state.Flags = index, state.Flags|value.Outdated
		}
	}
	var olds []*trees.Version
	for _, t := range changes.Trees {
		olds = append(olds, t.Versions()[1:]...)
	}
	m := newMigration(s, olds)
	m.retune()
	// Bodies come first, since a clean-up may ask for a state.
	for _, machine := range changes.Machines {
		for _, e := range started[machine.Current] {
			m.moveBody(e, machine.Old, machine.Current, false)
		}
		m.noteLostStates(machine)
	}
	if mode == WhenFinished {
		s.Census.EachAgent(func(a sim.Agent) { a.UpdateFormerTrees((*trees.Version).Retired, false) })
		return nil
	}
	for _, old := range olds {
		m.restarting[old] = mode == AtOnce
	}
	m.moveAll()
	m.finish(mode == InPlace)
	s.Commands.Apply()
	return nil
}

// noteLostStates reports the nodes that will fault for a machine's bodies until their tree is reloaded too.
func (m *migration) noteLostStates(machine trees.Replacement) {
	for _, t := range m.system.Trees() {
		for i, n := range t.Current().Nodes {
			if kinds.Of(n.Kind).Body && machine.Old.Has(n.Name) && !machine.Current.Has(n.Name) {
				m.report.Dropped = append(m.report.Dropped,
					fmt.Sprintf("machine %q: state %q is gone, but %s still names it", machine.Old.Baked().Name(), n.Name, program.Where(t.Baked(), i)))
			}
		}
	}
}

// Release forgets a tree that no agent uses.
func Release(s *sim.System, t *trees.Tree) error {
	if err := errors.Join(s.Idle(), s.Check(t)); err != nil {
		return err
	}
	users := 0
	s.Census.EachAgent(func(sim.Agent) {})
	s.Census.LookAtAll(func(a sim.Agent, _ bool) { users += value.One(a.Of == t) })
	for _, v := range t.Versions() {
		users += v.CallRecords.Used()
	}
	if users > 0 {
		return fmt.Errorf("thicket: cannot release tree %q while agents use it (%d)", t.Baked().Name(), users)
	}
	if t.Current().Former.Used() > 0 {
		s.Census.EachAgent(func(a sim.Agent) { a.UpdateFormerTrees(func(v *trees.Version) bool { return v.Of == t }, true) })
	}
	s.Release(t)
	return nil
}
