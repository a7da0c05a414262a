package game

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// settled returns a colony that has been playing for a while.
func settled(t *testing.T, villages int, age time.Duration) *Colony {
	t.Helper()
	c, err := New(Trees())
	require.NoError(t, err)
	c.Settle(villages)
	play(t, c, age)
	return c
}

func play(t *testing.T, c *Colony, d time.Duration) {
	t.Helper()
	for range d / Frame {
		require.NoError(t, c.Step())
	}
	requireFairClaims(t, c)
}

// claimed returns the job that a builder holds, if any.
func claimed(t *testing.T, c *Colony, builder ecs.Entity) ecs.Entity {
	t.Helper()
	doing, err := c.AI.Inspect(builder)
	require.NoError(t, err)
	if len(doing.Paths) == 0 || !slices.Contains(doing.Paths[0], "work") {
		return ecs.Entity{}
	}
	job, err := bt.NewVar[ecs.Entity](c.leaves, "job").Load(builder)
	require.NoError(t, err)
	return job
}

// requireFairClaims checks that no job has two builders, and that builders hold all the permits.
func requireFairClaims(t *testing.T, c *Colony) {
	t.Helper()
	taken, held := map[ecs.Entity]bool{}, 0
	for _, builder := range c.Agents("builder") {
		if job := claimed(t, c, builder); !job.IsZero() {
			require.False(t, taken[job], "at %v, %v has two builders", c.AI.Now(), job)
			taken[job] = true
		}
		doing, err := c.AI.Inspect(builder)
		require.NoError(t, err)
		held += len(doing.Permits)
	}
	require.Equal(t, held, c.AI.Stats().Permits)
}

// step returns the step of a job that a builder is at, or "".
func step(t *testing.T, c *Colony, builder ecs.Entity) string {
	t.Helper()
	doing, err := c.AI.Inspect(builder)
	require.NoError(t, err)
	for _, label := range slices.Concat(doing.Paths...) {
		if slices.Contains([]string{"survey", "fetch", "build", "paint"}, label) {
			return label
		}
	}
	return ""
}

func TestEverybodyLeavesNothingBehind(t *testing.T) {
	c := settled(t, 12, 20*time.Second)
	assert.Greater(t, c.Tally.Built, 50)
	require.Positive(t, c.AI.Stats().Permits)
	require.NotEmpty(t, c.paths.queue)
	for _, agent := range c.Agents("") {
		require.NoError(t, c.AI.Despawn(agent))
	}
	assert.Zero(t, c.AI.Stats().Permits, "every claim is released")
	assert.Empty(t, c.paths.queue, "every search is cancelled")
}

type work struct {
	job  ecs.Entity
	step string
}

func workOf(t *testing.T, c *Colony, builders []ecs.Entity) map[ecs.Entity]work {
	t.Helper()
	all := map[ecs.Entity]work{}
	for _, builder := range builders {
		all[builder] = work{job: claimed(t, c, builder), step: step(t, c, builder)}
	}
	return all
}

func TestAfterAnOrderABuilderGoesOnWithHisJobOrStartsAnother(t *testing.T) {
	c := settled(t, 24, 20*time.Second)
	var called []ecs.Entity
	for pair := range slices.Chunk(c.Agents("builder"), 2) {
		called = append(called, pair[0])
	}
	left := workOf(t, c, called)
	maps.DeleteFunc(left, func(_ ecs.Entity, was work) bool { return was.step == "" })

	cancelled := c.Tally.PathsCancelled
	c.Muster(called, Pos{Y: -10})
	play(t, c, Frame)
	c.Muster(called, Pos{Y: 10})
	play(t, c, Frame)
	assert.GreaterOrEqual(t, c.Tally.PathsCancelled, cancelled+len(called), "the second order cancels the first one's search")

	resumed, replaced := map[string]int{}, 0
	for deadline := c.AI.Now() + 15*time.Second; len(left) > 0; {
		require.Less(t, c.AI.Now(), deadline, "%d builders are still under orders", len(left))
		require.NoError(t, c.Step())
		for builder, now := range workOf(t, c, slices.Collect(maps.Keys(left))) {
			switch was := left[builder]; now.job {
			case ecs.Entity{}:
				continue
			case was.job:
				require.Equal(t, was.step, now.step)
				resumed[now.step]++
			default:
				require.Equal(t, "survey", now.step, "he was at %q of another job", was.step)
				replaced++
			}
			delete(left, builder)
		}
	}
	assert.Len(t, resumed, 3, "builders go back to every step")
	assert.Positive(t, replaced, "some find their job taken")
}

// The patch removes the step "fetch", retunes "build" and adds "paint".
func TestThePatchRestartsOnlyThoseWhoFetch(t *testing.T) {
	patched, err := PatchedTrees()
	require.NoError(t, err)
	c := settled(t, 24, 20*time.Second)
	builders := c.Agents("builder")
	before := workOf(t, c, builders)
	saved, err := c.Save()
	require.NoError(t, err)

	check := func(report systems.Migration) {
		requireFairClaims(t, c)
		after := workOf(t, c, builders)
		for _, restart := range report.Restarted {
			require.Equal(t, "fetch", before[restart.Entity].step)
			require.Contains(t, restart.Reason, `in "fetch"`)
			require.Zero(t, after[restart.Entity])
		}
		going := map[string]int{}
		for _, builder := range report.Continued {
			going[before[builder].step]++
			require.Equal(t, before[builder], after[builder])
		}
		assert.Equal(t, len(builders), len(report.Restarted)+len(report.Continued))
		assert.Greater(t, len(report.Restarted), 20)
		assert.Greater(t, going["build"], 20)
		assert.Zero(t, going["fetch"])
		built := c.Tally.Built
		play(t, c, 10*time.Second)
		assert.Greater(t, c.Tally.Built, built+100)
	}
	report, err := c.AI.Patch(patched)
	require.NoError(t, err)
	check(report)
	require.NoError(t, c.Load(saved))
	check(c.AI.LastMigration())
}

func TestARefusedSaveLeavesTheGameAsItWas(t *testing.T) {
	c := settled(t, 2, time.Second)
	early, err := c.Save()
	require.NoError(t, err)
	var damaged savedGame
	require.NoError(t, json.Unmarshal(early, &damaged))
	damaged.Thicket = damaged.Thicket[:len(damaged.Thicket)/2]
	data, err := json.Marshal(damaged)
	require.NoError(t, err)

	play(t, c, 5*time.Second)
	before, err := c.Save()
	require.NoError(t, err)
	require.Error(t, c.Load(data))
	after, err := c.Save()
	require.NoError(t, err)
	assert.Equal(t, before, after)
}
