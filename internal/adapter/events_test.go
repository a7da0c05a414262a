package adapter_test

import (
	"fmt"
	"runtime"
	"testing"
	"weak"

	archeecs "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	arkecs "github.com/mlange-42/ark/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/adapter/ark"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

func TestRemovalIsToldWhileComponentsCanBeRead(t *testing.T) {
	onEach(t, subjects, func(t *testing.T, s *subject) {
		var told []int
		s.Listen()
		s.OnRemoval(func(value.Entity) { t.Error("a former hook was called") })
		s.OnRemoval(func(e value.Entity) {
			assert.True(t, s.Locked())
			told = append(told, s.hp(e))
		})
		leader := s.spawn(s.health)
		for hp := 1; hp <= 3; hp++ {
			s.putHealth(s.enlist(leader), &health{HP: hp})
		}
		e := s.spawn()
		s.putHealth(e, &health{HP: 9})
		s.Despawn(e)
		assert.Equal(t, []int{9}, told)
		if s.removeAll != nil {
			s.removeAll()
			assert.ElementsMatch(t, []int{9, 0, 1, 2, 3}, told)
		}
		assert.False(t, s.Locked())
		assert.Zero(t, testing.AllocsPerRun(10, s.Listen))
	})
}

func TestEveryAdapterHearsOnceWhateverTheGameDoes(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		var adapters []world.World
		var told [6]int
		for round := range told {
			s.reset()
			watched := 0
			s.watch(func(value.Entity) { watched++ })
			adapters = append(adapters, s.another())
			adapters[round].OnRemoval(func(value.Entity) { told[round]++ })
			for i := range 2 * len(adapters) {
				adapters[(round+i)%len(adapters)].Listen()
			}
			clear(told[:])
			s.Despawn(s.spawn(s.health))
			for i := range adapters {
				assert.Equal(t, 1, told[i], "adapter %d in round %d", i, round)
			}
			assert.Equal(t, 1, watched)
		}
	})
}

func TestArchesListenerGetsExactlyItsOwnEvents(t *testing.T) {
	play := func(events event.Subscription, only int, hooked bool) (log []string) {
		w := new(archeecs.NewWorld())
		s := archeSubject(w)
		if hooked {
			s.OnRemoval(func(value.Entity) {})
		}
		dispatch := listener.NewDispatch()
		w.SetListener(&dispatch)
		s.Listen()
		components := [][]archeecs.ID{nil, {archeecs.ComponentID[health](w)}, {archeecs.ComponentID[archeSquad](w)}}[only]
		game := listener.NewCallback(func(_ *archeecs.World, e archeecs.EntityEvent) {
			log = append(log, fmt.Sprint(e.Entity, e.EventTypes, e.Added, e.Removed))
		}, events, components...)
		for _, install := range []func(){func() { dispatch.AddListener(&game) }, func() { w.SetListener(&game) }, func() { w.SetListener(nil) }} {
			install()
			s.Listen()
			leader := s.spawn(s.name)
			s.Remove(s.enlist(leader), s.health)
			s.Despawn(s.enlist(leader))
			s.Despawn(s.spawn(s.frozen))
			s.removeAll()
		}
		return log
	}
	for events := event.Subscription(1); events <= event.All; events++ {
		require.NotEmpty(t, play(events, 0, false))
		for only := range 3 {
			require.Equal(t, play(events, only, false), play(events, only, true), "events %b, components %d", events, only)
		}
	}
}

func TestArkMayKeepItsObserversThroughAReset(t *testing.T) {
	w := arkecs.NewWorld()
	s, told := arkSubject(w), 0
	arkecs.Observe(arkecs.OnRemoveRelations).Do(func(arkecs.Entity) {}).Register(w)
	s.OnRemoval(func(value.Entity) { told++ })
	w.Reset()
	s.Listen()
	s.Despawn(s.spawn())
	assert.Equal(t, 1, told)
}

