//go:build ark

package faults

import (
	"testing"

	"github.com/mlange-42/ark/ecs"

	"github.com/thicket/thicket/test/either/bt"
)

func TestObserversSeeWhatCommandsWrite(t *testing.T) {
	g, seen := newGame(t, way{}), []int{}
	note := func(_ ecs.Entity, armor *Armor) { seen = append(seen, armor.Plates) }
	for _, event := range []ecs.EventType{ecs.OnAddComponents, ecs.OnSetComponents, ecs.OnCreateEntity} {
		ecs.Observe1[Armor](event).Do(note).Register(g.world.World)
	}
	equip(g)
	g.want("seen", seen, []int{7, 9, 4})
}

type MemberOf struct{ ecs.RelationMarker }

func TestAnAgentThatShrinkHidesKeepsItsState(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		members, red, blue := ecs.NewMap[MemberOf](g.world.World), g.world.NewEntity(), g.world.NewEntity()
		all := g.crowd(2, g.add("mob", "gold: 0", "{sequence: [{set: {gold: $gold + 42}}, "+seated+"]}"))
		members.Add(all[0], &MemberOf{}, blue)
		members.Add(all[1], &MemberOf{}, red)
		g.run(1)
		members.SetRelation(all[1], blue)
		g.world.Shrink()
		members.SetRelation(all[1], red)
		g.refuses(g.ai.Update(g.step), "Shrink")
		g.patch(g.define("mob", "fame: 0, gold: 0", "{sequence: [{set: {gold: $gold + 42}}, "+seated+"]}"))
		g.restore(g.save())
		g.refuses(g.ai.Flush(), "Shrink")
		members.SetRelation(all[1], blue)
		g.run(1)
		g.want("gold", valueOf[int](g, all[1], "gold"), 42)
		g.want("story", g.story(all[1]), "start")
	})
}

func TestAHandlerThatPanicsInABatchIsNamed(t *testing.T) {
	g := newGame(t, way{})
	armors := ecs.NewMap1[Armor](g.world.World)
	forge := bt.NewEvent(g.leaves, func(_, _ ecs.Entity, n int) { armors.NewBatchFn(n, func(ecs.Entity, *Armor) { panic("no iron") }) })
	g.leaves.Action("Forge", func(a bt.Agent) bt.Status { forge.Post(a, 3); return bt.Success })
	g.one("", "{action: Forge}")
	for range 2 {
		g.refuses(firstLine(g.ai.Update(g.step)), "no iron")
	}
}
