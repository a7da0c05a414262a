// Package live lets HTTP handlers look into a running game.
//
// A handler queues a function and waits; the game runs it at the start of its
// next Update, or in Poll. The function only copies data. Turning that into JSON and sending
// it is left to the handler, so the game never waits for a browser.
package live

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/leaflist"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/workbench/internal/picture"
	"github.com/thicket/thicket/workbench/internal/server"
)

// keptFrames covers the time between two polls of a page in the background.
const keptFrames = 300

// Debugger is attached to one system. All browsers share its pause, its
// breakpoints and its watched agent.
type Debugger struct {
	queue    queue
	presence presence
	closed   atomic.Bool
	// run tells this debugger from that of the game's last run.
	run string

	// The rest belongs to the game's goroutine.
	system   *sim.System
	plot     Plotter
	faults   faultLog
	defaults defaults
	restarts restartLog
	// resting is since when the game has only polled, or zero.
	resting time.Time
	// These count the leases, the watches and the hits that there have been.
	leases, sessions, hits int
	lease
}

// lease is all that pages have asked for. It ends when the last page has gone.
type lease struct {
	attended    bool
	paused      bool
	steps       int
	watched     *watched
	breakpoints breakpoints
	census      census
	profiles    profiles
	passers     passers
}

// Attach must be called on the game's goroutine. plot may be nil.
func Attach(system *sim.System, plot Plotter) *Debugger {
	d := &Debugger{queue: make(queue, queueSize), run: rand.Text(), system: system, plot: plot}
	system.SetBetween(d.between)
	system.SetFaultObserver(func(f *sim.Fault) { d.faults.add(f, system.Frame()) })
	return d
}

// Close detaches the debugger in the game's next Update.
func (d *Debugger) Close() { d.closed.Store(true) }

// Offer adds the debugger's methods to a server.
func (d *Debugger) Offer(s *server.Server) {
	type nothing = struct{}
	command(d, s, "pause", func(nothing) error { return d.pace(true, 0) })
	command(d, s, "step", func(nothing) error { return d.pace(true, 1) })
	command(d, s, "resume", func(nothing) error { return d.pace(false, 0) })
	command(d, s, "watch", func(r struct{ Entity uint32 }) error { return d.watchID(r.Entity) })
	command(d, s, "unwatch", func(nothing) error { d.unwatch(); return nil })
	command(d, s, "break", d.setBreakpoint)
	server.Handle(s, "live/keep", d.keep)
	server.Handle(s, "live/restore", d.restore)
	server.Handle(s, "live/set", d.set)
}

// command adds a method that runs wholly on the game's goroutine, and has no answer.
func command[Request any](d *Debugger, s *server.Server, name string, run func(Request) error) {
	server.Handle(s, "live/"+name, func(ctx context.Context, r Request) (struct{}, error) {
		return struct{}{}, d.do(ctx, func() error { return run(r) })
	})
}

// do runs work between two frames.
func (d *Debugger) do(ctx context.Context, work func() error) error {
	d.presence.arrive()
	defer d.presence.leave()
	return d.queue.do(ctx, work)
}

// Poll does what the pages have asked for, without a frame. It must be called on the game's goroutine.
func (d *Debugger) Poll() {
	// Once closed, the system may have another debugger.
	if !d.closed.Load() && d.serve() && d.resting.IsZero() {
		d.resting = time.Now()
	}
}

// serve reports whether any page is there.
func (d *Debugger) serve() (attended bool) {
	if !d.attended && len(d.queue) == 0 {
		return false
	}
	d.watched.catchUp()
	d.takeHits()
	d.passers.collect(d.system.Frame())
	if d.presence.lapsed.Swap(false) {
		d.release()
	}
	d.restarts.note(d.system)
	d.followReloads()
	if d.queue.drain() {
		d.attended = true
	}
	return true
}

func (d *Debugger) between() (proceed bool) {
	if d.closed.Load() {
		d.release()
		d.system.SetBetween(nil)
		d.system.SetFaultObserver(nil)
		return true
	}
	if !d.serve() {
		return true
	}
	d.resting = time.Time{}
	d.armBreakpoints()
	if !d.paused { // a pause keeps the last profile, which it cannot take anew
		d.profiles.expire(d.system, time.Now())
	}
	if d.steps > 0 {
		d.steps--
		return true
	}
	return !d.paused
}

// release undoes all that pages have asked for.
func (d *Debugger) release() {
	d.unwatch()
	d.profiles.stop(d.system)
	d.breakpoints.disarm()
	d.passers.lift()
	d.lease = lease{}
	d.leases++
}

// pace pauses or resumes the game. A paused game is first given some frames.
func (d *Debugger) pace(paused bool, frames int) error {
	d.paused, d.steps, d.breakpoints.hits = paused, d.steps+frames, nil
	return nil
}

// watchID records the agent whose entity has this ID, in place of any other.
func (d *Debugger) watchID(id uint32) error {
	if d.turnToHit(id) {
		return nil
	}
	e, found := debug.AgentByID(d.system, id)
	if !found {
		return fmt.Errorf("entity %d is not an agent", id)
	}
	if d.watched != nil && d.watched.entity == e {
		return nil
	}
	watch, err := debug.NewWatch(d.system, e, keptFrames)
	if err == nil {
		d.breakpoints.hits = nil
		d.watch(e, watch)
	}
	return err
}

func (d *Debugger) watch(e value.Entity, watch *debug.Watch) {
	d.unwatch()
	d.sessions++
	d.watched = &watched{
		Watch: watch, entity: e, session: d.sessions,
		chronicle: picture.NewChronicle(d.system, e, watch.Present()), changes: map[uint64][]picture.Change{}, chronicled: watch.Serial(),
	}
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
	if err := d.do(ctx, func() error { return d.system.Registry().WriteList(&list) }); err != nil {
		return nil, err
	}
	return leaflist.Parse("the game", list.Bytes())
}
