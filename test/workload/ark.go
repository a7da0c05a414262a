package workload

import (
	"unsafe"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
)

// inArkSquad relates an agent to its squad's leader.
type inArkSquad struct{ ecs.RelationMarker }

// arkWorld keeps the agents in Ark.
type arkWorld struct {
	world                      *ecs.World
	senses, out, handle, squad ecs.ID
	markers                    []ecs.ID
	// common are the components of every agent, and ids is scratch space.
	common, ids []ecs.ID
	all         *ecs.Filter2[Senses, Out]

	agents []ecs.Entity
	// leaders are by squad. They are no agents.
	leaders []ecs.Entity
	system  *systems.BehaviorTree
	// sink keeps the compiler from dropping the bare query's reads.
	sink uint64
}

func newArkWorld(agents int) *arkWorld {
	const capacity = 128 // as in arche
	game := ecs.NewWorld(capacity, SquadSize)
	w := &arkWorld{world: game, agents: make([]ecs.Entity, agents), leaders: make([]ecs.Entity, 2+agents/SquadSize)}
	w.senses, w.out = ecs.ComponentID[Senses](game), ecs.ComponentID[Out](game)
	w.handle, w.squad = ecs.ComponentID[Handle](game), ecs.ComponentID[inArkSquad](game)
	w.markers = []ecs.ID{
		ecs.ComponentID[marker[[0]byte]](game), ecs.ComponentID[marker[[1]byte]](game), ecs.ComponentID[marker[[2]byte]](game),
		ecs.ComponentID[marker[[3]byte]](game), ecs.ComponentID[marker[[4]byte]](game),
	}
	w.common = []ecs.ID{w.senses, w.out}
	w.all = ecs.NewFilter2[Senses, Out](game).Register()
	return w
}

func (w *arkWorld) create(agent int, at place) {
	w.ids = append(w.ids[:0], w.common...)
	for bit, id := range w.markers {
		if at.markers>>bit&1 != 0 {
			w.ids = append(w.ids, id)
		}
	}
	if at.squad == 0 {
		w.agents[agent] = w.world.Unsafe().NewEntity(w.ids...)
		return
	}
	if w.leaders[at.squad].IsZero() {
		w.leaders[at.squad] = w.world.NewEntity()
	}
	w.ids = append(w.ids, w.squad)
	w.agents[agent] = w.world.Unsafe().NewEntityRel(w.ids, ecs.RelID(w.squad, w.leaders[at.squad]))
}

func (w *arkWorld) remove(agent int) { w.world.RemoveEntity(w.agents[agent]) }

func (w *arkWorld) disband(squad int) {
	w.world.RemoveEntity(w.leaders[squad])
	w.leaders[squad] = ecs.Entity{}
}

func (w *arkWorld) get(agent int, id ecs.ID) unsafe.Pointer {
	return w.world.Unsafe().Get(w.agents[agent], id)
}

func (w *arkWorld) components(agent int) (*Senses, *Out) {
	return (*Senses)(w.get(agent, w.senses)), (*Out)(w.get(agent, w.out))
}

func (w *arkWorld) identity(agent int) (id, generation uint32) {
	return w.agents[agent].ID(), w.agents[agent].Gen()
}

func (w *arkWorld) Handle(agent int) *Handle { return (*Handle)(w.get(agent, w.handle)) }

func (w *arkWorld) OneByOne(tick func(*Senses, *Out, *Handle)) (frame func()) {
	w.common = append(w.common, w.handle)
	all := ecs.NewFilter3[Senses, Out, Handle](w.world).Register()
	return func() {
		query := all.Query()
		for query.Next() {
			tick(query.Get())
		}
	}
}

func (w *arkWorld) drift() {
	query := w.all.Query()
	for query.Next() {
		senses, _ := query.Get()
		senses.Drift()
	}
}

func (w *arkWorld) wolfByHand() {
	query := w.all.Query()
	for query.Next() {
		senses, out := query.Get()
		out.Switch(wolfAction(&senses.V))
	}
}

func (w *arkWorld) deepByHand() {
	query := w.all.Query()
	for query.Next() {
		senses, out := query.Get()
		out.Switch(deepAction(&senses.V))
	}
}

func (w *arkWorld) soldierByHand() (mindOf func(agent int) *mind, tickAll func(now int64)) {
	id := ecs.ComponentID[mind](w.world)
	w.common = append(w.common, id)
	all := ecs.NewFilter3[mind, Senses, Out](w.world).Register()
	return func(agent int) *mind { return (*mind)(w.get(agent, id)) }, func(now int64) {
		query := all.Query()
		for query.Next() {
			m, senses, out := query.Get()
			m.tick(senses, out, now)
		}
	}
}

func (*arkWorld) generated() (register func(*bt.Leaves)) { return nil }

func (w *arkWorld) newLeaves() *bt.Leaves { return bt.NewLeaves(w.world) }

func (w *arkWorld) stateOf(agent int, state ecs.ID) *bt.BehaviorTreeState {
	return (*bt.BehaviorTreeState)(w.get(agent, state))
}

// addState gives every agent Thicket's component.
func (w *arkWorld) addState() ecs.ID {
	id := ecs.ComponentID[bt.BehaviorTreeState](w.world)
	w.common = append(w.common, id)
	return id
}

func (w *arkWorld) bareQuery() Engine {
	w.addState()
	states := ecs.NewFilter1[bt.BehaviorTreeState](w.world).Register()
	return Engine{
		BytesPerAgent: func(int) int { return stateSize },
		Update: func() error {
			var sum uint64
			query := states.Query()
			for query.Next() {
				sum += uint64(query.Get().Status())
			}
			w.sink += sum
			return nil
		},
	}
}
