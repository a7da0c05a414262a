package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Breakpoint is a node of a tree.
type Breakpoint struct {
	Tree string `json:"tree"`
	Node int    `json:"node"`
	// hash ends the breakpoint when a reload gives its index another meaning.
	hash blob.Hash
}

type breakpoints struct {
	all []Breakpoint
	// hit is the one that paused the game, or nil.
	hit *Breakpoint
	// tested is the last frame that was looked at.
	tested uint64
}

// Break sets or clears a breakpoint. It pauses the game after a frame in which
// the watched agent starts the node. If none is watched, it picks any agent for
// which the node is running.
func (d *Debugger) Break(ctx context.Context, at Breakpoint, on bool) error {
	return d.queue.do(ctx, func() error {
		tree := d.system.Tree(at.Tree)
		if tree == nil || at.Node < 0 || at.Node >= tree.Baked().Len() {
			return fmt.Errorf("the game has no tree %q with a node %d", at.Tree, at.Node)
		}
		at.hash = tree.Baked().Hash()
		b := &d.breakpoints
		b.tested = d.system.Frame()
		if b.all = slices.DeleteFunc(b.all, func(other Breakpoint) bool { return other == at }); on {
			b.all = append(b.all, at)
		}
		return nil
	})
}

func (d *Debugger) testBreakpoints() {
	b := &d.breakpoints
	b.all = slices.DeleteFunc(b.all, func(at Breakpoint) bool {
		tree := d.system.Tree(at.Tree)
		return tree == nil || tree.Baked().Hash() != at.hash
	})
	if len(b.all) == 0 || b.tested == d.system.Frame() {
		return
	}
	b.tested = d.system.Frame()
	reached := d.anyAgentIn
	if w := d.watched; w != nil {
		if before, now := w.around(b.tested); now.Tree != nil {
			reached = func(at Breakpoint) bool { return w.started(at, before, now) }
		}
	}
	if i := slices.IndexFunc(b.all, reached); i >= 0 {
		d.paused, d.steps, b.hit = true, 0, new(b.all[i])
	}
}

func (d *Debugger) anyAgentIn(at Breakpoint) bool {
	found := debug.AgentsIn(d.system, d.system.Tree(at.Tree), at.Node, 1)
	if len(found) == 0 || d.watch(found[0]) != nil {
		return false
	}
	d.watched.caughtIn = at
	return true
}

// around returns a frame and the one before it. Either is zero if it was not recorded.
func (w *watched) around(number uint64) (before, now debug.Frame) {
	for _, frame := range w.Since(max(number, 2) - 2) {
		before, now = now, frame
	}
	return before, now
}

func (w *watched) started(at Breakpoint, before, now debug.Frame) bool {
	wasRunning := slices.Contains(before.Running, at.Node) || before.Number == 0 && w.caughtIn == at
	return now.Tree.Name() == at.Tree && !wasRunning &&
		slices.ContainsFunc(now.Visits, func(v engine.Visit) bool { return v.Node == at.Node && v.Result != 0 })
}
