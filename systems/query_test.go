package systems_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

type headcount struct{ Own, Seen int }

func TestLeavesGoOverOtherEntitiesOnAnyWorker(t *testing.T) {
	for _, workers := range []int{1, 3} {
		r := newRig(t, systems.Workers(workers), systems.BlockSize(4))
		id, own, all := ecs.ComponentID[headcount](r.world), bt.Write[headcount](r.leaves), bt.Lookup[headcount](r.leaves)
		r.leaves.Action("Count", func(a bt.Agent) bt.Status {
			mine := own.Of(a)
			mine.Own, mine.Seen = mine.Own+1, 0
			for e, other := range all.Each {
				if e != a.Entity() {
					mine.Seen += other.Own
				}
			}
			return bt.Success
		})
		agents := r.spawnMany(20, r.add("root: {action: Count}"), id)
		r.tick(1)
		rigGet[headcount](r, r.world.NewEntity(id)).Own = 100
		r.tick(1)
		for _, e := range agents {
			assert.Equal(t, 119, rigGet[headcount](r, e).Seen, "all see the start of the frame")
		}
		assert.Zero(t, testing.AllocsPerRun(10, func() { _ = r.ai.Update(rigStep) }))

		for range all.Each {
			assert.True(t, r.world.IsLocked())
			break
		}
		assert.False(t, r.world.IsLocked())
	}
}

func TestAPanicInEachLeavesTheWorldUnlocked(t *testing.T) {
	r := newRig(t)
	all := bt.Lookup[bt.BehaviorTreeState](r.leaves)
	r.leaves.Action("Scan", func(a bt.Agent) bt.Status {
		for range all.Each {
			if a.Now() == rigStep {
				panic("no name")
			}
		}
		return bt.Success
	})
	e := r.spawn(r.add("root: {action: Scan}"))
	require.ErrorContains(t, r.ai.Update(rigStep), "no name")
	r.tick(1)
	assert.Equal(t, bt.Success, r.stateOf(e).Status())
}

func TestEndHooksGoOverEntitiesDuringABatchRemoval(t *testing.T) {
	r := newRig(t)
	r.world.SetListener(systems.Listener(r.ai))
	all := bt.Lookup[bt.BehaviorTreeState](r.leaves)
	r.leaves.Action("Stand", func(bt.Agent) bt.Status { return bt.Running }, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) {
		for e := range all.Each {
			if e == a.Entity() {
				r.note(a, "is there")
			}
		}
	}))
	r.spawnMany(3, r.add("root: {action: Stand}"))
	r.tick(1)
	r.world.Batch().RemoveEntities(ecs.All(r.state))
	assert.Equal(t, "1:is there, 2:is there, 3:is there", r.tick(1))
}

func TestTheErrorNamesTheLeafThatLeftAQueryOpen(t *testing.T) {
	for _, c := range []struct {
		name, want      string
		frames, workers int
		panics, profile bool
	}{
		{name: "a return", want: `left open by the leaf "Scan"`},
		{name: "a panic", panics: true, want: `left open by the leaf "Scan"`},
		{name: "a return with idle workers", workers: 2, want: `left open by the leaf "Scan"`},
		{name: "a late panic", frames: 50, panics: true, want: "(action Scan)"},
		{name: "a late panic with workers", frames: 50, workers: 2, panics: true, want: "(action Scan)"},
		{name: "a late return", frames: 50, want: "SetProfiling(true)"},
		{name: "a late return in a profile", frames: 50, profile: true, want: `left open by the leaf "Scan"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, systems.Workers(c.workers))
			var open *ecs.Query
			leak := false
			r.leaves.Action("Scan", func(a bt.Agent) bt.Status {
				if leak && open == nil {
					open = new(r.world.Query(ecs.All(r.state)))
					a.Despawn(a.Entity())
					if c.panics {
						panic("no name")
					}
				}
				return bt.Success
			})
			agents := r.spawnMany(100, r.add("root: {sequence: [{action: Win}, {action: Scan}, {action: Win}]}"))
			r.tick(c.frames)
			r.ai.SetProfiling(c.profile)
			leak = true
			for _, err := range []error{r.ai.Update(rigStep), r.ai.Update(rigStep), r.ai.Save(new(bytes.Buffer))} {
				require.ErrorContains(t, err, "locked by an open query")
				require.ErrorContains(t, err, c.want)
			}
			open.Close()
			r.tick(1)
			assert.False(t, r.world.Alive(agents[0]), "the command has waited")
		})
	}
}
