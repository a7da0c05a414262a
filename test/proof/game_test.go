package proof

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// Body is the component that expressions read.
type Body struct {
	HP     float32
	Level  int32
	Rank   uint8
	Hurt   bool
	Senses [3]float32
	Pos    struct{ X, Y float64 }
	Friend ecs.Entity
	Kit
}

// role ties an entity to its element of game.agents.
type role struct{ Index int }

// Tags and hats make archetypes. An agent that is benched is outside the system's filter.
type (
	tagA    struct{}
	Hat     struct{ Plumes [3]byte }
	benched struct{}
	squad   ecs.Relation
)

// trial is what happens in a game, whatever the system's options.
type trial struct {
	// jobs are trees that only run nodes use.
	trees, jobs []*blob.Tree
	// patches are reloaded now and then. Unless that is nil, every frame begins with a save.
	patches        []*blob.Tree
	seed           uint64
	agents, frames int
	// rates slows some agents down, and upheaval lets the game do to agents all it may.
	rates, upheaval bool
	// squads is the number of relation tables that each archetype is split into.
	squads int
	// thievish says that some tree is.
	thievish bool
	// listener installs the system's listener.
	listener bool
}

// options are the system's.
type options struct {
	workers, blockSize int
	inOrder, noSleep   bool
	// shortList, unless it is 0, is the length below which the engine walks a list.
	shortList int
	// register, if set, takes the place of registerPlain.
	register func(*bt.Leaves, *game) bt.Intent[Ask]
}

// agent is what the game knows of one.
type agent struct {
	actor
	entity          ecs.Entity
	tree            int
	paused, stopped bool
	schedule
	// once says that it stops when its root finishes.
	once bool
	// abandoned says that it was removed in a way that runs no hook.
	abandoned bool
	held      []permit
	// asking holds the runs of the intent that the game has taken, until they end.
	asking map[bt.Ticket]bool
}

// game is a world that runs a trial on the real system.
type game struct {
	trial
	options
	t       require.TestingT
	world   *ecs.World
	leaves  *bt.Leaves
	ai      *systems.BehaviorTree
	trees   []*systems.Tree
	bodies  *systems.Bodies
	machine *systems.Machine
	agents  []*agent
	random  *rand.Rand
	frame   int
	// twin, if set, is told all that the game does.
	twin *twin

	state, role, body, pose, purse, benched ecs.ID
	components, tags                        []ecs.ID
	leaders                                 []ecs.Entity
	count                                   bt.Var[int]
	flag                                    bt.Var[bool]
	rage                                    bt.Var[float64]
	pause                                   bt.Var[time.Duration]
	prey                                    bt.Var[ecs.Entity]
	mood                                    bt.Var[bt.Symbol]
	home                                    bt.Var[bt.Vec2]
	aim                                     bt.Var[bt.Vec3]
	alarm                                   bt.Shared[bool]
	tide                                    bt.Shared[int]

	bell   bt.Signal[int]
	horn   bt.Signal[bt.Vec2]
	purses bt.Finder[Purse]
	tagger bt.Editor[tagA]
	memo   bt.Event[int]
	births bt.Spawner[int]

	ask      bt.Intent[Ask]
	requests []request
	// answers counts those that came in time, and the others.
	answers map[bool]int

	snapshot systems.Snapshot
	ledger   ledger
	// tripped says that a leaf has panicked, and no error has reported it yet.
	tripped atomic.Bool
	// vanishings says that a state has been taken away since the last frame.
	vanishings bool
	// faults lists where and for whom those of the frame were reported.
	faults []string
	// digest sums up the game so far, and commands counts the events among that.
	digest   uint64
	commands int
}

var bakedMachine = sync.OnceValue(func() *blob.Machine {
	store, err := load.Bytes("body.bt.yaml", []byte(machineSource))
	if err != nil {
		panic(err)
	}
	return store.Machines()[0]
})

var usualShortList = vm.ShortList

