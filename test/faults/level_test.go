package faults

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func TestANewLevelBeginsWithWhatTheGameStored(t *testing.T) {
	everyWay(t, func(g *game) {
		alarm, danger := bt.NewShared[int](g.leaves, "alarm"), bt.NewShared[int](g.leaves, "danger")
		tree := g.add("guard", "alarm: {default: 1, scope: shared}, danger: {default: 1, scope: shared}", "{set: {alarm: 9, danger: 9}}")
		danger.Store(3)
		for range 2 {
			g.spawn(tree)
			g.run(2)
			g.want("in the level", []int{alarm.Get(), danger.Get()}, []int{9, 9})
			g.reset()
			g.want("after it", []int{alarm.Get(), danger.Get()}, []int{1, 3})
		}
	})
}

func TestARecordingEndsWithItsAgent(t *testing.T) {
	for name, end := range map[string]func(*game, ecs.Entity){"a reset": func(g *game, _ ecs.Entity) { g.reset() }, "a removal": removals["RemoveEntity"]} {
		t.Run(name, func(t *testing.T) {
			everyCalmWay(t, func(g *game) {
				g.leaves.Condition("Watched", bt.Agent.Watched)
				wolf := g.one("", "{wait: 1h}")
				recording, err := g.ai.Watch(wolf, 100)
				g.ok(err)
				g.run(1)
				end(g, wolf)
				elk := g.one("", "{sequence: [{condition: Watched}, {action: Do}]}")
				g.run(1)
				ended := recording.String()
				g.run(3)
				g.want("the stranger's recorded frames", g.story(elk), "")
				g.want("the recording", recording.String(), ended)
			})
		})
	}
}

// reloads are the ways in which living agents get a new version of their trees.
var reloads = map[string]func(*game, *blob.Store){
	"Patch":        func(g *game, store *blob.Store) { g.patch(store) },
	"AtOnce":       reloadIn(systems.AtOnce),
	"WhenFinished": reloadIn(systems.WhenFinished),
	"Migrate": func(g *game, store *blob.Store) {
		saved := g.save()
		g.patch(store)
		g.restore(saved, systems.Migrate())
	},
	"RestartChanged": func(g *game, store *blob.Store) {
		saved := g.save()
		g.patch(store)
		g.restore(saved, systems.RestartChanged())
	},
	"Import": func(g *game, store *blob.Store) {
		exported := map[ecs.Entity][]byte{}
		for _, e := range g.agents {
			exported[e] = g.export(e)
		}
		g.patch(store)
		for _, e := range g.agents {
			g.ok(g.ai.Import(e, exported[e], systems.Migrate()))
		}
	},
}

func reloadIn(mode systems.ReloadMode) func(*game, *blob.Store) {
	return func(g *game, store *blob.Store) {
		for _, tree := range store.Trees() {
			g.ok(g.ai.Reload(tree, mode))
		}
	}
}

// everyReload tells a story for each of reloads, about trees whose root finishes.
func everyReload(t *testing.T, story func(g *game, reload func(*blob.Store))) {
	for name, reload := range reloads {
		t.Run(name, func(t *testing.T) {
			everyCalmWay(t, func(g *game) { story(g, func(store *blob.Store) { reload(g, store) }) }, "called", "parallel")
		})
	}
}

func TestANewDefaultReachesLivingAgents(t *testing.T) {
	everyReload(t, func(g *game, reload func(*blob.Store)) {
		const vars, root = "damage: %d, gold: %[1]d, range: {default: %[1]d, scope: shared}", "{sequence: [{set: {gold: $gold}}, {wait: 100ms}]}"
		all := g.crowd(2, g.add("mob", fmt.Sprintf(vars, 50), root))
		g.run(1)
		g.ok(bt.NewVar[int](g.leaves, "damage").Store(all[1], 70))
		reload(g.define("mob", fmt.Sprintf(vars, 10), root))
		g.run(3)
		g.want("a variable with the old default", valueOf[int](g, all[0], "damage"), 10)
		g.want("one that the game has changed", valueOf[int](g, all[1], "damage"), 70)
		g.want("one that the tree writes", valueOf[int](g, all[0], "gold"), 50)
		g.want("a shared one", valueOf[int](g, all[0], "range"), 10)
	})
}

