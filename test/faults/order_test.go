package faults

import (
	"testing"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

func inPlainLoop(t *testing.T, story func(*game)) { everyWay(t, story, "workers1", "workers2") }

func TestOnlyOneAgentEatsTheLastMeal(t *testing.T) {
	inPlainLoop(t, func(g *game) {
		meals := 1
		g.leaves.Condition("HasMeal", func(bt.Agent) bool { return meals > 0 })
		g.leaves.BatchAction("Eat", func(b bt.Batch, results []bt.Status) {
			for i := range b.Len() {
				meals, results[i] = meals-1, bt.Success
			}
		})
		g.crowd(300, g.add("eater", "", "{sequence: [{condition: HasMeal}, {action: Eat}]}"))
		g.run(1)
		g.want("meals left", meals, 0)
	})
}

func TestAgentsOfSeveralTreesTickInTheOrderOfTheQuery(t *testing.T) {
	inPlainLoop(t, func(g *game) {
		g.add("a", "", "{sequence: [{action: Do}, {action: Do}]}")
		g.add("b", "", "{sequence: [{action: Do}, {action: Do}, {wait: 1s}]}")
		var want, got []ecs.Entity
		for i := range 40 {
			e := g.spawn(g.ai.Tree([]string{"a", "b", "b"}[i%3]))
			want = append(want, e, e)
		}
		g.run(1)
		for _, n := range g.notes {
			got = append(got, n.agent)
		}
		g.want("order", got, want)
	})
}

func TestExpressionsAndLookUpsSeeWhatEarlierAgentsWrote(t *testing.T) {
	inPlainLoop(t, func(g *game) {
		mobs, others := bt.Write[Mob](g.leaves), bt.Lookup[Mob](g.leaves)
		g.leaves.Action("Inherit", func(a bt.Agent) bt.Status {
			elder, _ := others.Get(mobs.Of(a).Target)
			mobs.Of(a).Gold = elder.Gold + 1
			return bt.Success
		})
		line := g.crowd(20, g.add("heir", "", "{sequence: [{check: Mob.Target.Mob.Gold > 0}, {action: Inherit}]}"))
		elder := put(g, g.world.NewEntity(), Mob{Gold: 1})
		for _, e := range line {
			get[Mob](g, e).Target, elder = elder, e
		}
		g.run(1)
		g.want("the last heir's gold", get[Mob](g, elder).Gold, 21)
	})
}

func TestOnlyOneAgentBecomesTheLeader(t *testing.T) {
	inPlainLoop(t, func(g *game) {
		g.crowd(5, g.add("wolf", "led: {default: false, scope: shared}", "{sequence: [{check: not $led}, {set: {led: true}}, {action: Hold}]}"))
		g.run(2)
		g.want("leaders", g.count("start"), 1)
	})
}

func TestASleeperSeesASharedVariableThatAnEarlierAgentSets(t *testing.T) {
	inPlainLoop(t, func(g *game) {
		const alarm = "alarm: {default: false, scope: shared}"
		sleeper := g.add("sleeper", alarm, "{reactive_selector: [{guard: {check: $alarm}, do: {action: Hold}}, {wait: 1h}]}")
		before := g.spawn(sleeper)
		g.one(alarm, "{sequence: [{wait: 300ms}, {set: {alarm: true}}]}")
		after := g.crowd(300, sleeper)
		g.run(6)
		g.want("an earlier agent wakes in", g.frames(before, "start"), []int{5})
		g.want("the next wakes in", g.frames(after[0], "start"), []int{4})
		g.want("the last wakes in", g.frames(after[299], "start"), []int{4})
	})
}

func TestNoUpdateOfASharedVariableIsLost(t *testing.T) {
	const add = "{set: {kills: $kills + 1}}"
	for name, root := range map[string]string{
		"a set":             "{sequence: [" + add + ", {wait: 1h}]}",
		"a loop":            "{sequence: [{repeat: 2, same_tick: true, do: " + add + "}, {set: {kills: $kills - 1}}, {wait: 1h}]}",
		"a clean-up":        "{sequence: [{finally: " + add + ", do: {always: success}}, {wait: 1h}]}",
		"a halted clean-up": "{selector: [{timeout: 100ms, do: {finally: " + add + ", do: {wait: 1h}}}, {wait: 1h}]}",
		"a service":         "{service: " + add + ", every: 1h, do: {wait: 1h}}",
		"a custom parent":   "{sequence: [{custom: Pass, do: " + add + "}, {wait: 1h}]}",
	} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(g *game) {
				g.leaves.Parent("Pass", func(_ bt.Agent, c bt.Children) bt.Status { return c.Tick(0) })
				g.crowd(15, g.add("hunter", "kills: {default: 0, scope: shared}", root))
				g.run(3)
				g.want("kills", bt.NewShared[int](g.leaves, "kills").Get(), 15)
			}, "rollback", "handover")
		})
	}
}

func TestCleanUpsBetweenFramesAddToASharedVariable(t *testing.T) {
	everyWay(t, func(g *game) {
		all := g.crowd(6, g.add("mob", "dead: {default: 0, scope: shared}", "{finally: {set: {dead: $dead + 1}}, do: {wait: 1h}}"))
		g.run(2)
		g.ok(g.ai.Despawn(all[0]))
		g.ok(g.ai.Stop(all[1]))
		g.world.Batch().RemoveEntities(ecs.All(ecs.ComponentID[Mob](g.world)))
		g.want("dead", bt.NewShared[int](g.leaves, "dead").Get(), 6)
	})
}
