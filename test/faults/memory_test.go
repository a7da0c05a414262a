package faults

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func TestMigratingACallLeavesOtherAgentsAlone(t *testing.T) {
	everyCalmWay(t, func(west *game) {
		east := west.twin()
		for version, g := range []*game{west, east} {
			g.add("villager", "", `{run: '"job"'}`)
			g.add("job", "gold: 7", fmt.Sprintf(`{sequence: [{wait: %dh}, {run: '"quest"'}]}`, version+1))
			g.add("quest", "", "{cooldown: 1s, key: a, do: {limit: 1, key: b, do: {wait_for: c}}}")
			g.crowd(64, g.ai.Tree("villager"))
			g.run(1)
		}
		// The first arrivals get freed slots, and the others find the pools full.
		east.ok(east.ai.Despawn(east.agents[0]))
		east.ok(east.ai.Despawn(east.agents[1]))
		for _, e := range west.agents[:9] {
			arrival := east.world.NewEntity()
			east.ok(east.ai.Import(arrival, west.export(e), systems.Migrate()))
			east.agents = append(east.agents, arrival)
		}
		east.patch(east.define("job", "fame: 1, gold: 7", `{sequence: [{wait: 3h}, {run: '"quest"'}]}`))
		east.run(1)
		for _, e := range east.agents[2:] {
			east.want("gold", valueOf[int](east, e, "gold"), 7)
		}
	})
}

type Armor struct{ Plates int }

func TestAColumnOfAnotherWorldReachesItsOwnType(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		other := g.twin()
		mobs := bt.Write[Mob](other.leaves)
		bt.Write[Armor](g.leaves)
		bt.Write[Mob](g.leaves)
		g.leaves.Action("Heal", func(a bt.Agent) bt.Status { mobs.Of(a).HP = 7; return bt.Success })
		e := put(g, g.one("", "{action: Heal}"), Armor{1})
		g.run(1)
		g.want("HP and plates", []int{get[Mob](g, e).HP, get[Armor](g, e).Plates}, []int{7, 1})
	})
}

func TestAnyOtherHandleOfAnotherWorldFaults(t *testing.T) {
	for name, use := range map[string]func(other *bt.Leaves) func(bt.Agent){
		"Write": func(l *bt.Leaves) func(bt.Agent) {
			h := bt.Write[Armor](l)
			return func(a bt.Agent) { h.Of(a).Plates++ }
		},
		"Var": func(l *bt.Leaves) func(bt.Agent) {
			h := bt.NewVar[int](l, "b")
			return func(a bt.Agent) { h.Set(a, 1) }
		},
		"Shared": func(l *bt.Leaves) func(bt.Agent) {
			h := bt.NewShared[int](l, "c")
			return func(a bt.Agent) { h.Set(a, 1) }
		},
		"Edit": func(l *bt.Leaves) func(bt.Agent) {
			h := bt.Edit[Mob](l)
			return func(a bt.Agent) { h.Remove(a, a.Entity()) }
		},
		"Signal": func(l *bt.Leaves) func(bt.Agent) {
			h := bt.NewSignal[int](l, "d")
			return func(a bt.Agent) { h.Send(a, a.Entity(), 1) }
		},
		"Event": func(l *bt.Leaves) func(bt.Agent) {
			h := bt.NewEvent(l, func(_, _ ecs.Entity, _ int) {})
			return func(a bt.Agent) { h.Post(a, 1) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			everyCalmWay(t, func(g *game) {
				act := use(g.twin().leaves)
				bt.NewVar[int](g.leaves, "a")
				g.leaves.Action("Use", func(a bt.Agent) bt.Status { act(a); return bt.Success })
				g.one("a: 0, b: 0", "{action: Use}")
				g.refuses(g.ai.Update(g.step), "Use")
			}, "parallel")
		})
	}
}

func TestAStateOrABodyOfAnotherWorldFaults(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		other := g.twin()
		for _, each := range []*game{g, other} {
			each.add("mob", "", "{action: Do}")
			each.addAsIs(idler)
		}
		e := put(g, g.spawn(other.ai.Tree("mob")), other.bodies.Machine("idler").Body())
		g.refuses(g.ai.Update(g.step), "another world")
		g.refuses(g.bodies.Update(g.step), "another world")
		g.refuses(g.ai.SetTree(e, other.ai.Tree("mob")), "another system")
	})
}

type Threat struct {
	Who  []ecs.Entity
	Last [2]struct{ Hits []int }
}

func TestASliceInAComponentOfArcheMustBeKeptAlive(t *testing.T) {
	for _, root := range []string{
		"{best: Threat.Who, as: $foe, by: 1}", "{claim: Threat.Who, permit: p, as: $foe, do: {action: Do}}", "{check: len(Threat.Who) > 0}",
		"{check: '$foe.Threat.Who[0] == $foe'}", "{check: 'Threat.Last[Mob.HP].Hits[0] > 0'}", "{action: Do, bind: {n: 'Threat.Last[1].Hits[0]'}}",
	} {
		g := newGame(t, way{})
		ecs.ComponentID[Threat](g.world)
		store := g.define("mob", "foe: {type: entity}", root)
		if !ecs.OnArk {
			g.refuses(g.ai.AddAll(store), "array", "resource", "bt.KeptAlive[Threat]")
			bt.KeptAlive[Threat](g.leaves)
		}
		g.ok(g.ai.AddAll(store))
	}
}

func TestALeafThatRemovesAnEntityIsToldWhatToUse(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		g.leaves.Action("Die", func(a bt.Agent) bt.Status { g.world.RemoveEntity(a.Entity()); return bt.Success })
		g.one("", "{action: Die}")
		g.refuses(firstLine(g.ai.Update(g.step)), "a.Despawn", "spawner")
	})
}

func TestALeafThatLeavesQueriesOpenIsAnError(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		mobs := ecs.All(ecs.ComponentID[Mob](g.world))
		g.leaves.Condition("SeesFood", func(bt.Agent) bool { query := g.world.Query(mobs); return query.Next() })
		g.crowd(300, g.add("mob", "", "{condition: SeesFood}"))
		g.refuses(firstLine(g.ai.Update(g.step)), "open query", "SeesFood")
	}, "workers2") // on which a query is a race
}

func firstLine(err error) error {
	if err == nil {
		return nil
	}
	line, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(line)
}

// equip has commands add an Armor of 7, set it to 9, and spawn one of 4.
func equip(g *game) {
	edit := bt.Edit[Armor](g.leaves)
	forge := bt.NewSpawner(g.leaves, func(e ecs.Entity, plates int) { get[Armor](g, e).Plates = plates }, ecs.ComponentID[Armor](g.world))
	g.leaves.Action("Equip", func(a bt.Agent) bt.Status {
		edit.Add(a, a.Entity(), Armor{7})
		edit.Add(a, a.Entity(), Armor{9})
		forge.Spawn(a, 4)
		return bt.Success
	})
	g.one("", "{action: Equip}")
	g.run(1)
}
