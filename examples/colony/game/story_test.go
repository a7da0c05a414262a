package game

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/treetest"
)

// settled returns a colony that has been playing for a while.
func settled(t *testing.T, villages int, age time.Duration) *Colony {
	t.Helper()
	c, err := New(Released)
	require.NoError(t, err)
	c.Settle(villages)
	play(t, c, age)
	return c
}

// play checks the claims after every frame.
func play(t *testing.T, c *Colony, d time.Duration) {
	t.Helper()
	for range d / Frame {
		require.NoError(t, c.Step())
		requireNoStrayClaim(t, c)
	}
}

// claimed returns the job that a builder's tree is claiming, if any.
func claimed(c *Colony, builder ecs.Entity) ecs.Entity {
	p, _, _ := c.board.claim.Of((*bt.Brain)(c.world.Get(builder, ecs.ComponentID[bt.Brain](c.world))))
	return p.Job
}

// requireNoStrayClaim checks that the owner of each job is still running its Claim.
func requireNoStrayClaim(t *testing.T, c *Colony) {
	t.Helper()
	owned := 0
	query := generic.NewFilter1[Job]().Query(c.world)
	for query.Next() {
		owner := query.Get().Owner
		if owner.IsZero() {
			continue
		}
		owned++
		if !c.world.Alive(owner) || claimed(c, owner) != query.Entity() {
			t.Fatalf("at %v, %v still owns %v", c.AI.Now(), owner, query.Entity())
		}
	}
	require.Equal(t, owned, c.Tally.Claimed-c.Tally.Released)
}

var jobSteps = map[Version][]string{
	Released: {"survey", "fetch", "build"},
	Patched:  {"survey", "build", "paint"},
}

// stepsInNextFrame plays one frame, and returns the step of a job that each builder
// runs in it. The subtest ends the watches.
func stepsInNextFrame(t *testing.T, c *Colony, version Version, builders []ecs.Entity) map[ecs.Entity]string {
	t.Helper()
	play(t, c, Frame)
	steps := map[ecs.Entity]string{}
	t.Run("steps", func(t *testing.T) {
		h := treetest.New(t, c.AI)
		for _, builder := range builders {
			watched := h.Watch(builder)
			if i := slices.IndexFunc(jobSteps[version], watched.Running); i >= 0 {
				steps[builder] = jobSteps[version][i]
			}
		}
	})
	return steps
}

func TestStory(t *testing.T) {
	if testing.Short() {
		t.Skip("3,000 agents take minutes under the race detector")
	}
	c := settled(t, Villages, 20*time.Second)
	require.Len(t, c.Agents(""), 3000)
	musterAndResume(t, c)
	c = loadAfterPatch(t, c)

	built := c.Tally.Built
	play(t, c, 10*time.Second)
	assert.Greater(t, c.Tally.Built, built+500)

	require.Greater(t, c.Tally.Claimed, c.Tally.Released)
	for _, agent := range c.Agents("") {
		require.NoError(t, c.AI.Despawn(agent))
	}
	requireNoStrayClaim(t, c)
	assert.Equal(t, c.Tally.Claimed, c.Tally.Released, "every claim is released")
	assert.Empty(t, c.paths.queue, "every search is cancelled")
}

