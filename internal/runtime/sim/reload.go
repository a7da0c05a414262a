package sim

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/savefile"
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

// Reload replaces the tree of the same name. Faults of end hooks are reported by the next Update.
func (s *System) Reload(baked *blob.Tree, mode ReloadMode) error {
	if baked == nil {
		return errNoTree
	}
	if err := errors.Join(s.idle(), s.room()); err != nil {
		return err
	}
	t := s.trees[baked.Name()]
	if t == nil {
		return fmt.Errorf("thicket: cannot reload %q, since the system has no tree of that name", baked.Name())
	}
	if t.current.Tree.Hash() == baked.Hash() {
		t.current.Tree = baked
		s.library.Publish(t.current.Program)
	} else if err := s.addVersion(t, baked); err != nil {
		return err
	}
	s.changeOver(t, mode)
	return nil
}

// Substitute puts a test's code in the place of a leaf's. The trees that call the
// leaf are bound again, as by a reload [AtOnce].
func (s *System) Substitute(name string, role bind.Role, code vm.Leaf) error {
	if err := s.idle(); err != nil {
		return err
	}
	if err := s.registry.Leaves.Substitute(name, role, code); err != nil {
		return err
	}
	for _, treeName := range slices.Sorted(maps.Keys(s.trees)) {
		t := s.trees[treeName]
		if !slices.ContainsFunc(t.current.leaves, func(leaf gameLeaf) bool { return leaf.name == name }) {
			continue
		}
		if err := s.room(); err != nil {
			return err
		}
		if err := s.addVersion(t, t.current.Tree); err != nil {
			return err
		}
		s.changeOver(t, AtOnce)
	}
	return nil
}

// addVersion binds a tree anew, and retires the version that it had.
func (s *System) addVersion(t *Tree, baked *blob.Tree) error {
	v, err := s.compile(baked, true)
	if err != nil {
		return err
	}
	v.tree = t
	s.retire(t.current)
	t.current = v
	s.install(v, t.index)
	return nil
}

// changeOver moves the agents of a tree's retired versions to the current one.
func (s *System) changeOver(t *Tree, mode ReloadMode) {
	switch mode {
	case InPlace:
		m := s.newMigration(s.versionsOf(t)[1:])
		m.moveAll()
		m.finish()
	case AtOnce:
		outdated := func(p *vm.Program) bool { return versionOf(p).tree == t && versionOf(p).retired() }
		s.eachAgent(func(a agent) {
			if outdated(a.Program) {
				a.halt()
				a.migrate(t.current)
			} else {
				a.haltCalls(outdated)
			}
		})
		for v := range s.eachVersion {
			if v.tree == t && v.retired() {
				s.drop(v)
			}
		}
	}
	s.applyCommands()
}

// retire moves a version and its agents to another index, so that the tree's
// own index always names its current version.
func (s *System) retire(v *version) {
	index := s.freeIndex(v.tree)
	s.eachAdopted(func(state *vm.State) {
		if state.Tree == v.index {
			state.Tree, state.Flags = index, state.Flags|vm.Outdated
		}
	})
	s.install(v, index)
	s.retired++
}

// revive undoes the drop of a retired version, whose index must still be spare.
func (s *System) revive(v *version) {
	s.useIndex(v.index)
	s.retired++
	s.install(v, v.index)
	s.registry.Variables.Resolve(v.Program)
}

// releaseAll returns the permits of records that are still there.
func (v *version) releaseAll() {
	for slot := uint32(1); slot < v.Pool.Slots(); slot++ {
		if v.Pool.Owner(slot).ID != 0 {
			v.free(slot)
		}
	}
	v.Pool = v.Pool.Blank()
}

// Release forgets a tree that no agent uses.
func (s *System) Release(t *Tree) error {
	if err := errors.Join(s.idle(), s.checkTree(t)); err != nil {
		return err
	}
	users := 0
	s.eachAgent(func(a agent) {
		if a.tree == t {
			users++
		}
	})
	users += s.calls(t)
	if users > 0 {
		return fmt.Errorf("thicket: cannot release tree %q while agents use it (%d)", t.Baked().Name(), users)
	}
	for v := range s.eachVersion {
		if v.tree == t {
			s.drop(v)
		}
	}
	s.forget(t)
	return nil
}

// migrate moves an agent in which nothing runs to another version or tree.
func (a agent) migrate(to *version) {
	a.wake()
	from, slot := a.version, a.state.Slot
	a.state.Tree, a.state.Slot = to.index, to.Pool.Allocate(a.state.Owner)
	a.state.Flags &^= vm.Outdated
	record := to.Pool.Record(a.state.Slot)
	to.SetLastTick(record, a.system.clock.history[uint8(a.system.clock.frame)])
	if slot != 0 && record != nil {
		carry(from.Program, from.Pool.Record(slot), to.Program, record)
	}
	from.free(slot)
}

// carry copies what two trees have in common: variables by name and type,
// signals by name, and cells by key.
func carry(from *vm.Program, old unsafe.Pointer, to *vm.Program, record unsafe.Pointer) {
	for _, v := range to.Variables {
		if was := from.Variable(v.Name); was != nil && was.Type == v.Type && was.Shared == nil && v.Shared == nil {
			copy(v.Bytes(record), was.Bytes(old))
		}
	}
	if from.Timed() {
		to.SetLastTick(record, from.LastTick(old))
	}
	for i, signal := range from.Signals {
		if from.Raised(old, i) {
			to.Raise(record, signal)
		}
	}
	for _, cell := range to.Kept {
		if was := savefile.KeyedCell(from, cell.Key); was != nil {
			for _, field := range cell.Fields {
				field.Store(unsafe.Add(record, cell.Offset), field.Load(unsafe.Add(old, was.Offset)))
			}
		}
	}
}
