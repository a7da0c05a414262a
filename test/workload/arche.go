package workload

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/test/workload/compiled"
)

const stateSize = int(unsafe.Sizeof(bt.BehaviorTreeState{}))

// marker spreads agents over archetypes: each T makes another component.
type marker[T any] struct{}

// inSquad relates an agent to its squad's leader.
type inSquad struct{ ecs.Relation }

// archeWorld keeps the agents in arche.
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
	w := &archeWorld{
		world:   ecs.NewWorld(defaultCapacity, SquadSize),
		agents:  make([]ecs.Entity, agents),
		leaders: make([]ecs.Entity, 2+agents/SquadSize),
	}
	game := &w.world
	w.senses, w.out = ecs.ComponentID[Senses](game), ecs.ComponentID[Out](game)
	w.handle, w.squad = ecs.ComponentID[Handle](game), ecs.ComponentID[inSquad](game)
	w.markers = []ecs.ID{
		ecs.ComponentID[marker[[0]byte]](game), ecs.ComponentID[marker[[1]byte]](game), ecs.ComponentID[marker[[2]byte]](game),
		ecs.ComponentID[marker[[3]byte]](game), ecs.ComponentID[marker[[4]byte]](game),
	}
	w.common = []ecs.ID{w.senses, w.out}
	w.all = game.Cache().Register(ecs.All(w.senses, w.out))
	return w
}

func (w *archeWorld) create(agent int, at place) {
	w.ids = append(w.ids[:0], w.common...)
	for bit, id := range w.markers {
		if at.markers>>bit&1 != 0 {
			w.ids = append(w.ids, id)
		}
	}
	if at.squad == 0 {
		w.agents[agent] = w.world.NewEntity(w.ids...)
		return
	}
	if w.leaders[at.squad].IsZero() {
		w.leaders[at.squad] = w.world.NewEntity()
	}
	w.ids = append(w.ids, w.squad)
	w.agents[agent] = ecs.NewBuilder(&w.world, w.ids...).WithRelation(w.squad).New(w.leaders[at.squad])
}

func (w *archeWorld) remove(agent int) { w.world.RemoveEntity(w.agents[agent]) }

func (w *archeWorld) disband(squad int) {
	w.world.RemoveEntity(w.leaders[squad])
	w.leaders[squad] = ecs.Entity{}
}

func (w *archeWorld) components(agent int) (*Senses, *Out) {
	e := w.agents[agent]
	return (*Senses)(w.world.Get(e, w.senses)), (*Out)(w.world.Get(e, w.out))
}

func (w *archeWorld) identity(agent int) (id, generation uint32) {
	return w.agents[agent].ID(), w.agents[agent].Generation()
}

func (w *archeWorld) Handle(agent int) *Handle {
	return (*Handle)(w.world.Get(w.agents[agent], w.handle))
}

func (w *archeWorld) OneByOne(tick func(*Senses, *Out, *Handle)) (frame func()) {
	w.common = append(w.common, w.handle)
	return func() {
		query := w.world.Query(&w.all)
		for query.Next() {
			tick((*Senses)(query.Get(w.senses)), (*Out)(query.Get(w.out)), (*Handle)(query.Get(w.handle)))
		}
	}
}

func (w *archeWorld) drift() {
	query := w.world.Query(&w.all)
	for query.Next() {
		(*Senses)(query.Get(w.senses)).Drift()
	}
}

func (w *archeWorld) wolfByHand() {
	query := w.world.Query(&w.all)
	for query.Next() {
		senses, out := (*Senses)(query.Get(w.senses)), (*Out)(query.Get(w.out))
		out.Switch(wolfAction(&senses.V))
	}
}

func (w *archeWorld) deepByHand() {
	query := w.world.Query(&w.all)
	for query.Next() {
		senses, out := (*Senses)(query.Get(w.senses)), (*Out)(query.Get(w.out))
		out.Switch(deepAction(&senses.V))
	}
}

func (w *archeWorld) soldierByHand() (mindOf func(agent int) *mind, tickAll func(now int64)) {
	id := ecs.ComponentID[mind](&w.world)
	w.common = append(w.common, id)
	return func(agent int) *mind { return (*mind)(w.world.Get(w.agents[agent], id)) }, func(now int64) {
		query := w.world.Query(&w.all)
		for query.Next() {
			(*mind)(query.Get(id)).tick((*Senses)(query.Get(w.senses)), (*Out)(query.Get(w.out)), now)
		}
	}
}

func (*archeWorld) generated() (register func(*bt.Leaves)) { return compiled.RegisterLeaves }

func (w *archeWorld) newLeaves() *bt.Leaves { return bt.NewLeaves(&w.world) }

func (w *archeWorld) stateOf(agent int, state ecs.ID) *bt.BehaviorTreeState {
	return (*bt.BehaviorTreeState)(w.world.Get(w.agents[agent], state))
}

// addState gives every agent Thicket's component.
func (w *archeWorld) addState() ecs.ID {
	id := ecs.ComponentID[bt.BehaviorTreeState](&w.world)
	w.common = append(w.common, id)
	return id
}

func (w *archeWorld) bareQuery() Engine {
	state := w.addState()
	return Engine{
		BytesPerAgent: func(int) int { return stateSize },
		Update: func() error {
			var sum uint64
			query := w.world.Query(&w.all)
			for query.Next() {
				sum += uint64((*bt.BehaviorTreeState)(query.Get(state)).Status())
			}
			w.sink += sum
			return nil
		},
	}
}

// System returns the run's system, or nil unless it is Thicket's on arche.
func (r *Runner) System() *systems.BehaviorTree {
	if w, ok := r.world.store.(*archeWorld); ok {
		return w.system
	}
	return nil
}
