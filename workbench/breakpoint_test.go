package workbench_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/picture"
)

func breakAt(node int, scope, condition string) object {
	return object{"tree": "guard", "node": node, "scope": scope, "condition": condition, "on": true}
}

// hit runs until the game pauses, and returns the frame of the agent that was caught.
func (g *game) hit() (live.Hit, picture.Frame) {
	g.t.Helper()
	g.run(5)
	s := g.poll(live.Query{})
	require.NotNil(g.t, s.StoppedAt)
	require.Equal(g.t, s.StoppedAt.Entity, s.Watched.Entity)
	last := s.Frames[len(s.Frames)-1]
	require.Equal(g.t, s.Frame, last.Number)
	return *s.StoppedAt, last
}

const busyGuard = `vars: {rank: 3}
root:
  sequence:
    - check: $rank == 3
    - {repeat: 2, same_tick: true, do: {action: Shout}}
    - semaphore: guns
      max: 3
      do: {force_success: {condition: Alarmed}}
`

func TestABreakpointFiresOnEveryNodeWithinATick(t *testing.T) {
	for node := range 7 {
		playTree(t, busyGuard, func(t *testing.T, g *game) {
			g.command("break", breakAt(node, "any", ""))
			hit, frame := g.hit()
			assert.Equal(t, node, hit.Node)
			assert.Equal(t, g.guards[0].ID(), hit.Entity)
			var path []int
			for _, v := range frame.Visits {
				path = append(path, v.Node)
			}
			assert.Equal(t, []int{0, 1, 2, 3, 3, 4, 5, 6}, path)
			assert.Equal(t, "by ear", frame.Visits[7].Reason)
			if node <= 3 {
				assert.Equal(t, "$rank is 3", frame.Visits[1].Reason)
			}
		})
	}
}

func TestABreakpointIsForAnyAgentOrTheWatchedOne(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("watch", object{"entity": g.guards[0].ID()})
		g.command("break", breakAt(3, "watched", ""))
		g.alarmed = g.guards[1]
		assert.Equal(t, 5, g.run(5))

		g.command("break", breakAt(3, "any", ""))
		g.alarmed = g.guards[2]
		hit, _ := g.hit()
		assert.Equal(t, g.guards[2].ID(), hit.Entity)

		g.command("break", breakAt(alarmedNode, "any", ""))
		g.command("resume", nil)
		hit, _ = g.hit()
		assert.Equal(t, g.guards[2].ID(), hit.Entity, "the watched agent goes first")
	})
}

func TestABreakpointsCondition(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("break", breakAt(alarmedNode, "any", "Health.HP > 99"))
		assert.Equal(t, 5, g.run(5), "the guard without Health is no fault")
		for condition, want := range map[string]string{
			"Helth.HP > 1": "Helth", "$rnk > 1": "rnk", "$rank +": "", "$rank": "bool",
		} {
			refusal := g.try("live/break", breakAt(alarmedNode, "any", condition))
			assert.Equal(t, 422, refusal.Code)
			assert.Contains(t, refusal.Body.String(), want)
		}
		assert.Equal(t, "Health.HP > 99", g.poll(live.Query{}).Breakpoints[0].Condition)

		g.command("break", breakAt(alarmedNode, "any", "Health.HP > $rank * 5"))
		hit, _ := g.hit()
		assert.Equal(t, g.guards[1].ID(), hit.Entity)
	})
}

func TestABreakpointCatchesSleepersAndTheDying(t *testing.T) {
	const tree = "vars: {doomed: false}\nroot: {reactive_selector: [{guard: {check: $doomed}, do: {action: Die}}, {wait: 1h}]}"
	playTree(t, tree, func(t *testing.T, g *game) {
		g.run(3)
		g.command("break", breakAt(2, "any", ""))
		g.hit()

		g.command("break", object{"tree": "guard", "node": 2})
		g.command("break", breakAt(3, "any", ""))
		g.command("unwatch", nil)
		g.command("set", object{"tree": "guard", "variable": "doomed", "value": "true"})
		g.command("resume", nil)
		_, frame := g.hit()
		assert.Contains(t, frame.Visits, picture.Visit{Node: 3, Status: "success"})
		assert.True(t, g.poll(live.Query{}).Watched.Gone)
	})
}

func TestABreakpointFollowsItsNode(t *testing.T) {
	original := guardFiles["guard.bt.yaml"]
	longer := strings.Replace(original, "    - guard:", "    - check: $rank > 9\n    - guard:", 1)
	var keepsake json.RawMessage
	play(t, func(t *testing.T, g *game) {
		g.command("break", breakAt(shootNode, "any", "$rank == 3"))
		keepsake = g.try("live/keep", nil).Body.Bytes()
		old := g.poll(live.Query{}).Trees[0].Version

		require.Empty(t, g.edit("guard.bt.yaml", "root: {action: Sleep}"))
		assert.Contains(t, g.poll(live.Query{}).Breakpoints[0].Problem, "no longer in the tree")
		require.Empty(t, g.edit("guard.bt.yaml", longer))
		g.alarmed = g.guards[1]
		hit, _ := g.hit()
		assert.Equal(t, shootNode+1, hit.Node)
		assert.Empty(t, hit.Problem)

		stale := g.try("live/break", object{"tree": "guard", "version": old, "node": 1, "on": true})
		assert.Contains(t, stale.Body.String(), "earlier version")
	})
	playFiles(t, map[string]string{"guard.bt.yaml": longer, "round.bt.yaml": guardFiles["round.bt.yaml"]}, func(t *testing.T, g *game) {
		decode[struct{}](t, g.try("live/restore", keepsake))
		g.alarmed = g.guards[1]
		hit, _ := g.hit()
		assert.Equal(t, shootNode+1, hit.Node, "also into the next run")
		assert.Equal(t, "$rank == 3", hit.Condition)
	})
}

func TestBreakpointsCostNothingOnceTheyAreGone(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("break", breakAt(shootNode, "any", ""))
		g.run(3)
		time.Sleep(6 * time.Second)
		g.alarmed = g.guards[0]
		assert.Equal(t, 5, g.run(5))
		assert.Zero(t, testing.AllocsPerRun(20, func() { _ = g.ai.Update(frame) }))
	})
}
