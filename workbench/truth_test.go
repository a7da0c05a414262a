package workbench_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/picture"
)

func TestEveryHaltHasItsReason(t *testing.T) {
	const patrol = "{action: Patrol}"
	for tree, want := range map[string]string{
		"{timeout: 300ms, do: %s}":                                                                "timed out",
		"{timer: 300ms, do: %s}":                                                                  "its timer ran out",
		"{guard: {check: $rank == 3}, do: %s}":                                                    "check $rank == 3 failed",
		"{reactive_selector: [{check: $rank > 3}, %s]}":                                           "check $rank > 3 succeeded",
		"{reactive_selector: [{guard: {check: $rank > 3}, do: {wait: 1s}}, %s]}":                  "gave way to wait 1s",
		"{reactive_selector: [{guard: {check: $rank > 3}, do: {timer: 1s, do: {wait: 2s}}}, %s]}": "gave way to timer 1s",
		"{parallel: [%s, {sequence: [{wait: 300ms}, {always: failure}], name: alarm}]}":           `sequence "alarm" failed`,
	} {
		playTree(t, "vars: {rank: 3}\nroot: "+fmt.Sprintf(tree, patrol), func(t *testing.T, g *game) {
			g.command("watch", object{"entity": g.guards[0].ID()})
			g.command("set", object{"variable": "rank", "value": "4"})
			g.run(3)
			var reasons []string
			for _, frame := range g.poll(live.Query{}).Frames {
				for _, v := range frame.Visits {
					if v.Status == "halted" {
						reasons = append(reasons, v.Reason)
					}
				}
			}
			assert.Equal(t, []string{want}, reasons, tree)
		})
	}
}

func TestScoresAndFaultsAreShown(t *testing.T) {
	const tree = `root:
  utility:
    - {score: Guess, action: Shoot}
    - {score: 0.5, action: Babble}
    - {score: Health.HP / 40.0, action: Patrol}
`
	playTree(t, tree, func(t *testing.T, g *game) {
		g.faulty = true
		g.command("watch", object{"entity": g.guards[2].ID()})
		s := g.poll(live.Query{})
		frame := s.Frames[0]
		assert.Equal(t, []picture.Score{{Node: 1, Score: "NaN"}, {Node: 2, Score: "0.5"}, {Node: 3, Score: "NaN"}}, frame.Scores)
		require.Len(t, frame.Faults, 3, "though the game is told only of the first agent's")
		assert.Equal(t, picture.Fault{Node: 1, Text: "panic: no idea", After: 1}, frame.Faults[0])
		assert.Contains(t, frame.Faults[1].Text, "Health")
		assert.Equal(t, picture.Fault{Node: 2, Text: "the leaf gave 7, which is no status", After: 2}, frame.Faults[2])

		require.Len(t, s.Faults, 3)
		assert.Regexp(t, `^\S*newGame`, s.Faults[0].Stack)
		assert.Equal(t, s.Faults[0].Frames+1, g.poll(live.Query{}).Faults[0].Frames)
	})
}

func TestTheCrowdAccountsForEveryAgent(t *testing.T) {
	playTree(t, "root: {selector: [{condition: Alarmed}, {wait: 1h}]}", func(t *testing.T, g *game) {
		g.alarmed = g.guards[0]
		require.NoError(t, g.ai.Pause(g.guards[1]))
		g.run(3)
		assert.Equal(t, []live.Standing{{Name: "paused", Agents: 1}, {Name: "asleep", Agents: 1}, {Name: "success", Agents: 1}},
			g.poll(live.Query{Tree: "guard", Crowd: true}).Standings)
	})
}

func TestTwoPagesKeepTheirProfiles(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.add("round")
		var s live.Snapshot
		for range 3 {
			s = g.poll(live.Query{Tree: "guard", Crowd: true})
			g.poll(live.Query{Tree: "round", Crowd: true})
		}
		assert.Equal(t, 3.0, s.Loads[patrolNode].Visits)
	})
}

