package systems_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func TestSleeperWakesForWhatConcernsIt(t *testing.T) {
	for name, wake := range map[string]func(r *rig, e ecs.Entity) error{
		"variable": func(r *rig, e ecs.Entity) error { return bt.NewVar[bool](r.leaves, "hurt").Store(e, true) },
		"shared":   func(r *rig, _ ecs.Entity) error { bt.NewShared[bool](r.leaves, "alarm").Store(true); return nil },
		"signal":   func(r *rig, e ecs.Entity) error { return r.ai.Signal(e, bt.Intern("up")) },
		"deadline": func(r *rig, _ ecs.Entity) error { return r.ai.Update(1<<36*100 - time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			tree := r.add(`vars: {hurt: false, alarm: {type: bool, scope: shared}}
root:
  reactive_selector:
    - guard: {selector: [{check: $hurt or $alarm}, {signal: up}]}
      do: {action: Run}
    - sequence: [{wait: 1h}, {action: Run}]`)
			e := r.spawn(tree)
			r.ai.SetProfiling(true)
			assert.Empty(t, r.tick(100))
			assert.EqualValues(t, 2, tree.Profile()[0].Ticks)
			require.NoError(t, wake(r, e))
			assert.Equal(t, "1:Run start", r.tick(1))
		})
	}
}

func TestDeltaAfterSleepIsOneTick(t *testing.T) {
	r := newRig(t)
	r.leaves.Condition("Delta", func(a bt.Agent) bool { r.note(a, "%v", a.Delta()); return true }, bt.Timed())
	agents := r.spawnMany(2, r.add("root: {sequence: [{wait: 5s}, {condition: Delta}, {always: running}]}"))
	require.NoError(t, r.ai.SetRate(agents[1], 4))
	assert.Equal(t, "1:100ms, 2:400ms", r.tick(70))
}

func TestRatesAreStaggeredEvenly(t *testing.T) {
	r := newRig(t)
	ticks := 0
	r.leaves.Condition("Count", func(bt.Agent) bool { ticks++; return true })
	for i, e := range r.spawnMany(400, r.add("root: {condition: Count}")) {
		if i%4 == 0 {
			require.NoError(t, r.ai.SetRate(e, 4))
		}
		require.Error(t, r.ai.SetRate(e, 0))
	}
	for range 9 {
		ticks = 0
		r.tick(1)
		assert.Equal(t, 300+25, ticks)
	}
}

func TestNoSleepTicksEveryFrame(t *testing.T) {
	r := newRig(t, systems.NoSleep())
	tree := r.add("root: {wait: 1h}")
	r.spawn(tree)
	assert.Nil(t, tree.Profile())
	r.ai.SetProfiling(true)
	r.tick(10)
	assert.Equal(t, []any{"wait", int64(10)}, []any{tree.Profile()[0].Title, tree.Profile()[0].Ticks})
}
