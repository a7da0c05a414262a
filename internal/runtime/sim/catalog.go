package sim

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// catalog holds a system's trees in all their versions, and the semaphores that
// those use.
type catalog struct {
	trees map[string]*Tree
	// versions is indexed by State.Tree; unused elements are nil.
	versions []*version
	// programs holds the program of each version.
	programs []*engine.Program
	// needsCare says that due agents cannot just be ticked, since some version has
	// had records or sleepers, or has been dropped.
	needsCare bool
	// spare holds the indexes of dropped versions, and retired counts those that
	// a reload has replaced and some agent still runs.
	spare   []uint16
	retired int

	semaphores []*engine.Semaphore
	library    engine.Library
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

func (c *catalog) room() error {
	if len(c.trees)+c.retired >= math.MaxUint16 {
		return fmt.Errorf("thicket: a system holds at most %d trees", math.MaxUint16)
	}
	return nil
}

// freeIndex reuses a released tree's index as late as it can, since the game
// may still hold states that name it.
func (c *catalog) freeIndex() uint16 {
	switch {
	case len(c.spare) > 0:
		index := c.spare[0]
		c.spare = slices.Delete(c.spare, 0, 1)
		return index
	case len(c.versions) <= math.MaxUint16:
		c.versions = append(c.versions, nil)
		return uint16(len(c.versions) - 1)
	}
	return uint16(1 + slices.Index(c.versions[1:], nil))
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
	c.versions[v.index], c.programs[v.index], c.needsCare = nil, nil, true
	if v.retired() {
		c.spare = append(c.spare, v.index)
		c.retired--
	}
	c.semaphores = slices.DeleteFunc(c.semaphores, func(semaphore *engine.Semaphore) bool {
		return v.uses(semaphore) && !slices.ContainsFunc(c.versions, func(other *version) bool { return other.uses(semaphore) })
	})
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
