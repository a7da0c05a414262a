package systems //nolint:revive // the generated doc.go has the comment

import (
	"github.com/mlange-42/ark/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/ark"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Filter limits the system to the agents that match, as in
// ecs.NewFilter0(world).Without(ecs.C[Frozen]()). An agent that leaves the filter
// is paused until it returns.
func Filter(filter *ecs.Filter0) Option {
	return optionFunc(func(c *sim.Config) { c.Filter = filter })
}

// Observer returns an Ark observer that runs the hooks of [BehaviorTree.Despawn] when
// the game removes an entity. Thicket registers such an observer by itself.
func (s *BehaviorTree) Observer() *ecs.Observer {
	registry := s.system().Registry()
	return ecs.Observe(ecs.OnRemoveEntity).Do(func(e ecs.Entity) { registry.Dismiss(adapter.Entity(e)) })
}
