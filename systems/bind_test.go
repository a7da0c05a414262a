package systems_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// aiming is a scene whose leaves log the parameter hp, also when they end.
func aiming(t testing.TB) *scene {
	s := newScene(t)
	params := bt.With(struct {
		HP   float32
		Rank bt.Var[float64]
	}{})
	ends := bt.OnEnd(func(a bt.Agent, why bt.Outcome) { s.log = append(s.log, fmt.Sprint(why, " at ", params.Of(a).HP)) })
	see := func(a bt.Agent) { s.log = append(s.log, fmt.Sprint(params.Of(a).HP+float32(params.Of(a).Rank.Get(a)))) }
	s.leaves.Action("Aim", func(a bt.Agent) bt.Status { see(a); return bt.Running }, params, ends)
	s.leaves.Condition("See", func(a bt.Agent) bool { see(a); return true }, params)
	s.leaves.Parent("Over", func(a bt.Agent, c bt.Children) bt.Status { see(a); return c.Tick(0) }, params, ends)
	return s
}

func (s *scene) setFoeHP(hp float32) { rigGet[Outfit](s.rig, s.foe).HP = hp }

func TestBindFollowsTheWorldUntilThereIsNoValue(t *testing.T) {
	const bind = "bind: {hp: Outfit.Enemy.Outfit.HP}"
	for root, want := range map[string][3]string{
		"{action: Aim, " + bind + "}":                                                        {"7", "5", "halted at 5"},
		"{sequence: [{action: Aim, " + bind + "}]}":                                          {"7", "5", "halted at 5"},
		"{parallel: [{wait: 1h}, {action: Aim, " + bind + "}]}":                              {"7", "5", "halted at 5"},
		"{custom: Over, " + bind + ", do: {action: Aim}}":                                    {"7, 0", "5, 0", "halted at 0, halted at 5"},
		"{guard: {condition: See, " + bind + "}, do: {action: Aim, bind: {hp: Outfit.Arm}}}": {"7, 2", "5, 2", "halted at 2"},
		"{action: Aim, bind: {hp: Outfit.Enemy.Outfit.HP, rank: Outfit.Arm}}":                {"9", "7", "halted at 5"},
	} {
		s := aiming(t)
		e := s.hero(s.add("root: " + root))
		assert.Equal(t, want[0], s.tick(1), root)
		s.setFoeHP(5)
		assert.Equal(t, want[1], s.tick(1), root)
		s.world.RemoveEntity(s.foe)
		assert.Equal(t, want[2], s.tick(1), root)
		assert.Equal(t, bt.Failure, s.stateOf(e).Status(), root)
		assert.Empty(t, s.tick(1), root)
	}
}

func TestBindIsReadAfterTheCleanUpOfWhatItDisplaces(t *testing.T) {
	s := aiming(t)
	e := s.hero(s.add(`vars: {n: 1}
root:
  reactive_selector:
    - {guard: {check: has(Dazed)}, do: {action: Aim, bind: {hp: $n * 2}}}
    - {finally: {set: {n: 4}}, do: {wait: 1h}}`))
	assert.Empty(t, s.tick(1))
	s.world.Add(e, s.dazed)
	assert.Equal(t, "8", s.tick(1))
}

func TestABoundIntentKeepsItsLastValueThroughASave(t *testing.T) {
	type order struct {
		At  bt.Vec2
		Foe ecs.Entity
		Arm Arm
	}
	s := newScene(t)
	march := bt.NewIntent(s.leaves, "March", order{})
	e := s.hero(s.add(`root: {action: March, bind: {at: "Outfit.Points[0] * 2", foe: target(Follows), arm: Outfit.Arm}}`))
	shown := func() order {
		params, _, ok := march.Of(rigGet[bt.Brain](s.rig, e))
		require.True(t, ok)
		return params
	}
	s.tick(5)
	want := order{At: bt.Vec2{X: 2, Y: 4}, Foe: s.foe, Arm: 2}
	assert.Equal(t, want, shown())
	var save bytes.Buffer
	require.NoError(t, s.ai.Save(&save))

	rigGet[Outfit](s.rig, e).Points[0].X = 5
	assert.Equal(t, want, shown())
	watch, err := s.ai.Watch(e, 1)
	require.NoError(t, err)
	s.tick(1)
	assert.Equal(t, bt.Vec2{X: 10, Y: 4}, shown().At)
	assert.Contains(t, watch.String(), "March {arm: bow, at: [10, 4], foe: entity ")

	require.NoError(t, s.ai.Restore(&save))
	assert.Equal(t, want, shown())
}

