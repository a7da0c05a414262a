package faults

import (
	"bytes"
	"runtime"
	"slices"
	"testing"
	"time"
	"weak"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

const (
	seated = "{semaphore: seat, max: 9, do: {finally: {action: Do}, do: {action: Hold}}}"
	idler  = "{machine: idler, states: {idle: {enter: Enter, exit: Exit}}}"
)

func (g *game) embody(e ecs.Entity, machine string) ecs.Entity {
	return put(g, e, g.bodies.Machine(machine).Body())
}

// removals are the ways in which an entity can go.
var removals = map[string]func(*game, ecs.Entity){
	"Despawn":      func(g *game, e ecs.Entity) { g.ok(g.ai.Despawn(e)) },
	"RemoveEntity": func(g *game, e ecs.Entity) { g.world.RemoveEntity(e) },
	"a batch": func(g *game, _ ecs.Entity) {
		g.world.Batch().RemoveEntities(ecs.All(ecs.ComponentID[Mob](g.world)))
	},
	"a command": func(g *game, e ecs.Entity) {
		g.leaves.Action("Kill", func(a bt.Agent) bt.Status { a.Despawn(e); return bt.Running })
		g.one("", "{action: Kill}")
	},
	"a handler": func(g *game, e ecs.Entity) {
		kill := bt.NewEvent(g.leaves, func(_, to ecs.Entity, _ int) { g.world.RemoveEntity(to) })
		g.leaves.Action("Kill", func(a bt.Agent) bt.Status { kill.Send(a, e, 0); return bt.Running })
		g.one("", "{action: Kill}")
	},
}

func TestEveryRemovalRunsEachHookOnce(t *testing.T) {
	for name, remove := range removals {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(g *game) {
				g.addAsIs(idler)
				e := g.embody(g.one("", seated), "idler")
				g.run(2)
				remove(g, e)
				g.run(2)
				g.want("story", g.story(e), "start, enter, end, do, exit")
				g.want("permits", g.ai.Stats().Permits, 0)
			})
		})
	}
}

func TestRemovalRunsTheHooksOfAgentsThatDoNotTick(t *testing.T) {
	everyWay(t, func(g *game) {
		g.addAsIs(idler)
		all := g.crowd(3, g.add("mob", "", seated))
		statue := g.embody(put(g, g.world.NewEntity(), Mob{}), "idler")
		g.run(1)
		g.ok(g.ai.Pause(all[0]))
		g.ok(g.ai.SetRate(all[1], 50))
		put(g, all[2], Stunned{})
		g.run(1)
		g.shake()
		removals["a batch"](g, statue)
		g.want("end hooks", g.count("end"), 3)
		g.want("a body without a tree", g.story(statue), "enter, exit")
		g.run(1)
	})
}

func TestRemovalRunsHooksInEveryLevel(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		tree := g.add("mob", "", seated)
		for range 3 {
			e := g.spawn(tree)
			g.spawn(tree)
			g.run(1)
			g.world.RemoveEntity(e)
			g.run(1)
			g.want("end hooks", g.count("end"), 1)
			g.reset()
		}
	})
}

func TestRemovalRunsHooksRightAfterAQuickLoad(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		e := g.one("", seated)
		g.run(1)
		entities, saved := g.world.DumpEntities(), g.save()
		g.reset()
		g.world.LoadEntities(&entities)
		g.restore(saved)
		g.world.RemoveEntity(e)
		g.want("story", g.story(e), "end, do")
	})
}

func TestRemovalRunsHooksRightAfterAnImportIntoANewLevel(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		e := g.one("", seated)
		g.run(1)
		data := g.export(e)
		g.reset()
		e = g.world.NewEntity()
		g.ok(g.ai.Import(e, data))
		g.world.RemoveEntity(e)
		g.want("story", g.story(e), "end, do")
	})
}

func TestAHandlersRemovalRunsHooksInALevelsFirstFrame(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		die := bt.NewEvent(g.leaves, func(from, _ ecs.Entity, _ int) { g.world.RemoveEntity(from) })
		g.leaves.Action("Die", func(a bt.Agent) bt.Status { die.Post(a, 0); return bt.Success })
		g.addAsIs(idler)
		tree := g.add("mayfly", "", "{sequence: [{request_state: idle}, {action: Die}, {action: Hold}]}")
		for range 2 {
			g.world.SetListener(ecs.OnRemoval(func(ecs.Entity) {}))
			e := g.embody(g.spawn(tree), "idler")
			g.run(1)
			g.want("story", g.story(e), "enter, start, end, exit")
			g.reset()
		}
	})
}

