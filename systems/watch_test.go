package systems_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func TestRecordingSaysWhy(t *testing.T) {
	r := newRig(t)
	r.leaves.Condition("Hungry", func(a bt.Agent) bool {
		if a.Watched() {
			a.Explain("just ate")
		}
		return false
	})
	agents := r.spawnMany(3, r.add(`vars: {fear: 2}
root:
  reactive_selector:
    - condition: Hungry
    - guard: {check: $fear > 5}
      do: {action: Run, name: flee}
    - cooldown: 1.3s
      do: {action: Win}
    - semaphore: bed
      max: 2
      do: {wait: 1s}`))
	first, err := r.ai.Watch(agents[1], 2)
	require.NoError(t, err)
	second, err := r.ai.Watch(agents[2], 2)
	require.NoError(t, err)
	r.tick(2)
	require.NoError(t, bt.NewVar[int](r.leaves, "fear").Store(agents[1], 9))
	r.world.RemoveEntity(agents[2])
	r.tick(1)
	first.Stop()
	r.tick(2)
	assert.Equal(t, `frame 2 at 200ms
  reactive_selector: running
    condition Hungry: failure (just ate)
    guard: failure
      check: failure ($fear is 2)
    cooldown: failure (cooling down, 1.2s left)
    semaphore bed: running
      wait: running (1s left)
  variables: fear = 2
  permits: bed
frame 3 at 300ms
  reactive_selector: running
    condition Hungry: failure (just ate)
    guard: running
      check: success ($fear is 9)
      action Run "flee": running
      wait: halted
    semaphore bed: halted
  variables: fear = 9
`, first.String())
	assert.Contains(t, second.String(), "semaphore bed: failure (no permit of bed is free)\n  variables: fear = 2\nframe 3 at 300ms: the agent is gone\n")
}

func TestRecordingShowsIntentsAndTheBody(t *testing.T) {
	r := newRig(t)
	bt.NewIntent(r.leaves, "Walk", struct{ Speed, Far float64 }{})
	store, err := load.Bytes("body.bt.yaml", []byte("machine: body\nstates: {alive: {states: {idle: {}, walking: {}}}}"))
	require.NoError(t, err)
	machine, err := systems.NewBodies(r.ai).Add(store.Machine("body"))
	require.NoError(t, err)
	e := r.spawn(r.add(`vars: {far: 7.5}
root: {sequence: [{request_state: walking}, {action: Walk, with: {speed: 2, far: $far}}]}`),
		ecs.ComponentID[bt.Brain](r.world), ecs.ComponentID[bt.Body](r.world))
	*rigGet[bt.Body](r, e) = machine.Body()
	recording, err := r.ai.Watch(e, 1)
	require.NoError(t, err)
	r.tick(3)
	assert.Equal(t, `frame 3 at 300ms
  sequence: running
    action Walk: running (waiting for a report)
  variables: far = 7.5
  intents: Walk {far: 7.5, speed: 2}
  body: alive, walking
`, recording.String())
}
