//go:build !bootstrap

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/thicket/thicket/cmd/internal/hunt"
	"github.com/thicket/thicket/systems"
)

// demo holds the flags of the demo command.
type demo struct {
	wolves, workers int
	seed            uint64
	duration        time.Duration
	serve           bool
	address         string
}

func init() { commands = append(commands, demoCommand) }

func demoCommand() *cobra.Command {
	var d demo
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Watch 10,000 wolves hunt",
		Long: `Demo runs a hunt, with the wolf's tree compiled to Go. Each wolf dies, attacks,
chases or idles, in that priority. It shows how many do what, the time that the
tree takes for each agent, and the allocations in a frame.`,
		Example: `  thicket demo
  thicket demo --wolves 100000 --duration 30s
  thicket demo --serve`,
		Args: needs("no arguments", 0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return d.play(cmd) },
	}
	cmd.Flags().IntVar(&d.wolves, "wolves", 10_000, "the `number` of wolves")
	cmd.Flags().DurationVar(&d.duration, "duration", 6*time.Second, "how long the hunt lasts")
	cmd.Flags().Uint64Var(&d.seed, "seed", 1, "the seed of the hunt")
	cmd.Flags().IntVar(&d.workers, "workers", 0, "tick the wolves together, on `n` goroutines (default: in order)")
	cmd.Flags().BoolVar(&d.serve, "serve", false, "show the hunt in the browser, beside the debugger, until interrupted")
	addressFlag(cmd, &d.address)
	return cmd
}

func (d *demo) start() (*hunt.Hunt, error) {
	if d.duration < hunt.Frame {
		return nil, usagef("--duration must be at least one frame, 17ms")
	}
	if err := checkAgents("wolves", d.wolves); err != nil {
		return nil, err
	}
	if d.workers == 0 {
		return hunt.New(d.wolves, d.seed)
	}
	if err := checkWorkers(d.workers); err != nil {
		return nil, err
	}
	return hunt.New(d.wolves, d.seed, systems.Workers(d.workers))
}

func (d *demo) play(cmd *cobra.Command) error {
	h, err := d.start()
	if err != nil {
		return err
	}
	defer h.System.Close()
	if d.serve {
		return d.serveHunt(cmd, h)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
	defer stop()
	out, meter, frames := cmd.OutOrStdout(), &hunt.Meter{Hunt: h}, int(d.duration/hunt.Frame)
	if display := displayFor(out); display != nil {
		err = animate(ctx, out, meter, frames, display)
	} else {
		err = tabulate(ctx, out, meter, frames)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "\nThe wolves brought down %d deer, and %d wolves died.\n", h.Kills, h.Deaths)
	}
	return err
}

// displayFor returns nil unless w is a terminal with room for the picture.
func displayFor(w io.Writer) *hunt.Display {
	f, isFile := w.(*os.File)
	if !isFile || os.Getenv("TERM") == "dumb" {
		return nil
	}
	columns, rows, err := term.GetSize(int(f.Fd()))
	if err != nil || columns < hunt.MinColumns || rows < hunt.MinRows {
		return nil
	}
	return &hunt.Display{Columns: columns, Rows: rows, Color: os.Getenv("NO_COLOR") == ""}
}

// animate plays in real time.
func animate(ctx context.Context, w io.Writer, m *hunt.Meter, frames int, display *hunt.Display) error {
	const framesAPicture, hideCursor, showCursor = 5, "\x1b[?25l", "\x1b[?25h"
	fmt.Fprint(w, hideCursor)
	defer fmt.Fprint(w, showCursor)
	pace := time.NewTicker(framesAPicture * hunt.Frame)
	defer pace.Stop()
	for m.Frames < frames && ctx.Err() == nil {
		if err := m.Step(); err != nil {
			return err
		}
		if m.Frames%framesAPicture == 0 || m.Frames == frames {
			fmt.Fprint(w, display.Draw(m))
			<-pace.C
		}
	}
	return nil
}

// tabulate plays as fast as it can, and writes a line for each half second.
func tabulate(ctx context.Context, w io.Writer, m *hunt.Meter, frames int) error {
	const framesALine = 30
	fmt.Fprintf(w, "%6s %7s %7s %7s %7s %7s %9s %13s\n", "time", "wolves", hunt.Dying, hunt.Attacking, hunt.Chasing, hunt.Idle, "ns/agent", "allocs/frame")
	for m.Frames < frames && ctx.Err() == nil {
		if err := m.Step(); err != nil {
			return err
		}
		if m.Frames%framesALine == 0 || m.Frames == frames {
			r := m.Read()
			fmt.Fprintf(w, "%5.1fs %7d %7d %7d %7d %7d %9.1f %13d\n", r.Time.Seconds(), r.Wolves,
				r.Census[hunt.Dying], r.Census[hunt.Attacking], r.Census[hunt.Chasing], r.Census[hunt.Idle], r.NsPerAgent(), r.Allocs)
		}
	}
	return nil
}
