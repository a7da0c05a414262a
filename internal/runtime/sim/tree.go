package sim

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Tree is a name under which a system runs a tree, across reloads.
type Tree struct {
	system *System
	// current is at index in catalog.versions until the tree is released.
	current *version
	index   uint16
	// Behind a pointer, since the public Tree is comparable.
	*holdings
}

// holdings is what a tree keeps from one version to the next.
type holdings struct {
	// spare holds the indexes of its dropped versions.
	spare []uint16
	// semaphores are those of its versions, including any that a rollback can revive.
	semaphores []*vm.Semaphore
}

// version is one compiled form of a tree.
type version struct {
	*vm.Program
	tree  *Tree
	index uint16
	// serial numbers a system's versions by age.
	serial  uint64
	leaves  []gameLeaf
	audited bool
	intents []intentNode
	limits  map[*vm.Semaphore]int64

	// watched are the shared variables that the tree reads, and changes the sum
	// of their versions when the frame began.
	watched []*vm.Shared
	changes uint64
	stirred bool
	// seen says that a retired version still had agents in this frame.
	seen atomic.Bool
	// unclaimed holds the slots whose owners a sweep has yet to meet.
	unclaimed vm.Slots
}

func (v *version) retired() bool { return v.tree.current != v }

// State returns the component of a new agent.
func (t *Tree) State() StateComponent { return StateComponent{template(t.index, t.system.tags[0])} }

// Baked returns the tree that new agents run.
func (t *Tree) Baked() *blob.Tree { return t.current.Tree }

// RecordSize returns the pooled bytes that each agent of the tree takes.
func (t *Tree) RecordSize() int { return t.current.Pool.RecordSize() }

var errNoTree = errors.New("thicket: the tree is nil; is its name in the store?")

// Add binds a tree to the system's leaves.
func (s *System) Add(baked *blob.Tree) (*Tree, error) {
	switch {
	case s.registry.Busy:
		return nil, ErrBusy
	case baked == nil:
		return nil, errNoTree
	}
	if t := s.trees[baked.Name()]; t != nil {
		if t.Baked().Hash() != baked.Hash() {
			return nil, fmt.Errorf("thicket: the system has another tree named %q; use Reload to replace it", baked.Name())
		}
		return t, nil
	}
	if err := s.room(); err != nil {
		return nil, err
	}
	v, err := s.compile(baked, false)
	if err != nil {
		return nil, err
	}
	t := &Tree{system: s, current: v, holdings: &holdings{}}
	v.tree, s.trees[baked.Name()] = t, t
	s.install(v, s.freeIndex(t))
	t.index = v.index
	return t, nil
}

func (s *System) install(v *version, index uint16) {
	v.index, s.versions[index] = index, v
	s.library.Install(v.Program, index)
	if !v.retired() {
		s.library.Publish(v.Program)
	}
	if s.debug.profiling && v.Profile == nil {
		v.Profile = make([]vm.NodeProfile, v.Tree.Len())
	}
	s.showsIntents = s.showsIntents || len(v.intents) > 0
	for semaphore := range v.limits {
		if !slices.Contains(v.tree.semaphores, semaphore) {
			v.tree.semaphores = append(v.tree.semaphores, semaphore)
		}
	}
	if s.retired > 0 {
		s.settleLimits(v.tree)
		if index == v.tree.index {
			s.pruneSemaphores(v.tree)
		}
	}
	s.audit(v)
	s.needsCare = s.needsCare || v.Pool.RecordSize() > 0 || v.Sleeps()
	for _, w := range s.workers {
		w.SetLibrary(&s.library)
		w.PrepareCalls(one(v.Calls()))
	}
}

func (s *System) checkTree(t *Tree) error {
	switch {
	case t == nil:
		return errors.New("thicket: the tree is nil")
	case t.system != s:
		return fmt.Errorf("thicket: tree %q belongs to another system", t.Baked().Name())
	case s.trees[t.Baked().Name()] != t:
		return fmt.Errorf("thicket: tree %q has been released", t.Baked().Name())
	}
	return nil
}
