package workbench_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench/internal/follow"
)

// saveElsewhere writes a file as another editor does, and lets a second pass.
func (g *game) saveElsewhere(path, text string) {
	require.NoError(g.t, os.WriteFile(filepath.Join(g.dir, path), []byte(text), 0o666))
	for range 10 {
		time.Sleep(frame)
		synctest.Wait()
		g.run(1)
	}
}

func (g *game) standing() follow.Standing {
	return decode[struct{ Folder follow.Standing }](g.t, g.try("live/poll", nil)).Folder
}

func (g *game) runsTheFolder() bool {
	return g.ai.Tree("guard").Baked().Hash() == g.store().Named("guard").Hash()
}

func TestTheGameFollowsTheFolderWithoutAPage(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.saveElsewhere("round.bt.yaml", "root: {action: Sleep}")
		assert.True(t, g.runsTheFolder())

		g.saveElsewhere("round.bt.yaml", "root: {subtree: later}")
		assert.Contains(t, g.standing().Why, `unknown tree "later"`)
		g.saveElsewhere("later.bt.yaml", "root: {wait: 1s}")
		assert.True(t, g.runsTheFolder())

		g.saveElsewhere("later.bt.yaml", "root: {action: Fly}")
		assert.Equal(t, []string{"guard"}, g.standing().Behind)
		assert.Contains(t, g.standing().Why, `"Fly"`)

		g.saveElsewhere("unused.bt.yaml", "root: [")
		g.saveElsewhere("later.bt.yaml", "root: {action: Shoot} # again")
		assert.Equal(t, follow.Standing{Changes: 6}, g.standing())
		require.NoError(t, os.Remove(filepath.Join(g.dir, "unused.bt.yaml")))
		assert.True(t, g.runsTheFolder())
	})
}

func TestAVersionThatTheGameChoseStaysUntilATreeIsSaved(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		own, err := load.Bytes("guard.bt.yaml", []byte("root: {action: Sleep}"))
		require.NoError(t, err)
		require.NoError(t, g.ai.Reload(own.Named("guard"), systems.AtOnce))
		g.saveElsewhere("score.json", `{"best": 3}`)
		assert.Equal(t, follow.Standing{Behind: []string{"guard"}}, g.standing())

		assert.Equal(t, http.StatusOK, g.try("live/follow", nil).Code)
		assert.True(t, g.runsTheFolder())
		assert.Zero(t, g.standing())
	})
}

func TestAFileSavedWhileTheGameWasStuckStillArrives(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		require.NoError(t, os.WriteFile(filepath.Join(g.dir, "round.bt.yaml"), []byte("root: {action: Sleep}"), 0o666))
		time.Sleep(time.Minute)
		for range 10 {
			time.Sleep(frame)
			g.bench.Poll()
		}
		assert.True(t, g.runsTheFolder())
		assert.Zero(t, g.ai.Now())
	})
}

func TestAValueIsOnlyForTheAgentThatItWasTypedFor(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("watch", object{"entity": g.guards[1].ID()})
		refused := g.try("live/set", object{"entity": g.guards[0].ID(), "variable": "rank", "value": "9"})
		assert.Contains(t, refused.Body.String(), "not set")
	})
}
