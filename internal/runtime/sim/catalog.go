package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/runtime/vm"
)

// catalog holds a system's trees in all their versions, and the semaphores that
// those use.
type catalog struct {
	trees map[string]*Tree
	// versions is indexed by State.Tree; unused elements are nil.
	versions []*version
	// needsCare says that due agents cannot just be ticked, since some version has
	// had records or sleepers, or has been dropped.
	needsCare bool
	// showsIntents says that some version has had an intent.
	showsIntents bool
	// owners is indexed like versions. An index stays with its tree until that is
	// released, since the game may keep a state that has it.
	owners []*Tree
	// gone has no current version. It owns the saved trees that a load maps to none.
	gone *Tree
	// retired counts the versions that a reload has replaced and some agent still
	// runs, and compiled all that there have been.
	retired  int
	compiled uint64

	semaphores []*vm.Semaphore
	library    vm.Library
}

func newCatalog() catalog {
	return catalog{trees: map[string]*Tree{}, versions: make([]*version, 1), owners: make([]*Tree, 1), gone: &Tree{holdings: &holdings{}}}
}

func (c *catalog) permitsHeld() bool {
	for _, semaphore := range c.semaphores {
		if semaphore.Held() {
			return true
		}
	}
	return false
}

func (c *catalog) recordsUsed() (n int) {
	for v := range c.eachVersion {
		n += v.Pool.Used()
	}
	return n
}

func (c *catalog) eachVersion(yield func(*version) bool) {
	for _, v := range c.versions {
		if v != nil && !yield(v) {
			return
		}
	}
}

// versionAt returns the version for a State.Tree, or nil.
func (c *catalog) versionAt(index uint16) *version {
	if int(index) < len(c.versions) {
		return c.versions[index]
	}
	return nil
}

// versionFor returns the version of a state, or nil. A state whose version is gone
// is made a plain copy for its tree, unless that has been released.
func (c *catalog) versionFor(state *vm.State) *version {
	if v := c.versionAt(state.Tree); v != nil || int(state.Tree) >= len(c.owners) {
		return v
	}
	t := c.owners[state.Tree]
	if t == nil {
		return nil
	}
	*state = template(t.index, state.System)
	return t.current
}

func (c *catalog) room() error {
	if len(c.trees)+c.retired >= math.MaxUint16 {
		return fmt.Errorf("thicket: a system holds at most %d trees", math.MaxUint16)
	}
	return nil
}

// freeIndex returns an index for a version of t. Only when all have been given out
// does it take one that another tree has had, if it can a released one.
func (c *catalog) freeIndex(t *Tree) uint16 {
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
	c.useIndex(uint16(index))
	c.owners[index] = t
	return uint16(index)
}

func (c *catalog) useIndex(index uint16) {
	if t := c.owners[index]; t != nil {
		t.spare = slices.DeleteFunc(t.spare, func(other uint16) bool { return other == index })
	}
}

// Tree returns the tree of that name, or nil.
func (c *catalog) Tree(name string) *Tree { return c.trees[name] }

// Trees returns the trees, sorted by name.
func (c *catalog) Trees() []*Tree {
	trees := make([]*Tree, 0, len(c.trees))
	for _, t := range c.trees {
		trees = append(trees, t)
	}
	slices.SortFunc(trees, func(a, b *Tree) int { return strings.Compare(a.Baked().Name(), b.Baked().Name()) })
	return trees
}

// dropRetired forgets the old versions that no agent ran in this frame.
func (c *catalog) dropRetired() {
	if c.retired == 0 {
		return
	}
	for v := range c.eachVersion {
		if v.retired() && !v.seen.Swap(false) && v.Frames.Used() == 0 {
			c.drop(v)
		}
	}
}

func (c *catalog) drop(v *version) {
	v.releaseAll()
	c.library.Remove(v.Program)
	c.versions[v.index], c.needsCare = nil, true
	v.tree.spare = append(v.tree.spare, v.index)
	c.retired -= one(v.retired())
	c.settleLimits(v.tree)
}

// settleLimits gives each of a tree's semaphores the max of the newest version
// that states one. A version that a reload has replaced counts only if no other does.
func (c *catalog) settleLimits(t *Tree) {
	for _, semaphore := range t.semaphores {
		var best *version
		for v := range c.eachVersion {
			if v.limits[semaphore] > 0 && (best == nil || v.outranks(best)) {
				best = v
			}
		}
		if best != nil {
			semaphore.Max = best.limits[semaphore]
		}
	}
}

func (v *version) outranks(other *version) bool {
	if v.retired() != other.retired() {
		return other.retired()
	}
	return v.serial > other.serial
}

// forget removes a tree whose versions have been dropped.
func (c *catalog) forget(t *Tree) {
	delete(c.trees, t.Baked().Name())
	for _, index := range t.spare {
		c.owners[index] = nil
	}
	c.pruneSemaphores(t)
}

// pruneSemaphores forgets those that only t's dropped versions have used. That has
// to wait for a reload or a release, since until then a rollback can revive them.
func (c *catalog) pruneSemaphores(t *Tree) {
	for _, semaphore := range slices.Clone(t.semaphores) {
		this := func(other *vm.Semaphore) bool { return other == semaphore }
		uses := func(v *version) bool {
			_, used := v.limits[semaphore]
			return used
		}
		if !slices.ContainsFunc(c.versions, func(v *version) bool { return v != nil && v.tree == t && uses(v) }) {
			t.semaphores = slices.DeleteFunc(t.semaphores, this)
		}
		if !slices.ContainsFunc(c.owners, func(o *Tree) bool { return o != nil && slices.ContainsFunc(o.semaphores, this) }) {
			c.semaphores = slices.DeleteFunc(c.semaphores, this)
		}
	}
}

// versionsOf returns the versions of a tree, which may be nil, the current one first.
func (c *catalog) versionsOf(t *Tree) []*version {
	if t == nil {
		return nil
	}
	versions := []*version{t.current}
	if c.retired == 0 {
		return versions
	}
	for v := range c.eachVersion {
		if v.tree == t && v.retired() {
			versions = append(versions, v)
		}
	}
	return versions
}
