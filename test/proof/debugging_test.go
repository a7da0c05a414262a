package proof

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/value"
)

// A breakpoint for any agent takes all agents through the traced code.
func TestBreakpointsChangeNoResult(t *testing.T) {
	catches := 0
	rapid.Check(t, func(t *rapid.T) {
		trial := drawTrial(t, style{sleepy: rapid.Bool().Draw(t, "sleepy")})
		trial.agents, trial.frames = 40, 15
		g := newGame(t, trial, drawOptions(t))
		g.twin = newTwin(g)
		system, baked := face.Behind(g.ai), trial.trees[0]
		node := rapid.IntRange(0, baked.Len()-1).Draw(t, "node")
		trap, err := debug.NewTrap(system, system.Tree(baked.Name()), node, nil)
		require.NoError(t, err)
		trap.Arm(value.Entity{}, true)

		g.play(func() {
			g.twin.compare()
			catch := trap.Caught()
			if catch == nil {
				return
			}
			catches++
			watch := catch.Watch(1)
			defer watch.Stop()
			frame := watch.Since(0)[0]
			require.True(t, slices.ContainsFunc(frame.Visits, func(v debug.Visit) bool { return v.Node == node && v.Result != 0 }))
			events := frame.Events()
			require.Len(t, events, len(frame.Visits))
			require.False(t, slices.ContainsFunc(events, func(v debug.Visit) bool { return v.Result == 0 && v.Reason == "" }))
		})
	})
	assert.Positive(t, catches)
}
