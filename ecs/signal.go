package ecs

import (
	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Signal sends a signal with a value, which the nodes signal, wait_for and
// on_signal put in the variable that their "as" names. The latest one wins.
type Signal[T Value] struct {
	inner   *sim.ValuedSignal
	channel *command.Channel[T]
}

// NewSignal returns the handle for the signal of that name. Make it before adding
// a tree that receives the value. It panics if the signal is known with another type.
func NewSignal[T Value](leaves *Leaves, name string) (s Signal[T]) {
	s.inner, s.channel = sim.NewSignal(leaves.registry(), name, stored[T])
	return s
}

// Send is a command: it gives the target the signal when the frame ends.
func (s Signal[T]) Send(a Agent, to ecs.Entity, content T) { send(s.channel, a, to, content) }

// Store gives an agent the signal between frames, also before its first tick.
func (s Signal[T]) Store(to ecs.Entity, content T) error {
	return s.inner.Store(adapter.Entity(to), stored(content))
}
