// Package live lets HTTP handlers look into a running game.
//
// A handler queues a function and waits; the game runs it at the start of its
// next Update. The function only copies data. Turning that into JSON and sending
// it is left to the handler, so the game never waits for a browser.
package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/sim"
)

const (
	// lease is how long a pause, a watch and breakpoints outlive the last request.
	lease = 5 * time.Second
	// keptFrames covers the time between two polls of a page in the background.
	keptFrames = 300
)

// Debugger is attached to one system. All browsers share its pause, its
// breakpoints and its watched agent.
type Debugger struct {
	queue  queue
	closed atomic.Bool

	// The rest belongs to the game's goroutine.
	system *sim.System
	plot   Plotter
	// lastRequest is zero while no browser is there.
	lastRequest time.Time
	paused      bool
	steps       int
	watched     *watched
	sessions    int
	breakpoints breakpoints
	census      census
	profile     profile
}

type watched struct {
	*debug.Watch
	entity engine.Entity
	// session tells this recording from earlier ones.
	session int
	// caughtIn is the breakpoint that picked the agent, if one did.
	caughtIn Breakpoint
}

// Attach must be called on the game's goroutine. plot may be nil.
func Attach(system *sim.System, plot Plotter) *Debugger {
	d := &Debugger{queue: make(queue, queueSize), system: system, plot: plot}
	system.SetBetween(d.between)
	return d
}

// Close detaches the debugger in the game's next Update.
func (d *Debugger) Close() { d.closed.Store(true) }

func (d *Debugger) between() (proceed bool) {
	if d.closed.Load() {
		d.release()
		d.system.SetBetween(nil)
		return true
	}
	if d.lastRequest.IsZero() && len(d.queue) == 0 {
		return true
	}
	d.testBreakpoints()
	now := time.Now()
	if d.queue.drain() {
		d.lastRequest = now
	} else if now.Sub(d.lastRequest) > lease {
		d.release()
	}
	d.profile.expire(d.system, now)
	if d.steps > 0 {
		d.steps--
		return true
	}
	return !d.paused
}

// release undoes all that a browser has asked for.
func (d *Debugger) release() {
	d.unwatch()
	d.profile.stop(d.system)
	d.lastRequest, d.paused, d.steps, d.breakpoints, d.census = time.Time{}, false, 0, breakpoints{}, census{}
}

// Run pauses or resumes the game. A paused game is first given some frames.
func (d *Debugger) Run(ctx context.Context, paused bool, frames int) error {
	return d.queue.do(ctx, func() error {
		d.paused, d.steps, d.breakpoints.hit = paused, d.steps+frames, nil
		return nil
	})
}

// Watch records the agent whose entity has this ID, in place of any other.
func (d *Debugger) Watch(ctx context.Context, id uint32) error {
	return d.queue.do(ctx, func() error {
		e, found := debug.AgentByID(d.system, id)
		if !found {
			return fmt.Errorf("entity %d is not an agent", id)
		}
		d.breakpoints.hit = nil
		return d.watch(e)
	})
}

// Unwatch ends the recording.
func (d *Debugger) Unwatch(ctx context.Context) error {
	return d.queue.do(ctx, func() error {
		d.unwatch()
		return nil
	})
}

func (d *Debugger) watch(e engine.Entity) error {
	if d.watched != nil && d.watched.entity == e {
		return nil
	}
	watch, err := debug.NewWatch(d.system, e, keptFrames)
	if err == nil {
		d.unwatch()
		d.sessions++
		d.breakpoints.tested = d.system.Frame() // it has no frame to test yet
		d.watched = &watched{Watch: watch, entity: e, session: d.sessions}
	}
	return err
}

func (d *Debugger) unwatch() {
	if d.watched != nil {
		d.watched.Stop()
		d.watched = nil
	}
}

// Leaves returns what the game has bound.
func (d *Debugger) Leaves(ctx context.Context) (*catalog.List, error) {
	var list bytes.Buffer
	if err := d.queue.do(ctx, func() error { return d.system.Registry().WriteList(&list) }); err != nil {
		return nil, err
	}
	return leaflist.Parse("the game", list.Bytes())
}

// Trees returns the game's trees.
func (d *Debugger) Trees(ctx context.Context) (trees []*blob.Tree, err error) {
	err = d.queue.do(ctx, func() error {
		for _, t := range d.system.Trees() {
			trees = append(trees, t.Baked())
		}
		return nil
	})
	return trees, err
}

// Reload replaces some of the game's trees at once, and names those that it took.
func (d *Debugger) Reload(ctx context.Context, trees []*blob.Tree) (taken []string, err error) {
	err = d.queue.do(ctx, func() (errs error) {
		for _, t := range trees {
			if err := d.system.Reload(t, true); err != nil {
				errs = errors.Join(errs, err)
			} else {
				taken = append(taken, t.Name())
			}
		}
		return errs
	})
	return taken, err
}
