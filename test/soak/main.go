// Soak runs a large world for a long time, with churn, signals, pauses, time scales,
// panicking leaves, late answers, reloads, patches, saves and rollbacks. It fails if an
// action's start is not followed by exactly one end, if an answer reaches another run, if
// permits, records or updates of a shared variable are miscounted, or if the heap grows.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"
)

// How many frames lie between events.
const (
	auditPeriod  = 20
	reloadPeriod = 100
	savePeriod   = 1000
)

func main() {
	agents := flag.Int("agents", 100_000, "the number of agents")
	frames := flag.Int("frames", 100_000, "the number of frames")
	workers := flag.Int("workers", 0, "the number of goroutines that tick, or 0 for a plain loop")
	flag.Parse()
	if err := soak(os.Stdout, *agents, *frames, *workers); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func soak(out io.Writer, agents, frames, workers int) error {
	// The first two saves, one of each kind, bring all buffers to their size.
	const warm = 2 * savePeriod
	if agents < 1 || frames < warm+savePeriod {
		return fmt.Errorf("it needs an agent, and %d frames to compare two sizes of the heap", warm+savePeriod)
	}
	g, err := newGame(agents, workers)
	if err != nil {
		return err
	}
	defer g.ai.Close()
	start, warmHeap := time.Now(), uint64(0)
	for frame := 1; frame <= frames; frame++ {
		if err := g.frame(frame); err != nil {
			return fmt.Errorf("frame %d: %w", frame, err)
		}
		if frame%savePeriod != 0 {
			continue
		}
		heap := liveHeap()
		fmt.Fprintf(out, "frame %6d  %4.0f s  heap %.2f MB\n", frame, time.Since(start).Seconds(), float64(heap)/1e6)
		if frame == warm {
			warmHeap = heap
		}
		if frame > warm && heap > warmHeap+warmHeap/20+1<<20 {
			return fmt.Errorf("frame %d: the heap has grown from %d to %d bytes", frame, warmHeap, heap)
		}
	}
	if err := g.finish(); err != nil {
		return err
	}
	fmt.Fprintf(out, "passed: %d agents for %d frames in %.0f s\n%+v\n", agents, frames, time.Since(start).Seconds(), g.tally)
	return nil
}

func (g *game) frame(n int) error {
	if err := g.step(n%auditPeriod == 0); err != nil {
		return err
	}
	if n%reloadPeriod == 0 {
		if err := g.reload(); err != nil {
			return err
		}
	}
	// The first save falls in the frame of a gradual reload, and each next one later.
	if n%savePeriod == 2*reloadPeriod+n/savePeriod%reloadPeriod {
		return g.goBack(n/savePeriod%2 == 1)
	}
	return nil
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
