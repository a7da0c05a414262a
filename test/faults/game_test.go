package faults

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// Mob is the component of every agent.
type Mob struct {
	HP, Gold int
	Target   ecs.Entity
}

// Stunned takes an agent out of the system's filter.
type Stunned struct{}

// A way is how a story is told. The zero way is the plain one.
type way struct {
	// workers is 0 for the plain loop.
	workers int
	// shape is where a tree's root stands, and upset what happens before each frame.
	shape, upset string
}

var (
	orders = []string{"loop", "workers1", "workers2"}
	shapes = []string{"", "called", "parallel"}
	upsets = []string{"", "restore", "rollback", "patch", "handover"}
)

// everyWay tells a story in all ways, but for those with a name in except. With
// -short, the orders take turns.
func everyWay(t *testing.T, story func(*game), except ...string) {
	t.Parallel()
	for i, shape := range shapes {
		for j, upset := range upsets {
			for k := range orders {
				workers := (i + j + k) % len(orders)
				names := []string{orders[workers], cmp.Or(shape, "own"), cmp.Or(upset, "calm")}
				if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(except, name) }) {
					continue
				}
				t.Run(strings.Join(names, ","), func(t *testing.T) { story(newGame(t, way{workers, shape, upset})) })
				if testing.Short() {
					break
				}
			}
		}
	}
}

// everyCalmWay is for a story that has upsets of its own.
func everyCalmWay(t *testing.T, story func(*game), except ...string) {
	everyWay(t, story, slices.Concat(except, upsets[1:])...)
}

// game is a world with one system. Its trees can use Hold, which runs until it is
// halted, and Do, which succeeds. Both note what happens to them.
type game struct {
	testing.TB
	way
	world  *ecs.World
	leaves *bt.Leaves
	ai     *systems.BehaviorTree
	bodies *systems.Bodies
	step   time.Duration
	frame  int

	agents []ecs.Entity
	// trees holds the variables and the root of each.
	trees map[string][2]string

	mutex sync.Mutex
	notes []note
}

type note struct {
	frame int
	agent ecs.Entity
	text  string
}

type deed struct {
	What string
	N    int
	At   ecs.Entity
}

func newGame(t testing.TB, w way) *game {
	g := &game{TB: t, way: w, world: new(ecs.NewWorld()), step: 100 * time.Millisecond, trees: map[string][2]string{}}
	g.leaves = bt.NewLeaves(g.world)
	ecs.ComponentID[Mob](g.world)
	options := []systems.Option{systems.Filter(new(ecs.All().Without(ecs.ComponentID[Stunned](g.world))))}
	if w.workers > 0 {
		options = append(options, systems.Workers(w.workers))
	}
	if w.workers > 1 {
		options = append(options, systems.BlockSize(2))
	}
	g.ai = systems.NewBehaviorTree(g.leaves, options...)
	g.bodies = systems.NewBodies(g.ai)
	t.Cleanup(g.ai.Close)

	deeds := bt.With(deed{})
	tell := func(a bt.Agent, what string) {
		d := deeds.Of(a)
		g.note(a, "%s%s", cmp.Or(d.What, what), strings.Repeat(fmt.Sprint(" ", d.N), min(d.N, 1)))
	}
	g.leaves.Action("Do", func(a bt.Agent) bt.Status { tell(a, "do"); return bt.Success }, deeds)
	g.leaves.Action("Hold", func(a bt.Agent) bt.Status {
		if a.Starting() {
			tell(a, "start")
		}
		return bt.Running
	}, deeds, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { tell(a, "end") }))
	g.leaves.Hook("Enter", func(a bt.Agent) { g.note(a, "enter") })
	g.leaves.Hook("Exit", func(a bt.Agent) { g.note(a, "exit") })
	return g
}

// twin returns another world that is run in the same way.
func (g *game) twin() *game { return newGame(g.TB, g.way) }

func (g *game) note(a bt.Agent, format string, args ...any) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.notes = append(g.notes, note{g.frame, a.Entity(), fmt.Sprintf(format, args...)})
}

// story returns an agent's notes.
func (g *game) story(e ecs.Entity) string {
	var texts []string
	for _, n := range g.notes {
		if n.agent == e {
			texts = append(texts, n.text)
		}
	}
	return strings.Join(texts, ", ")
}

// frames returns those in which an agent has made a note.
func (g *game) frames(e ecs.Entity, text string) (frames []int) {
	for _, n := range g.notes {
		if n.agent == e && n.text == text {
			frames = append(frames, n.frame)
		}
	}
	return frames
}

// count returns how often any agent has made a note.
func (g *game) count(text string) int {
	return len(slices.DeleteFunc(slices.Clone(g.notes), func(n note) bool { return n.text != text }))
}

func (g *game) ok(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g *game) want(what string, got, want any) {
	g.Helper()
	if !reflect.DeepEqual(got, want) {
		g.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// refuses wants an error that has all those words.
func (g *game) refuses(err error, words ...string) {
	g.Helper()
	if err == nil || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(err.Error(), word) }) {
		g.Errorf("got the error %v, want one with %q", err, words)
	}
}

// baked holds the stores by their source, since most are needed many times.
var baked sync.Map

func (g *game) bake(documents ...string) *blob.Store {
	g.Helper()
	text := strings.Join(documents, "\n---\n")
	if store, ok := baked.Load(text); ok {
		return store.(*blob.Store)
	}
	store, err := load.Bytes("game.bt.yaml", []byte(text))
	g.ok(err)
	baked.Store(text, store)
	return store
}

