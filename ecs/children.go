package ecs

import "github.com/thicket/thicket/internal/runtime/vm"

// Children lets a custom parent tick its children, during one call.
//
// Unless the parent is [Concurrent], one child runs at a time: when a child gives
// Running, the one that ran before is halted. A running child that is not ticked
// stays as it is, and is halted when the parent finishes or is halted.
type Children struct{ inner vm.Children }

// Len returns the number of children.
func (c Children) Len() int { return c.inner.Len() }

// Tick ticks child i. Going back to the same or an earlier child within one call
// uses the agent's budget of same-tick repeats; when that is spent, Tick gives
// Running without ticking.
func (c Children) Tick(i int) Status { return Status(c.inner.Tick(i)) }

// Running reports whether child i is running.
func (c Children) Running(i int) bool { return c.inner.Running(i) }

// Halt halts child i if it is running.
func (c Children) Halt(i int) { c.inner.Halt(i) }