func TestAVariableForAnEnumParameterShowsItsName(t *testing.T) {
	s := newScene(t)
	s.leaves.Action("Equip", func(bt.Agent) bt.Status { return bt.Success }, bt.With(struct{ Arm Arm }{}))
	watch, err := s.ai.Watch(s.hero(s.add("vars: {next: 1}\nroot: {action: Equip, with: {arm: $next}}")), 1)
	require.NoError(t, err)
	s.tick(1)
	assert.Contains(t, watch.String(), "next = sword")
}

func TestALeafThatTakesAnyParametersGetsTheTextOfABind(t *testing.T) {
	s := newScene(t)
	params := bt.With(map[string]any{})
	s.leaves.Condition("Any", func(a bt.Agent) bool { s.log = append(s.log, fmt.Sprint(*params.Of(a))); return true }, params)
	s.hero(s.add(`root: {condition: Any, bind: {hp: Outfit.Enemy.Outfit.HP}}`))
	assert.Equal(t, "map[hp:Outfit.Enemy.Outfit.HP]", s.tick(1))
	s.world.RemoveEntity(s.foe)
	assert.Empty(t, s.tick(1))
}

// results gives the first letter of the root's status in each of n ticks.
func (s *scene) results(e ecs.Entity, n int) (letters string) {
	for range n {
		s.tick(1)
		letters += strings.ToUpper(s.stateOf(e).Status().String()[:1])
	}
	return letters
}

func TestExpressionsAsSettings(t *testing.T) {
	// The foe dies after four ticks. Until then D is 300ms, N is 2 and P is 1.
	settings := strings.NewReplacer("<D>", "Outfit.Reload * 2 * Outfit.Enemy.Outfit.Arm", "<N>", "Outfit.Enemy.Outfit.Arm + 1", "<P>", "Outfit.Enemy.Outfit.Arm")
	for root, want := range map[string]string{
		"{wait: <D>}":                                                             "RRRS FFF",
		"{wait: [<D>, <D>]}":                                                      "RRRS FFF",
		"{wait: <D> * 2}":                                                         "RRRR RRS",
		"{delay: <D>, do: {action: Win}}":                                         "RRRS FFF",
		"{timeout: <D> * 2, do: {action: Run}}":                                   "RRRR RRF",
		"{timer: <D>, do: {action: Lose}}":                                        "RRRS FFF",
		"{cooldown: <D>, do: {action: Win}}":                                      "SFFS FFF",
		"{guard: {check: true}, every: <D>, do: {action: Run}}":                   "RRRR RRF",
		"{repeat: <N>, do: {action: Win}}":                                        "RSRS FFF",
		"{invert: {retry: <N> + 1, do: {action: Lose}}}":                          "RRSR SSS",
		"{limit: <N> * 9, do: {wait: 200ms}}":                                     "RRSR RSF",
		"{limit: <N>, do: {action: Win}}":                                         "SSFF FFF",
		"{chance: <P>, do: {wait: 200ms}}":                                        "RRSR RSF",
		"{semaphore: s, max: <P>, do: {wait: 200ms}}":                             "RRSR RSF",
		"{semaphore: s, max: <P> - 1, do: {wait: 200ms}}":                         "FFFF FFF",
		"{semaphore: s, per: <P>, do: {wait: 200ms}}":                             "RRSR RSF",
		"{parallel: [{wait: 100ms}, {wait: 200ms}, {action: Run}], succeed: <N>}": "RRSR FRF",
		"{parallel: [{action: Lose}, {wait: 200ms}], succeed: 1, fail: <N>}":      "RRSR RFF",
		"{utility: [{score: 1, action: Run}], margin: <P>}":                       "RRRR FFF",
	} {
		s := newScene(t)
		e := s.hero(s.add("root: " + settings.Replace(root)))
		got := s.results(e, 4)
		s.world.RemoveEntity(s.foe)
		assert.Equal(t, want, got+" "+s.results(e, 3), root)
		require.NoError(t, s.ai.Stop(e))
		assert.Zero(t, s.usage()[1], root)
	}
}

