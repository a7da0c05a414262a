// Package follow keeps a game's trees and machines as the folder has them, whoever
// saves the files, and says where they differ.
//
// It compares the sizes and times of the files that the editor read. Package watch
// cannot serve, since its bakes are not confined to the folder.
package follow

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/workbench/internal/editor"
	"github.com/thicket/thicket/workbench/internal/live"
)

const (
	// Looks are at least a pause apart, and so seldom that they take one part in idleShare of a core.
	pause     = 250 * time.Millisecond
	idleShare = 100
	// settle is how long the files must rest, since one save is often several writes.
	settle = 50 * time.Millisecond
)

// Follower is safe for concurrent use.
type Follower struct {
	editor   *editor.Editor
	debugger *live.Debugger
	stop     context.CancelFunc
	stopped  chan struct{}
	// turn is held by whoever changes the state.
	turn  chan struct{}
	state atomic.Pointer[state]
	// compared spares most polls the comparison.
	compared atomic.Pointer[comparison]
}

// state is replaced, never changed.
type state struct {
	edition *editor.Edition
	changes int
	// due says that the game has not been offered the edition's changes yet.
	due     bool
	refusal error
}

// Start takes the folder as it is for the one that the game began with.
func Start(e *editor.Editor, d *live.Debugger) *Follower {
	ctx, stop := context.WithCancel(context.Background())
	f := &Follower{editor: e, debugger: d, stop: stop, stopped: make(chan struct{}), turn: make(chan struct{}, 1)}
	f.state.Store(&state{edition: e.Look(nil)})
	go f.run(ctx)
	return f
}

// Stop waits for a bake in progress.
func (f *Follower) Stop() {
	f.stop()
	<-f.stopped
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

func (f *Follower) run(ctx context.Context) {
	defer close(f.stopped)
	for rest := pause; sleep(ctx, rest); {
		start := time.Now()
		outdated := f.state.Load().edition.Outdated()
		rest = min(max(pause, idleShare*time.Since(start)), 8*pause)
		f.turn <- struct{}{}
		if outdated {
			f.look()
			rest = max(rest, 4*time.Since(start))
		}
		if s := f.state.Load(); s.due && sleep(ctx, settle) && !s.edition.Overwritten() {
			_, _ = f.offer(ctx) // the pages learn of it through Compare
		}
		<-f.turn
	}
}

func (f *Follower) look() {
	s := *f.state.Load()
	before := s.edition
	if s.edition = f.editor.Look(before); !s.edition.SameFiles(before) {
		s.changes, s.due = s.changes+1, true
	}
	f.state.Store(&s)
}

// After lets save write its files undisturbed. If it reports that it wrote any, the
// game gets them at once. The error says what the game does not run.
func (f *Follower) After(ctx context.Context, save func() (wrote bool)) (live.Reloaded, error) {
	f.turn <- struct{}{}
	defer func() { <-f.turn }()
	if !save() {
		return live.Reloaded{}, nil
	}
	f.look()
	return f.offer(ctx)
}

func (f *Follower) offer(ctx context.Context) (taken live.Reloaded, err error) {
	s := *f.state.Load()
	defer f.state.Store(&s)
	running, err := f.debugger.Running(ctx)
	if err != nil {
		s.due = true
		return taken, err
	}
	next, lost, err := s.edition.Counterparts(running)
	if err == nil {
		taken, err = f.debugger.Reload(ctx, live.Differing(running, next))
	}
	s.due, s.refusal = errors.Is(err, live.ErrAway), err
	for _, text := range lost {
		err = errors.Join(err, errors.New(text))
	}
	return taken, err
}

// Standing is how the game stands to the folder.
type Standing struct {
	// Changes counts the times that the folder's trees have changed.
	Changes int `json:"changes"`
	// Behind names the trees and machines of which the folder has another version.
	Behind []string `json:"behind,omitempty"`
	// Why says what keeps the game from the folder. Without it, the game chose its versions itself.
	Why string `json:"why,omitempty"`
}

type comparison struct {
	state    *state
	game     *blob.Store
	standing Standing
}

// Compare takes what the game runs.
func (f *Follower) Compare(game *blob.Store) Standing {
	s := f.state.Load()
	if c := f.compared.Load(); c != nil && c.state == s && slices.Equal(c.game.Trees(), game.Trees()) && slices.Equal(c.game.Machines(), game.Machines()) {
		return c.standing
	}
	standing := Standing{Changes: s.changes}
	next, why, err := s.edition.Counterparts(game)
	if err == nil && !s.due {
		if standing.Behind = live.NamesIn(live.Differing(game, next)); standing.Behind != nil {
			err = s.refusal
		}
	}
	if err != nil {
		why = append(why, err.Error())
	}
	standing.Why = strings.Join(why, "\n")
	f.compared.Store(&comparison{state: s, game: game, standing: standing})
	return standing
}
