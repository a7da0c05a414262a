package likearche

import (
	"slices"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
	adapter "github.com/thicket/thicket/internal/adapter/ark"
	"github.com/thicket/thicket/internal/runtime/face"
)

// These stand in for the functions of Thicket that take arche's own types.

// NewLeaves is [bt.NewLeaves].
func NewLeaves(w *World) *bt.Leaves { return bt.NewLeaves(w.World) }

// filterOption waits for a world, which an Ark filter needs.
type filterOption struct {
	systems.Option
	filter Filter
}

// FilterOption is [systems.Filter].
func FilterOption(filter Filter) systems.Option { return filterOption{filter: filter} }

// NewBehaviorTree is [systems.NewBehaviorTree].
func NewBehaviorTree(leaves *bt.Leaves, options ...systems.Option) *systems.BehaviorTree {
	options = slices.Clone(options)
	for i, option := range options {
		if waiting, ok := option.(filterOption); ok {
			options[i] = systems.Filter(waiting.filter.describe().on(adapter.Game(face.Behind(leaves).World)))
		}
	}
	return systems.NewBehaviorTree(leaves, options...)
}
