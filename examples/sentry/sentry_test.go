package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func start(t *testing.T, seed uint64) *yard {
	y, err := newYard(seed)
	require.NoError(t, err)
	return y
}

// play returns where the sentry stands after each frame.
func play(t *testing.T, y *yard, span time.Duration) (path []Position) {
	for range span / frame {
		require.NoError(t, y.update())
		path = append(path, *y.positions.Get(y.sentry))
	}
	return path
}

func TestSentryWandersAtRandomNearItsPost(t *testing.T) {
	y := start(t, 1)
	path, walked := play(t, y, time.Minute), 0.0
	for i, at := range path[1:] {
		assert.LessOrEqual(t, at.distance(Position{}), 4.0)
		walked += at.distance(path[i])
	}
	assert.Greater(t, walked, 20.0)
	assert.Equal(t, 30, y.healths.Get(y.player).HP)
	assert.Equal(t, path, play(t, start(t, 1), time.Minute))
	assert.NotEqual(t, path, play(t, start(t, 2), time.Minute))
}

func TestSentryClosesInAndAttacks(t *testing.T) {
	y := start(t, 1)
	play(t, y, time.Second)
	sentry, player := y.positions.Get(y.sentry), y.positions.Get(y.player)
	*player = Position{X: sentry.X + 7, Y: sentry.Y}

	play(t, y, time.Second)
	assert.Less(t, sentry.distance(*player), 4.0, "it runs")
	assert.Equal(t, 30, y.healths.Get(y.player).HP, "but cannot strike from afar")

	player.Y += 3
	play(t, y, 1500*time.Millisecond)
	assert.InDelta(t, 1, sentry.distance(*player), 0.01, "it follows a player who dodges")
	assert.Equal(t, 20, y.healths.Get(y.player).HP)

	play(t, y, 15*time.Second)
	assert.False(t, y.world.Alive(y.player))
	assert.LessOrEqual(t, y.positions.Get(y.sentry).distance(Position{}), 4.0, "then it wanders again")
}

func TestSentryGivesUpOnAPlayerOutOfSight(t *testing.T) {
	y := start(t, 1)
	player := y.positions.Get(y.player)
	player.X = 7
	require.InDelta(t, 4, play(t, y, time.Second)[9].X, 0.01)
	player.X = 100
	for _, at := range play(t, y, 10*time.Second) {
		assert.Less(t, at.X, 5.0)
	}
	assert.Equal(t, 30, y.healths.Get(y.player).HP)
}

func TestProgramEndsWithThePlayerDead(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out))
	assert.Regexp(t, `(?s)30 HP.*20 HP.*10 HP.*player dead\n$`, out.String())
}
