package systems

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/debug"
	"github.com/thicket/thicket/internal/runtime/trees"
)

// Recording holds the recent frames of one agent.
type Recording debug.Watch

// Watch records an agent from the next Update on, and keeps its last frames.
// Recording allocates, but changes no result.
func (s *BehaviorTree) Watch(e ecs.Entity, frames int) (*Recording, error) {
	watch, err := debug.NewWatch(s.system(), adapter.Entity(e), frames)
	return (*Recording)(watch), err
}

// String returns the frames as text: each node that was ticked or halted, with
// its result and the reason, then the agent's variables, permits, intents and body.
func (r *Recording) String() string { return (*debug.Watch)(r).String() }

// Stop ends the recording, whose frames stay readable.
func (r *Recording) Stop() { (*debug.Watch)(r).Stop() }

// SetProfiling starts counting and timing every node from zero, or stops it.
func (s *BehaviorTree) SetProfiling(on bool) { s.system().SetProfiling(on) }

// NodeCost is what one node has cost since profiling started.
type NodeCost struct {
	// Title is the node's kind, name and label.
	Title string
	// Expression tells nodes of one kind apart: that of a check, or the time of a wait.
	Expression string
	// Ticks counts agents; those that gave neither result gave running.
	Ticks, Successes, Failures int64
	// Total includes the node's children, and Self does not. Both add up the time
	// of all workers.
	Total, Self time.Duration

	_ struct{}
}

// Profile returns the cost of each node by its index, or nil if profiling is off.
// A reload starts it anew.
func (t *Tree) Profile() []NodeCost {
	var costs []NodeCost
	for i, c := range debug.Profile((*trees.Tree)(t)) {
		costs = append(costs, NodeCost{
			Title: debug.NodeTitle(t.Baked(), i), Expression: debug.Expression(t.Baked(), i),
			Ticks: c.Ticks, Successes: c.Successes, Failures: c.Failures, Total: c.Total, Self: c.Self,
		})
	}
	return costs
}
