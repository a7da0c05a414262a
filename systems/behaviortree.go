package systems

import (
	"errors"
	"time"

	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/persist"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
)

// BehaviorTree is the system that ticks agents. Several can share a world: each
// ticks the agents of its own trees.
type BehaviorTree struct{ systemFace }

type systemFace = face.Of[sim.System]

// NewBehaviorTree returns a system for the world of the leaves.
func NewBehaviorTree(leaves *bt.Leaves, options ...Option) *BehaviorTree {
	config := sim.Config{Publish: publish}
	for _, option := range options {
		option.apply(&config)
	}
	return &BehaviorTree{face.New(sim.NewSystem(face.Behind(leaves), config))}
}

func (s *BehaviorTree) system() *sim.System { return face.Behind(s) }

// Add binds a baked tree to the leaves. The error lists every unknown leaf,
// ill-typed parameter and ill-typed expression, each with its position. Adding
// the same tree again returns the same [Tree].
func (s *BehaviorTree) Add(baked *blob.Tree) (*Tree, error) {
	tree, err := s.system().Add(baked)
	return (*Tree)(tree), err
}

// Tree returns the tree that was added under a name, or nil.
func (s *BehaviorTree) Tree(name string) *Tree { return (*Tree)(s.system().Tree(name)) }

// Update advances the clock by dt, ticks every agent that is due, and applies
// the commands of their leaves. The world must be unlocked.
//
// A leaf that faults fails its node, and the frame goes on. The error then holds
// a [Fault] for each such node. A frame without a fault allocates nothing once
// the system's buffers have grown to fit.
func (s *BehaviorTree) Update(dt time.Duration) error { return s.system().Update(dt) }

// Flush applies the commands that are waiting, in all systems that share the leaves,
// and returns this system's faults that are. It ticks nobody. Commands wait if their hook
// ran while the ECS removed an entity, or inside an open query. The world must be unlocked.
func (s *BehaviorTree) Flush() error { return s.system().Flush() }

// Now returns the clock: the sum of all steps given to Update.
func (s *BehaviorTree) Now() time.Duration { return s.system().Now() }

// Close applies the commands that are waiting, and ends the goroutines of a system with
// several [Workers]. Any later frame runs on the caller's goroutine. A system that is
// dropped without it is freed too, once it has no agents or bodies that may owe a clean-up.
func (s *BehaviorTree) Close() { s.system().Close() }

// ReloadMode says when the agents of a reloaded tree change to the new version.
type ReloadMode uint8

const (
	// AtOnce halts what they run, against the old tree, and starts the new one in
	// their next tick.
	AtOnce ReloadMode = iota
	// WhenFinished lets each agent go on until its root finishes.
	WhenFinished
	// InPlace lets each agent go on where it is, if the new tree still has the nodes
	// that it runs. The others are halted as by AtOnce. [BehaviorTree.LastMigration]
	// tells which, and why.
	InPlace
)

// Reload replaces the tree of the same name. Agents keep their variables, signals,
// cooldowns and limits. If the new tree behaves like the old, only its labels and
// positions are taken. After an error the old tree runs on.
func (s *BehaviorTree) Reload(baked *blob.Tree, mode ReloadMode) error {
	return persist.Reload(s.system(), nil, []*blob.Tree{baked}, persist.ReloadMode(mode))
}

// Release forgets a tree and frees its storage. It fails while an agent has it.
func (s *BehaviorTree) Release(tree *Tree) error {
	return persist.Release(s.system(), (*trees.Tree)(tree))
}

// Tree is a tree that has been added to a system. It stays valid across reloads.
type Tree trees.Tree

// State returns the component for a new agent. Give it to any number of entities.
func (t *Tree) State() bt.BehaviorTreeState {
	return bt.BehaviorTreeState(sim.ComponentOf((*trees.Tree)(t)))
}

// Baked returns the tree's current version.
func (t *Tree) Baked() *blob.Tree { return (*trees.Tree)(t).Baked() }

// AddAll adds every machine and tree of a store, or after an error none.
func (s *BehaviorTree) AddAll(store *blob.Store) error {
	if store == nil {
		return errors.New("thicket: the store is nil")
	}
	return s.system().AddAll(store.Machines(), store.Trees())
}

// Compiled reports whether the tree's current version runs as the Go code that thicket generate wrote for it.
func (t *Tree) Compiled() bool { return (*trees.Tree)(t).Current().Compiled() }
