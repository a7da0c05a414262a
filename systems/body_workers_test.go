package systems_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// addBodies adds a machine, and returns its system and a function that makes a body.
func (r *rig) addBodies(states string) (*systems.Bodies, func(...ecs.ID) ecs.Entity) {
	store, err := load.Bytes("m.bt.yaml", []byte("machine: m\n"+states))
	require.NoError(r.t, err)
	motor := systems.NewBodies(r.ai)
	machine, err := motor.Add(store.Machine("m"))
	require.NoError(r.t, err)
	return motor, func(components ...ecs.ID) ecs.Entity {
		e := r.world.NewEntity(append(components, ecs.ComponentID[bt.Body](r.world))...)
		*rigGet[bt.Body](r, e) = machine.Body()
		return e
	}
}

func TestBodiesGiveTheSameOnAnyNumberOfWorkers(t *testing.T) {
	play := func(options ...systems.Option) (history []any) {
		r := newRig(t, options...)
		id, diary, all := ecs.ComponentID[Diary](r.world), bt.Write[Diary](r.leaves), bt.Lookup[Diary](r.leaves)
		steps, last := bt.NewVar[int](r.leaves, "steps"), bt.NewShared[int](r.leaves, "last")
		thinks := bt.Read[bt.BehaviorTreeState](r.leaves)
		shout := bt.NewEvent(r.leaves, func(from, _ ecs.Entity, draw int) { history = append(history, [2]int{number(from), draw}) })
		var entities []ecs.Entity
		r.leaves.Hook("Step", func(a bt.Agent) {
			other, _ := all.Get(entities[a.Rand().IntN(len(entities))])
			diary.Of(a).note(other.Digest, uint64(last.Get()))
			last.Set(a, a.Rand().IntN(100))
			if thinks.Of(a).HasTree() {
				steps.Set(a, steps.Get(a)+1)
			}
		})
		r.leaves.Hook("Shout", func(a bt.Agent) {
			shout.Post(a, a.Rand().IntN(100))
			if a.Rand().IntN(2) == 0 {
				panic("hoarse")
			}
		})
		motor, spawn := r.addBodies("states: {walk: {update: Step, duration: 300ms, next: rest}, rest: {enter: Shout, duration: 200ms, next: walk}}")
		tree := r.add("vars: {steps: 0}\nroot: {reactive_selector: [{guard: {check: $steps > 3}, do: {action: Run}}, {wait: 1h}]}")
		for range 10 {
			for i := range 60 {
				components := [][]ecs.ID{{id}, {id, r.state}, {id, r.state}}[i%3]
				entities = append(entities, spawn(components...))
				if i%3 == 2 {
					*r.stateOf(entities[len(entities)-1]) = tree.State()
				}
			}
			if fault, ok := errors.AsType[*systems.Fault](motor.Update(rigStep)); ok {
				history = append(history, fault.Entity)
			}
		}
		var saved bytes.Buffer
		require.NoError(t, r.ai.Save(&saved))
		for _, e := range entities {
			history = append(history, rigGet[Diary](r, e).Digest)
		}
		return append(history, saved.String())
	}
	want := play(systems.Workers(1))
	assert.Equal(t, want, play(systems.Workers(3), systems.BlockSize(7)))
	assert.Equal(t, want, play(systems.Workers(2), systems.BlockSize(300)))
}

func TestBodiesTickSideBySideAndAllocateNothing(t *testing.T) {
	r := newRig(t, systems.Workers(2), systems.BlockSize(1))
	var both sync.WaitGroup
	both.Add(2)
	meeting := true
	r.leaves.Hook("Meet", func(bt.Agent) {
		if meeting {
			both.Done()
			both.Wait()
		}
	})
	motor, spawn := r.addBodies("states: {idle: {update: Meet}}")
	spawn()
	spawn()
	require.NoError(t, motor.Update(rigStep))
	meeting = false
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = motor.Update(rigStep) }))
}

func TestABodyWithoutATreeHasAStreamOfItsOwn(t *testing.T) {
	r := newRig(t)
	var draws []uint64
	r.leaves.Hook("Draw", func(a bt.Agent) { draws = append(draws, a.Rand().Uint64()) })
	motor, spawn := r.addBodies("states: {a: {update: Draw}, b: {enter: Draw}}")
	e := spawn()
	play := func() string {
		draws = nil
		for range 3 {
			require.NoError(t, motor.Update(rigStep))
			for _, state := range []string{"b", "a"} {
				_, err := motor.Request(e, bt.Intern(state), false)
				require.NoError(t, err)
			}
		}
		distinct := map[uint64]bool{}
		for _, draw := range draws {
			distinct[draw] = true
		}
		assert.Len(t, distinct, 6)
		return fmt.Sprint(draws)
	}
	first := play()
	var saved bytes.Buffer
	var snapshot systems.Snapshot
	require.NoError(t, r.ai.Save(&saved))
	require.NoError(t, r.ai.Snapshot(&snapshot))
	second := play()
	assert.NotEqual(t, first, second)
	require.NoError(t, r.ai.Restore(&saved))
	assert.Equal(t, second, play())
	require.NoError(t, r.ai.Rollback(&snapshot))
	assert.Equal(t, second, play())
}

func TestABodysTimeDoesNotWrap(t *testing.T) {
	r := newRig(t)
	motor, spawn := r.addBodies("states: {idle: {}}")
	e := spawn()
	require.ErrorContains(t, motor.Update(math.MaxInt64), "cannot advance")
	for range 3 {
		require.NoError(t, motor.Update(math.MaxInt64/2))
	}
	assert.Equal(t, time.Duration(math.MaxInt64/2), rigGet[bt.Body](r, e).Elapsed())
}
