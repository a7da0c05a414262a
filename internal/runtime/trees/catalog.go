package trees

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/patch"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Catalog holds a system's trees.
type Catalog struct {
	Library  vm.Library
	Machines *body.Machines
	// Live lists the installed versions, in no particular order.
	Live []*Version
	// Semaphores are those that the versions use.
	Semaphores []*value.Semaphore
	// NeedsCare says that due agents cannot just be ticked, since some version has
	// had records or sleepers, or has been dropped.
	NeedsCare bool
	// ShowsIntents says that some version has had an intent.
	ShowsIntents bool
	// Installed, if set, is told of each version that gets an index.
	Installed func(*Version)

	registry *bind.Registry
	// tag is the system's first.
	tag   uint16
	trees map[string]*Tree
	// versions is indexed by State.Tree; unused elements are nil.
	versions []*Version
	byID     map[uint32]*Version
	// owners is indexed like versions. An index stays with its tree until that is
	// released, since the game may keep a state that has it.
	owners []*Tree
	// gone has no current version. It owns the saved trees that a load maps to none.
	gone *Tree
	// retired counts the versions that a reload has replaced and some agent still
	// runs, and compiled all that there have been.
	retired  int
	compiled uint64
	// watchers counts the versions that watch, and changes is what Variables.Changes was at the last look.
	watchers int
	changes  uint64
	stirred  bool
}

// Init readies the catalog of the system with that tag.
func (c *Catalog) Init(registry *bind.Registry, machines *body.Machines, tag uint16, workers int) {
	c.registry, c.Machines, c.tag, c.Library.World, c.Library.Workers = registry, machines, tag, registry.World, workers
	c.trees, c.byID, c.versions, c.owners = map[string]*Tree{}, map[uint32]*Version{}, make([]*Version, 1), make([]*Tree, 1)
	c.gone = &Tree{catalog: c, lineage: &lineage{}}
}

// Tree returns the tree of that name, or nil.
func (c *Catalog) Tree(name string) *Tree { return c.trees[name] }

// Trees returns the trees, sorted by name.
func (c *Catalog) Trees() []*Tree {
	return slices.SortedFunc(maps.Values(c.trees), func(a, b *Tree) int { return strings.Compare(a.Baked().Name(), b.Baked().Name()) })
}

// Len returns the number of trees.
func (c *Catalog) Len() int { return len(c.trees) }

// Check returns an error unless the tree is the catalog's.
func (c *Catalog) Check(t *Tree) error {
	switch {
	case t == nil:
		return errors.New("thicket: the tree is nil")
	case t.catalog != c:
		return fmt.Errorf("thicket: tree %q belongs to another system", t.Baked().Name())
	case t.current == nil || c.trees[t.Baked().Name()] != t:
		return fmt.Errorf("thicket: tree %q has been released", t.Baked().Name())
	}
	return nil
}

// At returns the version for a State.Tree, or nil.
func (c *Catalog) At(index uint16) *Version {
	if int(index) < len(c.versions) {
		return c.versions[index]
	}
	return nil
}

// ByID returns the installed version with that vm.Tree.ID.
func (c *Catalog) ByID(id uint32) *Version { return c.byID[id] }

// For returns the version of a state, or nil. A state whose version is gone
// is made a plain copy for its tree, unless that has been released.
func (c *Catalog) For(state *value.State) *Version {
	if v := c.At(state.Tree); v != nil || int(state.Tree) >= len(c.owners) {
		return v
	}
	t := c.owners[state.Tree]
	if t == nil || t.current == nil {
		return nil
	}
	*state = value.Template(t.index, state.System)
	return t.current
}

// Room returns an error unless that many more versions fit.
func (c *Catalog) Room(versions int) error {
	if len(c.Live)+versions > math.MaxUint16 {
		return fmt.Errorf("thicket: a system holds at most %d trees", math.MaxUint16)
	}
	return nil
}

// freeIndex returns an index for a version of t. Only when all have been given out
// does it take one that another tree has had, if it can a released one.
func (c *Catalog) freeIndex(t *Tree) uint16 {
	var index int
	switch {
	case len(t.spare) > 0:
		index = int(t.spare[0])
	case len(c.versions) <= math.MaxUint16:
		index = len(c.versions)
		c.versions, c.owners = append(c.versions, nil), append(c.owners, nil)
	default:
		index = cmp.Or(1+slices.Index(c.owners[1:], nil), 1+slices.Index(c.versions[1:], nil))
	}
	return uint16(index)
}

