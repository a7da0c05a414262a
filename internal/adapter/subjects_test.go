package adapter_test

import (
	"reflect"
	"testing"

	archeecs "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	arkecs "github.com/mlange-42/ark/ecs"

	"github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/adapter/ark"
	"github.com/thicket/thicket/internal/adapter/memory"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

type (
	health struct{ HP int }
	// name holds no pointer: Ark steps past the end of such a column when it
	// moves a full table, which the race detector's checks do not allow.
	name    struct{ Text [16]byte }
	frozen  struct{}
	weather struct{ Rain int }

	archeSquad  struct{ archeecs.Relation }
	arkSquad    struct{ arkecs.RelationMarker }
	memorySquad struct{ memory.Relation }
)

// subject is a world, with what the seam leaves to the game.
type subject struct {
	world.World
	health, name, frozen, squad world.Component

	newEntity   func() value.Entity
	setTarget   func(e, target value.Entity)
	addResource func(*weather)
	thawed      func() world.Filter
	putHealth   func(value.Entity, *health)
	// putSquad gives an entity the relation.
	putSquad func(value.Entity)

	// The rest is nil for the world in memory.
	removeAll func()
	// another returns a further adapter for the same world.
	another func() world.World
	// leak opens a query of the game's, and returns what closes it.
	leak func() (closeIt func())
	// creator returns the adapter's Creator for health and squad.
	creator func(setUp func(value.Entity, int)) func(int)
	// watch has the ECS tell the game when a health is created, added or set.
	watch func(note func(value.Entity))
	ledBy func(leader value.Entity) []world.Filter
	reset func()
}

func (s *subject) register(squad reflect.Type) *subject {
	s.health, s.name = s.Register(reflect.TypeFor[health]()), s.Register(reflect.TypeFor[name]())
	s.frozen, s.squad = s.Register(reflect.TypeFor[frozen]()), s.Register(squad)
	return s
}

func (s *subject) spawn(components ...world.Component) value.Entity {
	e := s.newEntity()
	for _, c := range components {
		s.Add(e, c)
	}
	return e
}

func (s *subject) hp(e value.Entity) int { return (*health)(s.Get(e, s.health)).HP }

func (s *subject) enlist(leader value.Entity) value.Entity {
	e := s.spawn(s.health, s.squad)
	s.setTarget(e, leader)
	return e
}

// The capacities are small, so that columns often move.

func onArche() *subject { return archeSubject(new(archeecs.NewWorld(2, 2))) }

func archeSubject(w *archeecs.World) *subject {
	s := &subject{
		World: arche.New(w), reset: w.Reset,
		newEntity: func() value.Entity { return arche.Entity(w.NewEntity()) },
		setTarget: func(e, target value.Entity) {
			w.Relations().Set(arche.Native(e), archeecs.ComponentID[archeSquad](w), arche.Native(target))
		},
		addResource: func(r *weather) { archeecs.AddResource(w, r) },
		thawed:      func() world.Filter { return new(archeecs.All().Without(archeecs.ComponentID[frozen](w))) },
		ledBy: func(leader value.Entity) []world.Filter {
			filter := archeecs.NewRelationFilter(archeecs.All(archeecs.ComponentID[archeSquad](w)), arche.Native(leader))
			return []world.Filter{&filter, new(w.Cache().Register(&filter))}
		},
	}
	putSquad := arche.Putter[archeSquad](s.World)
	s.putHealth, s.putSquad = arche.Putter[health](s.World), func(e value.Entity) { putSquad(e, &archeSquad{}) }
	s.removeAll = func() { w.Batch().RemoveEntities(archeecs.All()) }
	s.another = func() world.World { return arche.New(w) }
	s.leak = func() func() { return new(w.Query(archeecs.All())).Close }
	s.creator = func(setUp func(value.Entity, int)) func(int) {
		ids := []archeecs.ID{archeecs.ComponentID[health](w), archeecs.ComponentID[archeSquad](w)}
		return arche.Creator(s.World, ids, func(e archeecs.Entity, n int) { setUp(arche.Entity(e), n) })
	}
	s.watch = func(note func(value.Entity)) {
		w.SetListener(new(listener.NewCallback(func(_ *archeecs.World, e archeecs.EntityEvent) { note(arche.Entity(e.Entity)) },
			event.ComponentAdded, archeecs.ComponentID[health](w))))
	}
	return s.register(reflect.TypeFor[archeSquad]())
}

func onArk() *subject { return arkSubject(arkecs.NewWorld(2, 2)) }

func arkSubject(w *arkecs.World) *subject {
	s := &subject{
		World: ark.New(w), reset: w.Reset,
		newEntity: func() value.Entity { return ark.Entity(w.NewEntity()) },
		setTarget: func(e, target value.Entity) {
			w.Unsafe().SetRelations(ark.Native(e), arkecs.Rel[arkSquad](ark.Native(target)))
		},
		addResource: func(r *weather) { arkecs.AddResource(w, r) },
		thawed:      func() world.Filter { return arkecs.NewFilter0(w).Without(arkecs.C[frozen]()) },
		ledBy: func(leader value.Entity) []world.Filter {
			filter := func() *arkecs.Filter0 {
				return arkecs.NewFilter0(w).With(arkecs.C[arkSquad]()).Relations(arkecs.Rel[arkSquad](ark.Native(leader)))
			}
			return []world.Filter{filter(), filter().Register()}
		},
	}
	putSquad := ark.Putter[arkSquad](s.World)
	s.putHealth, s.putSquad = ark.Putter[health](s.World), func(e value.Entity) { putSquad(e, &arkSquad{}) }
	everything := arkecs.NewFilter0(w)
	s.removeAll = func() { w.RemoveEntities(everything.Batch(), nil) }
	s.another = func() world.World { return ark.New(w) }
	s.leak = func() func() { return new(everything.Query()).Close }
	s.creator = func(setUp func(value.Entity, int)) func(int) {
		ids := []arkecs.ID{arkecs.ComponentID[health](w), arkecs.ComponentID[arkSquad](w)}
		return ark.Creator(s.World, ids, func(e arkecs.Entity, n int) { setUp(ark.Entity(e), n) })
	}
	s.watch = func(note func(value.Entity)) {
		for _, kind := range []arkecs.EventType{arkecs.OnCreateEntity, arkecs.OnAddComponents, arkecs.OnSetComponents} {
			arkecs.Observe(kind).For(arkecs.C[health]()).Do(func(e arkecs.Entity) { note(ark.Entity(e)) }).Register(w)
		}
	}
	return s.register(reflect.TypeFor[arkSquad]())
}

func inMemory() *subject {
	w := memory.New()
	s := &subject{World: w, newEntity: func() value.Entity { return w.Spawn() }, addResource: func(r *weather) { w.AddResource(r) }}
	s.setTarget = func(e, target value.Entity) { w.SetTarget(e, s.squad, target) }
	s.thawed = func() world.Filter { return memory.Without(s.frozen) }
	putSquad := memory.Putter[memorySquad](w)
	s.putHealth, s.putSquad = memory.Putter[health](w), func(e value.Entity) { putSquad(e, &memorySquad{}) }
	return s.register(reflect.TypeFor[memorySquad]())
}

var (
	ecss     = map[string]func() *subject{"arche": onArche, "ark": onArk}
	subjects = map[string]func() *subject{"arche": onArche, "ark": onArk, "memory": inMemory}
)

func onEach(t *testing.T, worlds map[string]func() *subject, test func(*testing.T, *subject)) {
	for name, build := range worlds {
		t.Run(name, func(t *testing.T) { test(t, build()) })
	}
}
