// Package app is the workbench for any ECS. It joins the editor and the debugger
// to one server.
package app

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/workbench/internal/editor"
	"github.com/thicket/thicket/workbench/internal/folder"
	"github.com/thicket/thicket/workbench/internal/follow"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/server"
)

// Config is the public one, without the types of an ECS.
type Config struct {
	System                 *sim.System
	Dir, Leaves, Recording string
	Formats                []bake.Format
	Hosts                  []string
	Map                    live.Plotter
}

// App is one workbench. It has only those parts that its Config asks for.
type App struct {
	config   Config
	server   *server.Server
	folder   *folder.Folder
	editor   *editor.Editor
	debugger *live.Debugger
	follower *follow.Follower

	mutex     sync.Mutex
	listeners []*http.Server
}

// New must be called on the game's goroutine, if there is a game.
func New(config Config) (*App, error) {
	switch {
	case config.Dir == "" && config.System == nil && config.Recording == "":
		return nil, errors.New("the workbench needs a folder, a system or both")
	case config.System != nil && config.Recording != "":
		return nil, errors.New("the workbench shows a system or a recording, not both")
	}
	a := &App{config: config, server: server.New(config.project(), config.Hosts)}
	if config.Recording != "" {
		if err := a.offerRecording(); err != nil {
			return nil, err
		}
	}
	if config.Dir != "" {
		var err error
		if a.folder, err = folder.Open(config.Dir); err != nil {
			return nil, err
		}
		a.editor = editor.New(a.folder, config.Formats)
		if err := a.readLeavesFile(); err != nil {
			return nil, errors.Join(err, a.Close())
		}
		a.offerEditor()
	}
	if config.System != nil {
		a.debugger = live.Attach(config.System, config.Map)
		if a.editor != nil {
			a.follower = follow.Start(a.editor, a.debugger)
		}
		a.offerDebugger()
	}
	server.Handle(a.server, "workspace", a.workspace)
	return a, nil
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

// Listen serves in the background, and returns the URL to open.
func (a *App) Listen(address string) (string, error) {
	listener, page, err := a.server.Listen(address)
	if err != nil {
		return "", err
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.listeners = append(a.listeners, listener)
	return page, nil
}

// Close stops listening and lets go of the folder and the game.
func (a *App) Close() error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.follower != nil {
		a.follower.Stop()
	}
	if a.debugger != nil {
		a.debugger.Close()
	}
	var errs []error
	for _, s := range a.listeners {
		errs = append(errs, s.Close())
	}
	if a.folder != nil {
		errs = append(errs, a.folder.Close())
	}
	return errors.Join(errs...)
}

// Server returns the handler of all requests.
func (a *App) Server() *server.Server { return a.server }

// Poll answers the pages without a frame.
func (a *App) Poll() {
	if a.debugger != nil {
		a.debugger.Poll()
	}
}

// Paused reports whether the debugger made the last Update do nothing.
func (a *App) Paused() bool { return a.debugger != nil && a.config.System.Held() }
