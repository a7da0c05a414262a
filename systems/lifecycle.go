package systems

import (
	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Stop halts what the agent runs, and ticks it no more until [BehaviorTree.Restart].
//
// This and the other methods that halt also return the faults of end hooks. Inside
// an open query, the hooks' commands and faults wait for the next Update or
// [BehaviorTree.Flush].
func (s *BehaviorTree) Stop(e ecs.Entity) error { return s.system().Stop(adapter.Entity(e)) }

// Restart halts what the agent runs; its next tick starts the root. Variables,
// signals, cooldowns and limits stay.
func (s *BehaviorTree) Restart(e ecs.Entity) error { return s.system().Restart(adapter.Entity(e)) }

// Pause stops ticking the agent without halting anything, so it keeps its permits.
// Its own time stands still, and so does its body.
func (s *BehaviorTree) Pause(e ecs.Entity) error {
	return s.system().SetPaused(adapter.Entity(e), true)
}

// Resume undoes [BehaviorTree.Pause].
func (s *BehaviorTree) Resume(e ecs.Entity) error {
	return s.system().SetPaused(adapter.Entity(e), false)
}

// SetTree halts what the agent runs and starts it on another tree. Variables, signals and
// keys go along by name, and the rest is there again when it returns to this tree. The
// entity needs a BehaviorTreeState, which may be zero.
func (s *BehaviorTree) SetTree(e ecs.Entity, tree *Tree) error {
	return s.system().SetTree(adapter.Entity(e), (*trees.Tree)(tree), false)
}

// RunOnce is [BehaviorTree.SetTree], but stops the agent when the root finishes.
// Its state's Stopped method then returns true, and Status the result.
func (s *BehaviorTree) RunOnce(e ecs.Entity, tree *Tree) error {
	return s.system().SetTree(adapter.Entity(e), (*trees.Tree)(tree), true)
}

// SetRate ticks the agent in every nth frame, for n from 1 to 255. Agents with
// the same n are spread evenly over the frames. Timers keep true time.
func (s *BehaviorTree) SetRate(e ecs.Entity, n int) error {
	return s.system().SetRate(adapter.Entity(e), n)
}

// Signal gives the agent a signal, which stays until a node consumes it. One that
// its tree never tests is dropped.
func (s *BehaviorTree) Signal(e ecs.Entity, signal bt.Symbol) error {
	return s.system().Signal(adapter.Entity(e), value.Symbol(signal))
}

// Despawn halts what the entity runs and leaves its body's states, while its
// components can still be read, and then removes it. The world must be unlocked.
func (s *BehaviorTree) Despawn(e ecs.Entity) error { return s.system().Despawn(adapter.Entity(e)) }

// SetTimeScale makes the agent's own time run that fast from now on: its timers, cooldowns,
// Delta, Elapsed and body. At 0 it still ticks. The system's clock, which now() reads, goes on.
func (s *BehaviorTree) SetTimeScale(e ecs.Entity, scale float64) error {
	return s.system().SetTimeScale(adapter.Entity(e), scale)
}
