//go:build unix

package faults

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/thicket/thicket/test/either/bt"
)

// cpu adds up the CPU time of the process during some calls, which a busy machine does not stretch.
type cpu time.Duration

func (c *cpu) measure(fn func()) {
	now := func() cpu {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
		return cpu(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := now()
	fn()
	*c += now() - start
}

// report gives the time of one call in place of that of the whole loop.
func (c cpu) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(c)/float64(b.N), "cpu-ns/call")
}

// BenchmarkStarted measures a loop over Started, when 100 agents from all over the world start an intent in each frame.
func BenchmarkStarted(b *testing.B) {
	for _, agents := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("agents=", agents), func(b *testing.B) {
			g := newGame(b, way{})
			ask, order := newAsk(g), bt.Intern("order")
			all := g.crowd(agents, g.add("mob", "", "{on_signal: order, restart: true, do: {action: Ask}}"))
			g.run(2)
			var spent cpu
			for b.Loop() {
				for i := g.frame % (agents / 100); i < agents; i += agents / 100 {
					g.ok(g.ai.Signal(all[i], order))
				}
				g.run(1)
				runs := 0
				spent.measure(func() {
					for range ask.Started {
						runs++
					}
				})
				g.want("runs", runs, 100)
			}
			spent.report(b)
		})
	}
}

// BenchmarkImport measures the import of an agent whose permit is not free.
func BenchmarkImport(b *testing.B) {
	for _, agents := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("agents=", agents), func(b *testing.B) {
			g := village(b, agents)
			data, arrival := g.export(g.agents[0]), g.world.NewEntity()
			for b.Loop() {
				g.ok(g.ai.Import(arrival, data))
			}
		})
	}
}

// BenchmarkFrameAfterReleases measures a frame in which a shared variable changes and an agent vanishes.
func BenchmarkFrameAfterReleases(b *testing.B) {
	for _, released := range []int{0, 2000} {
		b.Run(fmt.Sprint("released=", released), func(b *testing.B) {
			g := village(b, 100)
			if released > 0 {
				g.addEach(quests(g, released), true)
			}
			night := bt.NewShared[int](g.leaves, "night")
			for b.Loop() {
				night.Store(g.frame)
				e := g.spawn(g.ai.Tree("villager"))
				g.run(1)
				g.world.RemoveEntity(e)
			}
		})
	}
}
