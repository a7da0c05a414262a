package systems_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/systems"
)

func TestWeightsGiveTheirSharesAndTheSeedTheRun(t *testing.T) {
	picks := func(seed uint64) (nodes []int) {
		r := newRig(t, systems.Seed(seed))
		agents := r.spawnMany(100_000, r.add(`root:
  random: [{always: running, weight: 1}, {always: running, weight: 3}, {always: running, weight: 6}, {always: running, weight: 0}]`))
		r.tick(1)
		for _, e := range agents {
			nodes = append(nodes, r.stateOf(e).Node())
		}
		return nodes
	}
	var counts [5]int
	for _, node := range picks(1) {
		counts[node]++
	}
	assert.InDeltaSlice(t, []int{10_000, 30_000, 60_000}, counts[1:4], 1000)
	assert.Zero(t, counts[4])
	assert.Equal(t, picks(1), picks(1))
	assert.NotEqual(t, picks(1)[:100], picks(2)[:100])
}

func TestWaitKeepsTrueTime(t *testing.T) {
	for _, rate := range []time.Duration{30, 60, 144} {
		for _, age := range []time.Duration{0, 365 * 24 * time.Hour} {
			r, frame := newRig(t), time.Second/rate
			require.NoError(t, r.ai.Update(age))
			e := r.spawn(r.add("root: {wait: 1s}"))
			require.NoError(t, r.ai.Update(frame))
			start := r.ai.Now()
			for r.stateOf(e).Status() == bt.Running {
				require.NoError(t, r.ai.Update(frame))
			}
			assert.Equal(t, rate*frame, r.ai.Now()-start)
		}
	}
}

func TestUsesOfASubtreeShareNoState(t *testing.T) {
	r := newRig(t)
	r.spawn(r.add(`root: {parallel: [{subtree: once}, {subtree: once}]}
---
name: once
vars: {done: false}
root:
  force_success:
    sequence: [{check: not $done}, {set: {done: true}}, {limit: 1, do: {cooldown: 1h, do: {action: Win}}}]`))
	assert.Equal(t, "1:Win start, 1:Win succeeded, 1:Win start, 1:Win succeeded", r.tick(5))
}

func TestPermitIsPassedOnWithinTheFrame(t *testing.T) {
	r := newRig(t)
	agents := r.spawnMany(100, r.add("vars: {k: 0}\nroot: {semaphore: door, max: 1, per: $k, do: {action: Win}}"))
	r.tick(1)
	for _, e := range agents {
		assert.Equal(t, bt.Success, r.stateOf(e).Status())
	}
}

func TestEndlessLoopUsesUpItsBudget(t *testing.T) {
	r := newRig(t)
	e := r.spawn(r.add(`vars: {n: 0}
root: {repeat: forever, same_tick: true, do: {repeat: forever, same_tick: true, do: {set: {n: $n + 1}}}}`))
	r.tick(2)
	n, _ := bt.NewVar[int](r.leaves, "n").Load(e)
	assert.Equal(t, []any{2002, bt.Running}, []any{n, r.stateOf(e).Status()})
}
