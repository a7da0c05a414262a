package main

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/test/workload"
)

func writeRow(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

// writeHeader aligns all columns but the first to the right.
func writeHeader(w io.Writer, titles ...string) {
	fmt.Fprintln(w)
	writeRow(w, titles...)
	writeRow(w, append([]string{"---"}, slices.Repeat([]string{"---:"}, len(titles)-1)...)...)
}

// grouped writes 100000 as "100,000".
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func writeTimes(w io.Writer, all results, s sizes) {
	engines := slices.Insert(slices.Clone(tableEngines), 4, behavior3go)
	fmt.Fprintf(w, "Nanoseconds for each agent and frame, on one core, with %s agents (behavior3go: %s; `asleep`: %s).\n",
		grouped(s.usual), grouped(s.small()), grouped(s.large))
	writeHeader(w, slices.Concat([]string{"Workload"}, engines, []string{"Bytes an agent"})...)
	for _, name := range workload.Workloads() {
		agents, cells := s.usual, []string{"`" + name + "`"}
		if name == "asleep" {
			agents = s.large
		}
		for _, engine := range engines {
			setup, cell := run(name, engine, agents), ""
			if engine == behavior3go {
				setup.Agents = s.small()
			}
			if all[setup] != nil {
				cell = fmt.Sprintf("%.1f", all.time(setup))
			}
			cells = append(cells, cell)
		}
		writeRow(w, append(cells, strconv.Itoa(all[run(name, "batch", agents)][0].BytesPerAgent))...)
	}
	snapshot, rollback := all.time(run("soldier", "snapshot", s.usual)), all.time(run("soldier", "rollback", s.usual))
	fmt.Fprintf(w, "\nFor each `soldier`, `Snapshot` takes %.1f ns and `Rollback` %.1f ns.\n", snapshot, rollback)
}

// bar is a goal for one figure.
type bar struct {
	measure        string
	value          float64
	atLeast        bool
	goal           float64
	decimalsToShow int
}

func (b bar) met() bool { return b.atLeast && b.value >= b.goal || !b.atLeast && b.value <= b.goal }

func bars(all results, s sizes) (list []bar) {
	const atMost, atLeast = false, true
	add := func(measure string, a, b workload.Setup, least bool, goal float64) {
		list = append(list, bar{measure, all.ratio(a, b), least, goal, 2})
	}
	versus := func(name, a, b string, least bool, goal float64) {
		add(fmt.Sprintf("`%s`: %s against %s", name, a, b), run(name, a, s.usual), run(name, b, s.usual), least, goal)
	}
	for _, name := range []string{"wolf", "deep"} {
		versus(name, "batch", "hand", atMost, 0.8)
		versus(name, "expr", "hand", atMost, 0.7)
		versus(name, "each", "hand", atMost, 1.4)
		versus(name, goBehaviortree, "batch", atLeast, 6)
		add(fmt.Sprintf("`%s`, batch: %s agents against %s", name, grouped(s.large), grouped(s.usual)),
			run(name, "batch", s.large), run(name, "batch", s.usual), atMost, 1.5)
	}
	versus("soldier", "recursive", "batch", atLeast, 3)
	add("`mixed` against `wolf`, both batch", run("mixed", "batch", s.usual), run("wolf", "batch", s.usual), atMost, 2.5)
	add("`asleep` against query, "+grouped(s.large)+" agents", run("asleep", "batch", s.large), run("asleep", "query", s.large), atMost, 2)
	deep := run("deep", "batch", s.large)
	add("`deep`, "+grouped(s.large)+" agents: one worker against two", deep, onWorkers(deep, 2), atLeast, 1.6)
	add("`wolf`, 100 agents: each against recursive", run("wolf", "each", fewest), run("wolf", "recursive", fewest), atMost, 0.8)
	return append(list, allocationBar(all))
}

// allocationBar gives the worst run, and names it if it allocated.
func allocationBar(all results) bar {
	const measure = "Allocations a frame: every workload, on 1, 2 and 8 workers"
	worst := bar{measure: measure}
	for s, repetitions := range all {
		for _, r := range repetitions {
			if allocs := float64(r.AllocsPerFrame); allocs > worst.value && slices.Contains(ownEngines, s.Engine) {
				worst.value = allocs
				worst.measure = fmt.Sprintf("%s (worst: `%s`, %s, %s agents on %d)", measure, s.Workload, s.Engine, grouped(s.Agents), max(s.Workers, 1))
			}
		}
	}
	return worst
}

func writeBars(w io.Writer, list []bar) {
	writeHeader(w, "Measure", "Measured", "Bar", "Result")
	for _, b := range list {
		bound, result := "at most", "miss"
		if b.atLeast {
			bound = "at least"
		}
		if b.met() {
			result = "pass"
		}
		writeRow(w, b.measure, strconv.FormatFloat(b.value, 'f', b.decimalsToShow, 64), fmt.Sprint(bound, " ", b.goal), result)
	}
}

func writeScaling(w io.Writer, all results, s sizes) {
	fmt.Fprintln(w, "\nNanoseconds for each `wolf`, by the number of agents.")
	writeHeader(w, append([]string{"Agents"}, plotEngines...)...)
	for _, agents := range s.scaled() {
		cells := []string{grouped(agents)}
		for _, setup := range runs("wolf", agents, plotEngines...) {
			cells = append(cells, fmt.Sprintf("%.1f", all.time(setup)))
		}
		writeRow(w, cells...)
	}
}
