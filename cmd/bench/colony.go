package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/thicket/thicket/examples/colony/game"
	"github.com/thicket/thicket/test/workload"
)

const (
	module      = "github.com/thicket/thicket/"
	gamePackage = module + "examples/colony/game."
	update      = module + "systems.(*BehaviorTree).Update"
	// A round is the time from one order of the player's to the next.
	round = int(20 * time.Second / game.Frame)
)

// colonySize says how much of the colony is played in a run.
type colonySize struct{ villages, rounds int }

// colonyCost is the measure of all runs. The times are each run's mean, for an agent and a frame.
type colonyCost struct {
	agents              int
	update, systems     []float64
	ownSamples, samples int64
}

// measure plays the colony twice: once for the times, and once under the CPU profiler.
func (c *colonyCost) measure(size colonySize) error {
	colony, err := game.New(game.Trees())
	if err != nil {
		return err
	}
	colony.Settle(size.villages)
	c.agents = len(colony.Agents(""))
	if _, _, err := play(colony, 1); err != nil {
		return err
	}
	thinking, acting, err := play(colony, size.rounds)
	if err != nil {
		return err
	}
	ticks := float64(c.agents * size.rounds * round)
	c.update = append(c.update, float64(thinking)/ticks)
	c.systems = append(c.systems, float64(acting)/ticks)

	var recorded bytes.Buffer
	if err := pprof.StartCPUProfile(&recorded); err != nil {
		return err
	}
	_, _, err = play(colony, size.rounds)
	pprof.StopCPUProfile()
	samples, parseErr := profile.Parse(&recorded)
	if err := errors.Join(err, parseErr); err != nil {
		return err
	}
	c.count(samples)
	return nil
}

// play returns the time spent in Update, and in the game's own systems.
func play(colony *game.Colony, rounds int) (thinking, acting time.Duration, err error) {
	builders := colony.Agents("builder")
	for frame := range rounds * round {
		if frame%round == 0 {
			colony.Muster(builders[:len(builders)/4], game.Pos{Y: 10})
		}
		start := time.Now()
		if err := colony.AI.Update(game.Frame); err != nil {
			return 0, 0, err
		}
		updated := time.Now()
		colony.Act()
		thinking += updated.Sub(start)
		acting += time.Since(updated)
	}
	return thinking, acting, nil
}

func (c *colonyCost) count(samples *profile.Profile) {
	for _, sample := range samples.Sample {
		var stack []string
		for _, location := range sample.Location {
			for _, line := range location.Line {
				stack = append(stack, line.Function.Name)
			}
		}
		if !slices.Contains(stack, update) {
			continue
		}
		c.samples += sample.Value[0]
		if isThickets(stack) {
			c.ownSamples += sample.Value[0]
		}
	}
}

// isThickets looks at a stack from the innermost call outwards. Time in the ECS or
// the Go runtime belongs to whoever called them.
func isThickets(stack []string) bool {
	i := slices.IndexFunc(stack, func(function string) bool { return strings.HasPrefix(function, module) })
	return !strings.HasPrefix(stack[i], gamePackage)
}

func (c *colonyCost) write(w io.Writer) {
	fmt.Fprintf(w, "\n### The colony\n\nThe mean frame of `examples/colony`, with %s agents on one core.\n", grouped(c.agents))
	writeHeader(w, []string{"Part"}, []string{"ns for each agent", "ms for a frame"})
	row := func(part string, ns float64) {
		writeRow(w, part, figure(ns), fmt.Sprintf("%.3f", ns*float64(c.agents)/1e6))
	}
	whole := workload.Median(c.update)
	row("`Update`", whole)
	if c.samples > 0 {
		own := float64(c.ownSamples) / float64(c.samples)
		row(fmt.Sprintf("… Thicket's own, %.0f%%", 100*own), whole*own)
		row("… the game's leaves, hooks and handlers", whole*(1-own))
	}
	row("The game's other systems, with their calls of `Started`, `Waiting` and `Report`", workload.Median(c.systems))
	fmt.Fprintf(w, "\n`Update` is divided by %s samples of a CPU profile: each counts for the innermost function on its stack that is\n"+
		"Thicket's or the game's, so expressions, and a leaf's calls of Thicket, count as Thicket's.\n", grouped(int(c.samples)))
}
