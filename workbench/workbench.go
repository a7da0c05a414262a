package workbench

import (
	"net/http"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench/internal/app"
)

// Config says what a [Workbench] offers. It needs a Dir, a System or a Recording.
type Config struct {
	// System is the one to debug. It can have one workbench at a time.
	System *systems.BehaviorTree
	// Dir is the folder of tree files to edit. When any program saves one, the
	// System's trees and machines are reloaded in place.
	Dir string
	// Leaves is the path of a game's list of leaves, for the editor to offer
	// and to check against. Without it the System's leaves serve.
	Leaves string
	// Formats are tried on the files of Dir before the built-in ones, such as
	// the result of xnode.ReadMapping.
	Formats []bake.Format
	// Recording is the path of a file that a [Recorder] or a page wrote. The
	// debugger shows it in place of a System.
	Recording string
	// Hosts are names under which the workbench may be reached, besides
	// localhost and the IP addresses that it listens on.
	Hosts []string
	// Map, if set, gives the debugger a map of the world by calling plot for each
	// thing on it. It runs at the start of Update, about ten times a second while
	// a browser shows the map. Only the first 50,000 dots are drawn.
	Map func(plot func(Dot))

	_ struct{}
}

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

// Workbench is the editor and the debugger, as an [http.Handler].
type Workbench struct {
	_   [0]func() // keeps == out of the API
	app *app.App
}

// New returns a workbench that does not listen yet. With a System, call it
// from the game's goroutine.
func New(config Config) (*Workbench, error) {
	plain := app.Config{Dir: config.Dir, Leaves: config.Leaves, Recording: config.Recording, Formats: config.Formats, Hosts: config.Hosts}
	if config.System != nil {
		plain.System = face.Behind(config.System)
	}
	if config.Map != nil {
		plain.Map = func(plot func(x, y float64, entity uint32, group string)) {
			config.Map(func(dot Dot) { plot(dot.X, dot.Y, dot.Agent.ID(), dot.Group) })
		}
	}
	made, err := app.New(plain)
	if err != nil {
		return nil, err
	}
	return &Workbench{app: made}, nil
}

// Listen serves the workbench in the background until [Workbench.Close], and
// returns the URL to open. An address without a host, such as ":8080", means
// loopback. An empty one also picks a free port, which is the same in each run
// if it can be, so that an open page finds the restarted game.
// In WebAssembly it gives an error.
func (w *Workbench) Listen(address string) (string, error) { return w.app.Listen(address) }

// ServeHTTP serves the workbench on a server of the game's own. Mount it at a
// path that ends in a slash, with [http.StripPrefix], and open that path with
// "?token=" and the [Workbench.Token].
func (w *Workbench) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	w.app.Server().ServeHTTP(rw, r)
}

// Token returns the random secret without which the workbench gives no data
// and takes no change.
func (w *Workbench) Token() string { return w.app.Server().Token() }

// Close stops listening and lets go of the folder and the game. Any goroutine
// may call it. A paused game runs on from its next Update.
func (w *Workbench) Close() error { return w.app.Close() }

// Paused reports whether the debugger made the system's last Update do nothing.
// A game that skips its other systems then stands still as a whole; it must go
// on calling Update. Call Paused from the game's goroutine.
func (w *Workbench) Paused() bool { return w.app.Paused() }

// Poll answers the pages and reloads saved files, as the system's Update does, but
// ticks nobody. Call it in each frame in which the game calls no Update, as in a
// pause menu, from the game's goroutine and with no query open.
func (w *Workbench) Poll() { w.app.Poll() }
