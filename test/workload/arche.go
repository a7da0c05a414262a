package workload

import (
	"errors"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/systems"
)

const stateSize = int(unsafe.Sizeof(bt.BehaviorTreeState{}))

// marker spreads agents over archetypes: each T makes another component.
type marker[T any] struct{}

// inSquad relates an agent to its squad's leader.
type inSquad struct{ ecs.Relation }

// archeWorld keeps the agents in arche, and holds every loop over them.
type archeWorld struct {
	world                      ecs.World
	senses, out, handle, squad ecs.ID
	markers                    []ecs.ID
	// common are the components of every agent, and ids is scratch space.
	common, ids []ecs.ID
	all         ecs.CachedFilter

	agents []ecs.Entity
	// leaders are by squad. They are no agents.
	leaders []ecs.Entity
	system  *systems.BehaviorTree
	// sink keeps the compiler from dropping the bare query's reads.
	sink uint64
}

func newArcheWorld(agents int) *archeWorld {
	const defaultCapacity = 128
	a := &archeWorld{
		world:   ecs.NewWorld(defaultCapacity, SquadSize),
		agents:  make([]ecs.Entity, agents),
		leaders: make([]ecs.Entity, 2+agents/SquadSize),
	}
	w := &a.world
	a.senses, a.out = ecs.ComponentID[Senses](w), ecs.ComponentID[Out](w)
	a.handle, a.squad = ecs.ComponentID[Handle](w), ecs.ComponentID[inSquad](w)
	a.markers = []ecs.ID{
		ecs.ComponentID[marker[[0]byte]](w), ecs.ComponentID[marker[[1]byte]](w), ecs.ComponentID[marker[[2]byte]](w),
		ecs.ComponentID[marker[[3]byte]](w), ecs.ComponentID[marker[[4]byte]](w),
	}
	a.common = []ecs.ID{a.senses, a.out}
	a.all = w.Cache().Register(ecs.All(a.senses, a.out))
	return a
}

func (a *archeWorld) create(agent int, at place) {
	a.ids = append(a.ids[:0], a.common...)
	for bit, id := range a.markers {
		if at.markers>>bit&1 != 0 {
			a.ids = append(a.ids, id)
		}
	}
	if at.squad == 0 {
		a.agents[agent] = a.world.NewEntity(a.ids...)
		return
	}
	if a.leaders[at.squad].IsZero() {
		a.leaders[at.squad] = a.world.NewEntity()
	}
	a.ids = append(a.ids, a.squad)
	a.agents[agent] = ecs.NewBuilder(&a.world, a.ids...).WithRelation(a.squad).New(a.leaders[at.squad])
}

func (a *archeWorld) remove(agent int) { a.world.RemoveEntity(a.agents[agent]) }

// disband removes the leader of an empty squad, which retires its table.
func (a *archeWorld) disband(squad int) {
	a.world.RemoveEntity(a.leaders[squad])
	a.leaders[squad] = ecs.Entity{}
}

func (a *archeWorld) components(agent int) (*Senses, *Out) {
	e := a.agents[agent]
	return (*Senses)(a.world.Get(e, a.senses)), (*Out)(a.world.Get(e, a.out))
}

// identity is what seeds an agent's random stream.
func (a *archeWorld) identity(agent int) (id, generation uint32) {
	return a.agents[agent].ID(), a.agents[agent].Generation()
}

// Handle returns the component that [World.OneByOne] has given an agent.
func (a *archeWorld) Handle(agent int) *Handle {
	return (*Handle)(a.world.Get(a.agents[agent], a.handle))
}

// OneByOne gives every agent a Handle, and returns a frame that ticks each in turn.
func (a *archeWorld) OneByOne(tick func(*Senses, *Out, *Handle)) (frame func()) {
	a.common = append(a.common, a.handle)
	return func() {
		query := a.world.Query(&a.all)
		for query.Next() {
			tick((*Senses)(query.Get(a.senses)), (*Out)(query.Get(a.out)), (*Handle)(query.Get(a.handle)))
		}
	}
}

func (a *archeWorld) drift() {
	query := a.world.Query(&a.all)
	for query.Next() {
		(*Senses)(query.Get(a.senses)).drift()
	}
}

func (a *archeWorld) wolfByHand() {
	query := a.world.Query(&a.all)
	for query.Next() {
		senses, out := (*Senses)(query.Get(a.senses)), (*Out)(query.Get(a.out))
		out.Switch(wolfAction(&senses.V))
	}
}

func (a *archeWorld) deepByHand() {
	query := a.world.Query(&a.all)
	for query.Next() {
		senses, out := (*Senses)(query.Get(a.senses)), (*Out)(query.Get(a.out))
		out.Switch(deepAction(&senses.V))
	}
}

// addState gives every agent Thicket's component.
func (a *archeWorld) addState() ecs.ID {
	id := ecs.ComponentID[bt.BehaviorTreeState](&a.world)
	a.common = append(a.common, id)
	return id
}

// bareQuery is the floor: it reads one field of each agent's state.
func (a *archeWorld) bareQuery() Engine {
	state := a.addState()
	return Engine{
		BytesPerAgent: func(int) int { return stateSize },
		Update: func() error {
			var sum uint64
			query := a.world.Query(&a.all)
			for query.Next() {
				sum += uint64((*bt.BehaviorTreeState)(query.Get(state)).Status())
			}
			a.sink += sum
			return nil
		},
	}
}

// thicket builds one of Thicket's own engines.
func (a *archeWorld) thicket(s Setup, sources []string) (Engine, error) {
	baked, err := bakeAll(sources, s.Engine == "expr")
	if err != nil {
		return Engine{}, err
	}
	leaves := bt.NewLeaves(&a.world)
	if s.Engine == "each" {
		registerEach(leaves)
	} else {
		registerBatch(leaves)
	}
	ai := systems.NewBehaviorTree(leaves, systems.Seed(seed), systems.Workers(max(s.Workers, 1)))
	trees := make([]*systems.Tree, len(baked))
	for i := range baked {
		trees[i], err = ai.Add(baked[i])
		if err != nil {
			ai.Close()
			return Engine{}, err
		}
	}
	a.system = ai
	state := a.addState()
	engine := Engine{
		Start: func(agent, tree int) {
			*(*bt.BehaviorTreeState)(a.world.Get(a.agents[agent], state)) = trees[tree].State()
		},
		Remove:        func(agent int) error { return ai.Despawn(a.agents[agent]) },
		Update:        func() error { return ai.Update(frameTime) },
		Close:         ai.Close,
		BytesPerAgent: func(tree int) int { return stateSize + (*sim.Tree)(trees[tree]).RecordSize() },
	}
	var saved systems.Snapshot
	switch update := engine.Update; s.Engine {
	case "snapshot":
		engine.Untimed, engine.Update = update, func() error { return ai.Snapshot(&saved) }
	case "rollback":
		engine.Untimed = func() error { return errors.Join(update(), ai.Snapshot(&saved)) }
		engine.Update = func() error { return ai.Rollback(&saved) }
	}
	return engine, nil
}

// System returns the run's system, or nil if its engine is not Thicket's.
func (r *Runner) System() *systems.BehaviorTree { return r.world.system }
