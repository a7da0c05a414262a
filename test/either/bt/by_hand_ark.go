//go:build ark

package bt

import (
	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/test/either/ecs"
)

// NewLeaves is [bt.NewLeaves].
func NewLeaves(w *ecs.World) *Leaves { return bt.NewLeaves(w.World) }
