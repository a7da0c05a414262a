package systems

import (
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Filter limits the system to the agents that match. An agent that leaves the
// filter is paused until it returns.
func Filter(filter ecs.Filter) Option { return optionFunc(func(c *sim.Config) { c.Filter = filter }) }

// Listener returns an arche listener that runs the hooks of [BehaviorTree.Despawn] when
// the game removes an entity. Thicket chains such a listener to the world's by itself, at
// each Update. Only a game that replaces its listener between a frame and a removal needs this one.
func (s *BehaviorTree) Listener() ecs.Listener { return removals{s.system().Registry()} }

type removals struct{ registry *sim.Registry }

func (l removals) Notify(_ *ecs.World, e ecs.EntityEvent) {
	if e.Contains(event.EntityRemoved) {
		l.registry.Dismiss(adapter.Entity(e.Entity))
	}
}

func (removals) Subscriptions() event.Subscription { return event.EntityRemoved }

func (removals) Components() *ecs.Mask { return nil }
