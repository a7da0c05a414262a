// Package stepper runs a tree on the real system, with results chosen by hand
// in place of the game's. It keeps nothing: each request replays all its ticks.
package stepper

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/workbench/internal/picture"
)

// maxTicks is far more than anyone steps by hand.
const maxTicks = 2000

// Tick is what the user chose for one tick.
type Tick struct {
	DT string
	// Results hold a letter of a script for each control that is not at its default.
	Results   map[string]string
	Variables map[string]string
}

// Control is something that the game would decide.
type Control struct {
	Name    string `json:"name"`
	Role    string `json:"role"`
	Default string `json:"default"`
}

var defaults = map[string]string{"action": "R", "condition": "F", "scorer": "0", "signal": "F"}

// Run is the outcome of some ticks.
type Run struct {
	Tree      picture.Tree    `json:"tree"`
	Controls  []Control       `json:"controls"`
	Variables []string        `json:"variables"`
	Frames    []picture.Frame `json:"frames"`
	// Notes say where the run differs from the game.
	Notes []string `json:"notes"`
	// Fault says why there are fewer frames than ticks.
	Fault string `json:"fault,omitempty"`
}

// Play runs one agent from the start.
func Play(tree *blob.Tree, ticks []Tick) (*Run, error) {
	if len(ticks) > maxTicks {
		return nil, fmt.Errorf("stepping ends at the limit of %d ticks: restart it", maxTicks)
	}
	controls, err := controlsOf(tree)
	if err != nil {
		return nil, err
	}
	world, err := script.Start(tree, []script.Script{scriptOf(controls, ticks)}, script.Options{})
	if err != nil {
		return nil, err
	}
	defer world.Close()
	watch, err := debug.NewWatch(world.System, world.Entities[0], len(ticks))
	if err != nil {
		return nil, err
	}
	run := &Run{Tree: picture.OfTree(tree), Controls: controls, Variables: []string{}, Frames: []picture.Frame{}, Notes: world.Notes}
	for _, v := range tree.Variables() {
		run.Variables = append(run.Variables, v.Name)
	}
	for _, tick := range ticks {
		if err := step(world, tick); err != nil {
			run.Fault = err.Error()
			break
		}
	}
	for _, frame := range watch.Since(0) {
		run.Frames = append(run.Frames, picture.OfFrame(frame, run.Tree.Version))
	}
	return run, nil
}

// controlsOf gives a name with several roles the one that takes the fewest letters.
func controlsOf(tree *blob.Tree) ([]Control, error) {
	parts, err := script.Parts(tree)
	controls, places := []Control{}, map[string]int{}
	for _, part := range parts {
		control := Control{part.Name, part.Role, defaults[part.Role]}
		if i, known := places[part.Name]; !known {
			places[part.Name], controls = len(controls), append(controls, control)
		} else if controls[i].Role == "action" {
			controls[i] = control
		}
	}
	return controls, err
}

func scriptOf(controls []Control, ticks []Tick) script.Script {
	s := script.Script{}
	for _, c := range controls {
		var letters strings.Builder
		for _, tick := range ticks {
			letters.WriteByte(cmp.Or(tick.Results[c.Name], c.Default)[0])
		}
		s[c.Name] = cmp.Or(letters.String(), c.Default)
	}
	return s
}

func step(world *script.Run, tick Tick) error {
	dt, err := syntax.ParseDuration(tick.DT)
	if err != nil {
		return fmt.Errorf("the length of a tick: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(tick.Variables)) {
		if text := strings.TrimSpace(tick.Variables[name]); text != "" {
			err = errors.Join(err, debug.SetVariable(world.System, world.Entities[0], name, axesOf(text)...))
		}
	}
	if err == nil {
		_, err = world.Step(dt)
	}
	return err
}

// axesOf splits a vector such as "[1, 2]". Any other value has one part.
func axesOf(text string) []string {
	if !strings.HasPrefix(text, "[") {
		return []string{strings.Trim(text, `"`)}
	}
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("[], ", r) })
}
