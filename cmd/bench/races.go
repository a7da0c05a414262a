package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/thicket/thicket/test/workload"
)

// race is runs that take turns frame by frame.
type race struct {
	frames int
	setups []workload.Setup
}

// sizes are the numbers of agents.
type sizes struct {
	// grid has those of the grid, from the smallest up.
	grid  []int
	crowd int
}

// most is the largest world of the grid.
func (s sizes) most() int { return s.grid[len(s.grid)-1] }

// huge is for sleepers and workers.
func (s sizes) huge() int { return 10 * s.crowd }

// tenth is the number of squads, and of behavior3go's agents, which take kilobytes each.
func (s sizes) tenth() int { return s.crowd / 10 }

var (
	gridWorkloads = []string{"soldier", "wolf", "deep"}
	// gridShapes start with those that games have.
	gridShapes = []string{"squads", "kinds", "mixed", "solo"}

	ownEngines  = []string{"compiled", "each", "expr", "batch-together", "expr-together"}
	arkEngines  = []string{"each", "batch-together"}
	gridEngines = slices.Concat([]string{"hand"}, ownEngines, []string{goBehaviortree, "recursive"})
)

// world is a workload in one shape and size. An empty shape is the workload's own.
type world struct {
	workload, shape string
	agents, workers int
}

func (w world) run(engine string) workload.Setup {
	return workload.Setup{Workload: w.workload, Shape: w.shape, Engine: engine, Agents: w.agents, Workers: w.workers}
}

// runs leaves out the peers, which know only ladders, if the workload has other trees.
func (w world) runs(engines ...string) (setups []workload.Setup) {
	for _, engine := range engines {
		if peers[engine] == nil || w.workload == "wolf" || w.workload == "deep" {
			setups = append(setups, w.run(engine))
		}
	}
	return setups
}

func cell(name, shape string, agents int) world {
	return world{workload: name, shape: shape, agents: agents}
}

func (s sizes) crowdOf(name string) world { return cell(name, "solo", s.crowd) }
func (s sizes) fewOf(name string) world   { return cell(name, "solo", s.tenth()) }
func (s sizes) asleep() world             { return cell("asleep", "solo", s.huge()) }

func (s sizes) onWorkers(n int) world {
	return world{workload: "deep", shape: "solo", agents: s.huge(), workers: n}
}

// squads returns a steady world, and one in which a squad dies in every frame.
func (s sizes) squads() (steady, dying world) {
	agents := s.tenth() * workload.SquadSize
	return cell("wolf", "squads", agents), cell("wipe", "squads", agents)
}

// onBoth returns the cells in which Ark races arche. They name their one worker,
// which keeps their results apart from the grid's.
func (s sizes) onBoth() (cells []world) {
	for _, agents := range s.grid {
		for _, name := range gridWorkloads {
			for _, shape := range gridShapes {
				cells = append(cells, world{workload: name, shape: shape, agents: agents, workers: 1})
			}
		}
	}
	return cells
}

func onArk(s workload.Setup) workload.Setup {
	s.Ark = true
	return s
}

// plan lists the races. The two sides of a ratio share one.
func plan(s sizes, frames int) (races []race) {
	for _, agents := range s.grid {
		for _, name := range gridWorkloads {
			for _, shape := range gridShapes {
				races = append(races, race{frames: frames, setups: cell(name, shape, agents).runs(gridEngines...)})
			}
		}
	}
	for _, in := range s.onBoth() {
		var setups []workload.Setup
		for _, s := range in.runs(arkEngines...) {
			setups = append(setups, s, onArk(s))
		}
		races = append(races, race{frames: frames, setups: setups})
	}
	half, few := max(frames/2, 4), max(frames/8, 4)
	steady, dying := s.squads()
	return append(races,
		race{frames: half, setups: s.crowdOf("soldier").runs(gridEngines...)},
		race{frames: half, setups: s.crowdOf("wolf").runs(gridEngines...)},
		race{frames: half, setups: s.crowdOf("deep").runs(gridEngines...)},
		race{frames: half, setups: s.crowdOf("churn").runs(gridEngines...)},
		race{frames: few, setups: s.crowdOf("soldier").runs(workload.Extras("soldier")...)},
		race{frames: few, setups: s.asleep().runs("query", "compiled")},
		race{frames: few, setups: []workload.Setup{s.onWorkers(1).run("compiled-together"), s.onWorkers(2).run("compiled-together")}},
		race{frames: few, setups: slices.Concat(steady.runs("hand", "compiled"), dying.runs("hand", "compiled"))},
		// It races alone, since its garbage would slow the others.
		race{frames: few, setups: s.fewOf("wolf").runs(behavior3go)},
		race{frames: few, setups: s.fewOf("deep").runs(behavior3go)},
	)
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
