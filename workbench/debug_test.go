package workbench_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/workbench/internal/editor"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/picture"
)

func TestWatchingAnAgent(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("watch", object{"entity": g.guards[1].ID()})
		g.alarmed = g.guards[1]
		g.run(1)
		s := g.poll(live.Query{Map: true})
		require.Len(t, s.Frames, 2)
		last := s.Frames[1]
		assert.Equal(t, []picture.Visit{
			{Node: 0, Status: "running"},
			{Node: 1, Status: "running"},
			{Node: alarmedNode, Status: "success", Reason: "by ear"},
			{Node: 3, Status: "running"},
			{Node: patrolNode, Status: "halted", Reason: "gave way to action Shoot"},
			{Node: shootNode, Status: "running"},
		}, last.Visits)
		assert.Subset(t, last.Facts, []picture.Fact{{Group: "Agent", Name: "Permit", Value: "guns"}, {Group: "Variables", Name: "rank", Value: "3"}})
		assert.Equal(t, &live.World{Groups: []string{"guard"}, Dots: []live.Dot{{X: 1, Y: 2, Entity: g.guards[0].ID()}}}, s.Map)
		require.Len(t, s.Graphs, 1)
		assert.Equal(t, last.Version, s.Graphs[0].Version)

		require.NoError(t, g.ai.Despawn(g.guards[1]))
		g.run(1)
		s = g.poll(live.Query{Session: s.Watched.Session, After: last.Number, Known: []string{last.Version}})
		require.Len(t, s.Frames, 2)
		assert.Contains(t, s.Frames[1].Visits, picture.Visit{Node: shootNode, Status: "halted", Reason: "halted by the game"})
		assert.Empty(t, s.Graphs)
		assert.True(t, s.Watched.Gone)
		assert.Contains(t, g.try("live/watch", object{"entity": 99}).Body.String(), "entity 99 is not an agent")
	})
}

func TestPauseAndStep(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("pause", nil)
		assert.Zero(t, g.run(5))
		assert.True(t, g.bench.Paused())
		before := g.ai.Now()
		g.command("step", nil)
		g.run(5)
		assert.Equal(t, frame, g.ai.Now()-before)
		g.command("resume", nil)
		assert.Equal(t, 5, g.run(5))
		assert.False(t, g.bench.Paused())

		g.command("pause", nil)
		require.NoError(t, g.bench.Close())
		assert.Equal(t, 5, g.run(5))
	})
}

func TestBreakpoints(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("break", object{"tree": "guard", "node": shootNode, "on": true})
		assert.Equal(t, 5, g.run(5))
		g.alarmed = g.guards[2]
		assert.Equal(t, 1, g.run(5), "any agent trips it while none is watched")
		s := g.poll(live.Query{})
		assert.Equal(t, g.guards[2].ID(), s.Watched.Entity)
		assert.Equal(t, shootNode, s.StoppedAt.Node)

		g.command("resume", nil)
		assert.Equal(t, 5, g.run(5), "staying in the node does not trip it")
		g.alarmed = g.guards[0]
		assert.Equal(t, 5, g.run(5), "nor does another agent")
		g.alarmed = g.guards[2]
		require.NoError(t, g.ai.Restart(g.guards[0])) // to free its permit
		assert.Equal(t, 1, g.run(5), "entering it again does")

		g.command("break", object{"tree": "guard", "node": shootNode, "on": false})
		assert.Empty(t, g.poll(live.Query{}).Breakpoints)

		assert.Equal(t, http.StatusUnprocessableEntity, g.try("live/break", object{"tree": "guard", "node": 99}).Code)
	})
}

func TestTheCrowdAndItsProfile(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.alarmed = g.guards[0]
		g.run(1)
		q := live.Query{Tree: "guard", Node: patrolNode, Crowd: true}
		g.poll(q)
		g.run(3)
		s := g.poll(q)
		assert.Equal(t, live.Load{Agents: 1, Visits: 1}, s.Loads[shootNode])
		assert.Equal(t, live.Load{Agents: 2, Visits: 2}, s.Loads[patrolNode])
		assert.ElementsMatch(t, []uint32{g.guards[1].ID(), g.guards[2].ID()}, s.Agents)

		time.Sleep(2 * time.Second)
		g.poll(live.Query{})
		assert.Nil(t, g.ai.Tree("guard").Profile(), "profiling ends with the view")
	})
}

func TestSavingReloadsTheTreesThatUseAFile(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		type outcome struct {
			Revision, ReloadError string
			Reloaded              []string
		}
		assert.Contains(t, decode[listing](t, g.try("workspace", nil)).Leaves, editor.Leaf{Name: "Sleep", Kind: "action"})
		file := g.openFile("round.bt.yaml")
		save := func(action string) outcome {
			file.Documents[0].Root.Fields[0].Text = action
			saved := decode[outcome](t, g.try("save", draft(file)))
			file.Revision = saved.Revision
			return saved
		}
		running := func() string {
			tree := g.ai.Tree("guard").Baked()
			return tree.Data(tree.Node(patrolNode).DataID).Name
		}
		assert.Empty(t, save("Patrol").Reloaded)
		assert.Equal(t, []string{"guard"}, save("Sleep").Reloaded)
		assert.Equal(t, "Sleep", running())
		for _, mistake := range []string{"Snooze", "[1]"} {
			assert.Contains(t, save(mistake).ReloadError, "round.bt.yaml:1:")
			assert.Equal(t, "Sleep", running())
		}
	})
}

// stalledWriter is a browser that has stopped reading.
type stalledWriter struct {
	http.ResponseWriter
	wake chan struct{}
}

func (w stalledWriter) Write(data []byte) (int, error) {
	<-w.wake
	return len(data), nil
}

func TestASlowOrVanishedBrowserNeverStallsTheGame(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("watch", object{"entity": g.guards[0].ID()})
		wake := make(chan struct{})
		defer close(wake)
		vanishing, vanish := context.WithCancel(t.Context())
		for range 50 {
			q := live.Query{Tree: "guard", Crowd: true, Map: true}
			go g.bench.ServeHTTP(stalledWriter{httptest.NewRecorder(), wake}, g.request("live/poll", q))
			go g.send(g.request("live/poll", q).WithContext(vanishing))
		}
		synctest.Wait()
		vanish()
		start := time.Now()
		for range 100 {
			require.Equal(t, 1, g.run(1))
			synctest.Wait()
		}
		assert.Zero(t, time.Since(start))

		g.command("pause", nil)
		time.Sleep(6 * time.Second)
		assert.Equal(t, 5, g.run(5), "a pause ends with its browser")
		assert.Nil(t, g.poll(live.Query{}).Watched)
	})
}

func TestARequestThatTimedOutHasNoEffect(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		assert.Equal(t, http.StatusServiceUnavailable, g.browser.try("live/pause", nil).Code)
		assert.Equal(t, 5, g.run(5))
	})
}

func TestAnIdleWorkbenchAllocatesNothing(t *testing.T) {
	g := newGame(t, folderWith(t, guardFiles))
	g.run(3)
	var err error
	assert.Zero(t, testing.AllocsPerRun(100, func() { err = g.ai.Update(frame) }))
	assert.Zero(t, testing.AllocsPerRun(100, g.bench.Poll))
	assert.NoError(t, err)
}
