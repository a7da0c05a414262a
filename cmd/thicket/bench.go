//go:build !bootstrap

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/test/workload"
)

// maxAgents keeps a slip of the finger from using up all memory.
const maxAgents = 10_000_000

func checkAgents(flag string, n int) error {
	if n < 1 || n > maxAgents {
		return usagef("--%s must be from 1 to %d", flag, maxAgents)
	}
	return nil
}

// bencher holds the flags of the bench command.
type bencher struct {
	workloads, shapes, engines []string
	agents, frames, workers    int
	asJSON                     bool
}

func init() { commands = append(commands, benchCommand) }

func benchCommand() *cobra.Command {
	var b bencher
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Time Thicket against hand-written code",
		Long: `Bench runs a workload on several engines, each in a world of its own. They take
turns frame by frame, and the figure is the median frame. All that tick the
agents must end with the same checksum.

  query              a bare arche query that reads one field of each agent: the floor
  hand               the tree as plain Go in an arche query
  recursive          recursion over the flat array, one agent at a time

Thicket ticks in order, as it does by default, in these:

  compiled           plain functions as leaves, and trees from thicket generate
  each               closures for one agent, and the interpreter
  expr               the same, with check expressions as conditions

With the option Workers it ticks the agents together:

  compiled-together  as compiled
  each-together      as each
  batch-together     closures for many agents
  expr-together      check expressions, and actions for many agents

With --engine, soldier also has "snapshot" and "rollback", which time those calls.

A shape spreads the agents over trees and tables:

  solo       one tree in one archetype
  kinds      8 trees in 32 archetypes
  squads     4 trees, and a relation's table for each squad of eight
  mixed      64 trees, all present in each of 16 archetypes`,
		Example: `  thicket bench --workload wolf
  thicket bench --workload soldier --shape solo,squads --agents 5000
  thicket bench --workload deep --agents 1000000 --workers 2 --engine batch-together --json`,
		Args: needs("no arguments", 0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return b.bench(cmd) },
	}
	cmd.Flags().StringSliceVar(&b.workloads, "workload", nil, "run these `workloads`: "+strings.Join(workload.Workloads(), ", ")+" (default: all)")
	cmd.Flags().StringSliceVar(&b.shapes, "shape", nil, "run them in these `shapes`: "+strings.Join(workload.AllShapes(), ", ")+" (default: each one's own)")
	cmd.Flags().StringSliceVar(&b.engines, "engine", nil, "run only these `engines`")
	cmd.Flags().IntVar(&b.agents, "agents", 100_000, "the `number` of agents")
	cmd.Flags().IntVar(&b.frames, "frames", 100, "the `number` of frames")
	cmd.Flags().IntVar(&b.workers, "workers", 1, "run the engines that tick together on `n` goroutines")
	cmd.Flags().BoolVar(&b.asJSON, "json", false, "write a line of JSON for each engine")
	return cmd
}

func (b *bencher) bench(cmd *cobra.Command) error {
	races, err := b.plan()
	if err != nil {
		return err
	}
	for i, setups := range races {
		progress, done := progressLine(cmd.ErrOrStderr())
		results, err := workload.Measure(setups, b.frames, func(frame int) {
			progress("%s: frame %d of %d", setups[0].Workload, frame+1, b.frames)
		})
		done()
		if err != nil {
			return err
		}
		if err := b.write(cmd.OutOrStdout(), results, i == 0); err != nil {
			return err
		}
		if err := workload.Agree(results); err != nil {
			return err
		}
	}
	return nil
}

// plan checks the flags, and returns the runs of each workload and shape.
func (b *bencher) plan() (races [][]workload.Setup, err error) {
	if b.frames < 1 {
		return nil, usagef("--frames must be at least 1")
	}
	if err := checkAgents("agents", b.agents); err != nil {
		return nil, err
	}
	if len(b.workloads) == 0 {
		b.workloads = workload.Workloads()
	}
	for _, name := range b.workloads {
		own, err := b.racesOf(name)
		if err != nil {
			return nil, usageError{err}
		}
		races = append(races, own...)
	}
	all, names := slices.Concat(races...), strings.Join(b.workloads, ", ")
	for _, shape := range b.shapes {
		if !slices.Contains(workload.AllShapes(), shape) {
			return nil, usagef("unknown shape %q; there are %q", shape, workload.AllShapes())
		}
		if !slices.ContainsFunc(b.workloads, func(name string) bool { return takesShape(name, shape) }) {
			return nil, usagef("there is no shape %q for %s", shape, names)
		}
	}
	for _, engine := range b.engines {
		if !slices.ContainsFunc(all, func(s workload.Setup) bool { return s.Engine == engine }) {
			return nil, usagef("there is no engine %q for %s", engine, names)
		}
	}
	return races, checkWorkers(b.workers)
}

func takesShape(name, shape string) bool {
	shapes, _ := workload.Shapes(name) // an unknown workload takes none
	return slices.Contains(shapes, shape)
}

// racesOf returns a race for each chosen shape that a workload can take.
func (b *bencher) racesOf(name string) (races [][]workload.Setup, err error) {
	engines, err := workload.Engines(name)
	if err != nil {
		return nil, err
	}
	if b.engines != nil {
		engines = append(engines, workload.Extras(name)...)
		engines = slices.DeleteFunc(engines, func(engine string) bool { return !slices.Contains(b.engines, engine) })
	}
	shapes := slices.DeleteFunc(slices.Clone(b.shapes), func(shape string) bool { return !takesShape(name, shape) })
	if len(b.shapes) == 0 {
		shapes = []string{""} // the workload's own
	}
	for _, shape := range shapes {
		var setups []workload.Setup
		for _, engine := range engines {
			setups = append(setups, workload.Setup{Workload: name, Shape: shape, Engine: engine, Agents: b.agents, Workers: b.workers})
		}
		if setups != nil {
			races = append(races, setups)
		}
	}
	return races, nil
}

// title names a workload, and its shape too if shapes were chosen.
func (b *bencher) title(name, shape string) string {
	if len(b.shapes) == 0 {
		return fmt.Sprintf("%-9s", name)
	}
	return fmt.Sprintf("%-9s %-7s", name, shape)
}

func (b *bencher) write(w io.Writer, results []workload.Result, first bool) (err error) {
	const row = "%s %-17s %9s %8s %13s %12s  %v\n"
	if first && !b.asJSON {
		fmt.Fprintf(w, row, b.title("workload", "shape"), "engine", "ns/agent", "vs hand", "allocs/frame", "bytes/agent", "checksum")
	}
	hand := slices.IndexFunc(results, func(r workload.Result) bool { return r.Engine == "hand" })
	for _, r := range results {
		ratio := "-"
		if hand >= 0 {
			ratio = fmt.Sprintf("%.2f", r.NsPerAgent/results[hand].NsPerAgent)
		}
		if b.asJSON {
			err = json.NewEncoder(w).Encode(r)
		} else {
			_, err = fmt.Fprintf(w, row, b.title(r.Workload, r.Shape), r.Engine, fmt.Sprintf("%.1f", r.NsPerAgent), ratio,
				fmt.Sprint(r.AllocsPerFrame), fmt.Sprint(r.BytesPerAgent), r.Checksum)
		}
		if err != nil {
			break
		}
	}
	return err
}
