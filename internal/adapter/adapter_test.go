package adapter_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	arkecs "github.com/mlange-42/ark/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/world"
)

// included returns the entities that a query has inside its filter.
func included(q world.Query) (all []value.Entity) {
	defer q.Close()
	for _, table := range q.Open(nil) {
		if !table.Excluded {
			all = append(all, table.Entities...)
		}
	}
	return all
}

func TestTablesShowEveryRowAsTheWorldChanges(t *testing.T) {
	t.Run("plain", func(t *testing.T) { showEveryRow(t, false) })
	t.Run("filtered", func(t *testing.T) { showEveryRow(t, true) })
}

func showEveryRow(t *testing.T, filtered bool) {
	onEach(t, subjects, func(t *testing.T, s *subject) {
		dice := rand.New(rand.NewPCG(1, 2))
		query := s.Query(s.health, nil)
		if filtered {
			query = s.Query(s.health, s.thawed())
		}
		columns := []world.Component{s.name, s.health, s.squad}
		// Each entity's health is its ID, if it has any.
		var alive []value.Entity
		for range 1500 {
			change(s, dice, &alive)
			var found []value.Entity
			for _, table := range query.Open(columns) {
				require.NotEmpty(t, table.Entities)
				for row, e := range table.Entities {
					require.Equal(t, int(e.ID), world.Column[health](&table, 1)[row].HP)
					require.Equal(t, filtered && s.Get(e, s.frozen) != nil, table.Excluded)
					require.Equal(t, s.Get(e, s.squad) != nil, table.Columns[2] != nil)
					if names := world.Column[name](&table, 0); names != nil {
						require.Equal(t, s.Get(e, s.name), unsafe.Pointer(&names[row]))
					} else {
						require.Nil(t, s.Get(e, s.name))
					}
				}
				found = append(found, table.Entities...)
			}
			require.True(t, s.Locked())
			query.Close()
			require.False(t, s.Locked())
			require.ElementsMatch(t, slices.DeleteFunc(slices.Clone(alive), func(e value.Entity) bool { return s.Get(e, s.health) == nil }), found)
		}
	})
}

// change makes one random change to a world of at most 30 entities.
func change(s *subject, dice *rand.Rand, alive *[]value.Entity) {
	i := dice.IntN(30)
	if i >= len(*alive) {
		*alive = append(*alive, s.spawn())
		return
	}
	e, c := (*alive)[i], [...]world.Component{s.health, s.name, s.frozen, s.squad}[dice.IntN(4)]
	switch {
	case dice.IntN(8) == 0:
		s.Despawn(e)
		*alive = slices.Delete(*alive, i, i+1)
	case s.Get(e, c) != nil:
		s.Remove(e, c)
	default:
		s.Add(e, c)
		// arche panics on removing an entity that is its own target and alone in its table.
		if target := (*alive)[dice.IntN(len(*alive))]; c == s.squad && target != e {
			s.setTarget(e, target)
		} else if c == s.health {
			(*health)(s.Get(e, c)).HP = int(e.ID)
		}
	}
}

func TestAnyEntityCanBeAskedFor(t *testing.T) {
	onEach(t, subjects, func(t *testing.T, s *subject) {
		leader := s.spawn()
		live, dead := s.enlist(leader), s.enlist(leader)
		s.Despawn(dead)
		for _, e := range []value.Entity{
			{}, dead, {ID: dead.ID, Generation: dead.Generation + 1}, {ID: live.ID, Generation: 1}, {ID: dead.ID + 1}, {ID: math.MaxUint32},
			{Generation: math.MaxUint32}, {ID: 1, Generation: math.MaxUint32},
		} {
			assert.False(t, s.Alive(e), e)
			assert.Nil(t, s.Get(e, s.health), e)
			assert.Zero(t, s.Target(e, s.squad), e)
		}
		assert.True(t, s.Alive(live))
		assert.Equal(t, leader, s.Target(live, s.squad))
		assert.Zero(t, s.Target(leader, s.squad))
		assert.Zero(t, s.Target(s.spawn(s.squad), s.squad), "a relation is added without a target")
	})
}

func TestTypesAreListed(t *testing.T) {
	onEach(t, subjects, func(t *testing.T, s *subject) {
		assert.Equal(t, unsafe.Sizeof(value.Entity{}), s.EntityType().Size())
		all := s.Components()
		require.Len(t, all, 4)
		assert.Equal(t, world.ComponentInfo{ID: s.name, Type: reflect.TypeFor[name]()}, all[s.name])
		assert.True(t, all[s.squad].Relation)
		assert.Equal(t, s.name, s.Register(reflect.TypeFor[name]()))

		assert.Empty(t, s.Resources())
		sky := &weather{}
		s.addResource(sky)
		resource := s.Resources()[0]
		assert.Equal(t, reflect.TypeFor[weather](), resource.Type)
		assert.Equal(t, unsafe.Pointer(sky), resource.Get())
		assert.Zero(t, testing.AllocsPerRun(10, func() { resource.Get() }))
		if s.reset != nil {
			s.reset()
			assert.Nil(t, resource.Get())
		}
	})
}

