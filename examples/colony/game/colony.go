// Package game is the colony: its components, leaves and systems. What the
// agents decide is in the folder trees. As part of an example, its API may change.
package game

//go:generate go tool thicket generate trees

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

// Colony is a world with its systems.
type Colony struct {
	AI    *systems.BehaviorTree
	Tally Tally

	world  *ecs.World
	leaves *bt.Leaves
	paths  *pathfinder
}

// New returns an empty colony that runs some version of [Trees]. Settle it, or load a save.
func New(trees *blob.Store) (*Colony, error) {
	c := &Colony{world: new(ecs.NewWorld(1024, 8))}
	c.leaves = bt.NewLeaves(c.world)
	c.paths = newPathfinder(c.world, &c.Tally)
	c.paths.moveTo = RegisterLeaves(c.leaves, newDeeds(c.world, c.leaves, &c.Tally), c.paths).MoveTo
	c.AI = systems.NewBehaviorTree(c.leaves, systems.Seed(1))
	return c, c.AI.AddAll(trees)
}

// Step runs one frame.
func (c *Colony) Step() error {
	err := c.AI.Update(Frame)
	c.Act()
	return err
}

// Act runs the game's own systems, which carry out what the trees have asked for.
func (c *Colony) Act() { c.paths.update() }

var (
	//go:embed trees
	sources embed.FS
	//go:embed patch/job.bt.yaml
	patchedJob []byte
)

// PatchedTrees bakes the trees with the later version of a job.
func PatchedTrees() (*blob.Store, error) {
	result := load.Loader{FS: sources, Overlay: map[string][]byte{"trees/job.bt.yaml": patchedJob}}.Load("trees")
	return result.Store, result.Problems.Err()
}