// musterAndResume checks that, right after an order, each builder is at the step
// and the job at which the order found him.
func musterAndResume(t *testing.T, c *Colony) {
	type work struct {
		job  ecs.Entity
		step string
	}
	called := c.Agents("builder")[:300]
	left, steps := map[ecs.Entity]work{}, map[string]int{}
	for builder, step := range stepsInNextFrame(t, c, Released, called) {
		// A builder whose claim has just been refused has no work to leave.
		if job := claimed(c, builder); step != "" && !job.IsZero() {
			left[builder] = work{job: job, step: step}
			steps[step]++
		}
	}
	require.Len(t, steps, 3, "the order finds builders at every step")

	cancelled := c.Tally.PathsCancelled
	c.Muster(called, Pos{Y: -10})
	play(t, c, Frame)
	c.Muster(called, Pos{Y: 10})
	play(t, c, Frame)
	assert.GreaterOrEqual(t, c.Tally.PathsCancelled, cancelled+len(called), "the second order cancels the first one's search")

	orders, job := generic.NewMap[Order](c.world), bt.NewVar[ecs.Entity](c.leaves, "job")
	reclaimed, interrupted, gone := c.Tally.Reclaimed, len(left), 0
	for deadline := c.AI.Now() + 15*time.Second; len(left) > 0; {
		require.Less(t, c.AI.Now(), deadline, "%d builders are still under orders", len(left))
		var free []ecs.Entity
		for builder, was := range left {
			switch {
			case orders.Has(builder):
				require.Zero(t, claimed(c, builder))
			case c.world.Alive(was.job):
				free = append(free, builder)
			default: // another has finished it
				gone++
				delete(left, builder)
			}
		}
		for builder, step := range stepsInNextFrame(t, c, Released, free) {
			resumed, err := job.Load(builder)
			require.NoError(t, err)
			require.Equal(t, left[builder], work{job: resumed, step: step})
			delete(left, builder)
		}
	}
	assert.Less(t, gone, interrupted/10)
	assert.Greater(t, c.Tally.Reclaimed-reclaimed, interrupted/2, "most find their job still free")
}

// loadAfterPatch checks the report against what the builders were running. The patch
// removes the step "fetch", retunes "build" and adds "paint".
func loadAfterPatch(t *testing.T, old *Colony) *Colony {
	builders := old.Agents("builder")
	before := stepsInNextFrame(t, old, Released, builders)
	saved, err := old.Save()
	require.NoError(t, err)
	c, err := New(Patched)
	require.NoError(t, err)
	require.NoError(t, c.Load(saved))
	requireNoStrayClaim(t, c)

	report := c.AI.LastMigration()
	listed := map[ecs.Entity]bool{}
	for _, restart := range report.Restarted {
		listed[restart.Entity] = true
		require.Equal(t, "fetch", before[restart.Entity])
		require.Contains(t, restart.Reason, `in "fetch"`)
		require.Zero(t, claimed(c, restart.Entity))
	}
	going := map[string]int{}
	for _, builder := range report.Continued {
		listed[builder] = true
		going[before[builder]]++
		require.Equal(t, claimed(old, builder), claimed(c, builder))
	}
	assert.Len(t, listed, len(builders), "the report lists all builders, and nobody else")
	assert.Greater(t, len(report.Restarted), 100)
	assert.Greater(t, going["build"], 100)
	assert.Zero(t, going["fetch"])

	// A builder who goes on is at the same step as without the patch, unless that step ends.
	unpatched := stepsInNextFrame(t, old, Released, report.Continued)
	for builder, step := range stepsInNextFrame(t, c, Patched, report.Continued) {
		if before[builder] != "" && unpatched[builder] == before[builder] {
			require.Equal(t, before[builder], step)
		}
	}
	return c
}

// Buffers grow in a frame that is busier than any before. So the same time is played
// twice from one save, and the second time may not allocate at all.
func TestUpdateAllocatesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	c := settled(t, 12, 10*time.Second)
	saved, err := c.Save()
	require.NoError(t, err)
	replay := func() (mallocs uint64) {
		require.NoError(t, c.Load(saved))
		c.Muster(c.Agents("builder")[:30], Pos{Y: 10})
		for range 30 * time.Second / Frame {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := c.AI.Update(Frame)
			runtime.ReadMemStats(&after)
			require.NoError(t, err)
			mallocs += after.Mallocs - before.Mallocs
			c.Act()
		}
		return mallocs
	}
	replay()
	first := c.Tally
	assert.Zero(t, replay())
	assert.Equal(t, first, c.Tally)
}