func TestALockForbidsChanges(t *testing.T) {
	onEach(t, subjects, func(t *testing.T, s *subject) {
		e, empty := s.spawn(), s.Query(s.health, nil)
		assert.Empty(t, empty.Open(nil))
		s.Lock()
		empty.Close()
		assert.Panics(t, func() { s.Despawn(e) })
		s.Unlock()
		s.Despawn(e)
		assert.False(t, s.Alive(e))
	})
}

// arche's own cache of a relation filter keeps a retired table, which then serves another target.
func TestARelationFilterForgetsRetiredTables(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		leader, other := s.spawn(), s.spawn()
		var queries []world.Query
		for _, filter := range s.ledBy(leader) {
			queries = append(queries, s.Query(s.health, filter))
		}
		s.Despawn(s.enlist(other))
		s.Despawn(other)
		member := s.enlist(leader)
		s.spawn(s.health)
		for _, q := range queries {
			assert.Equal(t, []value.Entity{member}, included(q))
		}
		s.Despawn(member)
		s.Despawn(leader)
		s.enlist(s.spawn())
		for _, q := range queries {
			assert.Empty(t, included(q))
		}
	})
}

// The table keeps its place, its address and its size, and only its target changes.
func TestAReusedTableLeavesTheFilter(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		leader := s.spawn()
		query := s.Query(s.health, s.ledBy(leader)[0])
		member := s.enlist(leader)
		assert.Equal(t, []value.Entity{member}, included(query))
		s.Despawn(member)
		s.Despawn(leader)
		s.enlist(s.spawn())
		assert.Empty(t, included(query))
	})
}

func TestQueriesOutliveAReset(t *testing.T) {
	onEach(t, ecss, func(t *testing.T, s *subject) {
		leader := s.spawn()
		query := s.Query(s.health, s.ledBy(leader)[0])
		for range 3 {
			s.enlist(s.spawn())
			member := s.enlist(leader)
			assert.Equal(t, []value.Entity{member}, included(query))
			s.reset()
			assert.False(t, s.Alive(member))
			require.Equal(t, leader, s.spawn())
		}
	})
}

// After a Shrink, Ark's queries miss whoever joins a relation's table that was empty.
func TestAnEntityInNoQueryCanBeRead(t *testing.T) {
	w := arkecs.NewWorld()
	s := arkSubject(w)
	red, blue := s.spawn(), s.spawn()
	other, hero := s.enlist(blue), s.enlist(red)
	s.putHealth(hero, &health{HP: 42})
	s.setTarget(hero, blue)
	w.Shrink()
	s.setTarget(hero, red)
	require.Equal(t, []value.Entity{other}, included(s.Query(s.health, nil)), "has Ark been mended?")
	assert.True(t, s.Alive(hero))
	assert.Equal(t, 42, s.hp(hero))
	assert.Nil(t, s.Get(hero, s.name))
	assert.Equal(t, red, s.Target(hero, s.squad))
}

func TestOnlyArcheLosesPointers(t *testing.T) {
	for name, build := range subjects {
		assert.Equal(t, name != "arche", build().KeepsPointers(), name)
	}
}

func squads(s *subject, n int) {
	for range n {
		leader := s.spawn()
		for range 8 {
			s.enlist(leader)
		}
	}
}

func TestOpeningAllocatesNothing(t *testing.T) {
	onEach(t, subjects, func(t *testing.T, s *subject) {
		squads(s, 50)
		query, columns := s.Query(s.health, s.thawed()), []world.Component{s.health, s.name}
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			s.Lock()
			query.Open(columns)
			query.Close()
			s.Unlock()
		}))
	})
}

func BenchmarkOpen(b *testing.B) {
	for name, build := range ecss {
		for _, tables := range []int{1, 32, 10_000} {
			s := build()
			squads(s, tables)
			columns := []world.Component{s.health, s.name, s.frozen, s.squad, s.health}
			for kind, filter := range map[string]world.Filter{"plain": nil, "filtered": s.thawed()} {
				b.Run(fmt.Sprint(name, "/", kind, "/", tables), func(b *testing.B) {
					query := s.Query(s.health, filter)
					for b.Loop() {
						query.Open(columns)
						query.Close()
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*tables), "ns/table")
				})
			}
		}
	}
}
