package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/test/platforms/record"
)

func TestCompiledAndInterpretedGoOnFromEachOther(t *testing.T) {
	for _, workers := range []int{0, 2} {
		want, err := play(record.Request{Workers: workers, Second: true})
		require.NoError(t, err)
		for _, interpret := range []bool{false, true} {
			first, err := play(record.Request{Workers: workers, Interpret: interpret})
			require.NoError(t, err)
			got, err := play(record.Request{Workers: workers, Interpret: !interpret, Second: true, From: &first})
			require.NoError(t, err)
			assert.NoError(t, got.Differs(want), "%d workers, interpreted first: %t", workers, interpret)
		}
	}
}

// A game that had sunk into NaN, or left out a branch, would agree everywhere for no good reason.
func TestTheGameReachesEveryNodeAndItsOddNumbers(t *testing.T) {
	g, err := newGame(true, 0)
	require.NoError(t, err)
	g.ai.SetProfiling(true)
	_, err = g.playHalf(0)
	require.NoError(t, err)
	for node, cost := range g.ai.Tree("bird").Profile() {
		assert.Positive(t, cost.Ticks, "node %d, %s", node, cost.Title)
	}
	for _, e := range g.flock.Birds {
		load := func(name string) float64 {
			v, err := bt.NewVar[float64](g.leaves, name).Load(e)
			require.NoError(t, err)
			return v
		}
		assert.True(t, math.IsNaN(load("nan")))
		assert.Equal(t, uint64(1)<<63, math.Float64bits(load("minus_zero")))
		assert.Less(t, math.Abs(load("x")+load("y")+g.flights.Get(e).At.X), 100.0)
	}
}
