package trees_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/runtimetest"
)

func stage(t *testing.T, b *runtimetest.Bench, replaces bool, source string) *trees.Stage {
	s := b.Stage(replaces)
	for _, tree := range runtimetest.Bake(t, source).Trees() {
		s.Tree(tree)
	}
	return s
}

const gated = "root: {semaphore: gate, max: %d, do: {action: Work}}"

func TestAStageLeavesNoTraceBeforeItsCommit(t *testing.T) {
	b := runtimetest.NewBench(t)
	s := stage(t, b, false, "vars: {alarm: {type: bool, scope: shared}}\n"+fmt.Sprintf(gated, 2))
	require.NoError(t, s.Err())
	counts := func() []int {
		return []int{b.Len(), len(b.Live), len(b.Semaphores), len(b.Registry().Variables.Shared)}
	}
	assert.Equal(t, []int{0, 0, 0, 0}, counts())
	s.Commit()
	assert.Equal(t, []int{1, 1, 1, 1}, counts())
}

func TestTheTreesOfOneStageMustAgree(t *testing.T) {
	const tree = "name: %s\nvars: {alarm: {type: %s, scope: shared}}\n" + gated
	for _, c := range []struct{ other, want string }{
		{fmt.Sprintf(tree, "b", "bool", 3), `semaphore "gate" has max 3 here, but 2 in tree "a"`},
		{fmt.Sprintf(tree, "b", "int", 2), `shared variable "alarm" has type int here, but bool elsewhere`},
	} {
		s := stage(t, runtimetest.NewBench(t), false, fmt.Sprintf(tree, "a", "bool", 2))
		s.Tree(runtimetest.Bake(t, c.other).Trees()[0])
		assert.ErrorContains(t, s.Err(), c.want)
	}
}

func TestANewVersionTakesOverItsTreesIndexAndLimit(t *testing.T) {
	b := runtimetest.NewBench(t)
	b.Populate(fmt.Sprintf(gated, 1), 0)
	tree := b.Tree("main")
	old, template := tree.Current(), tree.Template()
	changes := stage(t, b, true, fmt.Sprintf(gated, 2)).Commit()
	assert.Equal(t, template, tree.Template())
	assert.Equal(t, map[uint16]uint16{template.Tree: old.Index}, changes.Moved)
	assert.True(t, old.Retired())
	assert.Same(t, tree.Current().Program, old.Plan.To)
	assert.EqualValues(t, 2, b.Semaphores[0].Max)

	stale := value.Template(old.Index, template.System)
	b.DropUnseen()
	assert.Len(t, b.Live, 1)
	assert.Same(t, tree.Current(), b.For(&stale))
	assert.Equal(t, template, stale)
}

func TestAReleasedTreeLeavesNothingBehind(t *testing.T) {
	b := runtimetest.NewBench(t)
	b.Populate(fmt.Sprintf(gated, 1), 0)
	tree := b.Tree("main")
	state := tree.Template()
	b.Release(tree)
	assert.Empty(t, b.Live)
	assert.Empty(t, b.Semaphores)
	assert.ErrorContains(t, b.Check(tree), "has been released")
	b.Populate(fmt.Sprintf(gated, 5), 0)
	assert.Nil(t, b.For(&state), "a state that the game has kept names no other tree")
}

func TestARecordDependsOnItsOwnTreeAlone(t *testing.T) {
	b := runtimetest.NewBench(t)
	b.Populate("root: {run: main}", 0)
	size := b.Tree("main").RecordSize()
	b.Populate("name: other\nroot: {on_signal: bell, do: {cooldown: 1s, key: rest, do: {action: Work}}}", 0)
	assert.Equal(t, size, b.Tree("main").RecordSize())
}

func TestARecalledTreeKeepsItsStorageWithoutItsLeaf(t *testing.T) {
	game := runtimetest.NewGame()
	game.Leaves["Act"] = program.Leaf{Acts: true, Timed: true, Memory: value.Array(2, 8), MemoryNames: []string{"X", "Y"}}
	saved, b := game.Compile(t, "root: {action: Act}"), runtimetest.NewBench(t)
	v, err := b.Recall(saved.Tree, saved.Facts(), "")
	require.NoError(t, err)
	assert.True(t, v.Retired())
	assert.True(t, v.Nodes[0].Leaf.Changed)
	assert.Len(t, v.Nodes[0].Leaf.Memory.Fields, 2)
	assert.Len(t, v.Nodes[0].Running, len(saved.Nodes[0].Running))
	assert.Empty(t, b.Live)
}
