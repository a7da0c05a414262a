package main

import (
	"fmt"
	"io"

	"github.com/thicket/thicket/test/workload"
)

// race is runs that take turns frame by frame. They have one number of agents.
type race struct {
	frames int
	setups []workload.Setup
}

// sizes are the numbers of agents: that of the table, and ten times as many.
type sizes struct{ usual, large int }

// small is where behavior3go runs, since it takes kilobytes an agent.
func (s sizes) small() int { return s.usual / 10 }

// fewest is the smallest world.
const fewest = 100

// scaled returns the sizes in the plot.
func (s sizes) scaled() (agents []int) {
	for n := s.large; n > fewest; n /= 10 {
		agents = append([]int{n}, agents...)
	}
	return append([]int{fewest}, agents...)
}

var (
	ownEngines   = []string{"each", "batch", "expr"}
	tableEngines = []string{"query", "hand", "recursive", goBehaviortree, "each", "batch", "expr"}
	plotEngines  = []string{goBehaviortree, "hand", "each", "batch", "expr"}
)

func run(name, engine string, agents int) workload.Setup {
	return workload.Setup{Workload: name, Engine: engine, Agents: agents, Workers: 1}
}

func onWorkers(s workload.Setup, workers int) workload.Setup {
	s.Workers = workers
	return s
}

func runs(name string, agents int, engines ...string) (setups []workload.Setup) {
	for _, engine := range engines {
		setups = append(setups, run(name, engine, agents))
	}
	return setups
}

// plan lists the races. The two sides of a ratio share one, except where they
// differ in size.
func plan(s sizes, frames int) []race {
	few := max(frames/5, 4)
	races := []race{
		{frames, append(runs("wolf", s.usual, tableEngines...), runs("mixed", s.usual, "hand", "each", "batch", "expr")...)},
		{frames / 2, runs("deep", s.usual, tableEngines...)},
		{frames, runs("soldier", s.usual, "recursive", "each", "batch", "expr")},
		{frames / 2, runs("churn", s.usual, ownEngines...)},
		{few, runs("soldier", s.usual, workload.Extras("soldier")...)},
		{few, runs("asleep", s.large, "query", "batch")},
		{few, []workload.Setup{run("deep", "batch", s.large), onWorkers(run("deep", "batch", s.large), 2)}},
		{few, runs("deep", s.small(), "hand", behavior3go)},
	}
	for _, agents := range s.scaled() {
		switch setups := runs("wolf", agents, plotEngines...); agents {
		case s.usual:
		case s.large:
			races = append(races, race{max(few/2, 4), setups})
		case fewest:
			races = append(races, race{10 * frames, append(setups, run("wolf", "recursive", agents))})
		default:
			races = append(races, race{frames, setups})
		}
	}
	// It races alone, since its garbage would slow the others.
	return append(races, race{few, runs("wolf", s.small(), behavior3go)})
}

// allocationRaces run Thicket on every workload with several workers.
func allocationRaces(s sizes, frames int) (races []race) {
	for _, name := range workload.Workloads() {
		r := race{frames: frames}
		for _, setup := range runs(name, s.usual/4, ownEngines...) {
			r.setups = append(r.setups, onWorkers(setup, 2), onWorkers(setup, 8))
		}
		races = append(races, r)
	}
	return races
}

// results holds a result from each repetition of each run.
type results map[workload.Setup][]workload.Result

func (all results) measure(races []race, progress io.Writer) error {
	for _, r := range races {
		fmt.Fprint(progress, ".")
		if err := all.race(r); err != nil {
			return err
		}
	}
	fmt.Fprintln(progress)
	return nil
}

func (all results) race(r race) error {
	var runners []*workload.Runner
	for _, s := range r.setups {
		runner, err := newRunner(s)
		if err != nil {
			return err
		}
		defer runner.Close()
		runners = append(runners, runner)
	}
	measured, err := workload.Race(runners, r.frames, nil)
	if err != nil {
		return err
	}
	for i, s := range r.setups {
		all[s] = append(all[s], measured[i])
	}
	return workload.Agree(measured)
}

// time returns the median time for each agent.
func (all results) time(s workload.Setup) float64 {
	var times []float64
	for _, r := range all[s] {
		times = append(times, r.NsPerAgent)
	}
	return workload.Median(times)
}

// ratio returns the median of the repetitions' ratios.
func (all results) ratio(a, b workload.Setup) float64 {
	var ratios []float64
	for i, r := range all[a] {
		ratios = append(ratios, r.NsPerAgent/all[b][i].NsPerAgent)
	}
	return workload.Median(ratios)
}
