package systems_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

const busyTree = `vars: {n: 0, foe: {type: entity}, at: {type: vec2}, total: {type: int, scope: shared}}
root:
  reactive_selector:
    - guard: {condition: Coin, with: {odds: 0.2}}
      do: {finally: {action: Work}, do: {timeout: 300ms, do: {action: Work, with: {effort: $n}}}}
    - guard: {check: "$foe.Traits.HP % 3 == 0 and distance($at, Traits.At) < 9"}
      every: 200ms
      do: {semaphore: s, per: $foe, max: 2, do: {uninterruptible: true, do: {action: Work}}}
    - random_sequence:
        - set: {n: $n + 1, foe: self(), total: $total + 1}
        - parallel: [{wait: [0s, 200ms]}, {timer: 100ms, do: {action: Work}}, {wait_for: go}]
          succeed: 2
        - utility: [{action: Work, score: $n % 3}, {cooldown: 1s, do: {action: Work}, score: Luck}]
        - retry: 2
          same_tick: true
          do: {chance: 0.5, do: {custom: Pass, do: {delay: 100ms, do: {limit: 99, do: {action: Work}}}}}`

const callingTree = `name: caller
vars: {n: 0, x: 0.0, at: {type: vec2}}
root:
  reactive_selector:
    - {on_signal: noise, as: $at, within: 1s, restart: true, do: {chance: 0.5, do: {action: Work}}}
    - guard: {best: Traits.Levels, as: $x, where: Traits.HP % 5 == 0, by: $x}
      do: {restart_on: Traits.HP / 3, do: {run: '"job"', with: {count: $n}, bind: {pause: 50ms * ($n % 4)}}}
    - service: {set: {n: $n + 1}}
      every: 200ms
      do:
        resumable: 1s
        do:
          for_each: Traits.Levels
          as: $x
          do:
            switch: $n % 3
            cases: [{case: 0, action: Work}, {run: '$n % 2 == 0 ? "job" : "main"'}]`

const calledTree = `name: job
params: {count: {type: int, out: true}, pause: 100ms}
root: {sequence: [{cooldown: 100ms, key: job, do: {action: Work}}, {set: {count: $count + 1}}, {wait: $pause}, {run: '"other"'}]}`

func TestUpdateAllocatesNothing(t *testing.T) {
	for _, workers := range []int{1, 2, 8} {
		r := newRig(t, systems.Workers(workers), systems.BlockSize(64), systems.Filter(ecs.All()))
		traits, others := bt.Write[Traits](r.leaves), bt.Lookup[Traits](r.leaves)
		coin, work := bt.With(struct{ Odds float64 }{}), bt.With(struct{ Effort int32 }{})
		halts, signal := 0, bt.Intern("go")
		noise := bt.NewSignal[bt.Vec2](r.leaves, "noise")
		halted := bt.NewEvent(r.leaves, func(_, _ ecs.Entity, _ string) { halts++ })
		r.leaves.Condition("Coin", func(a bt.Agent) bool { return a.Rand().Float64() < coin.Of(a).Odds }, coin)
		r.leaves.Scorer("Luck", func(a bt.Agent) float64 { return 3 * a.Rand().Float64() })
		r.leaves.Parent("Pass", func(_ bt.Agent, c bt.Children) bt.Status { return c.Tick(0) })
		r.leaves.Action("Work", func(a bt.Agent) bt.Status {
			self, _ := others.Get(a.Entity())
			traits.Of(a).HP = self.HP + 1 + work.Of(a).Effort
			a.Signal(a.Entity(), signal)
			return bt.Status(1 + a.Rand().IntN(3))
		}, work, bt.Timed(), bt.OnEnd(func(a bt.Agent, why bt.Outcome) {
			if why == bt.Halted {
				halted.Send(a, a.Entity(), "halt")
			}
			if why == bt.Failed {
				noise.Send(a, a.Entity(), bt.Vec2{X: 1})
			}
		}))
		id := ecs.ComponentID[Traits](r.world)
		tree := r.add(busyTree)
		agents := append(r.spawnMany(600, tree, id), r.spawnMany(600, r.add("name: other\nroot: {action: Work}"), id)...)
		r.add(calledTree)
		callers := r.spawnMany(600, r.add(callingTree), id)
		r.tick(200)
		// With fewer agents no buffer has to grow again.
		for _, e := range append(agents[:400], callers[:400]...) {
			require.NoError(t, r.ai.Despawn(e))
		}
		r.tick(20)

		// The Go runtime allocates now and then, so frames are counted one by one.
		dirty, before := 0, halts
		var start, end runtime.MemStats
		for range 100 {
			runtime.ReadMemStats(&start)
			err := r.ai.Update(rigStep)
			runtime.ReadMemStats(&end)
			require.NoError(t, err)
			if end.Mallocs > start.Mallocs {
				dirty++
			}
		}
		// How often it does with helpers, to park them or as they first get a job, is up to the scheduler.
		assert.LessOrEqual(t, dirty, min(2+18*(workers-1), 20), "frames that allocated, with %d workers", workers)
		assert.Zero(t, testing.AllocsPerRun(50, func() { _ = r.ai.Update(rigStep) }))
		assert.Greater(t, halts-before, 1000)
	}
}
