// Package script runs any tree on the real system, with leaves that follow a
// script in place of the game's code.
//
//   - To read scripts: [Parse].
//   - To run one agent to its script's end: [Play].
//   - To run several, a tick at a time: [Start], [Run.Step].
//
// Whatever else needs the game is scripted too. A check that reads components
// is a condition named by its label or else its expression, and such a score is
// a scorer. A body node is a leaf named like "request_state dying".
package script

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/adapter/memory"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Tick is what one agent did in one tick: the root's status, as a letter, and
// the leaves' events in order.
type Tick struct {
	Status string
	Events []string
}

// Options are the system's.
type Options struct {
	Seed    uint64
	Workers int
	// NoSignals leaves raising signals to the caller, so a leaf can have a signal's name.
	NoSignals bool
}

// Run is a world with one agent for each script.
type Run struct {
	World    *memory.World
	System   *sim.System
	Entities []engine.Entity
	// Notes say where the run differs from the game, and which scripts go unused.
	Notes []string

	scripts []Script
	signals []string
	state   *bind.Column
	tick    int
	events  [][]string
}

// player is the component that ties an agent to its script.
type player struct{ Index int }

// Play runs one agent for as long as its script lasts.
func Play(tree *blob.Tree, script Script, dt time.Duration) ([]Tick, error) {
	run, err := Start(tree, []Script{script}, Options{})
	if err != nil {
		return nil, err
	}
	defer run.Close()
	var played []Tick
	for range run.Len() {
		ticks, err := run.Step(dt)
		if err != nil {
			return played, err
		}
		played = append(played, ticks[0])
	}
	return played, nil
}

// Start checks the scripts against the tree and makes their agents.
func Start(tree *blob.Tree, scripts []Script, options Options) (*Run, error) {
	cast, err := newStandIn(tree)
	if err != nil {
		return nil, err
	}
	if options.NoSignals {
		cast.parts = slices.DeleteFunc(cast.parts, func(p part) bool { return p.role == signal })
	}
	unused := cast.unused(scripts)
	if err := cast.check(scripts, unused); err != nil {
		return nil, err
	}
	r := &Run{World: memory.New(), Notes: cast.notes, scripts: scripts}
	for _, name := range unused {
		r.Notes = append(r.Notes, fmt.Sprintf("note: tree %q has no leaf %q, so that script goes unused", tree.Name(), name))
	}
	registry := sim.NewRegistry[sim.StateComponent, sim.Brain, body.Body, engine.Symbol](r.World)
	for _, p := range cast.parts {
		r.register(registry, p)
	}
	r.System = sim.NewSystem(registry, sim.Config{Seed: options.Seed, Workers: options.Workers})
	added, err := r.System.Add(cast.tree)
	if err != nil {
		r.Close()
		return nil, err
	}
	r.state = registry.Columns.State
	for i := range scripts {
		r.Entities = append(r.Entities, r.World.Spawn(added.State(), player{Index: i}))
	}
	return r, nil
}

// Len returns the length of the longest script, and at least 1.
func (r *Run) Len() int {
	longest := 1
	for _, script := range r.scripts {
		for _, letters := range script {
			longest = max(longest, len(letters))
		}
	}
	return longest
}

// Step runs one tick, and returns what each agent did. It may go on past [Run.Len].
func (r *Run) Step(dt time.Duration) ([]Tick, error) {
	r.events = make([][]string, len(r.Entities))
	var err error
	for i, e := range r.Entities {
		r.events[i] = []string{}
		for _, name := range r.signals {
			if r.letter(i, name) == 'S' {
				err = errors.Join(err, r.System.Signal(e, engine.Intern(name)))
			}
		}
	}
	err = errors.Join(err, r.System.Update(dt))
	r.tick++
	ticks := make([]Tick, len(r.Entities))
	for i, e := range r.Entities {
		status := (*engine.State)(r.state.Of(e)).Status
		ticks[i] = Tick{Status: statusLetters[status], Events: r.events[i]}
	}
	return ticks, err
}

// Close ends the system's workers.
func (r *Run) Close() { r.System.Close() }

// letter returns an agent's letter for this tick, or 0 if it has no such script.
func (r *Run) letter(agent int, name string) byte {
	letters := r.scripts[agent][name]
	if letters == "" {
		return 0
	}
	return letters[min(r.tick, len(letters)-1)]
}

// statusLetters has N for an agent that has not been ticked.
var statusLetters = [...]string{"N", engine.Success: "S", engine.Failure: "F", engine.Running: "R"}

var statuses = map[byte]engine.Status{'S': engine.Success, 'F': engine.Failure, 'R': engine.Running}

func (r *Run) register(registry *sim.Registry, p part) {
	leaves, players := &registry.Leaves, registry.Columns.Read(reflect.TypeFor[player]())
	answer := func(a engine.Agent, event string) byte {
		i := (*player)(players.Row(a)).Index
		letter := r.letter(i, p.name)
		r.events[i] = append(r.events[i], p.name+event+string(letter))
		return letter
	}
	switch p.role {
	case signal:
		r.signals = append(r.signals, p.name)
	case scorer:
		score := func(a engine.Agent) float64 { return float64(answer(a, ":score:") - '0') }
		leaves.Register(p.leaf, &bind.Leaf{Role: bind.Scorer, Code: engine.Leaf{Score: score}})
	case condition:
		test := func(a engine.Agent) bool { return answer(a, ":") == 'S' }
		leaves.Register(p.leaf, &bind.Leaf{Role: bind.Condition, Code: engine.Leaf{Test: test}})
	case action:
		act := func(a engine.Agent) engine.Status {
			if a.Starting() {
				return statuses[answer(a, ":start:")]
			}
			return statuses[answer(a, ":run:")]
		}
		end := func(a engine.Agent, why engine.Outcome) {
			if i := (*player)(players.Row(a)).Index; why == engine.Halted {
				r.events[i] = append(r.events[i], p.name+":halt")
			}
		}
		leaves.Register(p.leaf, &bind.Leaf{Role: bind.Action, Code: engine.Leaf{Act: act, End: end}})
	}
}

// unused returns the names in the scripts that the tree has no part for.
func (s *standIn) unused(scripts []Script) []string {
	names := map[string]bool{}
	for _, script := range scripts {
		for name := range script {
			names[name] = true
		}
	}
	for _, p := range s.parts {
		delete(names, p.name)
	}
	return slices.Sorted(maps.Keys(names))
}

// check reports, for each part, the first agent whose script does not fit it.
func (s *standIn) check(scripts []Script, unused []string) error {
	var problems []error
	for _, p := range s.parts {
		for agent, script := range scripts {
			var err error
			if letters, given := script[p.name]; given {
				err = checkLetters(p.name, letters, p.role)
			} else if p.role != signal {
				err = fmt.Errorf("%q is %s and has no script%s", p.name, p.role.noun, nearMiss(p.name, unused))
			}
			if err == nil {
				continue
			}
			if len(scripts) > 1 {
				err = fmt.Errorf("agent %d: %w", agent, err)
			}
			problems = append(problems, errors.New(located(p.at, err.Error())))
			break
		}
	}
	return errors.Join(problems...)
}

func nearMiss(name string, unused []string) string {
	for _, other := range unused {
		if suggest.Hint(other, []string{name}) != "" {
			return fmt.Sprintf("; is %q meant for it?", other)
		}
	}
	return ""
}
