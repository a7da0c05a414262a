package resolve_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/test/runtimetest"
)

func TestNodesAreLinkedAndLeavesNumberedInOrder(t *testing.T) {
	game := runtimetest.NewGame()
	p, err := runtimetest.Resolve(t, game, "root: {utility: [{score: Rate, invert: {condition: Test}}, {score: 1, action: Act}]}")
	require.NoError(t, err)
	assert.Equal(t, []*program.Node{&p.Nodes[1], &p.Nodes[3]}, p.Nodes[0].Children)
	assert.Equal(t, program.Span{From: 1, To: 3}, p.Nodes[1].Subtree())
	assert.Equal(t, []*program.Leaf{p.Nodes[1].Scorer, p.Nodes[2].Leaf, p.Nodes[3].Leaf}, p.Leaves)
	assert.Equal(t, resolve.Site{Node: 1, Kind: blob.KindUtility, Name: "Rate"}, game.Sites[0])
	assert.Equal(t, blob.TypeFloat, p.Nodes[3].Score.Type)
}

func TestVariablesKnowWhetherTheTreeReadsAndWritesThem(t *testing.T) {
	p, err := runtimetest.Resolve(t, runtimetest.NewGame(), "vars: {read: 1, written: 0, idle: 0}\nroot: {set: {written: $read}}")
	require.NoError(t, err)
	for name, want := range map[string][2]bool{"read": {true, false}, "written": {false, true}, "idle": {}} {
		assert.Equal(t, want, [2]bool{p.Variable(name).Watched, p.Variable(name).Written}, name)
	}
}

func TestAnExpressionUnderBindReachesTheLeafAsAHiddenVariable(t *testing.T) {
	game := runtimetest.NewGame()
	p, err := runtimetest.Resolve(t, game, "root: {action: Act, bind: {power: Unit.HP * 2}}")
	require.NoError(t, err)
	hidden := game.Sites[0].Args[0].Variable
	assert.Equal(t, &value.Variable{Name: "power", Type: blob.TypeInt, Source: "Unit.HP * 2"}, hidden)
	assert.Same(t, hidden, p.Nodes[0].Computed[0].To)
	assert.Empty(t, p.Variables)
}

func TestOnlyAConstantMaxIsThatOfTheWholeSemaphore(t *testing.T) {
	game := runtimetest.NewGame()
	_, err := runtimetest.Resolve(t, game, `
vars: {foe: {type: entity}}
root:
  sequence:
    - {semaphore: a, max: 3, do: {action: Act}}
    - {semaphore: b, max: Unit.HP, do: {action: Act}}
    - {semaphore: c, scope: agent, do: {action: Act}}
    - {claim: Unit.Foes, permit: d, as: $foe, max: 2, do: {action: Act}}
`)
	require.NoError(t, err)
	assert.Equal(t, []int64{3, 0, 0}, game.Limits)
}

// memberless refuses paths that the type checker has passed, as arche's binder does with slices.
type memberless struct{ *runtimetest.Game }

func (memberless) Member(path string, _ bool) (*value.Member, error) {
	return nil, errors.New("refused " + path)
}

func problems(t *testing.T, err error) []string {
	require.Error(t, err)
	return strings.Split(err.Error(), "\n")
}

func TestOneErrorListsTheMistakesInTypesAndInLeaves(t *testing.T) {
	_, err := runtimetest.Resolve(t, runtimetest.NewGame(), "root:\n  sequence:\n    - check: Unit.Mana > 0\n    - action: Fly")
	all := problems(t, err)
	require.Len(t, all, 2)
	assert.Regexp(t, `^main.bt.yaml:3:\d+: tree "main", node 1 \(check\): .*Mana`, all[0])
	assert.Regexp(t, `^main.bt.yaml:4:\d+: tree "main", node 2 \(action Fly\): no leaf "Fly"`, all[1])
}

// picky refuses a parameter that is no int.
type picky struct{ resolve.Game }

func (g picky) Leaf(site resolve.Site) (*program.Leaf, error) {
	for _, arg := range site.Args {
		if arg.Variable != nil && arg.Variable.Type != blob.TypeInt {
			return nil, errors.New("want an int")
		}
	}
	return g.Game.Leaf(site)
}

func TestARefusedPathGivesOneError(t *testing.T) {
	for _, root := range []string{
		"{action: Act, bind: {power: Unit.HP}}", "{for_each: Unit.Foes, as: $foe, do: {action: Act}}", "{set: {foe: 'Unit.Foes[0]'}}",
		"{switch: Unit.HP, cases: [{case: 1, action: Act}]}", "{run: main, bind: {power: Unit.HP}}",
	} {
		_, err := runtimetest.Resolve(t, picky{memberless{runtimetest.NewGame()}}, "vars: {foe: {type: entity}}\nroot: "+root)
		all := problems(t, err)
		assert.Len(t, all, 1, root)
		assert.Contains(t, all[0], "refused Unit.")
	}
}

func TestInASavedTreeWhatTheGameHasLostHasNoValue(t *testing.T) {
	const source = "vars: {n: 0}\nroot: {restart_on: Unit.HP, do: {action: Act}}"
	p := runtimetest.NewGame().Compile(t, source)
	bound, misfits := runtimetest.Check(p.Tree)
	saved, err := resolve.Saved(p.Tree, bound, misfits, memberless{runtimetest.NewGame()}, p.Facts())
	require.NoError(t, err)
	assert.Equal(t, eval.Void(blob.TypeInt), saved.Nodes[0].Value)

	_, err = resolve.Saved(p.Tree, bound, misfits, runtimetest.NewGame(), &program.Facts{Variables: []blob.Type{blob.TypeBool}})
	assert.ErrorContains(t, err, "cannot have the types that the save gives them")
}
