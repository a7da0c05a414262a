package ecs

import (
	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Event is a command of the game's own, with a payload of type T.
type Event[T any] struct{ channel *command.Channel[T] }

// NewEvent returns a command that calls handle after the tick, on the goroutine
// of Update. The world is unlocked then, and handle may change any entity. The
// sender may have been despawned by an earlier command.
func NewEvent[T any](leaves *Leaves, handle func(from, to ecs.Entity, payload T)) Event[T] {
	return Event[T]{newChannel(leaves, command.Event, func(from, to value.Entity, payload *T) {
		handle(adapter.Native(from), adapter.Native(to), *payload)
	})}
}

// Send queues the event for a target, which may be the agent itself. It is dropped if the
// target is dead by then. What a clean-up sends to its own agent is handled before that goes.
// If the game removes it through the ECS, the world is locked meanwhile.
func (e Event[T]) Send(a Agent, to ecs.Entity, payload T) { send(e.channel, a, to, payload) }

// Post queues the event without a target, so it is handled whoever has been
// despawned by then, the agent included. The handler's to is the zero entity.
func (e Event[T]) Post(a Agent, payload T) { post(e.channel, a, payload) }

// Spawner is the command that creates an entity.
type Spawner[T any] struct{ channel *command.Channel[T] }

// NewSpawner returns a command that creates an entity with the given components. setUp
// fills them in, before the game's listeners or observers hear of the entity. A new agent
// first ticks in the next frame.
func NewSpawner[T any](leaves *Leaves, setUp func(spawned ecs.Entity, payload T), components ...ecs.ID) Spawner[T] {
	create := adapter.Creator(leaves.registry().World, components, setUp)
	return Spawner[T]{newChannel(leaves, "spawner", func(_, _ value.Entity, payload *T) { create(*payload) })}
}

// Spawn queues the creation of an entity.
func (s Spawner[T]) Spawn(a Agent, payload T) { post(s.channel, a, payload) }

// Editor holds the commands that add and remove a component.
type Editor[T any] struct{ inner sim.Editor[T] }

// Edit returns the commands for a component of type T.
func Edit[T any](leaves *Leaves) Editor[T] {
	return Editor[T]{sim.NewEditor(leaves.registry(), adapter.Putter[T](leaves.registry().World))}
}

// Add queues giving the target the component, in place of any that it has.
func (e Editor[T]) Add(a Agent, target ecs.Entity, component T) {
	send(e.inner.Add, a, target, component)
}

// Remove queues taking the component from the target, if it has one.
func (e Editor[T]) Remove(a Agent, target ecs.Entity) { send(e.inner.Remove, a, target, struct{}{}) }

func newChannel[T any](leaves *Leaves, role string, handle func(from, to value.Entity, payload *T)) *command.Channel[T] {
	leaves.registry().MustBeIdle()
	return command.NewChannel(&leaves.registry().Channels, role, handle)
}

func send[T any](c *command.Channel[T], a Agent, to ecs.Entity, payload T) {
	c.Issue(&a.inner.Block.Commands, command.Targeted, a.owner(), adapter.Entity(to), payload)
}

func post[T any](c *command.Channel[T], a Agent, payload T) {
	c.Issue(&a.inner.Block.Commands, command.Untargeted, a.owner(), value.Entity{}, payload)
}
