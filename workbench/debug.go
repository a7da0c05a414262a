package workbench

import (
	"context"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/picture"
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
	d := live.Attach(face.Behind(w.config.System), plotter)
	w.debugger = d

	type arguments struct {
		live.Breakpoint
		On     bool
		Entity uint32
	}
	for name, command := range map[string]func(context.Context, arguments) error{
		"pause":   func(ctx context.Context, _ arguments) error { return d.Run(ctx, true, 0) },
		"step":    func(ctx context.Context, _ arguments) error { return d.Run(ctx, true, 1) },
		"resume":  func(ctx context.Context, _ arguments) error { return d.Run(ctx, false, 0) },
		"watch":   func(ctx context.Context, a arguments) error { return d.Watch(ctx, a.Entity) },
		"unwatch": func(ctx context.Context, _ arguments) error { return d.Unwatch(ctx) },
		"break":   func(ctx context.Context, a arguments) error { return d.Break(ctx, a.Breakpoint, a.On) },
	} {
		server.Handle(w.server, "live/"+name, func(ctx context.Context, a arguments) (struct{}, error) {
			return struct{}{}, command(ctx, a)
		})
	}
	server.Handle(w.server, "live/poll", d.Poll)
}

// reload gives the game those of its trees that a saved file has changed.
func (w *Workbench) reload(ctx context.Context, saved string) (reloaded []string, err error) {
	running, err := w.debugger.Trees(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, t := range running {
		names = append(names, t.Name())
	}
	rebaked, err := w.editor.Rebake(saved, names)
	if err != nil {
		return nil, err
	}
	return w.debugger.Reload(ctx, slices.DeleteFunc(rebaked, func(t *blob.Tree) bool {
		return picture.Version(t) == picture.Version(running[slices.Index(names, t.Name())])
	}))
}
