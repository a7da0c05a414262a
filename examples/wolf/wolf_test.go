package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ecs"
)

// duel is one wolf, at home, and an elk.
type duel struct {
	*hunt
	t         *testing.T
	wolf, elk ecs.Entity
}

func newDuel(t *testing.T, distance float64, hp int) duel {
	h, err := newHunt()
	require.NoError(t, err)
	elk := h.spawnElk(Position{X: distance}, hp)
	wolf, err := h.spawnWolf(Position{}, elk)
	require.NoError(t, err)
	return duel{h, t, wolf, elk}
}

// play returns the states that the wolf passes through.
func (d duel) play(span time.Duration) string {
	var states []string
	for range span / frame {
		require.NoError(d.t, d.update())
		states = append(states, d.bodies.Get(d.wolf).State().String())
	}
	return strings.Join(slices.Compact(states), " ")
}

func TestWolfChasesKillsAndGoesHome(t *testing.T) {
	d := newDuel(t, 5, maulHP+biteHP)
	assert.Equal(t, "chase crouch leap idle snarl snap idle go_home idle", d.play(5*time.Second))
	assert.False(t, d.world.Alive(d.elk))
	assert.InDelta(t, 0, d.positions.Get(d.wolf).X, 0.1)
}

func TestWolfBitesWhileTheMaulCoolsDown(t *testing.T) {
	d := newDuel(t, 1, 1000)
	assert.Equal(t, "crouch leap idle", d.play(1100*time.Millisecond))
	assert.Equal(t, 1000-maulHP, d.healths.Get(d.elk).HP)
	resting := d.play(3900 * time.Millisecond)
	assert.Contains(t, resting, "snap")
	assert.NotContains(t, resting, "crouch")
	assert.Contains(t, d.play(time.Second), "crouch")
}

func TestAttackYieldsOnlyToAChaseOrToDeath(t *testing.T) {
	for name, c := range map[string]struct {
		event func(duel)
		want  string
	}{
		"the elk bolts":    {func(d duel) { d.positions.Get(d.elk).X = 29 }, "chase"},
		"the wolf dies":    {func(d duel) { d.healths.Get(d.wolf).HP = 0 }, "dying dead"},
		"the elk vanishes": {func(d duel) { d.world.RemoveEntity(d.elk) }, "crouch leap idle"},
		"home is far": {func(d duel) {
			d.world.RemoveEntity(d.elk)
			require.NoError(d.t, d.home.Store(d.wolf, bt.Vec2{X: -50}))
		}, "crouch leap idle go_home"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDuel(t, 1, 1000)
			require.Equal(t, "crouch", d.play(2*frame))
			c.event(d)
			assert.Equal(t, c.want, d.play(3*time.Second))
		})
	}
}

func TestAtMostThreeWolvesAttackEachPrey(t *testing.T) {
	h, err := newHunt()
	require.NoError(t, err)
	elks := []ecs.Entity{h.spawnElk(Position{X: 5}, 1000), h.spawnElk(Position{X: -5}, 1000)}
	var pack []ecs.Entity
	for i := range 12 {
		wolf, err := h.spawnWolf(Position{}, elks[i%2])
		require.NoError(t, err)
		pack = append(pack, wolf)
	}
	var most [2]int
	for range 100 {
		require.NoError(t, h.update())
		var attackers [2]int
		for i, wolf := range pack {
			if body := h.bodies.Get(wolf); body.In(bt.Intern("maul")) || body.In(bt.Intern("bite")) {
				attackers[i%2]++
				most[i%2] = max(most[i%2], attackers[i%2])
			}
		}
	}
	assert.Equal(t, [2]int{3, 3}, most)
}

func TestProgramEndsWithFourWolvesAtHome(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out))
	assert.Regexp(t, `idle +idle +idle +dead +idle +elk dead\n$`, out.String())
}
