package game

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/treetest"
)

// harnessed returns a new colony whose whole frame the harness runs.
func harnessed(t *testing.T, villages int) (*Colony, *treetest.Harness) {
	t.Helper()
	c := settled(t, villages, 0)
	h := treetest.New(t, c.AI)
	h.Step = Frame
	h.Frame = func(time.Duration) error { return c.Step() }
	return c, h
}

func TestAGuardLooksIntoANoiseAndGoesOnWithHisRound(t *testing.T) {
	c, h := harnessed(t, 1)
	h.Action("Howl", bt.Running) // keeps the wolf out of the story
	h.Action("MoveTo", bt.Running)
	e := c.Agents("guard")[0]
	guard := h.Watch(e)
	h.Advance(time.Second)
	guard.Expect("patrol started")

	require.NoError(t, bt.NewSignal[bt.Vec2](c.leaves, "noise").Store(e, bt.Vec2{X: 3}))
	h.Tick()
	guard.ExpectRunning("investigate", "MoveTo")

	h.Action("MoveTo", bt.Success, bt.Running)
	h.Advance(3 * time.Second)
	guard.ExpectRunning("patrol")
	assert.False(t, guard.Running("investigate"))
}

func TestAnOrderGivesTheJobBackUntilItIsCarriedOut(t *testing.T) {
	c, h := harnessed(t, 1)
	builders := c.Agents("builder")
	for _, other := range builders[1:] {
		require.NoError(t, c.AI.Despawn(other))
	}
	builder := h.Watch(builders[0])
	h.Advance(time.Second)
	builder.Expect("work started")
	job := claimed(t, c, builders[0])
	require.Equal(t, 1, c.AI.Stats().Permits)

	c.Muster(builders[:1], Pos{Y: 10})
	h.Tick()
	builder.Expect("work halted")
	builder.ExpectRunning("obey")
	require.Zero(t, c.AI.Stats().Permits)

	h.Advance(6 * time.Second)
	builder.Expect("work started")
	require.Equal(t, job, claimed(t, c, builders[0]))
}

func TestAMinuteOfPlayReachesEveryNode(t *testing.T) {
	c, h := harnessed(t, 2)
	for _, agent := range c.Agents("") {
		h.Watch(agent)
	}
	h.Advance(time.Minute)
	require.Len(t, h.Unreached(), 1)
	assert.Contains(t, h.Unreached()[0], "restart_on", "nobody has had an order")

	c.Muster(c.Agents("builder"), Pos{Y: 10})
	h.Advance(10 * time.Second)
	assert.Empty(t, h.Unreached())
}
