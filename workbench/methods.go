package workbench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/workbench/internal/document"
	"github.com/thicket/thicket/workbench/internal/editor"
	"github.com/thicket/thicket/workbench/internal/folder"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/server"
	"github.com/thicket/thicket/workbench/internal/stepper"
)

// workspace is what a page needs to start.
type workspace struct {
	Folder string `json:"folder"`
	// Project tells the folder from any other, for a page that keeps drafts.
	Project    string             `json:"project,omitempty"`
	Live       bool               `json:"live"`
	Kinds      []*kinds.Kind      `json:"kinds"`
	Leaves     []editor.Leaf      `json:"leaves"`
	Files      []editor.File      `json:"files"`
	Vocabulary *editor.Vocabulary `json:"vocabulary,omitempty"`
	Recording  string             `json:"recording,omitempty"`
	Warning    string             `json:"warning,omitempty"`
}

func (w *Workbench) workspace(ctx context.Context, _ struct{}) (workspace, error) {
	answer := workspace{Live: w.debugger != nil, Kinds: kinds.All(), Leaves: []editor.Leaf{}, Files: []editor.File{}}
	if w.config.Recording != "" {
		answer.Recording = filepath.Base(w.config.Recording)
	}
	if w.editor != nil {
		answer.Folder, answer.Project, answer.Files = w.folder.Name(), w.folder.ID(), w.editor.Files()
		if err := w.refreshLeaves(ctx); err != nil {
			answer.Warning = err.Error()
		}
		answer.Leaves, answer.Vocabulary = w.editor.Palette(), w.editor.Vocabulary()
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
	server.Handle(w.server, "project/list", func(_ context.Context, r struct{ Stamps map[string]string }) ([]editor.Listed, error) {
		return w.editor.List(r.Stamps), nil
	})
	server.Handle(w.server, "project/check", func(_ context.Context, r projectRequest) (*editor.Report, error) {
		return w.editor.CheckAll(r.Changes, r.Shown), nil
	})
	server.Handle(w.server, "project/save", w.saveAll)
}

type projectRequest struct {
	Changes []editor.Change
	Shown   string
}

type stepRequest struct {
	editor.Draft
	Others []editor.Change
	Tree   string
	Ticks  []stepper.Tick
}

func (w *Workbench) step(_ context.Context, r stepRequest) (*stepper.Run, error) {
	tree, err := w.editor.Tree(r.Draft, r.Tree, r.Others...)
	if err != nil {
		return nil, err
	}
	others := func() *blob.Store { return w.editor.Store(append(r.Others, editor.Change{Draft: r.Draft})...) }
	return stepper.Play(tree, others, r.Ticks)
}

type saved struct {
	editor.Saved
	live.Reloaded
	ReloadError string `json:"reloadError,omitempty"`
}

type savedAll struct {
	Files []saved `json:"files"`
	// Failure says why the rest of the files were not saved.
	Failure string `json:"failure,omitempty"`
}

func (w *Workbench) save(ctx context.Context, change editor.Change) (*saved, error) {
	answer, err := w.saveAll(ctx, projectRequest{Changes: []editor.Change{change}})
	if err != nil {
		return nil, err
	}
	return &answer.Files[0], nil
}

func (w *Workbench) saveAll(ctx context.Context, r projectRequest) (*savedAll, error) {
	made, err := w.editor.Save(r.Changes...)
	answer := &savedAll{Files: []saved{}}
	switch _, conflict := errors.AsType[folder.ConflictError](err); {
	case err == nil:
	case len(made) > 0:
		answer.Failure = err.Error()
	case conflict:
		return nil, server.Errorf(http.StatusConflict, "%w", err)
	default:
		return nil, err
	}
	for _, file := range made {
		answer.Files = append(answer.Files, saved{Saved: file})
	}
	w.passOn(ctx, answer.Files)
	return answer, nil
}

// passOn gives the game what saved files have changed, all in one frame. The first file's answer tells the outcome.
func (w *Workbench) passOn(ctx context.Context, files []saved) {
	var paths []string
	for _, file := range files {
		if file.Revision != "" {
			paths = append(paths, file.Path)
		}
	}
	if w.debugger == nil || paths == nil {
		return
	}
	var err error
	files[0].Reloaded, err = w.reload(ctx, paths)
	if err != nil {
		files[0].ReloadError = err.Error()
	}
}
