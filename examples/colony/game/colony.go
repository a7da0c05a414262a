// Package game is the colony: its components, leaves and systems. What the
// agents decide is in the folder trees. As part of an example, its API may change.
package game

import (
	"embed"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// Frame is the time of one step.
const Frame = 50 * time.Millisecond

var (
	//go:embed trees
	files embed.FS
	//go:embed patch/job.bt.yaml
	patchedJob []byte
)

// Version says which trees a colony runs.
type Version bool

// The trees as they were released, and after the patch.
const (
	Released Version = false
	Patched  Version = true
)

func (v Version) bake() (*blob.Store, error) {
	loader := load.Loader{FS: files}
	if v == Patched {
		loader.Overlay = map[string][]byte{"trees/job.bt.yaml": patchedJob}
	}
	result := loader.Load("trees")
	if result.Store == nil {
		return nil, result.Problems
	}
	return result.Store, nil
}

// Colony is a world with its systems.
type Colony struct {
	AI    *systems.BehaviorTree
	Tally Tally

	world  *ecs.World
	leaves *bt.Leaves
	paths  *pathfinder
	board  *jobBoard
}

// New returns an empty colony. Settle it, or load a save.
func New(version Version) (*Colony, error) {
	store, err := version.bake()
	if err != nil {
		return nil, err
	}
	c := newWorld()
	c.AI = systems.NewBehaviorTree(c.leaves, systems.Seed(1))
	for _, name := range []string{"builder", "captain", "guard", "sheep", "wolf", "bench", "well"} {
		if _, err := c.AI.Add(store.Named(name)); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// newWorld registers all that the trees call and read.
func newWorld() *Colony {
	c := &Colony{world: new(ecs.NewWorld(1024, 8))}
	c.leaves = bt.NewLeaves(c.world)
	ecs.ComponentID[Commons](c.world)
	ecs.ComponentID[Smart](c.world)
	ecs.ComponentID[MemberOf](c.world)
	c.paths = newPathfinder(c.world, c.leaves, &c.Tally)
	c.board = newJobBoard(c.world, c.leaves, &c.Tally)
	c.addErrands()
	c.addNoises()
	c.addFights()
	return c
}

// Step runs one frame.
func (c *Colony) Step() error {
	err := c.AI.Update(Frame)
	c.Act()
	return err
}

// Act runs the game's own systems, which carry out what the trees have asked for.
func (c *Colony) Act() {
	c.board.update()
	c.paths.update()
}