func TestRemovalRunsTheHooksOfEverySystemOfAWorld(t *testing.T) {
	g := newGame(t, way{})
	ends, other := 0, bt.NewLeaves(g.world)
	other.Action("Hold", func(bt.Agent) bt.Status { return bt.Running }, bt.OnEnd(func(bt.Agent, bt.Outcome) { ends++ }))
	for _, ai := range []*systems.BehaviorTree{g.ai, systems.NewBehaviorTree(g.leaves), systems.NewBehaviorTree(other)} {
		g.ok(ai.AddAll(g.define("mob", "", "{action: Hold}")))
		g.spawn(ai.Tree("mob"))
		g.ok(ai.Update(g.step))
	}
	runtime.GC() // nothing but the world refers to two of the systems
	removals["a batch"](g, ecs.Entity{})
	g.want("end hooks", ends+g.count("end"), 3)
}

func TestAGamesOwnListenerKeepsWorking(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		heard, all := 0, g.crowd(3, g.add("mob", "", seated))
		for _, listener := range []ecs.Listener{
			ecs.OnRemoval(func(ecs.Entity) { heard++ }), ecs.OnRemoval(func(ecs.Entity) { heard += 10 }), ecs.Dispatch(systems.Listener(g.ai)),
		} {
			g.world.SetListener(listener)
			g.run(1)
			g.world.RemoveEntity(all[0])
			g.want("story", g.story(all[0]), "start, end, do")
			all = all[1:]
		}
		g.want("heard", heard, 11)
	})
}

func TestAStateThatVanishesOwingAHookIsReported(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		all, state := g.crowd(3, g.add("mob", "", seated)), ecs.ComponentID[bt.BehaviorTreeState](g.world)
		g.run(1)
		g.world.Remove(all[0], state)
		g.refuses(g.ai.Update(g.step), "clean-up")
		*get[bt.BehaviorTreeState](g, all[1]) = bt.BehaviorTreeState{}
		g.refuses(g.ai.Update(g.step), "clean-up")
		g.export(all[2])
		g.world.Remove(all[2], state)
		g.run(1)
		g.want("permits", g.ai.Stats().Permits, 0)
	})
}

func TestAStateWrittenOverItsSourceOwesNothing(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		e := g.one("", "{sequence: [{check: Mob.HP == 0}, "+seated+"]}")
		g.ok(g.ai.Restart(e))
		prefab := *get[bt.BehaviorTreeState](g, e)
		g.run(1)
		*get[bt.BehaviorTreeState](g, e), get[Mob](g, e).HP = prefab, 1
		g.run(2)
		g.want("story", g.story(e), "start, end, do")
		g.want("permits", g.ai.Stats().Permits, 0)
	})
}

func TestAnEndHookSeesTheParametersOfItsLastCall(t *testing.T) {
	everyWay(t, func(g *game) {
		e := g.one("job: 1", `{parallel: [
			{guard: {check: $job == 1}, do: {action: Hold, with: {n: $job}}},
			{sequence: [{wait: 100ms}, {set: {job: 2}}, {wait: 1h}]}], fail: any}`)
		g.run(4)
		g.want("story", g.story(e), "start 1, end 1")
	})
}

func TestCleanUpUnderRestartOnReleasesTheOldTarget(t *testing.T) {
	everyWay(t, func(g *game) {
		job := bt.NewVar[int](g.leaves, "job")
		bt.NewIntent(g.leaves, "Walk", deed{}).OnEnd(func(a bt.Agent, d deed, _ bt.Ticket, _ bt.Outcome) { g.note(a, "stop %d/%d", d.N, job.Get(a)) })
		e := g.one("job: 1", "{restart_on: $job, do: {finally: {action: Do, with: {n: $job}}, do: {action: Walk, with: {n: $job}}}}")
		g.run(2)
		g.ok(job.Store(e, 2))
		g.run(2)
		g.ok(job.Store(e, 3))
		g.shake()
		g.world.RemoveEntity(e)
		g.want("story", g.story(e), "stop 1/1, do 1, stop 2/2, do 2")
	})
}

func TestCleanUpUnderRestartOnSeesTheOldValueOfASharedVariable(t *testing.T) {
	everyWay(t, func(g *game) {
		order := bt.NewShared[int](g.leaves, "order")
		all := g.crowd(6, g.add("soldier", "order: {default: 1, scope: shared}",
			"{restart_on: $order, do: {finally: {action: Do, with: {n: $order}}, do: {action: Hold, with: {n: $order}}}}"))
		g.run(2)
		order.Store(2)
		g.run(2)
		g.want("stories", g.stories(all), slices.Repeat([]string{"start 1, end 1, do 1, start 2"}, 6))
	})
}

