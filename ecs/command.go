package ecs

import (
	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Event is a command of the game's own, with a payload of type T.
type Event[T any] struct{ channel *sim.Channel[T] }

// NewEvent returns a command that calls handle after the tick, on the goroutine
// of Update. The world is unlocked then, and handle may change any entity. The
// sender may have been despawned by an earlier command.
func NewEvent[T any](leaves *Leaves, handle func(from, to ecs.Entity, payload T)) Event[T] {
	return Event[T]{sim.NewChannel(leaves.registry(), func(from, to vm.Entity, payload T) {
		handle(adapter.Native(from), adapter.Native(to), payload)
	})}
}

// Send queues the event for a target, which may be the agent itself. It is dropped
// if the target is dead by then.
func (e Event[T]) Send(a Agent, to ecs.Entity, payload T) {
	e.channel.Send(a.inner, adapter.Entity(to), payload)
}

// Post queues the event without a target, so it is handled whoever has been
// despawned by then, the agent included. The handler's to is the zero entity.
func (e Event[T]) Post(a Agent, payload T) { e.channel.Post(a.inner, payload) }

// Spawner is the command that creates an entity.
type Spawner[T any] struct{ channel *sim.Channel[T] }

// NewSpawner returns a command that creates an entity with the given components,
// and calls setUp to fill them in. A new agent first ticks in the next frame.
func NewSpawner[T any](leaves *Leaves, setUp func(spawned ecs.Entity, payload T), components ...ecs.ID) Spawner[T] {
	spawn := adapter.Spawner(leaves.registry().World, components)
	return Spawner[T]{sim.NewChannel(leaves.registry(), func(_, _ vm.Entity, payload T) {
		setUp(spawn(), payload)
	})}
}

// Spawn queues the creation of an entity.
func (s Spawner[T]) Spawn(a Agent, payload T) { s.channel.Post(a.inner, payload) }

// Editor holds the commands that add and remove a component.
type Editor[T any] struct{ inner sim.Editor[T] }

// Edit returns the commands for a component of type T.
func Edit[T any](leaves *Leaves) Editor[T] { return Editor[T]{sim.NewEditor[T](leaves.registry())} }

// Add queues giving the target the component, in place of any that it has.
func (e Editor[T]) Add(a Agent, target ecs.Entity, component T) {
	e.inner.Add.Send(a.inner, adapter.Entity(target), component)
}

// Remove queues taking the component from the target, if it has one.
func (e Editor[T]) Remove(a Agent, target ecs.Entity) {
	e.inner.Remove.Send(a.inner, adapter.Entity(target), struct{}{})
}
