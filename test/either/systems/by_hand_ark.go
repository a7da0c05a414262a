//go:build ark

package systems

import (
	"slices"

	"github.com/thicket/thicket/ark/systems"
	adapter "github.com/thicket/thicket/internal/adapter/ark"
	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

// Listener returns what tells a system of removed entities.
func Listener(ai *BehaviorTree) ecs.Listener { return ai.Observer() }

// filterOption waits for a world, which an Ark filter needs.
type filterOption struct {
	Option
	filter ecs.Filter
}

// Filter is [systems.Filter].
func Filter(filter ecs.Filter) Option { return filterOption{filter: filter} }

// NewBehaviorTree is [systems.NewBehaviorTree].
func NewBehaviorTree(leaves *bt.Leaves, options ...Option) *BehaviorTree {
	options = slices.Clone(options)
	for i, option := range options {
		if waiting, ok := option.(filterOption); ok {
			options[i] = systems.Filter(waiting.filter.On(adapter.Game(face.Behind(leaves).World)))
		}
	}
	return systems.NewBehaviorTree(leaves, options...)
}