func TestACleanUpsEventReachesItsOwnAgentBeforeThatGoes(t *testing.T) {
	for name, remove := range removals {
		t.Run(name, func(t *testing.T) {
			everyCalmWay(t, func(g *game) {
				var dropped []int
				drop := bt.NewEvent(g.leaves, func(_, to ecs.Entity, n int) { dropped = append(dropped, get[Mob](g, to).Gold+n) })
				g.leaves.Action("Carry", func(bt.Agent) bt.Status { return bt.Running }, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { drop.Send(a, a.Entity(), 1) }))
				g.leaves.Action("Drop", func(a bt.Agent) bt.Status { drop.Send(a, a.Entity(), 2); return bt.Success })
				g.leaves.Hook("Fall", func(a bt.Agent) { drop.Send(a, a.Entity(), 3) })
				g.addAsIs("{machine: porter, states: {idle: {exit: Fall}}}")
				e := g.embody(g.one("", "{finally: {action: Drop}, do: {action: Carry}}"), "porter")
				get[Mob](g, e).Gold = 10
				g.run(1)
				remove(g, e)
				g.run(2)
				g.want("dropped", dropped, []int{11, 12, 13})
			})
		})
	}
}

func TestAHandlerThatTheECSsRemovalLocksOutIsToldWhy(t *testing.T) {
	g := newGame(t, way{})
	drop := bt.NewEvent(g.leaves, func(_, _ ecs.Entity, _ int) { g.world.NewEntity() })
	g.leaves.Action("Drop", func(a bt.Agent) bt.Status { drop.Send(a, a.Entity(), 1); return bt.Success })
	all := g.crowd(2, g.add("mob", "", "{finally: {action: Drop}, do: {wait: 1h}}"))
	g.run(1)
	g.ok(g.ai.Despawn(all[0]))
	g.world.RemoveEntity(all[1])
	g.refuses(firstLine(g.ai.Update(g.step)), "the ECS is removing", "Post")
}

// owing makes a command with that payload wait, and returns what has been handled.
func owing[T any](g *game, payload T) (handled *[]T) {
	handled = new([]T)
	release := bt.NewEvent(g.leaves, func(_, _ ecs.Entity, payload T) { *handled = append(*handled, payload) })
	g.leaves.Action("Work", func(bt.Agent) bt.Status { return bt.Running }, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { release.Post(a, payload) }))
	e := g.one("", "{action: Work}")
	g.run(1)
	g.world.RemoveEntity(e)
	return handled
}

func TestCloseAppliesTheWaitingCommands(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		handled := owing(g, 7)
		g.ai.Close()
		g.want("handled", *handled, []int{7})
	})
}

func TestASaveHoldsTheWaitingCommands(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		job := deed{What: "mine", N: 7}
		handled := owing(g, job)
		saved := g.save()
		g.want("handled by Save", len(*handled), 0)
		g.run(1)
		g.restore(saved)
		g.run(2)
		g.want("handled before and after the load", *handled, []deed{job, job})
	})
}

func TestACommandThatNoSaveCanHoldAsksForFlush(t *testing.T) {
	g := newGame(t, way{})
	handled := owing(g, new(7))
	g.refuses(g.ai.Save(new(bytes.Buffer)), "Flush")
	g.ok(g.ai.Flush())
	g.save()
	g.want("handled", len(*handled), 1)
}

func TestRestartChangedCleansUpInTheOldTree(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		g.addAsIs(idler)
		e := g.embody(g.spawn(g.add("mob", "job: 4", "{finally: {action: Do}, do: {action: Hold, with: {n: $job}}}")), "idler")
		g.run(1)
		saved := g.save()
		g.patch(g.define("mob", "", "{wait: 1h}"))
		g.patch(g.bake("{machine: idler, states: {rest: {}}}"))
		g.notes = nil
		g.restore(saved, systems.RestartChanged())
		g.run(1)
		g.want("story", g.story(e), "exit, end 4, do")
	})
}

func TestASystemThatNobodyRefersToIsFreed(t *testing.T) {
	g := newGame(t, way{})
	store := g.bake("{name: mob, root: {finally: {always: success}, do: {wait: 1h}}}")
	// Only a leaf refers to the witness.
	play := func(world *ecs.World) (witness weak.Pointer[[64]int]) {
		leaves, held := bt.NewLeaves(world), new([64]int)
		leaves.Condition("Test", func(bt.Agent) bool { return held[0] > 0 })
		ai := systems.NewBehaviorTree(leaves, systems.Workers(2), systems.BlockSize(1))
		g.ok(ai.AddAll(store))
		states := ecs.NewMap1[bt.BehaviorTreeState](world)
		states.NewWith(new(ai.Tree("mob").State()))
		states.NewWith(new(ai.Tree("mob").State()))
		g.ok(ai.Update(time.Second))
		if world == g.world {
			world.Batch().RemoveEntities(ecs.All(ecs.ComponentID[bt.BehaviorTreeState](world)))
			g.ok(ai.Update(time.Second))
		}
		return weak.Make(held)
	}
	goroutines := runtime.NumGoroutine()
	dropped := play(new(ecs.NewWorld()))
	emptied := play(g.world)
	left := func() bool {
		return dropped.Value() != nil || emptied.Value() != nil || runtime.NumGoroutine() > goroutines
	}
	for i := 0; i < 500 && left(); i++ {
		runtime.GC()
		time.Sleep(time.Millisecond)
	}
	g.want("something is left", left(), false)
}
