package proof

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/reference"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/match"
	"github.com/thicket/thicket/test/either/systems"
)

// The interpreter keeps all that any tree could ask of an agent, and the system
// what some tree does ask. With this tree, a reload cannot bring in more.
const curiousSource = `
name: curious
vars: {count: 0, home: [0, 0]}
root:
  sequence:
    - {signal: bell, as: $count, within: 1s}
    - {signal: horn, as: $home, within: 1s}
    - {action: Watch}
`

func TestSavesAndReloadsAtEveryTick(t *testing.T) {
	store, err := load.Bytes("curious.bt.yaml", []byte(curiousSource))
	require.NoError(t, err)
	calls := 0
	rapid.Check(t, func(t *rapid.T) {
		s := style{contested: rapid.Bool().Draw(t, "contested"), sleepy: rapid.Bool().Draw(t, "sleepy"), jobs: 2}
		trial, o := drawTrial(t, s), drawOptions(t)
		trial.agents, trial.upheaval, trial.squads = 40, true, min(trial.squads, 5)
		trial.patches = []*blob.Tree{trial.trees[0], trial.jobs[0], drawStranger(t, trial.trees[0], s), drawJob(t, 0, s)}
		trial.jobs = append(trial.jobs, store.Trees()[0])
		g := newGame(t, trial, o)
		g.twin = newTwin(g)
		g.play(func() {
			g.twin.compare()
			calls += face.Behind(g.ai).CallsUsed()
		})
	})
	assert.NotZero(t, calls, "no call outlasted a frame")
}

// drawStranger draws another version of a tree, to which agents take nothing but their names' values.
// The interpreter does not know what else lasts; the tests of random edits are about that.
func drawStranger(t *rapid.T, old *blob.Tree, s style) *blob.Tree {
	for range 5 {
		tree := drawTree(t, old.Name(), s)
		if strangers(old, tree) && strangers(tree, old) {
			return tree
		}
	}
	return old
}

func strangers(from, to *blob.Tree) bool {
	pairs := match.Trees(from, to)
	for i, partner := range pairs.Nodes {
		if partner != blob.None && slices.Contains([]blob.Kind{blob.KindGuard, blob.KindCooldown, blob.KindLimit, blob.KindResumable}, from.Node(i).Type) {
			return false
		}
	}
	for i, v := range from.Variables() {
		if pairs.Variables[i] != blob.None && strings.Contains(v.Name, ".") {
			return false
		}
	}
	return true
}

// upset takes the system through a save and a snapshot, neither of which may
// change anything, and now and then reloads a tree.
func (g *game) upset() {
	if g.twin != nil {
		g.twin.forgetVanished()
	}
	var saved, again bytes.Buffer
	require.NoError(g.t, g.ai.Save(&saved))
	require.NoError(g.t, g.ai.Snapshot(&g.snapshot))
	require.NoError(g.t, g.ai.Restore(bytes.NewReader(saved.Bytes()), systems.KeepTaken()))
	if g.random.IntN(2) == 0 {
		require.NoError(g.t, g.ai.Rollback(&g.snapshot))
	}
	require.NoError(g.t, g.ai.Save(&again))
	require.True(g.t, bytes.Equal(saved.Bytes(), again.Bytes()) || g.hasEqualVersions(), "frame %d: the system saves something else", g.frame)
	if g.random.IntN(4) == 0 {
		require.NoError(g.t, g.ai.Restore(&saved))
	}

	if len(g.patches) == 0 || g.random.IntN(3) > 0 {
		return
	}
	patch, mode := g.patches[g.random.IntN(len(g.patches))], systems.AtOnce
	if patch.Name() != "tree0" && g.random.IntN(2) == 0 {
		mode = systems.WhenFinished
	}
	changed := g.ai.Tree(patch.Name()).Baked().Hash() != patch.Hash()
	require.NoError(g.t, g.ai.Reload(patch, mode))
	g.twin.reload(patch, changed, mode == systems.AtOnce)
}

// hasEqualVersions reports whether a tree has been replaced twice while it was called. A load makes one version of the two.
func (g *game) hasEqualVersions() bool {
	seen := map[blob.Hash]bool{}
	for _, v := range face.Behind(g.ai).Live {
		if hash := v.Program.Tree.Hash(); seen[hash] && v.Retired() {
			return true
		} else if v.Retired() {
			seen[hash] = true
		}
	}
	return false
}

// reload is Reload for the interpreter, which halts agents in the order of a query.
func (t *twin) reload(patch *blob.Tree, changed, atOnce bool) {
	name := patch.Name()
	if changed {
		t.add(patch)
		t.programs[0] = t.latest["tree0"]
	}
	if !atOnce {
		return
	}
	outdated := func(p *reference.Program) bool { return p.Name() == name && p != t.latest[name] }
	for _, a := range t.inQueryOrder() {
		t.with(a, func(d *double) {
			if outdated(d.program) {
				d.halt()
				d.program, d.slot = t.latest[name], t.latest[name].Follow(d.program, d.slot)
			} else {
				d.view().HaltCalls(outdated)
			}
			d.view().FollowFormer(t.latest[name])
		})
	}
}
