package ecs

import (
	"fmt"
	"io"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/internal/runtime/nav2"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Leaves holds the game's code that trees call by name, for one world. Register
// a leaf before adding a tree that uses it; a mistake, such as a name used twice,
// is reported then.
//
// With several workers, leaves run on several goroutines at once. The world is
// locked meanwhile.
type Leaves struct{ registryFace }

type registryFace = face.Of[sim.Registry]

// NewLeaves returns an empty set of leaves, and registers Thicket's components
// with the world.
func NewLeaves(world *ecs.World) *Leaves {
	return &Leaves{face.New(sim.NewRegistry[BehaviorTreeState, Brain, Body, Symbol](adapter.New(world)))}
}

func (l *Leaves) registry() *sim.Registry { return face.Behind(l) }

func (l *Leaves) register(name string, missing bool, leaf *bind.Leaf, options []Option) {
	if missing {
		l.registry().Leaves.Complain(fmt.Errorf("%s %q: its function is nil", leaf.Role, name))
		return
	}
	l.registry().Leaves.Register(name, configure(leaf, options))
}

// Condition registers a test of one agent.
func (l *Leaves) Condition(name string, test func(Agent) bool, options ...Option) {
	code := vm.Leaf{Test: vm.RecastFunc[func(vm.Agent) bool](test)}
	l.register(name, test == nil, &bind.Leaf{Role: bind.Condition, Code: code}, options)
}

// Action registers an action of one agent. It is called in each tick until it
// returns Success or Failure, or is halted.
func (l *Leaves) Action(name string, act func(Agent) Status, options ...Option) {
	code := vm.Leaf{Act: vm.RecastFunc[func(vm.Agent) value.Status](act)}
	l.register(name, act == nil, &bind.Leaf{Role: bind.Action, Code: code}, options)
}

// Scorer registers a score for the children of utility nodes.
func (l *Leaves) Scorer(name string, score func(Agent) float64, options ...Option) {
	code := vm.Leaf{Score: vm.RecastFunc[func(vm.Agent) float64](score)}
	l.register(name, score == nil, &bind.Leaf{Role: bind.Scorer, Code: code}, options)
}

// BatchCondition registers a test of many agents, which sets pass[i] for agent
// i of the batch. A fault fails them all.
func (l *Leaves) BatchCondition(name string, test func(b Batch, pass []bool), options ...Option) {
	code := vm.Leaf{TestBatch: vm.RecastFunc[func(vm.Batch, []bool)](test)}
	l.register(name, test == nil, &bind.Leaf{Role: bind.Condition, Code: code}, options)
}

// BatchAction registers an action of many agents, which must set results[i] for
// every agent i of the batch. A fault fails them all.
func (l *Leaves) BatchAction(name string, act func(b Batch, results []Status), options ...Option) {
	code := vm.Leaf{ActBatch: vm.RecastFunc[func(vm.Batch, []value.Status)](act)}
	l.register(name, act == nil, &bind.Leaf{Role: bind.Action, Code: code}, options)
}

// Parent registers a decorator or composite for custom nodes. It takes the same
// options as an action.
func (l *Leaves) Parent(name string, tick func(Agent, Children) Status, options ...Option) {
	code := vm.Leaf{Parent: func(c vm.Children) value.Status {
		return value.Status(tick(Agent{c.Agent}, Children{c}))
	}}
	l.register(name, tick == nil, &bind.Leaf{Role: bind.Parent, Code: code}, options)
}

// Nav2Parents registers those parents of ROS 2's Nav2 that need no robot:
// PipelineSequence, NonblockingSequence, PersistentSequence, RecoveryNode,
// RoundRobin, RateController, SingleTrigger and GoalUpdatedController. A name
// that the game has registered before stays the game's.
func (l *Leaves) Nav2Parents() { nav2.Register(&l.registry().Leaves) }

// Hook registers a function that a state machine calls on entering, updating or
// leaving a state.
func (l *Leaves) Hook(name string, hook func(Agent)) {
	l.register(name, hook == nil, &bind.Leaf{Role: bind.Hook, Hook: func(a vm.Agent) { hook(Agent{a}) }}, nil)
}

// WriteList writes as JSON what the game offers its trees, for the --leaves flag
// of the thicket command: leaves with their parameters, components, resources,
// enums, signals and variables. Call it once all of those are registered.
func (l *Leaves) WriteList(w io.Writer) error { return l.registry().WriteList(w) }
