package workbench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/workbench/internal/document"
	"github.com/thicket/thicket/workbench/internal/editor"
	"github.com/thicket/thicket/workbench/internal/folder"
	"github.com/thicket/thicket/workbench/internal/server"
	"github.com/thicket/thicket/workbench/internal/stepper"
)

// workspace is what a page needs to start.
type workspace struct {
	Folder  string        `json:"folder"`
	Live    bool          `json:"live"`
	Kinds   []*kinds.Kind `json:"kinds"`
	Leaves  []editor.Leaf `json:"leaves"`
	Files   []editor.File `json:"files"`
	Warning string        `json:"warning,omitempty"`
}

func (w *Workbench) workspace(ctx context.Context, _ struct{}) (workspace, error) {
	answer := workspace{Live: w.debugger != nil, Kinds: kinds.All(), Leaves: []editor.Leaf{}, Files: []editor.File{}}
	if w.editor != nil {
		answer.Folder, answer.Files = w.folder.Name(), w.editor.Files()
		if err := w.refreshLeaves(ctx); err != nil {
			answer.Warning = err.Error()
		}
		answer.Leaves = w.editor.Palette()
	}
	return answer, nil
}

// refreshLeaves picks up what the game has bound, or written, since the last time.
func (w *Workbench) refreshLeaves(ctx context.Context) error {
	if w.config.Leaves != "" || w.debugger == nil {
		return w.readLeavesFile()
	}
	// The editor must open even while the game is loading or stopped.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	list, err := w.debugger.Leaves(ctx)
	if err != nil {
		return fmt.Errorf("cannot list the game's leaves: %w", err)
	}
	w.editor.SetLeaves(list)
	return nil
}

func (w *Workbench) readLeavesFile() error {
	if w.config.Leaves == "" {
		return nil
	}
	data, err := os.ReadFile(w.config.Leaves)
	if err != nil {
		return err
	}
	list, err := leaflist.Parse(w.config.Leaves, data)
	if err == nil {
		w.editor.SetLeaves(list)
	}
	return err
}

func (w *Workbench) offerEditor() {
	server.Handle(w.server, "open", func(_ context.Context, r struct{ Path string }) (*editor.Opened, error) {
		return w.editor.Open(r.Path)
	})
	server.Handle(w.server, "parse", func(_ context.Context, r struct{ Text string }) (any, error) {
		documents, err := document.Read(r.Text)
		return map[string]any{"documents": documents}, err
	})
	server.Handle(w.server, "check", func(_ context.Context, d editor.Draft) (*editor.Checked, error) {
		return w.editor.Check(d)
	})
	server.Handle(w.server, "save", w.save)
	server.Handle(w.server, "step", w.step)
}

type stepRequest struct {
	editor.Draft
	Tree  string
	Ticks []stepper.Tick
}

func (w *Workbench) step(_ context.Context, r stepRequest) (*stepper.Run, error) {
	tree, err := w.editor.Tree(r.Draft, r.Tree)
	if err != nil {
		return nil, err
	}
	return stepper.Play(tree, r.Ticks)
}

type saveRequest struct {
	editor.Draft
	Revision string
}

type saved struct {
	Revision    string   `json:"revision"`
	Reloaded    []string `json:"reloaded,omitempty"`
	ReloadError string   `json:"reloadError,omitempty"`
}

func (w *Workbench) save(ctx context.Context, r saveRequest) (*saved, error) {
	revision, err := w.editor.Save(r.Draft, r.Revision)
	if _, conflict := errors.AsType[folder.ConflictError](err); conflict {
		return nil, server.Errorf(http.StatusConflict, "%w", err)
	} else if err != nil {
		return nil, err
	}
	answer := &saved{Revision: revision}
	if w.debugger != nil {
		if answer.Reloaded, err = w.reload(ctx, r.Path); err != nil {
			answer.ReloadError = err.Error()
		}
	}
	return answer, nil
}
