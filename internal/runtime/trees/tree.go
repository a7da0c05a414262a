// Package trees holds a system's trees in all their versions. It takes a baked tree
// through resolve, compile and vm.Link, and keeps the semaphores that the trees share.
package trees

import (
	"slices"
	"sync/atomic"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/patch"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Tree is a name under which a system runs a tree, across reloads.
type Tree struct {
	catalog *Catalog
	// current is at index in the catalog until the tree is released.
	current *Version
	index   uint16
	// Behind a pointer, since the public Tree is comparable.
	*lineage
}

// lineage is what a tree keeps from one version to the next.
type lineage struct {
	// versions are those that are installed, and spare holds the indexes of those that were dropped.
	versions []*Version
	spare    []uint16
	// semaphores are those of its versions, including any that a rollback can revive.
	semaphores []*value.Semaphore
}

// Current returns the version that new agents run. It is nil for what stands for a saved tree that is gone.
func (t *Tree) Current() *Version { return t.current }

// Versions returns the installed ones, the current one first. The tree may be nil.
func (t *Tree) Versions() []*Version {
	if t == nil {
		return nil
	}
	return append([]*Version{t.current}, slices.DeleteFunc(slices.Clone(t.versions), func(v *Version) bool { return v == t.current })...)
}

// Baked returns the tree that new agents run.
func (t *Tree) Baked() *blob.Tree { return t.current.Program.Tree }

// Template returns the state of a new agent.
func (t *Tree) Template() value.State { return value.Template(t.index, t.catalog.tag) }

// RecordSize returns the pooled bytes that each agent of the tree takes.
func (t *Tree) RecordSize() int { return t.current.Pool.RecordSize() }

// Version is one compiled form of a tree.
type Version struct {
	*vm.Tree
	Of *Tree
	// Index is what its agents have as their State.Tree.
	Index uint16
	// Plan takes a retired version's agents to the current one, if there is one.
	Plan *patch.Plan
	// Stirred says that its sleepers must wake in this frame.
	Stirred bool
	// Seen says that a retired version still had agents in this frame.
	Seen atomic.Bool
	// Unclaimed holds the slots whose owners a sweep has yet to meet.
	Unclaimed value.Slots

	// serial numbers a system's versions by age, and place is the version's in Catalog.Live.
	serial uint64
	place  int
	limits map[*value.Semaphore]int64
	// watched are the shared variables that the tree reads, and changes the sum
	// of their versions when the frame began.
	watched  []*value.Shared
	changes  uint64
	portable portable
	moments  patch.Moments
}

// Retired reports whether a reload has replaced the version.
func (v *Version) Retired() bool { return v.Of.current != v }

// Name returns that of the tree.
func (v *Version) Name() string { return v.Program.Tree.Name() }

// Moments returns the variables that the tree itself sets from now().
func (v *Version) Moments() patch.Moments {
	if v.moments == nil {
		v.moments = patch.MomentsOf(v.Program, nil)
	}
	return v.moments
}

// HasIntents reports whether the version or a tree that it calls can have any.
func (v *Version) HasIntents() bool { return v.Intents != nil || v.Calls() }

// watches reports whether a change of a shared variable can concern an agent that sleeps.
func (v *Version) watches() bool { return v.Sleeps() && (v.watched != nil || v.Calls()) }

type portable struct {
	of    *blob.Tree
	bytes []byte
}

// Portable returns the tree as a .btb file without positions, which would tie a
// save to the paths and the layout of the game's files.
func (v *Version) Portable() ([]byte, error) {
	t := v.Program.Tree
	if v.portable.of == t {
		return v.portable.bytes, nil
	}
	spec := blob.TreeSpec{Name: t.Name(), Variables: t.Variables(), Calls: t.Calls()}
	for i := range t.Len() {
		n := t.Node(i)
		bare := blob.NodeSpec{Type: n.Type, ChildCount: n.ChildCount, Weight: n.Weight, Source: t.Source(i)}
		bare.Source.Position = blob.Position{}
		if n.DataID != blob.None {
			bare.Data = new(t.Data(n.DataID))
		}
		spec.Nodes = append(spec.Nodes, bare)
	}
	bare, err := blob.NewTree(spec)
	if err != nil {
		return nil, err
	}
	store, err := blob.NewStore([]*blob.Tree{bare}, nil)
	if err != nil {
		return nil, err
	}
	v.portable = portable{of: t, bytes: store.Encode()}
	return v.portable.bytes, nil
}
