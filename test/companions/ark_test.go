package companions

import (
	"bytes"
	"testing"

	arkserde "github.com/mlange-42/ark-serde"
	"github.com/mlange-42/ark/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
)

func saveArkGame(world *ecs.World, ai *systems.BehaviorTree) (SavedGame, error) {
	var thicket bytes.Buffer
	if err := ai.Save(&thicket); err != nil {
		return SavedGame{}, err
	}
	data, err := arkserde.Serialize(world)
	return SavedGame{World: data, Thicket: thicket.Bytes()}, err
}

func loadArkGame(world *ecs.World, ai *systems.BehaviorTree, saved SavedGame) error {
	if err := ai.CheckSave(bytes.NewReader(saved.Thicket), systems.Migrate()); err != nil {
		return err // the game goes on as it was
	}
	world.Reset() // then add the game's resources again
	if err := arkserde.Deserialize(saved.World, world); err != nil {
		return err
	}
	return ai.Restore(bytes.NewReader(saved.Thicket), systems.Migrate())
}

type arkGame struct {
	t     *testing.T
	world *ecs.World
	ai    *systems.BehaviorTree
	tree  *systems.Tree
}

func newArkGame(t *testing.T, world *ecs.World) *arkGame {
	leaves := bt.NewLeaves(world)
	purses, trips := bt.Write[Purse](leaves), bt.NewVar[int](leaves, "trips")
	leaves.Action("Earn", func(a bt.Agent) bt.Status {
		purses.Of(a).Coins += trips.Get(a) * (1 + a.Rand().IntN(100))
		return bt.Success
	})
	ai := systems.NewBehaviorTree(leaves)
	tree, err := ai.Add(miner(t))
	require.NoError(t, err)
	return &arkGame{t: t, world: world, ai: ai, tree: tree}
}

func (g *arkGame) populate() *arkGame {
	miners := ecs.NewMap2[Purse, bt.BehaviorTreeState](g.world)
	for i := range 10 {
		e := miners.NewEntity(&Purse{}, new(g.tree.State()))
		if i%4 == 3 {
			g.world.RemoveEntity(e) // so that some IDs are reused
		}
	}
	return g
}

// play runs some frames, and returns each entity's coins by its ID.
func (g *arkGame) play(frames int) map[uint32]int {
	for range frames {
		require.NoError(g.t, g.ai.Update(step))
	}
	coins := map[uint32]int{}
	query := ecs.NewFilter1[Purse](g.world).Query()
	for query.Next() {
		coins[query.Entity().ID()] = query.Get().Coins
	}
	return coins
}

func TestSavingBesideArkSerde(t *testing.T) {
	game := newArkGame(t, ecs.NewWorld()).populate()
	before := game.play(25)
	saved, err := saveArkGame(game.world, game.ai)
	require.NoError(t, err)
	after := game.play(40)
	require.NotEqual(t, before, after)

	for _, g := range []*arkGame{newArkGame(t, ecs.NewWorld()), game} {
		require.NoError(t, loadArkGame(g.world, g.ai, saved))
		assert.Equal(t, before, g.play(0))
		assert.Equal(t, after, g.play(40))
	}
}
