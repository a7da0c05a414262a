package workbench_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/picture"
	"github.com/thicket/thicket/workbench/internal/recording"
)

type reloadOutcome struct {
	Reloaded, Restarts []string
	ReloadError        string
}

// saveTogether saves files, given as paths and texts in turn, with one request.
func (g *game) saveTogether(files ...string) reloadOutcome {
	var changes []object
	for i := 0; i < len(files); i += 2 {
		file := newFile(g.t, files[i], files[i+1])
		file.Revision = g.openFile(files[i]).Revision
		changes = append(changes, draft(file))
	}
	return decode[struct{ Files []reloadOutcome }](g.t, g.try("project/save", object{"changes": changes})).Files[0]
}

func TestSavingReloadsInPlace(t *testing.T) {
	playTree(t, "root: {sequence: [{wait: 1s}, {action: Patrol}]}", func(t *testing.T, g *game) {
		g.command("watch", object{"entity": g.guards[0].ID()})
		g.command("pause", nil)
		assert.Equal(t, reloadOutcome{Reloaded: []string{"guard"}},
			g.saveTogether("guard.bt.yaml", "root: {sequence: [{action: Shout}, {wait: 1s}, {action: Patrol}]}"))
		assert.Contains(t, g.poll(live.Query{}).Watched.Now.Visits, picture.Visit{Node: 2, Status: "running", Idle: true})

		restarts := g.saveTogether("guard.bt.yaml", "root: {action: Sleep}").Restarts
		require.Len(t, restarts, 1)
		assert.Regexp(t, "^3 restarted: .+", restarts[0])
	})
}

func TestAMachineIsReloadedBeforeTheTreesThatNameItsStates(t *testing.T) {
	files := map[string]string{
		"guard.bt.yaml": "root: {sequence: [{action: Patrol}, {in_state: walk}]}",
		"legs.bt.yaml":  "machine: legs\nstates: {walk: {}}",
	}
	playFiles(t, files, func(t *testing.T, g *game) {
		assert.Equal(t, reloadOutcome{Reloaded: []string{"legs", "guard"}}, g.saveTogether(
			"guard.bt.yaml", "root: {sequence: [{action: Patrol}, {in_state: stroll}]}",
			"legs.bt.yaml", "machine: legs\nstates: {stroll: {}}"))
		assert.Contains(t, g.edit("legs.bt.yaml", "machine: feet\nstates: {stroll: {}}"), `the machine "legs", which legs.bt.yaml no longer holds`)
	})
}

func TestARenamedTreeIsNotTakenForReloaded(t *testing.T) {
	playTree(t, "name: guard\nroot: {action: Patrol}\n---\nname: cook\nroot: {action: Sleep}", func(t *testing.T, g *game) {
		g.add("cook")
		outcome := g.saveTogether("guard.bt.yaml", "name: sentry\nroot: {action: Patrol}\n---\nname: cook\nroot: {action: Shout}")
		assert.Contains(t, outcome.ReloadError, `the tree "guard", which guard.bt.yaml no longer holds`)
		assert.Equal(t, []string{"cook"}, outcome.Reloaded)
	})
}

func TestReloadsAndTheirHaltsAreInTheHistory(t *testing.T) {
	playTree(t, "root: {action: Patrol}\n---\nname: cook\nroot: {action: Sleep}", func(t *testing.T, g *game) {
		cook, guard := g.add("cook"), g.guards[0]
		var file bytes.Buffer
		recorder, err := workbench.RecordTo(g.ai, &file, 1<<20)
		require.NoError(t, errors.Join(err, recorder.Add(guard)))
		text, err := g.ai.Watch(guard, 20)
		require.NoError(t, err)
		g.command("watch", object{"entity": guard.ID()})
		reload := func(tree string, mode systems.ReloadMode) {
			store, err := load.Bytes("guard.bt.yaml", []byte(tree))
			require.NoError(t, errors.Join(err, g.ai.Reload(store.Named("guard"), mode)))
			g.run(2)
		}
		reload("root: {sequence: [{action: Patrol}, {action: Shout}]}", systems.InPlace)
		reload("root: {action: Shoot}", systems.InPlace)
		reload("root: {sequence: [{action: Shoot}]}", systems.AtOnce)
		require.NoError(t, g.ai.SetTree(guard, cook))
		g.run(2)

		assert.Contains(t, text.String(), "action Patrol: halted in its former tree")

		changesIn := func(frames []picture.Frame) (all []picture.Change) {
			for _, f := range frames {
				all = append(all, f.Changes...)
			}
			return all
		}
		seen := changesIn(g.poll(live.Query{}).Frames)
		require.Len(t, seen, 4)
		assert.Equal(t, picture.Change{Text: `tree "guard" was reloaded`}, seen[0])
		assert.Regexp(t, "^restarted by a reload: .*Patrol", seen[1].Text)
		assert.Equal(t, []string{"action Patrol"}, seen[1].Halted)
		assert.Equal(t, picture.Change{Text: `tree "guard" was reloaded`, Halted: []string{"action Shoot"}}, seen[2])
		assert.Equal(t, picture.Change{Text: `the game gave it the tree "cook"`, Halted: []string{"action Shoot"}}, seen[3])

		require.NoError(t, recorder.Close())
		recorded, err := recording.Read(&file)
		require.NoError(t, err)
		assert.Equal(t, seen, changesIn(recorded.Agents[0].Frames))
	})
}

func TestATreeThatTheGameRefusesKeepsAllOthersBack(t *testing.T) {
	playTree(t, "root: {action: Patrol}\n---\nname: cook\nroot: {action: Sleep}", func(t *testing.T, g *game) {
		g.add("cook")
		assert.Empty(t, g.saveTogether("guard.bt.yaml", "root: {action: Fly}\n---\nname: cook\nroot: {action: Shout}").Reloaded)
		assert.Equal(t, []string{"cook", "guard"}, g.standing().Behind)
	})
}
