package treetest_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
	"github.com/thicket/thicket/test/either/treetest"
)

const wolves = `name: wolf
root:
  reactive_selector:
    - guard: {condition: Hurt}
      do: {name: flee, sequence: [{action: Run}, {name: rest, wait: 2s}]}
    - {name: hunt, run: '"hunting"'}
    - action: Howl
---
name: hunting
root:
  sequence:
    - {name: stalk, subtree: stalking}
    - action: Bite
---
name: stalking
root: {action: Walk, with: {speed: 2}}
`

type game struct {
	world  *ecs.World
	leaves *bt.Leaves
	ai     *systems.BehaviorTree
	wolf   *systems.Tree
	// log has what the real leaves did.
	log []string
}

func newGame(t *testing.T) *game {
	world := ecs.NewWorld()
	g := &game{world: &world, leaves: bt.NewLeaves(&world)}
	g.leaves.Condition("Hurt", func(bt.Agent) bool { return false })
	bt.NewIntent(g.leaves, "Walk", struct{ Speed float64 }{})
	for _, name := range []string{"Run", "Bite", "Howl"} {
		g.leaves.Action(name, func(bt.Agent) bt.Status { return bt.Running },
			bt.OnEnd(func(bt.Agent, bt.Outcome) { g.log = append(g.log, name+" ends") }))
	}
	g.ai = systems.NewBehaviorTree(g.leaves)
	g.wolf = g.add(t, wolves, "hunting", "wolf")
	return g
}

// add adds some trees of a file, and returns the last.
func (g *game) add(t *testing.T, text string, names ...string) (tree *systems.Tree) {
	store, err := load.Bytes("wolf.bt.yaml", []byte(text))
	require.NoError(t, err)
	for _, name := range names {
		tree, err = g.ai.Add(store.Named(name))
		require.NoError(t, err)
	}
	return tree
}

func (g *game) spawnWolf() ecs.Entity {
	state := ecs.ComponentID[bt.BehaviorTreeState](g.world)
	e := g.world.NewEntity(state, ecs.ComponentID[bt.Brain](g.world))
	*(*bt.BehaviorTreeState)(g.world.Get(e, state)) = g.wolf.State()
	return e
}

func TestAHurtWolfFlees(t *testing.T) {
	game := newGame(t)
	h := treetest.New(t, game.ai)
	h.Action("Run", bt.Running, bt.Success)
	h.Condition("Hurt", false, true)
	wolf := h.Watch(game.spawnWolf())

	h.Tick()
	wolf.ExpectRunning("hunt", "Walk")

	h.Advance(time.Second)
	wolf.Expect("Walk started", "Walk halted", "Run started", "Run succeeded")
	wolf.ExpectRunning("flee", "rest")
}

func TestEventsComeInOrderThroughCallsAndSubtrees(t *testing.T) {
	g := newGame(t)
	h := treetest.New(t, g.ai)
	h.Action("Walk", bt.Running, bt.Running, bt.Success)
	h.Action("Bite", bt.Failure)
	wolf := h.Watch(g.spawnWolf())
	h.Advance(300 * time.Millisecond)
	wolf.Expect("hunt started", "stalk started", "stalk succeeded", "Bite started", "Bite failed", "hunt failed", "Howl started")
	assert.False(t, wolf.Running("hunt"))

	h.Action("Walk", bt.Running)
	h.Tick()
	wolf.Expect("hunt started", "Walk started", "Howl halted")
	h.Condition("Hurt", true)
	h.Tick()
	wolf.Expect("flee started", "Run started")
	h.Condition("Hurt", false)
	h.Tick()
	wolf.Expect("Run halted", "Walk started")
	// Under a guard, the old branch is halted before the new action starts.
	h.Condition("Hurt", true)
	h.Tick()
	wolf.Expect("Walk halted", "Run started")
	assert.Equal(t, []string{"Howl ends", "Run ends"}, g.log, "a script has no end hook")
}

func TestEachAgentFollowsAScriptFromItsStart(t *testing.T) {
	g := newGame(t)
	h := treetest.New(t, g.ai)
	h.Action("Walk", bt.Running, bt.Success)
	first := h.Watch(g.spawnWolf())
	h.Tick()
	second := h.Watch(g.spawnWolf())
	h.Tick()
	first.ExpectRunning("Bite")
	second.ExpectRunning("Walk")
}

