package proof

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/native"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// patchPeriod is the number of frames between two patches.
const patchPeriod = 3

// history is a tree and a job that it may run, with their edits. It prints as its sources.
type history struct {
	tree, job *blob.Tree
	edits     []edit
	sources   string
}

func (h history) GoString() string { return h.sources }

func drawHistory(t *rapid.T, s style, edits int, next func(*draft) edit) (h history) {
	labelled := rapid.Bool().Draw(t, "labelled")
	note := func(d *draft, what string) {
		source, err := native.YAML(&bake.File{Trees: d.parts})
		require.NoError(t, err)
		h.sources += fmt.Sprintf("\n# %s\n%s", what, source)
	}
	var drafts []*draft
	for jobs, name := range []string{jobName(0), "tree0"} {
		s.jobs = jobs
		g := &grower{style: s, t: t}
		part := g.subtree(name+"_part", 6)
		g.subtrees = []*bake.Tree{part}
		d := &draft{grower: g, parts: []*bake.Tree{g.subtree(name, 25), part}, labelled: labelled}
		var err error
		d.baked, err = d.bake()
		require.NoError(t, err)
		note(d, "first")
		drafts = append(drafts, d)
	}
	h.job, h.tree = drafts[0].baked, drafts[1].baked
	for range edits {
		d := pick(drafts[0].grower, drafts[1], drafts[1], drafts[0])
		h.edits = append(h.edits, next(d))
		note(d, h.edits[len(h.edits)-1].what)
	}
	return h
}

func drawPatchedTrial(t *rapid.T, next func(*draft) edit) (trial, options, []edit) {
	s := style{contested: rapid.Bool().Draw(t, "contested"), sleepy: rapid.Bool().Draw(t, "sleepy")}
	trial := trial{seed: rapid.Uint64().Draw(t, "seed"), agents: 30, frames: 24, upheaval: rapid.Bool().Draw(t, "upheaval")}
	h := rapid.Custom(func(t *rapid.T) history { return drawHistory(t, s, trial.frames/patchPeriod-1, next) }).Draw(t, "history")
	trial.trees, trial.jobs = []*blob.Tree{h.tree}, []*blob.Tree{h.job}
	return trial, drawOptions(t), h.edits
}

// chronicle is what a game with patches has shown.
type chronicle struct {
	frames  []string
	reports []systems.Migration
	saves   [][]byte
}

func (g *game) save() []byte {
	var saved bytes.Buffer
	require.NoError(g.t, g.ai.Save(&saved))
	return saved.Bytes()
}

// playPatched plays a trial, and applies an edit every few frames.
func playPatched(t *rapid.T, trial trial, o options, edits []edit, bySave bool) (c chronicle) {
	g := newGame(t, trial, o)
	empty := g.save()
	g.play(func() {
		if number := g.frame / patchPeriod; g.frame%patchPeriod == patchPeriod-1 && number < len(edits) {
			e, saved := edits[number], g.save()
			safe := g.untouchedBy(e)
			if bySave {
				// With nothing running, the reload stands for the start of a patched game.
				require.NoError(t, g.ai.Restore(bytes.NewReader(empty)))
				require.NoError(t, g.ai.Reload(e.baked, systems.AtOnce))
				require.NoError(t, g.ai.Restore(bytes.NewReader(saved), systems.Migrate(), systems.KeepTaken()))
			} else {
				require.NoError(t, g.ai.Reload(e.baked, systems.InPlace))
			}
			report := g.ai.LastMigration()
			for _, restart := range report.Restarted {
				require.False(t, safe[restart.Entity], "edit %d (%s) touches no running node, but: %s", number+1, e.what, restart.Reason)
			}
			c.reports, c.saves = append(c.reports, report), append(c.saves, g.save())
		}
		for i, a := range g.agents {
			c.frames = append(c.frames, fmt.Sprintf("frame %d, agent %d: %s", g.frame, i, a.transcript()))
		}
	})
	return c
}

// untouchedBy returns the agents of which an edit touches no running node, in any call.
func (g *game) untouchedBy(e edit) map[ecs.Entity]bool {
	safe := map[ecs.Entity]bool{}
	var touches func(v sim.View) bool
	touches = func(v sim.View) (touched bool) {
		v.EachRunning(v.State.Node, v.Record, func(node int) {
			touched = touched || v.Name() == e.baked.Name() && e.touched[v.Program.Tree.Source(node).Position.Line]
		})
		v.EachCall(v.Record, func(f vm.Call) { touched = touched || touches(v.Called(f)) })
		return touched
	}
	face.Behind(g.ai).EachAgent(func(v sim.View) { safe[ecs.Native(v.State.Owner)] = !touches(v) })
	return safe
}

// Every game also checks the promises of game.checkPromises: that each start has
// one end, and that no permit or call is left.
func TestRandomEditsOfRunningTrees(t *testing.T) {
	continued, restarted := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		trial, o, edits := drawPatchedTrial(t, (*draft).next)
		byReload, bySave := playPatched(t, trial, o, edits, false), playPatched(t, trial, o, edits, true)
		for i, report := range byReload.reports {
			require.Equal(t, report, bySave.reports[i], "edit %d", i+1)
			require.True(t, bytes.Equal(byReload.saves[i], bySave.saves[i]), "after edit %d, the two save other bytes", i+1)
			continued, restarted = continued+len(report.Continued), restarted+len(report.Restarted)
		}
		for i, frame := range byReload.frames {
			require.Equal(t, frame, bySave.frames[i])
		}
	})
	t.Logf("%d agents went on, and %d restarted", continued, restarted)
	assert.NotZero(t, restarted)
	assert.Greater(t, continued, restarted)
}

// Reloads and saves share their plan, so what that forgets would not show above.
func TestAnEditThatChangesNoBehaviorChangesNoResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trial, o, edits := drawPatchedTrial(t, (*draft).shift)
		want, got := playPatched(t, trial, o, nil, false), playPatched(t, trial, o, edits, false)
		for i, frame := range want.frames {
			require.Equal(t, frame, got.frames[i])
		}
		for _, report := range got.reports {
			require.Empty(t, report.Dropped)
		}
	})
}
