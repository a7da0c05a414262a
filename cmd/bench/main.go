// Bench times Thicket beside hand-written code and two other Go libraries. It
// prints its tables as Markdown, and draws the plot of the manual.
//
//	go run .
//	go run . -runs 1 -frames 30 -plot ""
//
// It is a module of its own, so that the peers stay out of users' builds.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/thicket/thicket/examples/colony/game"
	"github.com/thicket/thicket/internal/base/atomicfile"
)

type options struct {
	runs, frames int
	sizes        sizes
	colony       colonySize
	plot         string
}

func main() {
	o := options{sizes: sizes{grid: []int{100, 1000, 5000}}, colony: colonySize{villages: game.Villages, rounds: 30}}
	flag.IntVar(&o.runs, "runs", 3, "repeat everything `n` times, and report the median")
	flag.IntVar(&o.frames, "frames", 100, "the `number` of frames; the largest worlds get fewer")
	flag.IntVar(&o.sizes.crowd, "agents", 100_000, "the `number` of agents in the large crowd; the largest worlds have ten times as many")
	flag.StringVar(&o.plot, "plot", "../../docs/images/scaling.svg", "draw the plot in this `file`, unless it is empty")
	flag.Parse()
	if o.runs < 1 || o.frames < 8 || o.sizes.crowd < 2000 || o.sizes.crowd > 1_000_000 || flag.NArg() > 0 {
		fmt.Fprintln(os.Stderr, "bench needs at least 1 run and 8 frames, and from 2000 to 1000000 agents; it takes no arguments")
		os.Exit(2)
	}
	if err := bench(o, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func bench(o options, out, progress io.Writer) error {
	s, all := o.sizes, results{}
	var colony colonyCost
	for i := range o.runs {
		fmt.Fprintf(progress, "run %d of %d ", i+1, o.runs)
		if err := all.measure(plan(s, o.frames), progress); err != nil {
			return err
		}
		if err := colony.measure(o.colony); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "%s on %s/%s with %d cores; the median of %d runs.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), o.runs)
	writeTables(out, all, s)
	colony.write(out)
	if o.plot == "" {
		return nil
	}
	return atomicfile.Write(atomicfile.File{Path: o.plot, Data: plot(all, s)})
}
