package picture

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Change is a reload or another tree that the game gave an agent between two frames.
type Change struct {
	Text string `json:"text"`
	// Halted names the leaves that it halted, since the next frame's tree does not have them.
	Halted []string `json:"halted,omitempty"`
}

// Chronicle finds the changes of one agent. It belongs to the game's goroutine.
type Chronicle struct {
	system *sim.System
	entity value.Entity
	// last is the agent as it was last seen, and noted tells the last migration from any other.
	last    debug.Frame
	noted   *sim.Restart
	pending []Change
}

// NewChronicle starts from an agent's present state.
func NewChronicle(system *sim.System, e value.Entity, present debug.Frame) *Chronicle {
	c := &Chronicle{system: system, entity: e, last: present}
	c.restartReason()
	return c
}

// Look sees the agent between frames, so that a pause shows a change at once.
// There a halt shows in that nothing runs.
func (c *Chronicle) Look(present func() debug.Frame) {
	reason := c.restartReason()
	if a, err := c.system.View(c.entity); err == nil && (a.Program.Tree != c.last.Tree || reason != "") {
		now := present()
		if now.Number == c.last.Number { // else the game has gone back in time
			c.note(now, reason, len(now.Running) == 0)
		}
		c.last = now
	}
}

// Pending returns the changes since the last frame.
func (c *Chronicle) Pending() []Change { return slices.Clone(c.pending) }

// Take takes the agent's next frame, and returns the changes that came before it.
func (c *Chronicle) Take(f debug.Frame) []Change { return c.take(f, "") }

// TakeAtEnd is Take for whoever cannot Look, and has the frame as it ends.
func (c *Chronicle) TakeAtEnd(f debug.Frame) []Change { return c.take(f, c.restartReason()) }

func (c *Chronicle) take(f debug.Frame, reason string) (changes []Change) {
	if f.Number == c.last.Number+1 && f.Tree != nil && (f.Tree != c.last.Tree || reason != "") {
		c.note(f, reason, f.Halted != nil)
	}
	changes, c.pending, c.last = c.pending, nil, f
	return changes
}

// restartReason says why the agent had to start anew, if there has been a migration since the last call.
func (c *Chronicle) restartReason() string {
	restarted := c.system.Migrated.Restarted
	if len(restarted) == 0 || &restarted[0] == c.noted {
		return ""
	}
	c.noted = &restarted[0]
	if i := slices.IndexFunc(restarted, func(r sim.Restart) bool { return r.Entity == c.entity }); i >= 0 {
		return restarted[i].Reason
	}
	return ""
}

func (c *Chronicle) note(now debug.Frame, reason string, halted bool) {
	if c.last.Tree == nil {
		return
	}
	change := Change{Text: fmt.Sprintf("tree %q was reloaded", now.Tree.Name())}
	if now.Tree.Name() != c.last.Tree.Name() {
		change.Text, halted = fmt.Sprintf("the game gave it the tree %q", now.Tree.Name()), true
	} else if reason != "" {
		change.Text = "restarted by a reload: " + reason
	}
	for _, at := range c.last.Running {
		if tree := c.last.TreeAt(at.Call); halted && tree.Node(at.Node).ChildCount == 0 {
			change.Halted = append(change.Halted, debug.Caption(tree, at.Node))
		}
	}
	c.pending = append(c.pending, change)
}
