package systems_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// Urges is what the called trees read.
type Urges struct{ Levels [6]float32 }

const chooser = `{reactive_selector: [
  {guard: {condition: Low, with: {need: 0}}, do: {reactive_selector: [{guard: {condition: Low, with: {need: 1}}, do: {action: %[1]s}}, {action: %[1]s}]}},
  {guard: {condition: Low, with: {need: 2}}, do: {reactive_selector: [{guard: {condition: Low, with: {need: 3}}, do: {action: %[1]s}}, {action: %[1]s}]}},
  {guard: {condition: Low, with: {need: 4}}, do: {action: %[1]s}},
  {action: %[1]s}]}`

// calledTrees run for long, for some ticks, and for one tick each.
var calledTrees = [][2]string{
	{"choice", "root: " + fmt.Sprintf(chooser, "Keep")},
	{"errand", `vars: {trips: 0}
root: {guard: {condition: Low, with: {need: 5, below: 2}}, do: {sequence: [{action: Toil}, {set: {trips: $trips + 1}}, {wait: [100ms, 1s]}, {action: Toil}]}}`},
	{"instant", "root: " + fmt.Sprintf(chooser, "Do")},
}

// crowdCalling returns a system whose agents reach a tree through the node call.
func crowdCalling(b *testing.B, agents int, call, called string) *systems.BehaviorTree {
	r := newRig(b)
	needs := bt.Write[Urges](r.leaves)
	low := bt.With(struct {
		Need  int
		Below float32
	}{Below: 0.3})
	r.leaves.Condition("Low", func(a bt.Agent) bool { return needs.Of(a).Levels[low.Of(a).Need] < low.Of(a).Below }, low)
	for name, status := range map[string]bt.Status{"Keep": bt.Running, "Do": bt.Success} {
		r.leaves.Action(name, func(a bt.Agent) bt.Status {
			needs.Of(a).Levels[5] *= 0.5
			needs.Of(a).Levels[5] += 0.25
			return status
		})
	}
	r.leaves.Action("Toil", func(a bt.Agent) bt.Status {
		if a.Rand().IntN(10) == 0 {
			return bt.Success
		}
		return bt.Running
	})
	r.add("name: job\n" + called)
	tree := r.add(fmt.Sprintf(`name: main
root:
  reactive_selector:
    - {guard: {condition: Low, with: {need: 5, below: 0.02}}, do: {action: Toil}}
    - %s
---
name: job
%s`, call, called))
	dice := rand.New(rand.NewPCG(1, 2))
	for _, e := range r.spawnMany(agents, tree, ecs.ComponentID[Urges](r.world)) {
		for i := range 6 {
			rigGet[Urges](r, e).Levels[i] = dice.Float32()
		}
	}
	r.tick(50)
	return r.ai
}

// BenchmarkRun compares a run node with the same tree as a subtree. The two take
// turns, and the medians of their frames count.
func BenchmarkRun(b *testing.B) {
	for _, called := range calledTrees {
		for _, agents := range []int{1000, 100_000} {
			b.Run(fmt.Sprint(called[0], "/", agents), func(b *testing.B) {
				crowds := [2]*systems.BehaviorTree{crowdCalling(b, agents, "subtree: job", called[1]), crowdCalling(b, agents, `run: '"job"'`, called[1])}
				var frames [2][]time.Duration
				for b.Loop() {
					for i, ai := range crowds {
						start := time.Now()
						err := ai.Update(rigStep)
						frames[i] = append(frames[i], time.Since(start))
						require.NoError(b, err)
					}
				}
				median := func(all []time.Duration) float64 {
					slices.Sort(all)
					return float64(all[len(all)/2]) / float64(agents)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(frames[0]), "ns/inlined")
				b.ReportMetric(median(frames[1]), "ns/called")
				b.ReportMetric(median(frames[1])/median(frames[0]), "times")
			})
		}
	}
}
