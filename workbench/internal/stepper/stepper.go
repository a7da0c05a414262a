// Package stepper runs a tree on the real system, with results chosen by hand
// in place of the game's. It keeps nothing: each request replays all its ticks.
package stepper

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/workbench/internal/picture"
)

// maxTicks is far more than anyone steps by hand.
const maxTicks = 2000

// bystanders are entities for variables to name. With the agent, they have the IDs from 1 to 100.
const bystanders = 99

// Tick is what the user chose for one tick.
type Tick struct {
	DT string
	// Results hold a letter of a script for each control that is not at its default.
	Results   map[string]string
	Variables map[string]string
}

// Run is the outcome of some ticks.
type Run struct {
	Tree picture.Tree `json:"tree"`
	// Called are the trees that its run nodes have called.
	Called    []picture.Tree  `json:"called"`
	Controls  []Control       `json:"controls"`
	Variables []string        `json:"variables"`
	Frames    []picture.Frame `json:"frames"`
	// Notes say where the run differs from the game.
	Notes []string `json:"notes"`
	// Fault says why there are fewer frames than ticks.
	Fault string `json:"fault,omitempty"`
}

// Play runs one agent from the start. It asks for the other trees only if this one
// has a run node. They are nil if they do not bake.
func Play(tree *blob.Tree, others func() *blob.Store, ticks []Tick) (*Run, error) {
	if len(ticks) > maxTicks {
		return nil, fmt.Errorf("stepping ends at the limit of %d ticks: restart it", maxTicks)
	}
	var store *blob.Store
	if calls(tree) {
		store = others()
	}
	controls, err := controlsOf(tree, store)
	if err != nil {
		return nil, err
	}
	world, err := script.Start(tree, []script.Script{scriptOf(controls, ticks)}, script.Options{Store: store, NoSignals: true})
	if err != nil {
		return nil, err
	}
	defer world.Close()
	for range bystanders {
		world.World.Spawn()
	}
	watch, err := debug.NewWatch(world.System, world.Entities[0], len(ticks))
	if err != nil {
		return nil, err
	}
	run := &Run{Tree: picture.OfTree(tree), Controls: controls, Variables: []string{}, Frames: []picture.Frame{}, Notes: world.Notes}
	for _, v := range tree.Variables() {
		run.Variables = append(run.Variables, v.Name)
	}
	if store == nil && calls(tree) {
		run.note("note: another tree of the folder has an error, so run finds no trees")
	}
	for _, tick := range ticks {
		if err := run.step(world, tick); err != nil {
			run.Fault = err.Error()
			break
		}
	}
	album := picture.NewAlbum(run.Tree.Version)
	for _, frame := range watch.Since(0) {
		run.Frames = append(run.Frames, album.Frame(asWritten(frame, tree, store)))
	}
	run.Called = album.Trees
	return run, nil
}

func calls(tree *blob.Tree) bool {
	for i := range tree.Len() {
		if tree.Node(i).Type == blob.KindRun {
			return true
		}
	}
	return false
}

// asWritten puts the trees in place of their stand-ins, which have the same nodes
// but stubs for those that need the game, and variables of their own.
func asWritten(f debug.Frame, tree *blob.Tree, store *blob.Store) debug.Frame {
	standIns := debug.Frame{Tree: f.Tree, Calls: slices.Clone(f.Calls)}
	f.Tree = tree
	for i, call := range f.Calls {
		f.Calls[i].Tree = tree
		if name := call.Tree.Name(); name != tree.Name() {
			f.Calls[i].Tree = store.Named(name)
		}
	}
	for i, v := range f.Visits {
		kind := f.TreeAt(v.Call).Node(v.Node).Type
		if kind == blob.KindCheck && standIns.TreeAt(v.Call).Node(v.Node).Type != kind {
			f.Visits[i].Reason = "set by its control, since it reads the game's data"
		}
	}
	f.Variables = slices.DeleteFunc(f.Variables, func(r debug.Reading) bool {
		return !slices.ContainsFunc(f.TreeAt(r.Call).Variables(), func(v blob.Variable) bool { return v.Name == r.Name })
	})
	return f
}

func (run *Run) step(world *script.Run, tick Tick) error {
	dt, err := syntax.ParseDuration(tick.DT)
	if err != nil {
		return fmt.Errorf("the length of a tick: %w", err)
	}
	agent := world.Entities[0]
	for _, name := range slices.Sorted(maps.Keys(tick.Variables)) {
		switch text := tick.Variables[name]; {
		case strings.TrimSpace(text) == "":
		case slices.Contains(run.Variables, name):
			err = errors.Join(err, debug.SetVariable(world.System, agent, name, text))
		default:
			run.note(fmt.Sprintf("note: the tree no longer has $%s, so the ticks are replayed without setting it", name))
		}
	}
	for _, c := range run.Controls {
		if c.Role == "signal" && c.letterIn(tick) == "S" {
			err = errors.Join(err, world.System.Signal(agent, value.Intern(c.Name)))
		}
	}
	if err != nil {
		return err
	}
	before := world.System.Frame()
	if _, err := world.Step(dt); world.System.Frame() == before {
		return err
	}
	return nil // the frame shows its faults, and the agent goes on as in a game
}

func (run *Run) note(text string) {
	if !slices.Contains(run.Notes, text) {
		run.Notes = append(run.Notes, text)
	}
}
