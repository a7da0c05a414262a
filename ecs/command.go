package ecs

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/host"
)

// Event is a command of the game's own, with a payload of type T.
type Event[T any] struct{ channel *host.Channel[T] }

// NewEvent returns a command that calls handle after the tick, on the goroutine
// of Update. The world is unlocked then, and handle may change any entity. The
// sender may have been despawned by an earlier command.
func NewEvent[T any](leaves *Leaves, handle func(from, to ecs.Entity, payload T)) Event[T] {
	return Event[T]{host.NewChannel(leaves.registry(), handle)}
}

// Send queues the event for a target, which may be the agent itself.
func (e Event[T]) Send(a Agent, to ecs.Entity, payload T) { e.channel.Send(a.inner(), to, payload) }

// Spawner is the command that creates an entity.
type Spawner[T any] struct{ channel *host.Channel[T] }

// NewSpawner returns a command that creates an entity with the given components,
// and calls setUp to fill them in. A new agent first ticks in the next frame.
func NewSpawner[T any](leaves *Leaves, setUp func(spawned ecs.Entity, payload T), components ...ecs.ID) Spawner[T] {
	world := leaves.registry().World()
	return Spawner[T]{host.NewChannel(leaves.registry(), func(_, _ ecs.Entity, payload T) {
		setUp(world.NewEntity(components...), payload)
	})}
}

// Spawn queues the creation of an entity.
func (s Spawner[T]) Spawn(a Agent, payload T) { s.channel.Post(a.inner(), payload) }

// Editor holds the commands that add and remove a component.
type Editor[T any] struct {
	add    *host.Channel[T]
	remove *host.Channel[struct{}]
}

// Edit returns the commands for a component of type T.
func Edit[T any](leaves *Leaves) Editor[T] {
	r := leaves.registry()
	world := r.World()
	ids := []ecs.ID{ecs.ComponentID[T](world)}
	return Editor[T]{
		add: host.NewChannel(r, func(_, to ecs.Entity, component T) {
			if r.Vacate(to, ids[0]); !world.Has(to, ids[0]) {
				world.Add(to, ids...)
			}
			*(*T)(world.Get(to, ids[0])) = component
		}),
		remove: host.NewChannel(r, func(_, to ecs.Entity, _ struct{}) {
			if r.Vacate(to, ids[0]); world.Has(to, ids[0]) {
				world.Remove(to, ids...)
			}
		}),
	}
}

// Add queues giving the target the component, in place of any that it has.
func (e Editor[T]) Add(a Agent, target ecs.Entity, component T) {
	e.add.Send(a.inner(), target, component)
}

// Remove queues taking the component from the target, if it has one.
func (e Editor[T]) Remove(a Agent, target ecs.Entity) { e.remove.Send(a.inner(), target, struct{}{}) }