// define returns a store with a tree in the game's shape.
func (g *game) define(name, vars, root string) *blob.Store {
	g.Helper()
	g.trees[name] = [2]string{vars, root}
	return g.bake(g.source(name))
}

// source spells a tree. If the game is upset by patches, the nodes and the variables move from frame to frame.
func (g *game) source(name string) string {
	vars, root, caller := g.trees[name][0], g.trees[name][1], `{run: '"`+name+`_called"'}`
	if g.upset == "patch" {
		idle := strings.Repeat("{always: success}, ", g.frame%2)
		vars, root, caller = strings.Repeat("spare: 0, ", g.frame%2)+vars, "{sequence: ["+idle+root+"]}", "{sequence: ["+idle+caller+"]}"
	}
	forever := "{repeat: forever, do: {force_success: " + root + "}}"
	switch g.shape {
	case "called":
		return fmt.Sprintf("{name: %s, root: %s}\n---\n{name: %[1]s_called, vars: {%[3]s}, root: %s}", name, caller, vars, forever)
	case "parallel":
		root = "{parallel: [{always: running}, " + forever + "]}"
	}
	return fmt.Sprintf("{name: %s, vars: {%s}, root: %s}", name, vars, root)
}

// add adds a tree in the game's shape.
func (g *game) add(name, vars, root string) *systems.Tree {
	g.Helper()
	g.ok(g.ai.AddAll(g.define(name, vars, root)))
	return g.ai.Tree(name)
}

// addAsIs adds trees and machines whatever the game's shape.
func (g *game) addAsIs(documents ...string) {
	g.Helper()
	g.ok(g.ai.AddAll(g.bake(documents...)))
}

func (g *game) patch(store *blob.Store) systems.Migration {
	g.Helper()
	report, err := g.ai.Patch(store)
	g.ok(err)
	return report
}

func (g *game) spawn(tree *systems.Tree) ecs.Entity {
	e := g.world.NewEntity(ecs.ComponentID[Mob](g.world), ecs.ComponentID[bt.BehaviorTreeState](g.world), ecs.ComponentID[bt.Brain](g.world))
	*get[bt.BehaviorTreeState](g, e) = tree.State()
	g.agents = append(g.agents, e)
	return e
}

func (g *game) crowd(n int, tree *systems.Tree) (all []ecs.Entity) {
	for range n {
		all = append(all, g.spawn(tree))
	}
	return all
}

// one spawns an agent of a new tree.
func (g *game) one(vars, root string) ecs.Entity {
	g.Helper()
	return g.spawn(g.add(fmt.Sprint("tree", len(g.trees)), vars, root))
}

func get[T any](g *game, e ecs.Entity) *T { return (*T)(g.world.Get(e, ecs.ComponentID[T](g.world))) }

func put[T any](g *game, e ecs.Entity, component T) ecs.Entity {
	g.world.Add(e, ecs.ComponentID[T](g.world))
	*get[T](g, e) = component
	return e
}

func valueOf[T bt.Value](g *game, e ecs.Entity, name string) T {
	g.Helper()
	v, err := bt.NewVar[T](g.leaves, name).Load(e)
	g.ok(err)
	return v
}

// run runs some frames of the trees and the bodies, each after an upset.
func (g *game) run(frames int) {
	g.Helper()
	for range frames {
		g.shake()
		g.frame++
		g.ok(g.ai.Update(g.step))
		g.ok(g.bodies.Update(g.step))
	}
}

func (g *game) save() []byte {
	g.Helper()
	var saved bytes.Buffer
	g.ok(g.ai.Save(&saved))
	return saved.Bytes()
}

func (g *game) restore(saved []byte, options ...systems.LoadOption) {
	g.Helper()
	g.ok(g.ai.Restore(bytes.NewReader(saved), options...))
}

func (g *game) export(e ecs.Entity) []byte {
	g.Helper()
	data, err := g.ai.Export(e)
	g.ok(err)
	return data
}

func (g *game) snapshot() *systems.Snapshot {
	g.Helper()
	var snapshot systems.Snapshot
	g.ok(g.ai.Snapshot(&snapshot))
	return &snapshot
}

func (g *game) inspect(e ecs.Entity) systems.Inspection {
	g.Helper()
	in, err := g.ai.Inspect(e)
	g.ok(err)
	return in
}

// shake does the game's upset, which no agent should notice.
func (g *game) shake() {
	g.Helper()
	switch g.upset {
	case "restore":
		g.restore(g.save(), systems.KeepTaken())
	case "rollback":
		g.ok(g.ai.Rollback(g.snapshot()))
	case "patch":
		var sources []string
		for _, name := range slices.Sorted(maps.Keys(g.trees)) {
			sources = append(sources, g.source(name))
		}
		if sources != nil {
			g.want("restarted by a harmless patch", g.patch(g.bake(sources...)).Restarted, []systems.Restart(nil))
		}
	case "handover":
		for _, e := range g.agents {
			if g.world.Alive(e) && get[bt.BehaviorTreeState](g, e) != nil && get[bt.BehaviorTreeState](g, e).HasTree() {
				data, err := g.ai.Detach(e)
				g.ok(err)
				g.ok(g.ai.Import(e, data, systems.KeepTaken(), systems.Remap(func(same ecs.Entity) ecs.Entity { return same })))
			}
		}
	}
}

// reset begins a new level.
func (g *game) reset() {
	g.world.Reset()
	g.agents, g.notes = nil, nil
}
