package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/cmd/internal/render"
	"github.com/thicket/thicket/internal/script"
)

// maxWorkers keeps a slip of the finger from starting a million goroutines.
const maxWorkers = 256

func checkWorkers(n int) error {
	if n < 1 || n > maxWorkers {
		return usagef("--workers must be from 1 to %d", maxWorkers)
	}
	return nil
}

// tracer holds the flags of the trace command.
type tracer struct {
	in           sources
	script, tree string
	options      script.Options
	dt           time.Duration
	ticks        int
	asJSON       bool
}

func traceCommand() *cobra.Command {
	var t tracer
	cmd := &cobra.Command{
		Use:   "trace FILE --script SCRIPT",
		Short: "Try a tree without the game",
		Long: `Trace runs a tree on the real system, with leaves that follow a script.

SCRIPT is a JSON file that gives each leaf a letter for each tick: S for success,
F for failure, R for running. A short script repeats its last letter.

  {"IsHungry": "FSS", "Eat": "RRS", "Wander": "R"}

An array of such objects runs one agent for each. A scorer takes digits, and a
signal is raised at each S. A check that reads components is scripted like a
condition, under its label or else its expression. Only what is reached needs a
script.`,
		Example: `  thicket trace wolf.bt.yaml --script hungry.json
  thicket trace ai.btb --tree wolf --script pack.json --dt 16ms --json`,
		Args: needs("one file or folder", 1, 1),
		RunE: func(cmd *cobra.Command, paths []string) error { return t.trace(cmd, paths[0]) },
	}
	cmd.Flags().StringVar(&t.script, "script", "", "the JSON `file` with the leaves' results")
	cmd.Flags().StringVar(&t.tree, "tree", "", "run the tree with this `name` (default: the main or only one)")
	cmd.Flags().DurationVar(&t.dt, "dt", 100*time.Millisecond, "the length of a tick")
	cmd.Flags().IntVar(&t.ticks, "ticks", 0, "run `n` ticks (default: the length of the longest script)")
	cmd.Flags().Uint64Var(&t.options.Seed, "seed", 0, "the seed of the agents' random streams")
	cmd.Flags().IntVar(&t.options.Workers, "workers", 1, "tick on `n` goroutines")
	cmd.Flags().BoolVar(&t.asJSON, "json", false, "write a line of JSON for each tick and agent")
	t.in.addFlags(cmd)
	return cmd
}

func (t *tracer) trace(cmd *cobra.Command, path string) error {
	switch {
	case t.script == "":
		return usagef("trace needs --script FILE")
	case t.dt < 0 || t.ticks < 0:
		return usagef("--dt and --ticks cannot be negative")
	}
	if err := checkWorkers(t.options.Workers); err != nil {
		return err
	}
	run, err := t.start(cmd, path)
	if err != nil {
		return err
	}
	defer run.Close()
	for _, note := range run.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), render.Printable(note))
	}
	if t.ticks == 0 {
		t.ticks = run.Len()
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	for tick := 0; tick < t.ticks && err == nil; tick++ {
		var agents []script.Tick
		if agents, err = run.Step(t.dt); err == nil {
			err = t.write(out, tick, agents)
		}
	}
	if flushed := out.Flush(); err == nil {
		return flushed
	}
	return err
}

func (t *tracer) start(cmd *cobra.Command, path string) (*script.Run, error) {
	r, err := t.in.load(cmd, path)
	if err != nil {
		return nil, err
	}
	if t.tree == "" {
		t.tree = r.Main
	}
	if t.tree == "" {
		var names []string
		for _, tree := range r.Store.Trees() {
			names = append(names, tree.Name())
		}
		if len(names) == 0 {
			return nil, fmt.Errorf("%s: there is no tree to trace", path)
		}
		return nil, usagef("%s has the trees %q; choose one with --tree", path, names)
	}
	tree, err := treeNamed(r.Store, t.tree)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	src, err := readSource(t.script)
	if err != nil {
		return nil, err
	}
	scripts, err := script.Parse(t.script, src.Text)
	if err != nil {
		return nil, err
	}
	t.options.Store = r.Store
	return script.Start(tree, scripts, t.options)
}

func (t *tracer) write(w io.Writer, tick int, agents []script.Tick) (err error) {
	type line struct {
		Tick   int      `json:"tick"`
		Agent  int      `json:"agent"`
		Status string   `json:"status"`
		Events []string `json:"events"`
	}
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	for agent := 0; agent < len(agents) && err == nil; agent++ {
		did := agents[agent]
		if t.asJSON {
			err = lines.Encode(line{tick, agent, did.Status, did.Events})
			continue
		}
		text := fmt.Sprintf("tick %-3d", tick)
		if len(agents) > 1 {
			text += fmt.Sprintf(" agent %-3d", agent)
		}
		_, err = fmt.Fprintln(w, render.Printable(strings.Join(append([]string{text, did.Status}, did.Events...), "  ")))
	}
	return err
}
