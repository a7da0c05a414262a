package live

import (
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/match"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/workbench/internal/picture"
)

// Breakpoint pauses the game after a frame in which an agent starts a node.
type Breakpoint struct {
	Tree string `json:"tree"`
	// Version is that of the tree in which Node is an index. Empty, it is the game's.
	Version string `json:"version"`
	Node    int    `json:"node"`
	// Scope is "any" or "watched". Empty, it is the watched agent while that runs
	// the tree, and else any.
	Scope string `json:"scope"`
	// Condition is an expression that must hold for the agent, or empty.
	Condition string `json:"condition"`
	// Problem says why it cannot fire just now.
	Problem string `json:"problem,omitempty"`
}

// Hit is a breakpoint that has paused the game.
type Hit struct {
	Breakpoint
	Entity uint32 `json:"entity"`
	// Number tells it from the hits before.
	Number int `json:"hit"`
}

// breakpoint stays on the last tree that had its node. So it comes back with an
// undo, and can wait for a tree that the game adds later.
type breakpoint struct {
	baked            *blob.Tree
	node             int
	scope, condition string

	tried running
	// trap is nil if there is a problem.
	trap    *debug.Trap
	problem string
}

// running is what the game had under a tree's name when it was last looked at, if anything.
// A reload may change either part and keep the other.
type running struct {
	baked   *blob.Tree
	program *vm.Tree
}

func runningOf(tree *trees.Tree) running {
	if tree == nil {
		return running{}
	}
	return running{baked: tree.Baked(), program: tree.Current().Tree}
}

type hit struct {
	breakpoint
	catch  *debug.Catch
	number int
}

type breakpoints struct {
	all   []breakpoint
	edits int
	// hits are those of the frame that paused the game. They are replaced, never changed.
	hits []hit
}

func (b breakpoint) shown(album *picture.Album) Breakpoint {
	return Breakpoint{
		Tree: b.baked.Name(), Version: album.Tree(b.baked), Node: b.node,
		Scope: b.scope, Condition: b.condition, Problem: b.problem,
	}
}

func (b breakpoint) lift() {
	if b.trap != nil {
		b.trap.Lift()
	}
}

func (all *breakpoints) disarm() {
	for _, b := range all.all {
		b.lift()
	}
}

type breakRequest struct {
	Breakpoint
	On bool
}

// setBreakpoint sets, changes or clears one. After an error, all are as they were.
func (d *Debugger) setBreakpoint(r breakRequest) error {
	all := &d.breakpoints
	meant := func(t *blob.Tree) bool {
		return t.Name() == r.Tree && (r.Version == "" || r.Version == picture.Version(t))
	}
	i := slices.IndexFunc(all.all, func(b breakpoint) bool { return b.node == r.Node && meant(b.baked) })
	b := breakpoint{node: r.Node, scope: r.Scope, condition: strings.TrimSpace(r.Condition)}
	switch tree := d.system.Tree(r.Tree); {
	case i >= 0:
		b.baked = all.all[i].baked
	case tree != nil && !meant(tree.Baked()):
		return fmt.Errorf("that is an earlier version of %q: set the breakpoint in the latest frame", r.Tree)
	case tree == nil || r.Node < 0 || r.Node >= tree.Baked().Len():
		return fmt.Errorf("the game has no tree %q with a node %d", r.Tree, r.Node)
	default:
		b.baked = tree.Baked()
	}
	if r.On {
		if !slices.Contains([]string{"", "any", "watched"}, r.Scope) {
			return fmt.Errorf(`the scope of a breakpoint is "any" or "watched", not %q`, r.Scope)
		}
		if err := d.place(&b); err != nil {
			return err
		}
	}
	all.edits++
	switch {
	case i >= 0 && r.On:
		all.all[i].lift()
		all.all[i] = b
	case i >= 0:
		all.all[i].lift()
		all.all = slices.Delete(all.all, i, i+1)
	case r.On:
		all.all = append(all.all, b)
	}
	return nil
}

// place moves a breakpoint to its node in the game's tree, and lays its trap there.
// The error is the condition's.
func (d *Debugger) place(b *breakpoint) error {
	b.lift()
	tree := d.system.Tree(b.baked.Name())
	b.trap, b.tried, b.problem = nil, runningOf(tree), ""
	if tree == nil {
		b.problem = "The game has no such tree now."
		return nil
	}
	node := b.node
	if b.baked != tree.Baked() {
		node = int(match.Trees(b.baked, tree.Baked()).Nodes[b.node])
	}
	if node == blob.None {
		b.problem = "Its node is no longer in the tree."
		return nil
	}
	b.baked, b.node = tree.Baked(), node
	condition, err := conditionOf(b.baked, b.condition)
	if err == nil {
		b.trap, err = debug.NewTrap(d.system, tree, node, condition)
	}
	if err != nil {
		b.problem = "Its condition no longer fits: " + err.Error()
	}
	return err
}

// followReloads moves the breakpoints of the trees that have changed.
func (d *Debugger) followReloads() {
	for i := range d.breakpoints.all {
		b := &d.breakpoints.all[i]
		if runningOf(d.system.Tree(b.baked.Name())) != b.tried {
			_ = d.place(b) // the breakpoint shows its problem
			d.breakpoints.edits++
		}
	}
}

// armBreakpoints tells each trap whom it is for in the next frame.
func (d *Debugger) armBreakpoints() {
	var watchedAgent value.Entity
	if d.watched != nil {
		watchedAgent = d.watched.entity
	}
	for _, b := range d.breakpoints.all {
		switch {
		case b.trap == nil:
		case b.scope == "watched", b.scope == "" && d.watched != nil && d.watched.Runs(b.baked.Name()):
			b.trap.Arm(watchedAgent, false)
		default:
			b.trap.Arm(watchedAgent, true)
		}
	}
}

// takeHits pauses the game if agents sprang traps in the last frame, and watches the first.
// The watched one goes before all others.
func (d *Debugger) takeHits() {
	var hits []hit
	for _, b := range d.breakpoints.all {
		if b.trap == nil {
			continue
		}
		if c := b.trap.Caught(); c != nil {
			d.hits++
			hits = append(hits, hit{breakpoint: b, catch: c, number: d.hits})
		}
	}
	if hits == nil {
		return
	}
	d.paused, d.steps, d.breakpoints.hits = true, 0, hits
	if !slices.ContainsFunc(hits, d.watches) {
		d.turnToHit(hits[0].catch.Entity.ID)
	}
}

func (d *Debugger) watches(h hit) bool { return d.watched != nil && h.catch.Entity == d.watched.entity }

// turnToHit watches an agent from the frame of its hit on, if it has one.
func (d *Debugger) turnToHit(entity uint32) bool {
	i := slices.IndexFunc(d.breakpoints.hits, func(h hit) bool { return h.catch.Entity.ID == entity })
	if i >= 0 && !d.watches(d.breakpoints.hits[i]) {
		c := d.breakpoints.hits[i].catch
		d.watch(c.Entity, c.Watch(keptFrames))
	}
	return i >= 0
}
