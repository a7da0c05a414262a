package main

import (
	_ "embed"
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

//go:embed soak.bt.yaml
var source string

// These mirror the trees.
const (
	wellBit, campBit     = 1 << 0, 1 << 1
	wellLimit, campLimit = 200, 3
	// swordBit is set while the body is in the state attack.
	swordBit = 1 << 7
	// postBit is for the action under a claim.
	postBit, postLimit = 1 << 8, 5
)

const (
	camps     = 256
	frameTime = 50 * time.Millisecond
)

var (
	shout      = bt.Intern("shout")
	errPlanned = errors.New("a planned panic")
)

// ledger is an agent's own account of what runs.
type ledger struct {
	// open has the bits of the actions that have started and not ended, and ticked
	// of those that were ticked since the audit began.
	open, ticked uint16
	// broken says that a start, tick or end came out of turn.
	broken bool
	// irregular says that the agent may skip frames.
	irregular bool
	// camp and post are what it holds a permit for.
	camp, post int
	// visits counts what it has added to the shared variable.
	visits int
	// march is the run of the intent that the game has taken, and answer what it has stored for that.
	march  bt.Ticket
	answer int
}

// expect notes whether the bit was set as it should be.
func (l *ledger) expect(bit uint16, set bool) { l.broken = l.broken || (l.open&bit != 0) != set }

// Land is a resource.
type Land struct{ Posts [3]int }

var land = &Land{Posts: [...]int{3, 100, 201}}

type game struct {
	world  *ecs.World
	ai     *systems.BehaviorTree
	bodies *systems.Bodies
	// trees are those of peasants, raiders and knights.
	trees   [3]*systems.Tree
	machine *systems.Machine
	march   bt.Intent[march]
	summons bt.Signal[int]
	camp    bt.Var[int]
	alarm   bt.Shared[bool]
	visits  bt.Shared[int]

	ledger, state, brain, body ecs.ID
	everyone                   ecs.CachedFilter
	agents                     []ecs.Entity
	dice                       *rand.Rand
	tally                      tally
	// leaving is the agent that is being removed, and departed its ledger after its last hook.
	leaving  ecs.Entity
	departed ledger
	// orders wait for their answer, and pastVisits are those of the agents that are gone.
	orders     []order
	pastVisits int
}

// tally counts what has happened, so that a soak in which nothing did fails.
type tally struct {
	Removals, Heard, Signals, Reports, LateReports, Panics, Reloads, Restores, Rollbacks, Audits, FullWells, FullCamps, FullPosts, Visits int
	// Of the agents in patches, some go on and some restart.
	MigratedSaves, Continued, Restarted int
}

func newGame(agents, workers int) (*game, error) {
	w := new(ecs.NewWorld())
	leaves := bt.NewLeaves(w)
	g := &game{
		world: w, ledger: ecs.ComponentID[ledger](w), state: ecs.ComponentID[bt.BehaviorTreeState](w),
		brain: ecs.ComponentID[bt.Brain](w), body: ecs.ComponentID[bt.Body](w),
		agents: make([]ecs.Entity, agents), dice: rand.New(rand.NewPCG(1, 2)),
	}
	g.everyone = w.Cache().Register(ecs.All(g.ledger))
	w.SetListener(ecs.OnRemoval(func(ecs.Entity) { g.tally.Heard++ }))
	ecs.AddResource(w, land)
	g.register(leaves)
	g.ai = systems.NewBehaviorTree(leaves, systems.Workers(workers))
	g.bodies = systems.NewBodies(g.ai)
	store, err := bakeVersion(0)
	if err != nil {
		return nil, err
	}
	if g.machine, err = g.bodies.Add(store.Machine("body")); err != nil {
		return nil, err
	}
	for i, name := range [...]string{"peasant", "raider", "knight"} {
		if g.trees[i], err = g.ai.Add(store.Named(name)); err != nil {
			return nil, err
		}
	}
	for _, name := range [...]string{"chores", "rounds"} {
		if _, err := g.ai.Add(store.Named(name)); err != nil {
			return nil, err
		}
	}
	for i := range g.agents {
		if err := g.spawn(i); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func bakeVersion(n int) (*blob.Store, error) {
	text := strings.ReplaceAll(source, "VERSION", strconv.Itoa(n))
	if n%2 == 1 {
		text = strings.ReplaceAll(text, "\n#+", "\n")
	}
	return load.Bytes("soak.bt.yaml", []byte(text))
}

func (g *game) register(leaves *bt.Leaves) {
	ledgers := bt.Write[ledger](leaves)
	params := bt.With(struct{ Bit, Camp int }{})
	leaves.Action("Work", func(a bt.Agent) bt.Status {
		l, p := ledgers.Of(a), params.Of(a)
		bit := uint16(1) << p.Bit
		if l.expect(bit, !a.Starting()); a.Starting() && bit == campBit {
			l.camp = p.Camp
		} else if a.Starting() && bit == postBit {
			l.post = p.Camp
		}
		l.open, l.ticked = l.open|bit, l.ticked|bit
		switch luck := a.Rand().IntN(16 * len(g.agents)); {
		case luck == 0:
			panic(errPlanned)
		case luck%16 < 4:
			return bt.Success + bt.Status(luck%2)
		}
		return bt.Running
	}, params, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) {
		l, bit := ledgers.Of(a), uint16(1)<<params.Of(a).Bit
		l.expect(bit, true)
		l.open &^= bit
		l.broken = l.broken || bit == postBit && params.Of(a).Camp != l.post
		g.noteHook(a, l)
	}))
	leaves.Action("Visit", func(a bt.Agent) bt.Status {
		ledgers.Of(a).visits++
		return bt.Success
	})
	leaves.BatchAction("Flinch", func(b bt.Batch, results []bt.Status) {
		for i := range results {
			if results[i] = bt.Success; b.Agent(i).Rand().IntN(1000) == 0 {
				panic(errPlanned)
			}
		}
	})
	for name, drawn := range map[string]bool{"Draw": false, "Sheathe": true} {
		leaves.Hook(name, func(a bt.Agent) {
			ledgers.Of(a).expect(swordBit, drawn)
			ledgers.Of(a).open ^= swordBit
			g.noteHook(a, ledgers.Of(a))
		})
	}
	g.summons = bt.NewSignal[int](leaves, "summons")
	g.registerMarch(leaves, ledgers)
	g.visits = bt.NewShared[int](leaves, "visits")
	g.camp, g.alarm = bt.NewVar[int](leaves, "camp"), bt.NewShared[bool](leaves, "alarm")
}

func (g *game) noteHook(a bt.Agent, l *ledger) {
	if a.Entity() == g.leaving {
		g.departed = *l
	}
}

// Of 20 agents one is a knight and three are raiders.
func isKnight(i int) bool { return i%20 == 0 }

func (g *game) treeOf(i int) *systems.Tree {
	switch {
	case isKnight(i):
		return g.trees[2]
	case i%20 <= 3:
		return g.trees[1]
	}
	return g.trees[0]
}

func (g *game) components(i int) []ecs.ID {
	if isKnight(i) {
		return []ecs.ID{g.ledger, g.state, g.brain, g.body}
	}
	return []ecs.ID{g.ledger, g.state}
}

func (g *game) spawn(i int) error {
	e := g.world.NewEntity(g.components(i)...)
	g.agents[i] = e
	*(*bt.BehaviorTreeState)(g.world.Get(e, g.state)) = g.treeOf(i).State()
	if isKnight(i) {
		*(*bt.Body)(g.world.Get(e, g.body)) = g.machine.Body()
	}
	return g.camp.Store(e, g.dice.IntN(camps))
}

func (g *game) ledgerOf(e ecs.Entity) *ledger { return (*ledger)(g.world.Get(e, g.ledger)) }