// newWorld returns a game that has neither its plain leaves nor a system.
func newWorld(t require.TestingT, trial trial, o options) *game {
	o.inOrder = o.inOrder || trial.thievish
	w := new(ecs.NewWorld())
	leaves := bt.NewLeaves(w)
	g := &game{
		trial: trial, options: o, t: t, world: w, leaves: leaves, random: rand.New(rand.NewPCG(trial.seed, 0)),
		ledger: ledger{holders: map[permit]int{}, full: map[string]int{}}, answers: map[bool]int{},
		purse: ecs.ComponentID[Purse](w), purses: bt.Lookup[Purse](leaves),
		state: ecs.ComponentID[bt.BehaviorTreeState](w), role: ecs.ComponentID[role](w), body: ecs.ComponentID[Body](w),
		benched: ecs.ComponentID[benched](w), tags: []ecs.ID{ecs.ComponentID[tagA](w), ecs.ComponentID[Hat](w)},
		count: bt.NewVar[int](leaves, "count"), flag: bt.NewVar[bool](leaves, "flag"), rage: bt.NewVar[float64](leaves, "rage"),
		pause: bt.NewVar[time.Duration](leaves, "pause"), prey: bt.NewVar[ecs.Entity](leaves, "prey"),
		mood: bt.NewVar[bt.Symbol](leaves, "mood"), home: bt.NewVar[bt.Vec2](leaves, "home"), aim: bt.NewVar[bt.Vec3](leaves, "aim"),
		alarm: bt.NewShared[bool](leaves, "alarm"), tide: bt.NewShared[int](leaves, "tide"),
		bell: bt.NewSignal[int](leaves, "bell"), horn: bt.NewSignal[bt.Vec2](leaves, "horn"), pose: ecs.ComponentID[bt.Body](w),
	}
	g.components = []ecs.ID{g.state, g.role, g.body, g.pose, g.purse, ecs.ComponentID[bt.Brain](w)}
	g.registerClosures(leaves)
	g.registerCommands(leaves)
	g.declare(leaves)
	return g
}

func newGame(t require.TestingT, trial trial, o options) *game {
	if o.register == nil {
		o.register = registerPlain
	}
	g := newWorld(t, trial, o)
	g.ask = o.register(g.leaves, g)
	chosen := []systems.Option{systems.Seed(trial.seed), systems.BlockSize(o.blockSize)}
	vm.ShortList = cmp.Or(o.shortList, usualShortList)
	if !g.inOrder {
		chosen = append(chosen, systems.Workers(o.workers))
	}
	if o.noSleep {
		chosen = append(chosen, systems.NoSleep())
	}
	if trial.upheaval {
		chosen = append(chosen, systems.Filter(new(ecs.All().Without(g.benched))))
	}
	g.ai = systems.NewBehaviorTree(g.leaves, chosen...)
	if trial.listener {
		g.world.SetListener(systems.Listener(g.ai))
	}
	var err error
	g.bodies = systems.NewBodies(g.ai)
	g.machine, err = g.bodies.Add(bakedMachine())
	require.NoError(t, err)
	for _, baked := range trial.trees {
		tree, err := g.ai.Add(baked)
		require.NoError(t, err)
		g.trees = append(g.trees, tree)
	}
	for _, baked := range trial.jobs {
		_, err := g.ai.Add(baked)
		require.NoError(t, err)
	}
	return g
}

// populate spawns the first agents. Half of them share one tree and one table,
// so that there are long blocks of one tree as well as mixed ones.
func (g *game) populate() {
	for range g.squads {
		g.leaders = append(g.leaders, g.newLeader())
	}
	for i := range g.trial.agents {
		if i%2 == 0 {
			g.enrol(g.world.NewEntity(g.components...), 0)
		} else {
			g.spawn()
		}
	}
}

func (g *game) spawn() {
	components := append(slices.Clip(g.components), g.tags[g.random.IntN(2)])
	if g.squads == 0 {
		g.enrol(g.world.NewEntity(components...), g.random.IntN(len(g.trees)))
		return
	}
	relation, leader := ecs.ComponentID[squad](g.world), g.leaders[g.random.IntN(g.squads)]
	e := ecs.NewBuilder(g.world, append(components, relation)...).WithRelation(relation).New(leader)
	g.enrol(e, g.random.IntN(len(g.trees)))
}

// enrol makes an agent of an entity that has the components.
func (g *game) enrol(e ecs.Entity, tree int) {
	a := &agent{actor: actor{seed: mix(g.seed, uint64(len(g.agents)))}, entity: e, tree: tree, schedule: schedule{rate: 1, slowest: 1}, asking: map[bt.Ticket]bool{}}
	(*role)(g.world.Get(e, g.role)).Index = len(g.agents)
	*g.stateOf(a) = g.trees[tree].State()
	*(*bt.Body)(g.world.Get(e, g.pose)) = g.machine.Body()
	g.agents = append(g.agents, a)
	g.reshape(a)
	if g.twin != nil {
		g.twin.spawn(a)
	}
}

func (g *game) stateOf(a *agent) *bt.BehaviorTreeState {
	return (*bt.BehaviorTreeState)(g.world.Get(a.entity, g.state))
}

// present reports whether the agent's entity is alive and has its state.
func (g *game) present(a *agent) bool { return !a.abandoned && g.world.Alive(a.entity) }

