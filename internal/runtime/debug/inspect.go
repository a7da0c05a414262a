// Package debug looks into a running system: it records agents, counts crowds
// and reads profiles. Call it on the game's goroutine, between frames.
package debug

import (
	"fmt"
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Crowd counts a tree's agents.
type Crowd struct {
	Agents, Asleep int
	// Running holds, for each node, the agents for which it runs. Those that are
	// still on an earlier version of the tree are left out.
	Running []int
}

// Crowds counts the agents of every tree.
func Crowds(s *sim.System) map[*sim.Tree]*Crowd {
	crowds := map[*sim.Tree]*Crowd{}
	for _, t := range s.Trees() {
		crowds[t] = &Crowd{Running: make([]int, t.Baked().Len())}
	}
	s.EachAgent(func(a sim.View) {
		crowd := crowds[a.Of]
		crowd.Agents++
		if a.State.Flags&engine.Asleep != 0 {
			crowd.Asleep++
		}
		if !a.Retired {
			a.EachRunning(a.State, a.Record, func(node int) { crowd.Running[node]++ })
		}
	})
	return crowds
}

// AgentsIn returns at most limit agents of t for which a node runs, or with a
// node of -1 any of its agents.
func AgentsIn(s *sim.System, t *sim.Tree, node, limit int) (found []engine.Entity) {
	s.EachAgent(func(a sim.View) {
		if a.Of != t || len(found) >= limit {
			return
		}
		running := node < 0
		if !a.Retired {
			a.EachRunning(a.State, a.Record, func(n int) { running = running || n == node })
		}
		if running {
			found = append(found, a.State.Owner)
		}
	})
	return found
}

// AgentByID returns the agent whose entity has that ID.
func AgentByID(s *sim.System, id uint32) (e engine.Entity, found bool) {
	s.EachAgent(func(a sim.View) {
		if a.State.Owner.ID == id {
			e, found = a.State.Owner, true
		}
	})
	return e, found
}

// SetVariable sets an agent's variable from text as a leaf's parameter has it;
// a vector is a list of texts.
func SetVariable(s *sim.System, e engine.Entity, name string, texts ...string) error {
	a, err := s.View(e)
	if err != nil {
		return err
	}
	v := a.Variable(name)
	if v == nil || len(texts) == 0 {
		return fmt.Errorf("the agent's tree has no variable %q", name)
	}
	storage, err := s.Registry().Types.Parse(v.Type, texts)
	if err != nil {
		return fmt.Errorf("variable %q: %w", name, err)
	}
	s.Registry().Variables.Store(e, a.Record, v, &storage)
	return nil
}

// NodeCost is a node's line in a profile.
type NodeCost struct {
	Ticks, Successes, Failures int64
	// Total includes the node's children, and Self does not.
	Total, Self time.Duration
}

// Profile returns the cost of each node so far, or nil if profiling is off.
func Profile(t *sim.Tree) []NodeCost {
	profile := t.Program().Profile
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