func TestANewDefaultReachesCallsAndAgentsOnAnErrand(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		const root = "{sequence: [{wait: 200ms}, {action: Hold, with: {n: $damage}}]}"
		all := g.crowd(2, g.add("mob", "damage: 50", root))
		g.run(1)
		g.ok(g.ai.SetTree(all[1], g.add("errand", "", "{wait: 1h}")))
		g.patch(g.define("mob", "damage: 10", root))
		g.ok(g.ai.SetTree(all[1], g.ai.Tree("mob")))
		g.run(3)
		g.want("agents with the new default", g.count("start 10"), 2)
	})
}

func TestEveryReloadKeepsLimitsAndCooldowns(t *testing.T) {
	everyReload(t, func(g *game, reload func(*blob.Store)) {
		const root = "{selector: [{limit: 1, do: {action: Do}}, {cooldown: [1h, 2h], do: {action: Do, with: {n: 2}}}, {wait: %dms}]}"
		e := g.spawn(g.add("mob", "", fmt.Sprintf(root, 100)))
		g.run(3)
		reload(g.define("mob", "", fmt.Sprintf(root, 200)))
		g.run(6)
		g.want("story", g.story(e), "do, do 2")
	})
}

func TestAnErrandLosesNothing(t *testing.T) {
	everyWay(t, func(g *game) {
		hero := g.add("hero", "gold: 0, fame: 0", `{selector: [
			{limit: 1, do: {set: {gold: 500, fame: 1}}},
			{cooldown: 1h, key: feast, do: {action: Do}},
			{on_signal: horn, do: {action: Hold, bind: {n: $gold + $fame}}}]}`)
		e := g.spawn(hero)
		g.run(2)
		g.ok(g.ai.Signal(e, bt.Intern("horn")))
		g.ok(g.ai.RunOnce(e, g.add("errand", "", "{wait: 100ms}")))
		g.run(2)
		g.ok(g.ai.SetTree(e, g.add("quest", "fame: 0", "{set: {fame: $fame + 1}}")))
		g.run(2)
		g.ok(g.ai.SetTree(e, hero))
		g.run(2)
		g.want("story", g.story(e), "do, start 503")
	}, "called", "parallel")
}

func TestImportTellsOfARestartAndOfClearedEntities(t *testing.T) {
	everyCalmWay(t, func(west *game) {
		east := west.twin()
		for _, g := range []*game{west, east} {
			e := g.one("foe: {type: entity}", "{sequence: [{set: {foe: Mob.Target}}, {semaphore: bench, do: {wait: 1h}}]}")
			foe := g.world.NewEntity()
			get[Mob](g, e).Target = foe
			g.run(1)
		}
		arrival := east.world.NewEntity()
		east.ok(east.ai.Import(arrival, west.export(west.agents[0])))
		report := east.ai.LastMigration()
		if len(report.Restarted) != 1 || report.Restarted[0].Entity != arrival || !strings.Contains(fmt.Sprint(report.Dropped), "entit") {
			east.Errorf("got the report %v, want a restart and cleared entities", report)
		}
	})
}