func TestPermitsForEachValueOfAnExpressionSurviveASave(t *testing.T) {
	s := newScene(t)
	tree := s.add(`root: {semaphore: biters, per: Outfit.Enemy, max: Outfit.Arm, do: {action: Run}}`)
	heroes := []ecs.Entity{s.hero(tree), s.hero(tree), s.hero(tree), s.hero(tree)}
	rigGet[Outfit](s.rig, heroes[3]).Enemy = heroes[0]
	for range 2 {
		s.tick(1)
		for i, want := range []bt.Status{bt.Running, bt.Running, bt.Failure, bt.Running} {
			assert.Equal(t, want, s.stateOf(heroes[i]).Status(), i)
		}
		var save bytes.Buffer
		require.NoError(t, s.ai.Save(&save))
		require.NoError(t, s.ai.Restore(&save))
		assert.Equal(t, 3, s.usage()[1])
	}
}

func TestAnAgentSleepsThroughAComputedWait(t *testing.T) {
	s := newScene(t)
	tree := s.add(`root: {sequence: [{wait: Outfit.Reload * 20}, {action: Run}]}`)
	s.hero(tree)
	s.ai.SetProfiling(true)
	assert.Empty(t, s.tick(29))
	assert.EqualValues(t, 2, tree.Profile()[0].Ticks)
	assert.Contains(t, s.tick(2), "Run start")
}

func TestWatchShowsClampedParametersAndMissingValues(t *testing.T) {
	s := newScene(t)
	params := bt.With(struct{ Level uint8 }{})
	s.leaves.Condition("Level", func(a bt.Agent) bool {
		a.Explain(fmt.Sprint("got ", params.Of(a).Level))
		return true
	}, params)
	e := s.hero(s.add(`vars: {high: 258, low: -1, fits: 255}
root:
  sequence:
    - {condition: Level, with: {level: $high}}
    - {condition: Level, with: {level: $low}}
    - {condition: Level, with: {level: $fits}}
    - {condition: Level, bind: {level: Outfit.Grade}}
    - wait: Outfit.Seen[0].Outfit.Reload`))
	watch, err := s.ai.Watch(e, 1)
	require.NoError(t, err)
	s.tick(1)
	assert.Contains(t, watch.String(), `
    condition Level: success ($high is 258, clamped to 255 for uint8; got 255)
    condition Level: success ($low is -1, clamped to 0 for uint8; got 0)
    condition Level: success (got 255)
    condition Level: success (Outfit.Grade is -5, clamped to 0 for uint8; got 0)
    wait: failure (Outfit.Seen[0].Outfit.Reload has no value)
`)
}

func TestTermsBindAndSettingsAllocateNothing(t *testing.T) {
	s := newScene(t, systems.Workers(2), systems.BlockSize(64))
	params := bt.With(struct {
		At   bt.Vec2
		Mood string
		Nap  time.Duration
	}{})
	s.leaves.Action("Go", func(a bt.Agent) bt.Status { return bt.Status(1 + a.Rand().IntN(3)) }, params)
	tree := s.add(`vars: {i: 0, x: 0.0}
root:
  sequence:
    - set:
        i: ($i + 1) % (len(Outfit.Points) + 1)
        x: "curve(length(normalize(Outfit.Points[0])), [[0, 0], [2, 1]]) + floor(dot(Outfit.Points[0], [1, 1]))"
    - check: "not has(Dazed) and has(target(Follows).Dazed) and resource(Climate).Night and Outfit.Arm in [sword, bow]"
    - semaphore: s
      per: Outfit.Enemy
      max: 100 * Outfit.Arm
      do: {action: Go, bind: {at: "Outfit.Points[$i]", mood: Outfit.Mood, nap: now()}}
    - wait: Outfit.Reload - 100ms`)
	for range 300 {
		s.hero(tree)
	}
	s.ai.SetProfiling(true)
	s.tick(50)
	assert.NotZero(t, tree.Profile()[0].Successes)
	s.ai.SetProfiling(false)
	assert.Zero(t, testing.AllocsPerRun(50, func() { _ = s.ai.Update(rigStep) }))
}
