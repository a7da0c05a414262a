package workbench

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench/internal/editor"
	"github.com/thicket/thicket/workbench/internal/folder"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/server"
)

// Config says what a [Workbench] offers. It needs a Dir, a System or a Recording.
type Config struct {
	// System is the one to debug. It can have one workbench at a time.
	System *systems.BehaviorTree
	// Dir is the folder of tree files to edit. Saving one reloads the System's
	// trees that depend on it.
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

// Workbench is the editor and the debugger, as an [http.Handler].
type Workbench struct {
	config   Config
	server   *server.Server
	folder   *folder.Folder
	editor   *editor.Editor
	debugger *live.Debugger

	mutex     sync.Mutex
	listeners []*http.Server
}

// New returns a workbench that does not listen yet. With a System, call it
// from the game's goroutine.
func New(config Config) (*Workbench, error) {
	switch {
	case config.Dir == "" && config.System == nil && config.Recording == "":
		return nil, errors.New("the workbench needs a folder, a system or both")
	case config.System != nil && config.Recording != "":
		return nil, errors.New("the workbench shows a system or a recording, not both")
	}
	w := &Workbench{config: config, server: server.New(config.project(), config.Hosts)}
	if config.Recording != "" {
		if err := w.offerRecording(); err != nil {
			return nil, err
		}
	}
	if config.Dir != "" {
		var err error
		if w.folder, err = folder.Open(config.Dir); err != nil {
			return nil, err
		}
		w.editor = editor.New(w.folder, config.Formats)
		if err := w.readLeavesFile(); err != nil {
			return nil, errors.Join(err, w.Close())
		}
		w.offerEditor()
	}
	if config.System != nil {
		w.offerDebugger()
	}
	server.Handle(w.server, "workspace", w.workspace)
	return w, nil
}

// project is the same in each run of one game, or of an editor of one folder.
func (c Config) project() string {
	if c.System == nil {
		dir, _ := filepath.Abs(cmp.Or(c.Dir, c.Recording)) // without a working directory, New fails anyway
		return dir
	}
	dir, _ := os.Getwd()
	if build, ok := debug.ReadBuildInfo(); ok {
		return dir + "\x00" + build.Path
	}
	return dir + "\x00"
}

// Listen serves the workbench in the background until [Workbench.Close], and
// returns the URL to open. An address without a host, such as ":8080", means
// loopback. An empty one also picks a free port, which is the same in each run
// if it can be, so that an open page finds the restarted game.
func (w *Workbench) Listen(address string) (string, error) {
	listener, page, err := w.server.Listen(address)
	if err != nil {
		return "", err
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.listeners = append(w.listeners, listener)
	return page, nil
}

// ServeHTTP serves the workbench on a server of the game's own. Mount it at a
// path that ends in a slash, with [http.StripPrefix], and open that path with
// "?token=" and the [Workbench.Token].
func (w *Workbench) ServeHTTP(rw http.ResponseWriter, r *http.Request) { w.server.ServeHTTP(rw, r) }

// Token returns the random secret without which the workbench gives no data
// and takes no change.
func (w *Workbench) Token() string { return w.server.Token() }

// Close stops listening and lets go of the folder and the game. Any goroutine
// may call it. A paused game runs on from its next Update.
func (w *Workbench) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.debugger != nil {
		w.debugger.Close()
	}
	var errs []error
	for _, s := range w.listeners {
		errs = append(errs, s.Close())
	}
	if w.folder != nil {
		errs = append(errs, w.folder.Close())
	}
	return errors.Join(errs...)
}