// put gives a version an index, in place of any that it had.
func (c *Catalog) put(v *Version, index uint16) {
	if t := c.owners[index]; t != nil {
		t.spare = slices.DeleteFunc(t.spare, func(other uint16) bool { return other == index })
	}
	v.Index, c.versions[index], c.owners[index] = index, v, v.Of
	c.Library.Install(v.Tree, index)
}

func (c *Catalog) install(v *Version, index uint16) {
	c.put(v, index)
	v.place, c.Live, v.Of.versions, c.byID[v.ID] = len(c.Live), append(c.Live, v), append(v.Of.versions, v), v
	c.retired += value.One(v.Retired())
	c.watchers += value.One(v.watches())
	c.ShowsIntents = c.ShowsIntents || v.Intents != nil
	c.NeedsCare = c.NeedsCare || !v.Optional || v.Sleeps()
	if !v.Retired() {
		c.Library.Publish(v.Tree)
	}
	c.enterSemaphores(v)
	c.Installed(v)
}

// Admit installs a version that a save has brought along.
func (c *Catalog) Admit(v *Version) {
	c.install(v, c.freeIndex(v.Of))
	if to := v.Of.current; to != nil {
		v.Plan = patch.NewPlan(v.Program, to.Program)
	}
}

// Revive undoes the drop of a retired version, whose index must still be spare.
func (c *Catalog) Revive(v *Version) {
	c.install(v, v.Index)
	c.registry.Variables.Resolve(v.Tree)
}

// Drop forgets a version that has no records in use.
func (c *Catalog) Drop(v *Version) {
	c.Library.Remove(v.Tree, v.Index)
	delete(c.byID, v.ID)
	last := c.Live[len(c.Live)-1]
	c.Live[v.place], last.place = last, v.place
	c.Live = slices.Delete(c.Live, len(c.Live)-1, len(c.Live))
	c.versions[v.Index], c.NeedsCare = nil, true
	v.Of.versions = slices.DeleteFunc(v.Of.versions, func(other *Version) bool { return other == v })
	v.Of.spare = append(v.Of.spare, v.Index)
	c.retired -= value.One(v.Retired())
	c.watchers -= value.One(v.watches())
	c.settleLimits(v.Of)
}

// DropUnseen forgets the old versions that no agent ran in this frame.
func (c *Catalog) DropUnseen() {
	for i := len(c.Live) - 1; c.retired > 0 && i >= 0; i-- {
		if v := c.Live[i]; v.Retired() && !v.Seen.Swap(false) && v.Pool.Used()+v.Former.Used()+v.CallRecords.Used() == 0 {
			c.Drop(v)
		}
	}
}

// Release forgets a tree that has no records in use.
func (c *Catalog) Release(t *Tree) {
	for _, v := range t.Versions() {
		c.Drop(v)
	}
	delete(c.trees, t.Baked().Name())
	for _, index := range t.spare {
		c.owners[index] = nil
	}
	c.pruneSemaphores(t)
}

// Watching reports whether a change of a shared variable can concern an agent that sleeps.
func (c *Catalog) Watching() bool { return c.watchers > 0 }

// Stir marks the versions whose sleepers must wake, since a shared variable has
// changed or all have to, and reports whether there are any.
func (c *Catalog) Stir(all bool) bool {
	changed := c.changes != c.registry.Variables.Changes
	if c.changes = c.registry.Variables.Changes; !changed && !all && !c.stirred {
		return false
	}
	c.stirred = false
	for _, v := range c.Live {
		changes := uint64(0)
		for _, shared := range v.watched {
			changes += shared.Version
		}
		v.Stirred, v.changes = all || changes != v.changes, changes
		c.stirred = c.stirred || v.Stirred
	}
	for _, v := range c.Live {
		v.Stirred = v.Stirred || c.stirred && v.Calls()
	}
	return c.stirred
}

// StirWatchers marks all versions that watch, for the rest of a frame in which a shared variable has changed.
func (c *Catalog) StirWatchers() {
	c.stirred = true
	for _, v := range c.Live {
		v.Stirred = v.Stirred || v.watches()
	}
}
