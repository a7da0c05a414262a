//go:build !ark

package faults

import (
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
)

func TestListenersSeeWhatCommandsWrite(t *testing.T) {
	g, seen := newGame(t, way{}), []int{}
	note := func(_ *ecs.World, e ecs.EntityEvent) { seen = append(seen, get[Armor](g, e.Entity).Plates) }
	g.world.SetListener(new(listener.NewCallback(note, event.ComponentAdded, ecs.ComponentID[Armor](g.world))))
	equip(g)
	g.want("seen", seen, []int{7, 4}) // arche has no event for a new value
}
