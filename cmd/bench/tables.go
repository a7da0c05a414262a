package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/test/workload"
)

func writeRow(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

// writeHeader aligns names to the left, and figures to the right.
func writeHeader(w io.Writer, names, figures []string) {
	fmt.Fprintln(w)
	writeRow(w, slices.Concat(names, figures)...)
	writeRow(w, slices.Concat(slices.Repeat([]string{"---"}, len(names)), slices.Repeat([]string{"---:"}, len(figures)))...)
}

// grouped writes 100000 as "100,000".
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// figure writes a time with no more digits than a noisy machine can give.
func figure(ns float64) string {
	if ns < 9.95 {
		return fmt.Sprintf("%.1f", ns)
	}
	return grouped(int(math.Round(ns)))
}

func code(name string) string { return "`" + name + "`" }

// figures returns a cell for each engine, which is empty if it did not run.
func (all results) figures(in world, engines ...string) []string {
	cells := make([]string, len(engines))
	for i, engine := range engines {
		if all[in.run(engine)] != nil {
			cells[i] = figure(all.time(in.run(engine)))
		}
	}
	return cells
}

// milliseconds returns the time of a whole frame.
func (all results) milliseconds(s workload.Setup) float64 {
	return all.time(s) * float64(s.Agents) / 1e6
}

func writeTables(w io.Writer, all results, s sizes) {
	writeHeadline(w, all, s)
	for _, agents := range slices.Backward(s.grid) {
		writeGrid(w, all, agents)
	}
	writeCrowd(w, all, s)
	writeCases(w, all, s)
	writeArk(w, all, s)
	fmt.Fprintf(w, "\n%s\n", allocations(all))
}

func writeHeadline(w io.Writer, all results, s sizes) {
	var peer []float64
	overHand := map[string][]float64{}
	for setup := range all {
		if !slices.Contains(s.grid, setup.Agents) || setup.Workers != 0 {
			continue
		}
		in := cell(setup.Workload, setup.Shape, setup.Agents)
		if setup.Engine == goBehaviortree {
			peer = append(peer, all.ratio(setup, in.run("compiled")))
		}
		overHand[setup.Engine] = append(overHand[setup.Engine], all.ratio(setup, in.run("hand")))
	}
	fmt.Fprintf(w, "\nCompiled, a frame of %s soldiers in squads takes %.2f ms on one core.\n",
		grouped(s.most()), all.milliseconds(cell("soldier", "squads", s.most()).run("compiled")))
	fmt.Fprintf(w, "Over the %d cells of `wolf` and `deep`, compiled is %.1f times as fast as go-behaviortree (geometric mean).\n",
		len(peer), geometricMean(peer))
	writeHeader(w, []string{fmt.Sprintf("Multiples of hand, over %d cells", len(overHand["hand"]))}, ownEngines)
	means, worst := []string{"Geometric mean"}, []string{"Worst cell"}
	for _, engine := range ownEngines {
		means, worst = append(means, figure(geometricMean(overHand[engine]))), append(worst, figure(slices.Max(overHand[engine])))
	}
	writeRow(w, means...)
	writeRow(w, worst...)
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}

func writeGrid(w io.Writer, all results, agents int) {
	fmt.Fprintf(w, "\n### %s agents\n\nNanoseconds for each agent and frame, on one core.\n", grouped(agents))
	writeHeader(w, []string{"Tree", "Shape"}, gridEngines)
	for _, name := range gridWorkloads {
		for _, shape := range gridShapes {
			writeRow(w, append([]string{code(name), code(shape)}, all.figures(cell(name, shape, agents), gridEngines...)...)...)
		}
	}
}

func writeCrowd(w io.Writer, all results, s sizes) {
	fmt.Fprintf(w, "\n### A large crowd\n\nNanoseconds for each agent and frame, on one core, with %s agents in `solo` (behavior3go: %s).\n",
		grouped(s.crowd), grouped(s.tenth()))
	writeHeader(w, []string{"Workload"}, slices.Concat([]string{behavior3go}, gridEngines, []string{"Bytes an agent"}))
	for _, name := range append(slices.Clone(gridWorkloads), "churn") {
		bytes := all[s.crowdOf(name).run("compiled")][0].BytesPerAgent
		writeRow(w, slices.Concat([]string{code(name)}, all.figures(s.fewOf(name), behavior3go),
			all.figures(s.crowdOf(name), gridEngines...), []string{strconv.Itoa(bytes)})...)
	}
	saving := all.figures(s.crowdOf("soldier"), "snapshot", "rollback")
	fmt.Fprintf(w, "\nFor each `soldier`, `Snapshot` takes %s ns and `Rollback` %s ns.\n", saving[0], saving[1])
}

func writeCases(w io.Writer, all results, s sizes) {
	fmt.Fprint(w, "\n### Sleepers, workers and a dying squad\n\nMilliseconds for a frame.\n")
	writeHeader(w, []string{"Case", "Against"}, []string{"Case, ms", "Against, ms", "Ratio"})
	compare := func(what, against string, a, b workload.Setup) {
		writeRow(w, what, against, fmt.Sprintf("%.2f", all.milliseconds(a)), fmt.Sprintf("%.2f", all.milliseconds(b)), fmt.Sprintf("%.2f", all.ratio(a, b)))
	}
	steady, dying := s.squads()
	compare(grouped(s.huge())+" agents, 99% `asleep` (compiled)", "A bare query", s.asleep().run("compiled"), s.asleep().run("query"))
	compare(grouped(s.huge())+" agents of `deep` on two workers (compiled-together)", "One worker", s.onWorkers(2).run("compiled-together"), s.onWorkers(1).run("compiled-together"))
	compare(grouped(s.tenth())+" squads of `wolf`, of which one dies (compiled)", "A steady frame", dying.run("compiled"), steady.run("compiled"))
}

func writeArk(w io.Writer, all results, s sizes) {
	fmt.Fprint(w, "\n### Ark\n\nThe time of a frame on Ark, as a multiple of that on arche: geometric means over the grid's trees and sizes.\n")
	writeHeader(w, []string{"Shape"}, arkEngines)
	for _, shape := range gridShapes {
		cells := []string{code(shape)}
		for _, engine := range arkEngines {
			var ratios []float64
			for _, in := range s.onBoth() {
				if in.shape == shape {
					ratios = append(ratios, all.ratio(onArk(in.run(engine)), in.run(engine)))
				}
			}
			cells = append(cells, fmt.Sprintf("%.2f", geometricMean(ratios)))
		}
		writeRow(w, cells...)
	}
}

// allocations says that Thicket's engines made none, or names the run that made most.
func allocations(all results) string {
	most, sentence := uint64(0), "`Update` allocates nothing in the typical late frame of any of these runs."
	for s, repetitions := range all {
		for _, r := range repetitions {
			if r.AllocsPerFrame > most && slices.Contains(ownEngines, s.Engine) {
				most = r.AllocsPerFrame
				sentence = fmt.Sprintf("`Update` ALLOCATES, at worst %d times a frame: `%s` in `%s`, %s, %s agents.",
					most, s.Workload, s.Shape, s.Engine, grouped(s.Agents))
			}
		}
	}
	return sentence
}
