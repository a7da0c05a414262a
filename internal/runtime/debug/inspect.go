// Package debug looks into a running system: it records agents, counts crowds
// and reads profiles. Call it on the game's goroutine, between frames.
package debug

import (
	"slices"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Standing says how an agent stands between frames.
type Standing int

// An agent has the first of these that fits it.
const (
	Stopped Standing = iota
	Paused
	Outdated
	Asleep
	Running
	Succeeded
	Failed
	Unticked
	// Calling counts each call that agents have made of the tree with run.
	Calling
	standings
)

func (s Standing) String() string {
	return [standings]string{
		Stopped: "stopped", Paused: "paused", Outdated: "on an earlier version", Asleep: "asleep",
		Running: "running", Succeeded: "success", Failed: "failure", Unticked: "not ticked yet", Calling: "here by run",
	}[s]
}

func standingOf(a *sim.View) Standing {
	switch flags := a.State.Flags; {
	case flags&value.Stopped != 0:
		return Stopped
	case flags&value.Paused != 0:
		return Paused
	case a.Retired():
		return Outdated
	case flags&value.Asleep != 0:
		return Asleep
	}
	return [...]Standing{Unticked, value.Success: Succeeded, value.Failure: Failed, value.Running: Running}[a.State.Status]
}

// Crowd counts a tree's agents.
type Crowd struct {
	Agents    int
	Standings [standings]int
	// Running holds, for each node, the agents for which it runs. Those that are
	// still on an earlier version of the tree are left out.
	Running []int
}

// Crowds counts the agents of every tree.
func Crowds(s *sim.System) map[*trees.Tree]*Crowd {
	crowds := map[*trees.Tree]*Crowd{}
	for _, t := range s.Trees() {
		crowds[t] = &Crowd{Running: make([]int, t.Baked().Len())}
	}
	eachStay(s, func(a *sim.View, called bool) {
		crowd, standing := crowds[a.Of], Calling
		if !called {
			standing = standingOf(a)
		}
		if crowd == nil {
			return // a called tree that has been released
		}
		crowd.Agents++
		crowd.Standings[standing]++
		if !a.Retired() {
			a.EachRunning(a.State.Node, a.Record, func(node int) { crowd.Running[node]++ })
		}
	})
	return crowds
}

// eachStay calls fn with each agent in its own tree, and in each that it has called.
func eachStay(s *sim.System, fn func(a *sim.View, called bool)) {
	var inCalls func(a sim.View)
	inCalls = func(a sim.View) {
		a.EachCall(a.Record, func(f vm.Call) {
			callee := a.Called(f)
			fn(&callee, true)
			inCalls(callee)
		})
	}
	var own sim.View
	s.EachAgent(func(a sim.View) {
		own = a
		fn(&own, false)
		if a.Calls() {
			inCalls(a)
		}
	})
}

// AgentsIn returns at most limit agents in t for which a node runs, or with a
// node of -1 any of them.
func AgentsIn(s *sim.System, t *trees.Tree, node, limit int) (found []value.Entity) {
	eachStay(s, func(a *sim.View, _ bool) {
		if a.Of != t || len(found) >= limit || slices.Contains(found, a.State.Owner) {
			return
		}
		running := node < 0
		if !a.Retired() {
			a.EachRunning(a.State.Node, a.Record, func(n int) { running = running || n == node })
		}
		if running {
			found = append(found, a.State.Owner)
		}
	})
	return found
}

// AgentByID returns the agent whose entity has that ID.
func AgentByID(s *sim.System, id uint32) (e value.Entity, found bool) {
	s.EachAgent(func(a sim.View) {
		if a.State.Owner.ID == id {
			e, found = a.State.Owner, true
		}
	})
	return e, found
}

// NodeCost is a node's line in a profile.
type NodeCost struct {
	Ticks, Successes, Failures int64
	// Total includes the node's children, and Self does not.
	Total, Self time.Duration
}

// Profile returns the cost of each node so far, or nil if profiling is off.
func Profile(t *trees.Tree) []NodeCost {
	profile := t.Current().Profile
	if profile == nil {
		return nil
	}
	costs := make([]NodeCost, len(profile))
	for i := len(costs) - 1; i >= 0; i-- {
		p := &profile[i]
		self := time.Duration(p.Nanoseconds.Load())
		costs[i] = NodeCost{Ticks: p.Ticks.Load(), Successes: p.Successes.Load(), Failures: p.Failures.Load(), Total: self, Self: self}
		for child := t.Baked().Node(i).ChildStart; child != blob.None; child = t.Baked().Node(int(child)).NextSibling {
			costs[i].Total += costs[child].Total
		}
	}
	return costs
}