func TestSettingVariables(t *testing.T) {
	const tree = "vars: {foe: {type: entity}, at: [0, 0], mood: calm, rest: 1s}\nroot: {action: Patrol}"
	playTree(t, tree, func(t *testing.T, g *game) {
		g.command("pause", nil)
		variablesOf := func(guard int) (shown []string) {
			g.command("watch", object{"entity": g.guards[guard].ID()})
			for _, fact := range g.poll(live.Query{}).Watched.Now.Facts {
				if fact.Group == "Variables" {
					shown = append(shown, fact.Name+"="+fact.Value)
				}
			}
			return shown
		}
		before := variablesOf(0)
		for name, value := range map[string]string{"foe": "#2", "at": "[1.5, -2]", "mood": `"very cross"`} {
			g.command("set", object{"variable": name, "value": value})
		}
		assert.ElementsMatch(t, []string{"foe=entity 2", "at=[1.5, -2]", `mood="very cross"`, "rest=1s"}, variablesOf(0))
		assert.Equal(t, before, variablesOf(1))

		for _, c := range [][3]string{{"foe", "99", "no living entity"}, {"at", "[]", "want 2 numbers"}, {"rest", "2", "its unit"}, {"x", "1", "no variable"}} {
			assert.Contains(t, g.try("live/set", object{"variable": c[0], "value": c[1]}).Body.String(), c[2])
		}

		variablesOf(2)
		g.command("set", object{"variable": "rest", "value": "5s"})
		require.Empty(t, g.edit("guard.bt.yaml", strings.Replace(tree, "1s", "2s", 1)))
		changed := g.poll(live.Query{}).Defaults
		require.Equal(t, []live.Setting{{Tree: "guard", Variable: "rest", Value: "2s"}}, changed)
		assert.Contains(t, variablesOf(1), "rest=2s")
		assert.Contains(t, variablesOf(2), "rest=5s")
		assert.JSONEq(t, `{"agents": 3}`, g.try("live/set", changed[0]).Body.String())
		assert.Contains(t, variablesOf(2), "rest=2s")
		assert.Empty(t, g.poll(live.Query{}).Defaults)
	})
}

func TestTheDebuggerWorksThroughRun(t *testing.T) {
	files := map[string]string{
		"guard.bt.yaml":  "vars: {job: errand}\nroot: {restart_on: $job, do: {run: $job}}",
		"errand.bt.yaml": "root: {sequence: [{action: Shout}, {run: '\"nap\"'}]}",
		"nap.bt.yaml":    "vars: {depth: 2}\nroot: {semaphore: bed, max: 3, do: {wait: 1h}}",
		"panic.bt.yaml":  "root: {action: Shoot}",
	}
	playFiles(t, files, func(t *testing.T, g *game) {
		for _, name := range []string{"errand", "nap", "panic"} {
			g.add(name)
		}
		g.command("break", object{"tree": "nap", "node": 1, "scope": "any", "condition": "$depth == 2", "on": true})
		_, frame := g.hit()
		s := g.poll(live.Query{Tree: "nap", Node: 1, Crowd: true})
		errand, nap, fright := s.Trees[0].Version, s.Trees[2].Version, s.Trees[3].Version
		assert.Equal(t, []picture.Call{{Node: 1, Version: errand}, {Call: 1, Node: 2, Version: nap}}, frame.Calls)
		assert.Contains(t, frame.Visits, picture.Visit{Call: 1, Node: 1, Status: "success"})
		assert.Contains(t, frame.Visits, picture.Visit{Call: 2, Node: 1, Status: "running", Reason: "1h0m0s left"})
		assert.Subset(t, frame.Facts, []picture.Fact{
			{Group: "Agent", Name: "Permit", Value: "bed"}, {Group: "Variables of nap", Name: "depth", Value: "2"},
			{Group: "Timers", Name: "wait 1h0m", Value: "1h0m0s"},
		})
		assert.Equal(t, []live.Standing{{Name: "here by run", Agents: 3}}, s.Standings)
		assert.Equal(t, 3, s.Loads[1].Agents)
		assert.Len(t, s.Agents, 3)

		g.command("set", object{"variable": "job", "value": "panic"})
		g.command("step", nil)
		frame = g.poll(live.Query{}).Frames[1]
		assert.Equal(t, picture.Call{Node: 1, Version: fright}, frame.Calls[2])
		assert.Equal(t, picture.Visit{Call: 2, Node: 1, Status: "halted", Reason: "the value of restart_on $job changed"}, frame.Visits[1])
	})
}

func TestAPageGetsTheFramesThatARollbackPlaysAgain(t *testing.T) {
	play(t, func(t *testing.T, g *game) {
		g.command("watch", object{"entity": g.guards[0].ID()})
		var snapshot systems.Snapshot
		require.NoError(t, g.ai.Snapshot(&snapshot))
		g.run(3)
		before := g.poll(live.Query{})
		require.NoError(t, g.ai.Rollback(&snapshot))
		g.run(5)
		after := g.poll(live.Query{Lease: before.Lease, Session: before.Watched.Session, Serial: before.Watched.Serial})
		var numbers []uint64
		for _, frame := range after.Frames {
			numbers = append(numbers, frame.Number)
		}
		assert.Equal(t, []uint64{2, 3, 4, 5, 6}, numbers)
	})
}
