package companions

import (
	"bytes"
	"testing"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// SavedGame holds both halves of a save.
type SavedGame struct{ World, Thicket []byte }

func saveGame(world *ecs.World, ai *systems.BehaviorTree) (SavedGame, error) {
	var thicket bytes.Buffer
	if err := ai.Save(&thicket); err != nil {
		return SavedGame{}, err
	}
	data, err := archeserde.Serialize(world)
	return SavedGame{World: data, Thicket: thicket.Bytes()}, err
}

func loadGame(world *ecs.World, ai *systems.BehaviorTree, saved SavedGame) error {
	if err := ai.CheckSave(bytes.NewReader(saved.Thicket), systems.Migrate()); err != nil {
		return err // the game goes on as it was
	}
	world.Reset() // then add the game's resources again
	if err := archeserde.Deserialize(saved.World, world); err != nil {
		return err
	}
	return ai.Restore(bytes.NewReader(saved.Thicket), systems.Migrate())
}

type archeGame struct {
	t     *testing.T
	world *ecs.World
	ai    *systems.BehaviorTree
	tree  *systems.Tree
}

func newArcheGame(t *testing.T, world *ecs.World) *archeGame {
	leaves := bt.NewLeaves(world)
	purses, trips := bt.Write[Purse](leaves), bt.NewVar[int](leaves, "trips")
	leaves.Action("Earn", func(a bt.Agent) bt.Status {
		purses.Of(a).Coins += trips.Get(a) * (1 + a.Rand().IntN(100))
		return bt.Success
	})
	ai := systems.NewBehaviorTree(leaves)
	tree, err := ai.Add(miner(t))
	require.NoError(t, err)
	return &archeGame{t: t, world: world, ai: ai, tree: tree}
}

func (g *archeGame) populate() *archeGame {
	miners := generic.NewMap2[Purse, bt.BehaviorTreeState](g.world)
	for i := range 10 {
		e := miners.NewWith(&Purse{}, new(g.tree.State()))
		if i%4 == 3 {
			g.world.RemoveEntity(e) // so that some IDs are reused
		}
	}
	return g
}

// play runs some frames, and returns each entity's coins by its ID.
func (g *archeGame) play(frames int) map[uint32]int {
	for range frames {
		require.NoError(g.t, g.ai.Update(step))
	}
	coins := map[uint32]int{}
	query := generic.NewFilter1[Purse]().Query(g.world)
	for query.Next() {
		coins[query.Entity().ID()] = query.Get().Coins
	}
	return coins
}

func TestSavingBesideArcheSerde(t *testing.T) {
	game := newArcheGame(t, new(ecs.NewWorld())).populate()
	before := game.play(25)
	saved, err := saveGame(game.world, game.ai)
	require.NoError(t, err)
	after := game.play(40)
	require.NotEqual(t, before, after)

	for _, g := range []*archeGame{newArcheGame(t, new(ecs.NewWorld())), game} {
		present := g.play(0)
		require.Error(t, loadGame(g.world, g.ai, SavedGame{World: saved.World, Thicket: saved.Thicket[1:]}))
		assert.Equal(t, present, g.play(0))

		require.NoError(t, loadGame(g.world, g.ai, saved))
		assert.Equal(t, before, g.play(0))
		assert.Equal(t, after, g.play(40))
	}
}
