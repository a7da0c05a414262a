package workbench_test

import (
	"math"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench"
	"github.com/thicket/thicket/workbench/internal/live"
)

var guardFiles = map[string]string{
	"guard.bt.yaml": `vars: {rank: 3}
root:
  reactive_selector:
    - guard: {condition: Alarmed}
      do:
        semaphore: guns
        do: {action: Shoot}
    - subtree: round
`,
	"round.bt.yaml": "root: {action: Patrol}\n",
}

// The indexes of some of the guard's nodes.
const (
	alarmedNode = 2
	shootNode   = 4
	patrolNode  = 5
)

// game is three guards under a workbench. It belongs in a synctest bubble,
// where the clock stands still and any wait of the game's is a deadlock.
type game struct {
	browser
	dir     string
	ai      *systems.BehaviorTree
	guards  []ecs.Entity
	alarmed ecs.Entity
	// faulty says that Update is expected to report faults.
	faulty bool
}

// Health is a component of all guards but the last.
type Health struct{ HP int }

func play(t *testing.T, story func(t *testing.T, g *game)) { playFiles(t, guardFiles, story) }

// playTree gives the guards another tree.
func playTree(t *testing.T, tree string, story func(t *testing.T, g *game)) {
	playFiles(t, map[string]string{"guard.bt.yaml": tree}, story)
}

func playFiles(t *testing.T, files map[string]string, story func(t *testing.T, g *game)) {
	dir := folderWith(t, files)
	synctest.Test(t, func(t *testing.T) { story(t, newGame(t, dir)) })
}

func newGame(t *testing.T, dir string) *game {
	g, world := &game{browser: browser{t: t}, dir: dir}, ecs.NewWorld()
	leaves := bt.NewLeaves(&world)
	leaves.Condition("Alarmed", func(a bt.Agent) bool {
		a.Explain("by ear")
		return a.Entity() == g.alarmed
	})
	for _, name := range []string{"Shoot", "Patrol", "Sleep"} {
		leaves.Action(name, func(bt.Agent) bt.Status { return bt.Running })
	}
	leaves.Action("Shout", func(bt.Agent) bt.Status { return bt.Success })
	leaves.Action("Babble", func(bt.Agent) bt.Status { return 7 })
	leaves.Action("Die", func(a bt.Agent) bt.Status {
		a.Despawn(a.Entity())
		return bt.Success
	})
	leaves.Scorer("Guess", func(bt.Agent) float64 { panic("no idea") })
	health := ecs.ComponentID[Health](&world)
	g.ai = systems.NewBehaviorTree(leaves)
	if legs := g.store().Machine("legs"); legs != nil {
		_, err := systems.NewBodies(g.ai).Add(legs)
		require.NoError(t, err)
	}
	tree := g.add("guard")
	state := ecs.ComponentID[bt.BehaviorTreeState](&world)
	for i := range 3 {
		e := world.NewEntity(state)
		if i < 2 {
			world.Add(e, health)
			(*Health)(world.Get(e, health)).HP = 10 * (i + 1)
		}
		*(*bt.BehaviorTreeState)(world.Get(e, state)) = tree.State()
		g.guards = append(g.guards, e)
	}
	g.browser = open(t, workbench.Config{System: g.ai, Dir: dir, Map: func(plot func(workbench.Dot)) {
		plot(workbench.Dot{X: 1, Y: 2, Agent: g.guards[0], Group: "guard"})
		plot(workbench.Dot{X: math.NaN(), Group: "lost"})
	}})
	return g
}

func (g *game) store() *blob.Store {
	store, err := load.Files(g.dir)
	require.NoError(g.t, err)
	return store
}

// add gives the game one of the folder's trees.
func (g *game) add(name string) *systems.Tree {
	tree, err := g.ai.Add(g.store().Named(name))
	require.NoError(g.t, err)
	return tree
}

const frame = 100 * time.Millisecond

// run calls Update, and returns how many of those calls the debugger let through.
func (g *game) run(updates int) int {
	before := g.ai.Now()
	for range updates {
		err := g.ai.Update(frame)
		require.Equal(g.t, g.faulty, err != nil, err)
	}
	return int((g.ai.Now() - before) / frame)
}

// try calls Update until a request is answered.
func (g *game) try(method string, body any) *httptest.ResponseRecorder {
	answer := make(chan *httptest.ResponseRecorder, 1)
	go func() { answer <- g.browser.try(method, body) }()
	for synctest.Wait(); len(answer) == 0; synctest.Wait() {
		g.run(1)
	}
	return <-answer
}

func (g *game) command(name string, arguments object) {
	g.t.Helper()
	decode[struct{}](g.t, g.try("live/"+name, arguments))
}

// edit saves a file through the workbench, and returns why the game did not take it.
func (g *game) edit(path, text string) (reloadError string) {
	g.t.Helper()
	file := newFile(g.t, path, text)
	file.Revision = g.openFile(path).Revision
	return decode[struct{ ReloadError string }](g.t, g.try("save", draft(file))).ReloadError
}

func (g *game) poll(q live.Query) live.Snapshot {
	g.t.Helper()
	return decode[live.Snapshot](g.t, g.try("live/poll", q))
}
