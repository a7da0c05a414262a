package ecs

import "github.com/thicket/thicket/internal/runtime/vm"

// Batch is agents that reach a node together. They have the same parameters, and
// [Column.Has] gives the same for all of them, but they may be of several
// archetypes. They are numbered from 0 in no particular order. A Batch is valid
// during the call only.
type Batch struct {
	_     incomparable
	inner vm.Batch
}

// incomparable keeps programs from relying on ==, so that a type's fields can change.
type incomparable [0]func()

// Len returns the number of agents, which is at least 1.
func (b Batch) Len() int { return b.inner.Len }

// Agent returns agent i. For its components, [Column.In] is faster.
func (b Batch) Agent(i int) Agent { return Agent{b.inner.Agent(i)} }