func TestImportExceedsNoMax(t *testing.T) {
	for name, gate := range map[string]string{
		"a constant": "semaphore: bench", "a computed max": "semaphore: bench, max: Mob.HP + 1", "a variable": "semaphore: bench, max: $seats",
		"per": "semaphore: bench, per: Mob.Gold, max: Mob.HP + 1", "a claim": "claim: resource(Level).Jobs, permit: job, as: $job, max: Mob.HP + 1",
	} {
		t.Run(name, func(t *testing.T) {
			everyCalmWay(t, func(g *game) {
				ecs.AddResource(g.world, &Level{Jobs: []int{4}})
				local := g.one("seats: 1, job: 0", "{"+gate+", do: {action: Hold}}")
				g.run(1)
				arrival := put(g, g.world.NewEntity(), Mob{})
				g.ok(g.ai.Import(arrival, g.export(local)))
				g.run(1)
				g.want("the arrival", g.story(arrival), "end")
				g.want("permits", g.ai.Stats().Permits, 1)
			})
		})
	}
}

func TestAnAgentsOwnSemaphoreCountsAcrossCalls(t *testing.T) {
	everyWay(t, func(g *game) {
		const use = "{semaphore: hands, scope: agent, max: 2, do: {action: Hold}}"
		g.add("tool", "", use)
		g.crowd(3, g.add("mob", "", `{parallel: [{run: '"tool"'}, `+use+`, {run: '"tool"'}, {retry: forever, do: `+use+`}], succeed: any}`))
		g.run(3)
		g.want("holders", g.count("start"), 3*2)
	})
}

func TestAPatchGivesAnAgentNoMorePermitsThanItsOwnMax(t *testing.T) {
	const free, gated = "{action: Hold}", "{semaphore: hands, scope: agent, do: {action: Hold}}"
	for name, versions := range map[string][2][2]string{
		"the caller joins":      {{"{run: '\"tool\"'}, " + free, gated}, {"{run: '\"tool\"'}, " + gated, gated}},
		"the callee joins":      {{"{run: '\"tool\"'}, " + gated, free}, {"{run: '\"tool\"'}, " + gated, gated}},
		"an earlier lane joins": {{"{wait: 1h}, " + gated, free}, {"{semaphore: hands, scope: agent, do: {wait: 1h}}, " + gated, free}},
	} {
		t.Run(name, func(t *testing.T) {
			everyCalmWay(t, func(g *game) {
				source := func(v [2]string) string {
					g.trees["mob"] = [2]string{"", "{parallel: [" + v[0] + "]}"}
					return g.source("mob") + "\n---\n{name: tool, root: " + v[1] + "}"
				}
				g.addAsIs(source(versions[0]))
				e := g.spawn(g.ai.Tree("mob"))
				g.run(1)
				g.refuses(errors.New(g.patch(g.bake(source(versions[1]))).String()), "no permit left")
				g.run(1)
				g.want("it holds more than one", len(g.inspect(e).Permits) > 1, false)
			})
		})
	}
}

func TestAnErrandLosesNothingInASaveFromBeforeAPatch(t *testing.T) {
	everyCalmWay(t, func(old *game) {
		g := old.twin()
		e := old.spawn(old.add("hero", "gold: 0", "{set: {gold: 500}}"))
		old.run(1)
		old.ok(old.ai.RunOnce(e, old.add("errand", "", "{wait: 1h}")))
		g.add("hero", "fame: 1, gold: 0", "{wait: 2h}")
		g.spawn(g.add("errand", "", "{wait: 1h}"))
		g.restore(old.save(), systems.Migrate())
		g.ok(g.ai.SetTree(e, g.ai.Tree("hero")))
		g.want("gold", valueOf[int](g, e, "gold"), 500)
	}, "called")
}

func TestEveryPanicAndEveryPlaceIsCounted(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		g.leaves.Action("Crash", func(bt.Agent) bt.Status { panic("boom") })
		g.crowd(25, g.add("mob", "", "{selector: ["+strings.Repeat("{action: Crash}, ", 20)+"]}"))
		err := g.ai.Update(g.step)
		g.refuses(err, "25 times", "4 more places")
		var first *systems.Fault
		if !errors.As(err, &first) || first.Count != 25 {
			g.Errorf("got the first fault %v, want one that counts 25", first)
		}
		g.want("Stats.Faults", g.ai.Stats().Faults, 25*20)
	})
}