func TestTheHookDoesNotKeepItsAdapterAlive(t *testing.T) {
	archeWorld, arkWorld, told := new(archeecs.NewWorld()), arkecs.NewWorld(), 0
	onArche, onArk := arche.New(archeWorld), ark.New(arkWorld)
	onArche.OnRemoval(func(value.Entity) { told++ })
	onArk.OnRemoval(func(value.Entity) { told++ })
	leftOnArche, leftOnArk := weak.Make(onArche), weak.Make(onArk)
	runtime.GC()
	assert.Nil(t, leftOnArche.Value())
	assert.Nil(t, leftOnArk.Value())
	archeWorld.RemoveEntity(archeWorld.NewEntity())
	arkWorld.RemoveEntity(arkWorld.NewEntity())
	assert.Equal(t, 2, told)
}

func TestPutAddsOrSets(t *testing.T) {
	onEach(t, subjects, func(t *testing.T, s *subject) {
		leader, e := s.spawn(), s.spawn()
		for _, hp := range []int{7, 9} {
			s.putHealth(e, &health{HP: hp})
			assert.Equal(t, hp, s.hp(e))
		}
		s.putSquad(e)
		assert.NotNil(t, s.Get(e, s.squad))
		assert.Zero(t, s.Target(e, s.squad))
		s.setTarget(e, leader)
		s.putSquad(e)
		assert.Equal(t, leader, s.Target(e, s.squad), "setting a relation keeps its target")
	})
}

func TestTheGameSeesTheValueThatIsPut(t *testing.T) {
	// arche tells nobody of a Set.
	for name, want := range map[string][]int{"arche": {7}, "ark": {7, 9}} {
		s, seen := ecss[name](), []int{}
		s.watch(func(e value.Entity) { seen = append(seen, s.hp(e)) })
		e := s.spawn()
		s.putHealth(e, &health{HP: 7})
		s.putHealth(e, &health{HP: 9})
		assert.Equal(t, want, seen, name)
	}
}

func TestTheGameSeesACreatedEntityFilledIn(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		var seen []int
		var made []value.Entity
		leader := s.spawn()
		s.watch(func(e value.Entity) {
			assert.Equal(t, made[len(made)-1], e)
			assert.Equal(t, leader, s.Target(e, s.squad))
			seen = append(seen, s.hp(e))
		})
		create := s.creator(func(e value.Entity, hp int) {
			assert.Zero(t, s.Target(e, s.squad))
			(*health)(s.Get(e, s.health)).HP = hp
			s.setTarget(e, leader)
			made = append(made, e)
		})
		for hp := 1; hp <= 7; hp++ {
			if hp == 4 { // the next two get used IDs
				s.Despawn(made[0])
				s.Despawn(made[2])
			}
			create(hp)
		}
		assert.Equal(t, []int{1, 2, 3, 4, 5, 6, 7}, seen)
	})
}

func TestChangesAllocateNothing(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		s.watch(func(value.Entity) {})
		s.OnRemoval(func(value.Entity) {})
		var e value.Entity
		create, value := s.creator(func(made value.Entity, _ int) { e = made }), &health{}
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			create(1)
			s.Despawn(e)
			e = s.newEntity()
			s.putHealth(e, value)
			s.putHealth(e, value)
			s.Despawn(e)
		}))
	})
}

// BenchmarkHook shows what the hook for removals costs the game's own changes.
func BenchmarkHook(b *testing.B) {
	for name, build := range ecss {
		for _, hooked := range []bool{false, true} {
			s := build()
			if hooked {
				s.OnRemoval(func(value.Entity) {})
			}
			e := s.spawn(s.name)
			for kind, change := range map[string]func(){
				"entity":    func() { s.Despawn(s.newEntity()) },
				"component": func() { s.Add(e, s.health); s.Remove(e, s.health) },
				"listen":    s.Listen,
			} {
				b.Run(fmt.Sprint(name, "/", kind, "/hooked=", hooked), func(b *testing.B) {
					for b.Loop() {
						change()
					}
				})
			}
		}
	}
}
