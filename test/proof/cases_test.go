package proof

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// TestRareShapes plays trees that are seldom drawn.
func TestRareShapes(t *testing.T) {
	ids := 0
	identified := func(n *bake.Node) *bake.Node { ids++; return n.With("id", ids) }
	act := func() *bake.Node { return identified(bake.Action("Act")) }
	test := func() *bake.Node { return identified(bake.Condition("Test")) }
	rated := func(children ...*bake.Node) *bake.Node {
		for _, child := range children {
			ids++
			child.Scorer("Rate", map[string]any{"id": ids})
		}
		return bake.Utility(children...)
	}
	for name, root := range map[string]*bake.Node{
		"one start displaces at two levels":      rated(act(), identified(bake.Custom("Whim", rated(bake.Always("running"), act())))),
		"a margin that is negative or NaN":       bake.ReactiveSequence(bake.Set("rage", "Body.HP"), rated(act(), act()).Margin("$rage")),
		"a run that ends on a cooldown":          bake.Cooldown("1s", identified(bake.Action("Watch"))).FromStart(),
		"a child changes its parent's parameter": identified(bake.Custom("Rotate", bake.Set("count", "Body.Level"))).With("from", "$count"),
		"a tree runs itself too deep":            bake.Sequence(act(), bake.Finally(bake.Run(`"tree0"`), act())),
		"a place is remembered behind a delay": bake.Guard(test(), bake.Resumable("1s", bake.Timeout("1s", bake.Delay("100ms",
			bake.Sequence(act(), bake.Parallel(act(), bake.Repeat(3, act()), bake.RandomSequence(act(), act()))))))),
		"a loop passes a remembered place by": bake.Guard(test(), bake.Resumable("forever", bake.Retry(3,
			identified(bake.Custom("Whim", bake.Guard(test(), bake.Sequence(act(), act())), bake.ReactiveSelector(
				bake.Guard(test(), act()), bake.Selector(act(), act()))))).SameTick())),
		"a reset comes before the halt": bake.ReactiveSelector(bake.Sequence(test(), bake.Reset("job"), act()),
			bake.Resumable("forever", bake.Sequence(act(), act(), act())).Key("job")),
		"a game's component is named Body": bake.Check("0.1 < Body.HP"),
	} {
		t.Run(name, func(t *testing.T) {
			tree, err := (&bake.Tree{Name: "tree0", Vars: variables, Root: root}).Bake()
			require.NoError(t, err)
			playBoth(t, trial{trees: []*blob.Tree{tree}, agents: 300, frames: 60, upheaval: true}, options{workers: 1, blockSize: 64})
		})
	}
}

func TestAReloadKeepsTheKeysOfATreeToReturnTo(t *testing.T) {
	baked := func(name string, root *bake.Node) *blob.Tree {
		tree, err := (&bake.Tree{Name: name, Vars: variables, Root: root}).Bake()
		require.NoError(t, err)
		return tree
	}
	once := bake.Limit(1, bake.Action("Act").With("id", 1)).Key("once")
	trees := []*blob.Tree{baked("tree0", once), baked("tree1", bake.Cooldown("1s", once))}
	patches := []*blob.Tree{trees[0], baked("tree0", bake.Always("running"))}
	playBoth(t, trial{trees: trees, patches: patches, agents: 100, frames: 100, upheaval: true}, options{inOrder: true, blockSize: 64})
}
