package systems_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

type trip struct{ To int }

// traveller is an agent with a Brain and the intent Go.
type traveller struct {
	*rig
	intent bt.Intent[trip]
	brain  ecs.ID
	e      ecs.Entity
}

func newTraveller(t *testing.T, root string, options ...systems.Option) *traveller {
	r := &traveller{rig: newRig(t, options...)}
	r.intent, r.brain = bt.NewIntent(r.leaves, "Go", trip{}), ecs.ComponentID[bt.Brain](r.world)
	r.add("name: away\nroot: {action: Go, with: {to: 9}}")
	r.e = r.spawn(r.add("vars: {goal: 7}\nroot: "+root), r.brain)
	r.tick(2)
	return r
}

func (r *traveller) mind() *bt.Brain { return rigGet[bt.Brain](r.rig, r.e) }

func TestSleepHidesNothingThatHappensToABrain(t *testing.T) {
	for _, options := range [][]systems.Option{nil, {systems.NoSleep()}} {
		for _, root := range []string{"{action: Go}", `{run: '"away"'}`} {
			r := newTraveller(t, root, options...)
			_, want, _ := r.intent.Of(r.mind())
			other := r.spawn(r.ai.Tree("away"), r.brain)
			for _, replace := range []func(){
				func() { r.world.Remove(r.e, r.brain); r.world.Add(r.e, r.brain) },
				func() { *r.mind() = *rigGet[bt.Brain](r.rig, other) },
			} {
				replace()
				r.tick(1)
				_, got, _ := r.intent.Of(r.mind())
				assert.Equal(t, want, got)
				r.tick(2)
			}
			r.world.Remove(r.e, r.brain)
			assert.ErrorContains(t, r.ai.Update(rigStep), "has no component")
		}
	}
}

func TestANewBrainShowsTheSameBeforeAndAfterARollback(t *testing.T) {
	r := newTraveller(t, "{action: Go}")
	*r.mind() = bt.Brain{}
	var snapshot systems.Snapshot
	require.NoError(t, r.ai.Snapshot(&snapshot))
	before := r.mind().Idle()
	require.NoError(t, r.ai.Rollback(&snapshot))
	assert.Equal(t, before, r.mind().Idle())
}

func TestACopiedBrainShowsNothingOfItsSource(t *testing.T) {
	r := newTraveller(t, "{action: Go}")
	idler := r.spawn(r.add("name: idler\nroot: {wait: 1h}"), r.brain)
	*rigGet[bt.Brain](r.rig, idler) = *r.mind()
	r.tick(1)
	assert.True(t, rigGet[bt.Brain](r.rig, idler).Idle())
}

func TestTakeGivesEachRunOnce(t *testing.T) {
	r := newTraveller(t, `{parallel: [{action: Go, with: {to: $goal}}, {run: '"away"'}]}`)
	take := func() (goals []int) {
		for params, _, ok := r.intent.Take(r.mind()); ok; params, _, ok = r.intent.Take(r.mind()) {
			goals = append(goals, params.To)
		}
		return goals
	}
	assert.Equal(t, []int{7, 9}, take())
	r.tick(1)
	var saved bytes.Buffer
	require.NoError(t, r.ai.Save(&saved))
	require.NoError(t, r.ai.Restore(bytes.NewReader(saved.Bytes()), systems.KeepTaken()))
	assert.Empty(t, take())
	_, _, waiting := r.intent.Of(r.mind())
	assert.True(t, waiting)

	require.NoError(t, r.ai.Restore(&saved))
	assert.Equal(t, []int{7, 9}, take())
	exported, err := r.ai.Export(r.e)
	require.NoError(t, err)
	require.NoError(t, r.ai.Import(r.e, exported))
	assert.Equal(t, []int{7, 9}, take())
	require.NoError(t, r.ai.Restart(r.e))
	r.tick(1)
	assert.Equal(t, []int{7, 9}, take())
}

func TestAnIntentsEndHookGetsItsTicketAndParameters(t *testing.T) {
	r := newTraveller(t, `{parallel: [{action: Go, with: {to: $goal}}, {run: '"away"'}]}`)
	ended := map[bt.Ticket]string{}
	r.intent.OnEnd(func(_ bt.Agent, params trip, ticket bt.Ticket, why bt.Outcome) {
		ended[ticket] = fmt.Sprint(params.To, why)
	})
	_, near, _ := r.intent.Take(r.mind())
	_, far, _ := r.intent.Take(r.mind())
	require.True(t, r.intent.Report(near, bt.Success))
	r.tick(1)
	require.NoError(t, r.ai.Despawn(r.e))
	assert.Equal(t, map[bt.Ticket]string{near: "7 succeeded", far: "9 halted"}, ended)
}
