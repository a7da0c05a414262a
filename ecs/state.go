package ecs

import (
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
)

// BehaviorTreeState is the component that makes an entity an agent. Get one
// from the State method of a system's tree; the zero value has no tree.
//
// It takes 32 bytes and holds no pointers. A copy on another entity is a new
// agent of the same tree, with default variables, from its first tick on. So is a
// copy from before a reset of the world, on any entity.
type BehaviorTreeState sim.StateComponent

func (s *BehaviorTreeState) fields() *value.State { return (*sim.StateComponent)(s).State() }

// HasTree reports whether the state names a tree.
func (s *BehaviorTreeState) HasTree() bool { return s.fields().Tree != 0 }

// Status returns the result of the root's last tick. It is zero before the
// first tick and after a halt from outside the tree.
func (s *BehaviorTreeState) Status() Status { return Status(s.fields().Status) }

// Node returns the index of the running node, or -1. Under a parallel, timer or
// custom parent it is the outermost of those.
func (s *BehaviorTreeState) Node() int {
	if f := s.fields(); f.Tree != 0 && f.Node != value.Nowhere {
		return int(f.Node)
	}
	return -1
}

// Paused reports whether the agent has been paused.
func (s *BehaviorTreeState) Paused() bool { return s.fields().Flags&value.Paused != 0 }

// Stopped reports whether the agent has been stopped, or has finished a tree
// that it was to run once.
func (s *BehaviorTreeState) Stopped() bool { return s.fields().Flags&value.Stopped != 0 }
