//go:build !bootstrap

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/thicket/thicket/cmd/internal/hunt"
	"github.com/thicket/thicket/workbench"
)

// serveHunt plays in real time under the workbench, which edits a copy of the wolf's tree.
func (d *demo) serveHunt(cmd *cobra.Command, h *hunt.Hunt) (err error) {
	scratch, err := os.MkdirTemp("", "thicket-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	dir := filepath.Join(scratch, "demo")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, hunt.SourceName), []byte(hunt.Source), 0o600)); err != nil {
		return err
	}
	config := workbench.Config{System: h.System, Dir: dir, Map: func(plot func(workbench.Dot)) {
		for wolf := range h.Wolves {
			plot(workbench.Dot{X: wolf.X, Y: wolf.Y, Agent: wolf.Entity, Group: wolf.Doing.String()})
		}
		for deer := range h.Deer {
			plot(workbench.Dot{X: deer.X, Y: deer.Y, Group: "deer"})
		}
	}}
	return serve(cmd, config, d.address, func(ctx context.Context, bench *workbench.Workbench) error {
		fmt.Fprintf(cmd.ErrOrStderr(), "The wolf's tree is in %s, which is removed at the end.\n", dir)
		if cmd.Flags().Changed("duration") {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, d.duration)
			defer cancel()
		}
		pace := time.NewTicker(hunt.Frame)
		defer pace.Stop()
		for lastFault := ""; ctx.Err() == nil; <-pace.C {
			step := h.Step
			if bench.Paused() {
				step = h.System.Update
			}
			// An edit may make a leaf fault, and the next edit may mend it.
			if err := step(hunt.Frame); err != nil && err.Error() != lastFault {
				lastFault = err.Error()
				fmt.Fprintln(cmd.ErrOrStderr(), lastFault)
			}
		}
		return nil
	})
}
