// Package script runs any tree on the real system, with leaves that follow a
// script in place of the game's code.
//
//   - To read scripts: [Parse].
//   - To run one agent to its script's end: [Play].
//   - To run several, a tick at a time: [Start], [Run.Step].
//
// Whatever else needs the game is scripted too. A check that reads components
// is a condition named by its label or else its expression, and such a score is
// a scorer. A body node is a leaf named like "request_state dying". Any
// other expression that needs the game is a value, which takes digits.
package script

import (
	"cmp"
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
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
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
	// Store, if set, has the trees that run nodes may call.
	Store *blob.Store
	// NoSignals leaves raising signals to the caller, so a leaf can have a signal's name.
	NoSignals bool
}

// Run is a world with one agent for each script.
type Run struct {
	World    *memory.World
	System   *sim.System
	Entities []value.Entity
	// Notes say where the run differs from the game, and which scripts go unused.
	Notes []string

	scripts []Script
	parts   []part
	// unused are the names in the scripts that no part has.
	unused   []string
	scripted *bind.Column
	state    *bind.Column
	tick     int
	events   [][]string
	// missing has, for each agent, the first part that it reached without a script.
	missing []*part
}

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
	cast, err := newCast(tree, options.Store)
	if err != nil {
		return nil, err
	}
	for i, p := range cast.parts {
		if options.NoSignals && p.role == signal {
			cast.parts[i] = part{} // the others keep their indexes
		}
	}
	unused := cast.unused(scripts)
	if err := cast.check(scripts); err != nil {
		return nil, err
	}
	r := &Run{World: memory.New(), Notes: cast.notes, scripts: scripts, parts: cast.parts, unused: unused}
	for _, name := range unused {
		r.Notes = append(r.Notes, fmt.Sprintf("note: tree %q has no leaf %q, so that script goes unused", tree.Name(), name))
	}
	for _, p := range cast.parts {
		if _, letters := p.in(scripts[0]); p.role == figure && letters == "" {
			r.Notes = append(r.Notes, located(p.at, fmt.Sprintf("note: %q counts as %c; a script of digits for it gives %s", p.written, defaultDigit, p.meaning)))
		}
	}
	registry := sim.NewRegistry[sim.StateComponent, intent.Brain, body.Body, value.Symbol](r.World)
	r.scripted = registry.Columns.Read(reflect.TypeFor[Scripted]())
	for i := range r.parts {
		r.register(&registry.Leaves, &r.parts[i])
	}
	r.System = sim.NewSystem(registry, sim.Config{Seed: options.Seed, Workers: options.Workers})
	added, err := r.System.Add(cast.trees[0])
	for i := 1; i < len(cast.trees) && err == nil; i++ {
		_, err = r.System.Add(cast.trees[i])
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	r.state = registry.Columns.State
	for i := range scripts {
		r.Entities = append(r.Entities, r.World.Spawn(sim.ComponentOf(added), Scripted{Agent: i, Values: make([]scriptedValue, len(r.parts))}))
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

// Step runs one tick, and returns what each agent did. It may go on past
// [Run.Len]. It is an error if an agent reaches a leaf that has no script.
func (r *Run) Step(dt time.Duration) ([]Tick, error) {
	r.events, r.missing = make([][]string, len(r.Entities)), make([]*part, len(r.Entities))
	var err error
	for i, e := range r.Entities {
		r.events[i] = []string{}
		for j := range r.parts {
			p := &r.parts[j]
			if _, letter := r.letter(i, p); p.role == signal && letter == 'S' {
				err = errors.Join(err, r.System.Signal(e, value.Intern(p.exact)))
			} else if p.role == figure {
				(*Scripted)(r.scripted.Of(e)).Values[j] = valueOf(letter)
			}
		}
	}
	err = errors.Join(err, r.System.Update(dt))
	err = errors.Join(err, r.unscripted())
	r.tick++
	ticks := make([]Tick, len(r.Entities))
	for i, e := range r.Entities {
		status := (*value.State)(r.state.Of(e)).Status
		ticks[i] = Tick{Status: statusLetters[status], Events: r.events[i]}
	}
	return ticks, err
}

// Close ends the system's workers.
func (r *Run) Close() { r.System.Close() }

// in returns the name under which a script has the part, and its letters, if any.
func (p *part) in(script Script) (name, letters string) {
	if letters, given := script[p.exact]; given {
		return p.exact, letters
	}
	return p.written, script[p.written]
}

// letter returns an agent's name for a part and its letter for this tick, or 0 if it has no such script.
func (r *Run) letter(agent int, p *part) (string, byte) {
	name, letters := p.in(r.scripts[agent])
	if letters == "" {
		return name, 0
	}
	return name, letters[min(r.tick, len(letters)-1)]
}

// unscripted reports the first agent that has reached a part without a script.
func (r *Run) unscripted() error {
	for agent, p := range r.missing {
		if p != nil {
			err := fmt.Errorf("%q is %s and has no script%s", p.written, p.role.noun, nearMiss(p.written, r.unused))
			return p.problem(agent, len(r.scripts), err)
		}
	}
	return nil
}

func (p *part) problem(agent, agents int, err error) error {
	if agents > 1 {
		err = fmt.Errorf("agent %d: %w", agent, err)
	}
	return errors.New(located(p.at, err.Error()))
}

// statusLetters has N for an agent that has not been ticked.
var statusLetters = [...]string{"N", value.Success: "S", value.Failure: "F", value.Running: "R"}

var statuses = map[byte]value.Status{'S': value.Success, 'F': value.Failure, 'R': value.Running}

func (r *Run) register(leaves *bind.Leaves, p *part) {
	answer := func(a vm.Agent, event string) byte {
		i := (*Scripted)(r.scripted.Row(a)).Agent
		name, letter := r.letter(i, p)
		if letter == 0 {
			r.missing[i], letter = cmp.Or(r.missing[i], p), p.role.letters[0]
		}
		r.events[i] = append(r.events[i], name+event+string(letter))
		return letter
	}
	switch p.role {
	case scorer:
		score := func(a vm.Agent) float64 { return float64(answer(a, ":score:") - '0') }
		leaves.Register(p.leaf, &bind.Leaf{Role: bind.Scorer, Code: vm.Leaf{Score: score}})
	case condition:
		test := func(a vm.Agent) bool { return answer(a, ":") == 'S' }
		leaves.Register(p.leaf, &bind.Leaf{Role: bind.Condition, Code: vm.Leaf{Test: test}})
	case action:
		act := func(a vm.Agent) value.Status {
			if a.Starting() {
				return statuses[answer(a, ":start:")]
			}
			return statuses[answer(a, ":run:")]
		}
		end := func(a vm.Agent, why value.Outcome) {
			if i := (*Scripted)(r.scripted.Row(a)).Agent; why == value.Halted {
				name, _ := r.letter(i, p)
				r.events[i] = append(r.events[i], name+":halt")
			}
		}
		leaves.Register(p.leaf, &bind.Leaf{Role: bind.Action, Code: vm.Leaf{Act: act, End: end}})
	}
}

// unused returns the names in the scripts that the tree has no part for.
func (c *cast) unused(scripts []Script) []string {
	names := map[string]bool{}
	for _, script := range scripts {
		for name := range script {
			names[name] = true
		}
	}
	for _, p := range c.parts {
		delete(names, p.exact)
		delete(names, p.written)
	}
	return slices.Sorted(maps.Keys(names))
}

// check reports, for each part, the first agent whose script does not fit it.
func (c *cast) check(scripts []Script) error {
	var problems []error
	for _, p := range c.parts {
		for agent, script := range scripts {
			name, letters := p.in(script)
			if _, given := script[name]; !given {
				continue
			}
			if err := checkLetters(name, letters, p.role); err != nil {
				problems = append(problems, p.problem(agent, len(scripts), err))
				break
			}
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