func TestAScriptStandsInForALeafThatTheGameLacks(t *testing.T) {
	g := newGame(t)
	h := treetest.New(t, g.ai)
	h.Action("Dig", bt.Success)
	g.wolf = g.add(t, "name: mole\nroot: {repeat: 2, do: {action: Dig, with: {depth: 3}}}", "mole")
	mole := h.Watch(g.spawnWolf())
	frames := 0
	h.Frame = func(dt time.Duration) error {
		frames++
		return g.ai.Update(dt)
	}
	h.Advance(150 * time.Millisecond)
	mole.Expect("Dig started", "Dig succeeded", "Dig started", "Dig succeeded")
	assert.Equal(t, 2, frames)
}

func TestUnreachedNamesTheFirstNodeOfEachBranch(t *testing.T) {
	g := newGame(t)
	h := treetest.New(t, g.ai)
	h.Watch(g.spawnWolf())
	h.Tick()
	assert.Equal(t, []string{
		`wolf.bt.yaml:13:7: action Bite in tree "hunting"`,
		`wolf.bt.yaml:5:11: sequence "flee" in tree "wolf"`,
		`wolf.bt.yaml:7:7: action Howl in tree "wolf"`,
	}, h.Unreached())

	// Another test reaches one of them.
	g = newGame(t)
	other := treetest.New(t, g.ai)
	other.Condition("Hurt", true)
	other.Watch(g.spawnWolf())
	other.Tick()
	assert.NotContains(t, strings.Join(treetest.Unreached(), "\n"), "flee")
}

// spy is a test that may fail.
type spy struct {
	testing.TB
	failed   bool
	output   string
	cleanups []func()
}

func (s *spy) Failed() bool                    { return s.failed }
func (s *spy) Cleanup(f func())                { s.cleanups = append(s.cleanups, f) }
func (s *spy) Logf(format string, args ...any) { s.output += fmt.Sprintf(format, args...) + "\n" }
func (s *spy) Fatal(args ...any)               { s.Fatalf("%s", fmt.Sprint(args...)) }
func (s *spy) Fatalf(format string, args ...any) {
	s.Logf(format, args...)
	s.failed = true
	runtime.Goexit()
}

func TestAFailureSaysWhyAndPrintsTheRecording(t *testing.T) {
	for want, mistake := range map[string]func(*treetest.Harness, *treetest.Agent){
		`"flee" is not running; running are ["hunt" "stalk" "Walk"]`: func(_ *treetest.Harness, a *treetest.Agent) { a.ExpectRunning("flee") },
		`"flea" (did you mean "flee"?)`:                              func(_ *treetest.Harness, a *treetest.Agent) { a.Running("flea") },
		`got ["hunt started" "Walk started"]`:                        func(_ *treetest.Harness, a *treetest.Agent) { a.Expect("Walk started", "hunt started") },
		`got ["Hurt started" "Hurt failed"]`:                         func(_ *treetest.Harness, a *treetest.Agent) { a.Expect("Hurt failed") },
		`"Walk began" is not a name followed by`:                     func(_ *treetest.Harness, a *treetest.Agent) { a.Expect("Walk began") },
		`"Hurt" is registered as a condition`:                        func(h *treetest.Harness, _ *treetest.Agent) { h.Action("Hurt", bt.Success) },
		`"Run" has no results`:                                       func(h *treetest.Harness, _ *treetest.Agent) { h.Action("Run") },
		`frame 2: `: func(h *treetest.Harness, _ *treetest.Agent) {
			h.Action("Walk", bt.Status(9))
			h.Tick()
		},
	} {
		g, s, done := newGame(t), &spy{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			h := treetest.New(s, g.ai)
			wolf := h.Watch(g.spawnWolf())
			h.Tick()
			mistake(h, wolf)
		}()
		<-done
		for _, cleanup := range s.cleanups {
			cleanup()
		}
		assert.True(t, s.failed, want)
		assert.Contains(t, s.output, want)
		assert.Contains(t, s.output, "frame 1 at 100ms\n  reactive_selector: running")
	}
}
