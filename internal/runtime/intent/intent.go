// Package intent holds the actions that a game's own systems carry out. A run of one
// lies in its agent's record. The Brain component and each intent's sets of agents are
// indexes to those.
package intent

import (
	"sync/atomic"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Holder is an agent, as far as its intents go.
type Holder struct {
	Tree   *vm.Tree
	Record unsafe.Pointer
	State  *value.State
}

// Agents finds the agents of all systems, between frames.
type Agents interface {
	Holder(value.Entity) (Holder, bool)
	WakeState(*value.State)
}

// Set holds a game's intents.
type Set struct {
	registry *bind.Registry
	agents   Agents
	all      []*Intent
	// id tells the set's Brains from those of another world.
	id uint32
	// owners has, for each ID, the last entity that could have had an intent.
	owners []value.Entity
}

var sets atomic.Uint32

// NewSet returns an empty set.
func NewSet(registry *bind.Registry, agents Agents) *Set {
	return &Set{registry: registry, agents: agents, id: sets.Add(1)}
}

// Intent is an action that the game's own systems carry out.
type Intent struct {
	set    *Set
	Name   string
	number int
	// end and onEnd are the game's end hooks, or nil. The second gets the ticket.
	end   func(vm.Agent, value.Outcome)
	onEnd func(a vm.Agent, ticket uint64, why value.Outcome)
	// untaken and waiting hold at least the agents that have such a run.
	untaken, waiting idSet
}

// New registers an intent. The leaf holds its parameters and end hook.
func (s *Set) New(name string, leaf *bind.Leaf) *Intent {
	in := &Intent{set: s, Name: name, number: len(s.all) + 1, end: leaf.Code.End}
	in.untaken.reserve(len(s.owners))
	in.waiting.reserve(len(s.owners))
	s.all, leaf.Role = append(s.all, in), bind.IntentRole
	leaf.Code.Act, leaf.Code.End, leaf.Code.Intent = in.act, in.finish, in.number
	leaf.Code.Memory, leaf.Code.KeepMemory = runShape, true
	s.registry.Leaves.Register(name, leaf)
	return in
}

// Of returns the intent that a leaf stands for.
func (s *Set) Of(leaf *vm.Leaf) *Intent { return s.all[leaf.Intent-1] }

// SetOnEnd sets the end hook that gets the ticket.
func (in *Intent) SetOnEnd(hook func(a vm.Agent, ticket uint64, why value.Outcome)) {
	in.set.registry.MustBeIdle()
	in.onEnd = hook
}

// HasHook reports whether the game is told of the end of a run.
func (in *Intent) HasHook() bool { return in.end != nil || in.onEnd != nil }

func (in *Intent) act(a vm.Agent) value.Status {
	column, run, owner := in.set.registry.Columns.Brain, (*progress)(a.Memory()), a.State().Owner
	if a.Starting() {
		run.start(a.Block.Frame)
		in.enter(owner)
		*value.Within[int64](a.Block.Record(a.Row), a.Leaf().Node().Leaf.Asked) = a.Block.Now
	}
	brain := (*Brain)(column.Row(a))
	if brain == nil {
		panic(column.Missing)
	}
	if run.pending() {
		*brain = Brain{owner: owner, shown: brain.shown | in.bit(), set: in.set.id}
		a.Explain("waiting for a report")
	}
	return run.status()
}

func (in *Intent) finish(a vm.Agent, why value.Outcome) {
	own, record := a.Own()
	ending, ticket := (*progress)(a.Memory()), uint64(0)
	if in.onEnd != nil {
		ending.setStatus(value.Running) // so that it is found even after its report
		run, _ := Find(own, record, func(run Run) bool { return run.progress() == ending })
		ticket = run.Ticket()
	}
	ending.setStatus(0)
	if brain := (*Brain)(in.set.registry.Columns.Brain.Row(a)); brain != nil {
		*brain = in.set.BrainOf(Holder{Tree: own, Record: record, State: a.State()})
	}
	if in.end != nil {
		in.end(a, why)
	}
	if in.onEnd != nil {
		in.onEnd(a, ticket, why)
	}
}

func (in *Intent) holder(e value.Entity) (Holder, bool) {
	if in.set.registry.Busy {
		panic(value.Misuse("intents are read and reported by systems, not by leaves"))
	}
	return in.set.agents.Holder(e)
}

// In returns the first run that waits in a brain. With take, it returns each run only once.
func (in *Intent) In(brain *Brain, take bool) (_ value.Entity, run Run, ok bool) {
	if brain.shown&in.bit() == 0 {
		return value.Entity{}, Run{}, false
	}
	if brain.set != in.set.id {
		panic(value.Misuse("the Brain belongs to other Leaves than the intent"))
	}
	if take {
		run, _, ok = in.take(brain.owner)
	} else if h, isAgent := in.holder(brain.owner); isAgent {
		run, ok = Find(h.Tree, h.Record, func(run Run) bool { return run.Leaf.Intent == in.number })
	}
	return brain.owner, run, ok
}

// Report ends a run, and says whether it was still waiting for that.
func (in *Intent) Report(e value.Entity, ticket uint64, result value.Status) bool {
	h, ok := in.holder(e)
	if !ok {
		return false
	}
	run, ok := Find(h.Tree, h.Record, func(run Run) bool { return run.Leaf.Intent == in.number && run.Ticket() == ticket })
	if ok {
		run.progress().setStatus(result)
		in.set.showInBrain(h)
		in.set.agents.WakeState(h.State)
	}
	return ok
}
