package trees

import (
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/compile"
	"github.com/thicket/thicket/internal/runtime/patch"
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Stage binds machines and trees for a catalog. It changes nothing there until Commit,
// so that an error in one leaves no trace of any.
type Stage struct {
	catalog *Catalog
	// replaces says that the catalog has all that is staged, in another version.
	replaces bool
	machines []*body.Machine
	versions []*Version
	// relabelled are the trees of which only labels and positions have changed.
	relabelled []*blob.Tree
	shared     []*bind.Shared
	semaphores []*value.Semaphore
	problems   []error
}

// Stage returns an empty one, for what is new or else for new versions.
func (c *Catalog) Stage(replaces bool) *Stage { return &Stage{catalog: c, replaces: replaces} }

// Err returns all that stands in the way.
func (s *Stage) Err() error {
	return errors.Join(s.catalog.registry.Leaves.Problems(), s.catalog.Room(len(s.versions)), errors.Join(s.problems...))
}

func (s *Stage) refuse(format string, args ...any) {
	s.problems = append(s.problems, fmt.Errorf("thicket: "+format, args...))
}

// Machine stages one. It must come before the trees that name its states.
func (s *Stage) Machine(baked *blob.Machine) {
	if baked == nil {
		s.refuse("the machine is nil; is its name in the store?")
		return
	}
	switch known := s.catalog.Machines.Named(baked.Name()); {
	case known == nil && s.replaces:
		s.refuse("cannot reload %q, since the system has no machine of that name", baked.Name())
	case known != nil && !s.replaces && known.Baked().Hash() != baked.Hash():
		s.refuse("the system has another machine named %q; use Patch to replace it", baked.Name())
	case known == nil || s.replaces:
		m, err := s.catalog.Machines.Bind(baked)
		if s.problems = append(s.problems, err); m != nil {
			s.machines = append(s.machines, m)
		}
	}
}

// Tree stages one, unless the catalog has it already.
func (s *Stage) Tree(baked *blob.Tree) {
	if baked == nil {
		s.refuse("the tree is nil; is its name in the store?")
		return
	}
	switch known := s.catalog.trees[baked.Name()]; {
	case known == nil && s.replaces:
		s.refuse("cannot reload %q, since the system has no tree of that name", baked.Name())
	case known != nil && known.Baked().Hash() == baked.Hash():
		if s.replaces {
			s.relabelled = append(s.relabelled, baked)
		}
	case known != nil && !s.replaces:
		s.refuse("the system has another tree named %q; use Patch or Reload to replace it", baked.Name())
	default:
		s.Rebind(baked)
	}
}

// Rebind stages a tree even if it has not changed, since its leaves have.
func (s *Stage) Rebind(baked *blob.Tree) {
	r := s.catalog.registry
	bound, misfits := r.Fit(baked, s.sharedNamed)
	b := newBinder(s, bound)
	p, err := resolve.Tree(baked, bound, misfits, b)
	if err == nil {
		err = compile.Compile(p)
	}
	if err = errors.Join(r.Variables.CheckHandles(baked, bound.Variables), err); err != nil {
		s.problems = append(s.problems, err)
		return
	}
	s.versions = append(s.versions, b.link(p))
}

func (s *Stage) sharedNamed(name string) *bind.Shared {
	if i := slices.IndexFunc(s.shared, func(v *bind.Shared) bool { return v.Name == name }); i >= 0 {
		return s.shared[i]
	}
	return s.catalog.registry.Variables.SharedNamed(name)
}

// Replacement is a machine that has got a new version.
type Replacement struct{ Old, Current *body.Machine }

// Changes says what a commit has replaced.
type Changes struct {
	Machines []Replacement
	// Trees are those that are staged, also if only their labels have changed.
	Trees []*Tree
	// Moved has the new index of each version that was retired, by its old one. The caller must give it to their agents.
	Moved map[uint16]uint16
}

// Commit puts all that is staged in the catalog. Err must be nil.
func (s *Stage) Commit() (changes Changes) {
	c := s.catalog
	for _, m := range s.machines {
		if current, old := c.Machines.Put(m); old != nil {
			changes.Machines = append(changes.Machines, Replacement{Old: old, Current: current})
		}
	}
	for _, shared := range s.shared {
		c.registry.Variables.Share(shared)
	}
	for _, baked := range s.relabelled {
		t := c.trees[baked.Name()]
		t.current.Program.Tree, changes.Trees = baked, append(changes.Trees, t)
		c.Library.Publish(t.current.Tree)
	}
	changes.Moved = map[uint16]uint16{}
	for _, v := range s.versions {
		c.commit(v, changes.Moved)
		changes.Trees = append(changes.Trees, v.Of)
	}
	return changes
}

func (c *Catalog) commit(v *Version, moved map[uint16]uint16) {
	variables := &c.registry.Variables
	for _, variable := range v.Variables {
		if variable.Shared != nil {
			variables.Shared[variable.Shared.Index].Declare(variable.Default.Storage(variable.Type))
		}
	}
	c.compiled++
	v.serial = c.compiled
	t := c.trees[v.Name()]
	if t == nil {
		t = &Tree{catalog: c, lineage: &lineage{}}
		t.index, c.trees[v.Name()] = c.freeIndex(t), t
	} else {
		// The tree's own index always names its current version.
		c.put(t.current, c.freeIndex(t))
		moved[t.index] = t.current.Index
		c.retired++
		for _, variable := range v.Variables {
			if old := t.current.Variable(variable.Name); variable.Shared != nil && old != nil && old.Shared == variable.Shared {
				variables.Shared[old.Shared.Index].Redeclare(old.Default.Storage(old.Type), variable.Default.Storage(variable.Type))
			}
		}
	}
	v.Of, t.current = t, v
	for _, old := range t.versions {
		old.Plan = patch.NewPlan(old.Program, v.Program)
	}
	c.install(v, t.index)
}

// Retune gives the shared variables that still have the default of an old version that of the current one.
func (c *Catalog) Retune(old *Version) {
	for i := 0; old.Plan != nil && i < len(old.Plan.Retuned); i++ {
		was, is := old.Plan.Retuned[i][0], old.Plan.Retuned[i][1]
		if is.Shared != nil && is.Load(nil).Same(was.Default.Convert(was.Type, is.Type), is.Type) && !c.writes(is.Shared) {
			is.Shared.Set(is.Default.Storage(is.Type))
		}
	}
}

// writes reports whether the game has stored a shared variable, or any tree writes it.
func (c *Catalog) writes(shared *value.Shared) bool {
	return c.registry.Variables.Shared[shared.Index].HasStored || slices.ContainsFunc(c.Live, func(v *Version) bool {
		return slices.ContainsFunc(v.Variables, func(other *value.Variable) bool { return other.Shared == shared && other.Written })
	})
}