// adopted reports whether the agent is present, and the system has met it.
func (g *game) adopted(a *agent) bool {
	return g.present(a) && ecs.Native(g.inner(a).Owner) == a.entity
}

func (g *game) inner(a *agent) *value.State { return (*sim.StateComponent)(g.stateOf(a)).State() }

// someone returns one of a few entities, so that agents share targets. It may be dead.
func (g *game) someone() ecs.Entity { return g.agents[g.random.IntN(min(len(g.agents), 40))].entity }

func (g *game) reshape(a *agent) {
	r, body := g.random, (*Body)(g.world.Get(a.entity, g.body))
	number := func() float32 { return [...]float32{0, 0.1, 1, 1.25, 2, 2.5, -3, float32(math.NaN())}[r.IntN(8)] }
	*body = Body{
		HP: number(), Level: r.Int32N(32) - 26*r.Int32N(2), Rank: uint8(r.Uint32()), Hurt: r.IntN(2) == 0,
		Senses: [3]float32{number(), number(), number()}, Friend: g.someone(), Kit: g.newKit(),
	}
	body.Pos.X, body.Pos.Y = float64(r.IntN(3)), float64(number())
}

// step returns the length of a frame. Most divide the trees' durations, so that
// deadlines are met exactly, and a few are longer than any sleep.
func (g *game) step() time.Duration {
	switch g.random.IntN(40) {
	case 0:
		return 0
	case 1:
		return time.Duration(g.random.IntN(45)) * time.Second
	case 2, 3:
		return time.Duration(g.random.Int64N(int64(time.Second)))
	case 4, 5, 6, 7:
		return 50 * time.Millisecond
	}
	return 100 * time.Millisecond
}

// play runs the trial, and then despawns everyone. It calls check after each
// frame and at the end, and then forgets the agents' events.
func (g *game) play(check func()) {
	defer g.ai.Close()
	g.populate()
	for g.frame = 0; g.frame <= g.frames; g.frame++ {
		if g.frame < g.frames {
			g.meddle()
		} else {
			g.despawnAll()
		}
		if g.patches != nil {
			g.upset()
		}
		dt := g.step()
		g.noteTurns()
		g.must(g.ai.Update(dt))
		g.must(g.bodies.Update(dt))
		require.False(g.t, g.tripped.Load(), "frame %d: a panic went unreported", g.frame)
		if g.twin != nil {
			g.twin.update(dt)
		}
		g.vanishings = false
		g.serve()
		g.checkPromises()
		check()
		g.faults = nil
		for _, a := range g.agents {
			a.events = a.events[:0]
			if a.once && g.present(a) && g.stateOf(a).Stopped() {
				a.once, a.stopped = false, true
			}
		}
	}
}

func (g *game) despawnAll() {
	// Clean-ups can spawn, so the list may grow.
	for i := 0; i < len(g.agents); i++ {
		if a := g.agents[i]; g.present(a) {
			g.despawn(a)
		}
	}
}

// checkPromises checks what must hold after any frame.
func (g *game) checkPromises() {
	records, holders := 0, 0
	for i, a := range g.agents {
		if a.broken != nil {
			g.fail(i, fmt.Sprint(a.broken))
		}
		idle := !g.adopted(a) || g.stateOf(a).Status() != bt.Running
		if idle && !a.abandoned && len(a.open)+len(a.held)+len(a.asking) > 0 {
			g.fail(i, fmt.Sprintf("nothing runs, but leaves %v, holders %v and intents %v have not ended", a.open, a.held, a.asking))
		}
		if a.raised < 0 || a.raised > 0 && !g.world.Alive(a.entity) {
			g.fail(i, fmt.Sprintf("its body has entered %d more states than it has left", a.raised))
		}
		if holders += len(a.held); g.adopted(a) {
			records++
		}
	}
	require.Empty(g.t, g.ledger.exceeded, "frame %d: more holders than permits", g.frame)
	used, permits := face.Behind(g.ai).Usage()
	require.Equal(g.t, records, used, "frame %d: agents, and the records in use", g.frame)
	require.LessOrEqual(g.t, holders, permits, "frame %d: holders, and the permits that are out", g.frame)
	if records == 0 {
		require.Zero(g.t, permits, "permits are out, but nobody is left")
		require.Zero(g.t, face.Behind(g.ai).CallsUsed(), "calls are going on, but nobody is left")
	}
}

func (g *game) fail(index int, what string) {
	a := g.agents[index]
	require.FailNow(g.t, fmt.Sprintf("frame %d, agent %d, tree%d: %s\nsystem:      %s", g.frame, index, a.tree, what, a.transcript()))
}
