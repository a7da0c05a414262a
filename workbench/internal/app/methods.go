package app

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
	"github.com/thicket/thicket/workbench/internal/follow"
	"github.com/thicket/thicket/workbench/internal/live"
	"github.com/thicket/thicket/workbench/internal/recording"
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

func (a *App) workspace(ctx context.Context, _ struct{}) (workspace, error) {
	answer := workspace{Live: a.debugger != nil, Kinds: kinds.All(), Leaves: []editor.Leaf{}, Files: []editor.File{}}
	if a.config.Recording != "" {
		answer.Recording = filepath.Base(a.config.Recording)
	}
	if a.editor != nil {
		answer.Folder, answer.Project, answer.Files = a.folder.Name(), a.folder.ID(), a.editor.Files()
		if err := a.refreshLeaves(ctx); err != nil {
			answer.Warning = err.Error()
		}
		answer.Leaves, answer.Vocabulary = a.editor.Palette(), a.editor.Vocabulary()
	}
	return answer, nil
}

// refreshLeaves picks up what the game has bound, or written, since the last time.
func (a *App) refreshLeaves(ctx context.Context) error {
	if a.config.Leaves != "" || a.debugger == nil {
		return a.readLeavesFile()
	}
	// The editor must open even while the game is loading or stopped.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	list, err := a.debugger.Leaves(ctx)
	if err != nil {
		return fmt.Errorf("cannot list the game's leaves: %w", err)
	}
	a.editor.SetLeaves(list)
	return nil
}

func (a *App) readLeavesFile() error {
	if a.config.Leaves == "" {
		return nil
	}
	data, err := os.ReadFile(a.config.Leaves)
	if err != nil {
		return err
	}
	list, err := leaflist.Parse(a.config.Leaves, data)
	if err == nil {
		a.editor.SetLeaves(list)
	}
	return err
}

func (a *App) offerEditor() {
	server.Handle(a.server, "open", func(_ context.Context, r struct{ Path string }) (*editor.Opened, error) {
		return a.editor.Open(r.Path)
	})
	server.Handle(a.server, "parse", func(_ context.Context, r struct{ Text string }) (any, error) {
		documents, err := document.Read(r.Text)
		return map[string]any{"documents": documents}, err
	})
	server.Handle(a.server, "check", func(_ context.Context, d editor.Draft) (*editor.Checked, error) {
		return a.editor.Check(d)
	})
	server.Handle(a.server, "save", a.save)
	server.Handle(a.server, "step", a.step)
	server.Handle(a.server, "project/list", func(_ context.Context, r struct{ Stamps map[string]string }) ([]editor.Listed, error) {
		return a.editor.List(r.Stamps), nil
	})
	server.Handle(a.server, "project/check", func(_ context.Context, r projectRequest) (*editor.Report, error) {
		return a.editor.CheckAll(r.Changes, r.Shown), nil
	})
	server.Handle(a.server, "project/save", a.saveAll)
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

func (a *App) step(_ context.Context, r stepRequest) (*stepper.Run, error) {
	tree, err := a.editor.Tree(r.Draft, r.Tree, r.Others...)
	if err != nil {
		return nil, err
	}
	others := func() *blob.Store { return a.editor.Store(append(r.Others, editor.Change{Draft: r.Draft})...) }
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

func (a *App) save(ctx context.Context, change editor.Change) (*saved, error) {
	answer, err := a.saveAll(ctx, projectRequest{Changes: []editor.Change{change}})
	if err != nil {
		return nil, err
	}
	return &answer.Files[0], nil
}

func (a *App) saveAll(ctx context.Context, r projectRequest) (*savedAll, error) {
	var made []editor.Saved
	var err, refusal error
	var taken live.Reloaded
	save := func() bool {
		made, err = a.editor.Save(r.Changes...)
		return len(made) > 0
	}
	if a.follower != nil {
		taken, refusal = a.follower.After(ctx, save)
	} else {
		save()
	}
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
	// The first file's answer tells what the game made of them all.
	if len(made) > 0 {
		answer.Files[0].Reloaded = taken
	}
	if refusal != nil {
		answer.Files[0].ReloadError = refusal.Error()
	}
	return answer, nil
}

func (a *App) offerRecording() error {
	recorded, err := recording.Open(a.config.Recording)
	server.Handle(a.server, "recording", func(context.Context, struct{}) (*recording.Recording, error) { return recorded, nil })
	return err
}

// snapshot is the game, and how it stands to the folder.
type snapshot struct {
	*live.Snapshot
	Folder follow.Standing `json:"folder"`
}

func (a *App) offerDebugger() {
	a.debugger.Offer(a.server)
	server.Handle(a.server, "live/poll", func(ctx context.Context, q live.Query) (answer snapshot, err error) {
		if answer.Snapshot, err = a.debugger.Look(ctx, q); err == nil && a.follower != nil {
			answer.Folder = a.follower.Compare(answer.Running)
		}
		return answer, err
	})
	if a.follower != nil {
		server.Handle(a.server, "live/follow", func(ctx context.Context, _ struct{}) (live.Reloaded, error) {
			return a.follower.After(ctx, func() bool { return true })
		})
	}
}
