package workbench

import (
	"context"
	"errors"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/recording"
	"github.com/thicket/thicket/workbench/internal/server"
)

// Dot is something on the debugger's map.
type Dot struct {
	// X grows to the right and Y downwards, in any unit.
	X, Y float64
	// Agent is watched when the dot is clicked. It is zero for scenery.
	Agent ecs.Entity
	// Group chooses the dot's colour, and names it in the legend.
	Group string

	_ struct{}
}

// Paused reports whether the debugger made the system's last Update do nothing.
// A game that skips its other systems then stands still as a whole; it must go
// on calling Update. Call Paused from the game's goroutine.
func (w *Workbench) Paused() bool {
	return w.debugger != nil && face.Behind(w.config.System).Held()
}

func (w *Workbench) offerDebugger() {
	var plotter live.Plotter
	if draw := w.config.Map; draw != nil {
		plotter = func(plot func(x, y float64, entity uint32, group string)) {
			draw(func(dot Dot) { plot(dot.X, dot.Y, dot.Agent.ID(), dot.Group) })
		}
	}
	w.debugger = live.Attach(face.Behind(w.config.System), plotter)
	w.debugger.Offer(w.server)
}

func (w *Workbench) offerRecording() error {
	recorded, err := recording.Open(w.config.Recording)
	server.Handle(w.server, "recording", func(context.Context, struct{}) (*recording.Recording, error) { return recorded, nil })
	return err
}

// reload gives the game those of its trees and machines that saved files have changed.
func (w *Workbench) reload(ctx context.Context, saved []string) (live.Reloaded, error) {
	running, err := w.debugger.Running(ctx)
	if err != nil {
		return live.Reloaded{}, err
	}
	next, unbaked := w.editor.Rebake(saved, running)
	if next == nil {
		return live.Reloaded{}, unbaked
	}
	taken, err := w.debugger.Reload(ctx, running, next)
	return taken, errors.Join(unbaked, err)
}
