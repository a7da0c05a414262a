package faults

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

func remapTo(e ecs.Entity) systems.LoadOption {
	return systems.Remap(func(ecs.Entity) ecs.Entity { return e })
}

// unchangedBy wants a system to be as it was after a call.
func (g *game) unchangedBy(call func()) {
	g.Helper()
	look := func() []any {
		var list bytes.Buffer
		g.ok(g.leaves.WriteList(&list))
		return []any{g.save(), list.String(), g.ai.LastMigration(), g.ai.Stats(), len(g.notes)}
	}
	before, snapshot := look(), g.snapshot()
	call()
	g.want("the system", look(), before)
	g.ok(g.ai.Rollback(snapshot))
}

func TestAddAllAddsAllOrNone(t *testing.T) {
	const good = "{name: a, vars: {alarm: {default: 1, scope: shared}}, root: {semaphore: seat, max: 2, do: {request_state: idle}}}"
	for mistake, words := range map[string][]string{
		"{name: b, root: {action: Hlod}}":                                         {"game.bt.yaml:5", "Hold"},
		"{name: b, root: {in_state: idel}}":                                       {"game.bt.yaml:5", "idle"},
		"{machine: b, states: {x: {enter: Entre}}}":                               {"game.bt.yaml:5", "Enter"},
		"{name: old, root: {wait: 2s}}":                                           {"old", "Patch"},
		"{name: b, root: {semaphore: bench, max: 3, do: {wait: 1s}}}":             {"game.bt.yaml:5", "bench"},
		"{name: b, vars: {night: {default: 1, scope: shared}}, root: {wait: 1s}}": {"game.bt.yaml:5", "night"},
	} {
		g := newGame(t, way{})
		g.spawn(g.add("old", "night: {default: true, scope: shared}", "{semaphore: bench, do: {action: Hold}}"))
		g.run(1)
		g.unchangedBy(func() { g.refuses(g.ai.AddAll(g.bake(idler, good, mistake)), words...) })
		g.want("a tree or a machine is left", g.ai.Tree("a") != nil || g.bodies.Machine("idler") != nil, false)
		g.addAsIs(idler, strings.NewReplacer("max: 2", "max: 5", "default: 1", "default: 1s").Replace(good))
	}
}

func TestAPatchWithOneTypoChangesNothing(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		g.addAsIs(idler)
		all := g.crowd(2, g.add("orc", "rage: {default: 1, scope: shared}", "{semaphore: seat, do: {action: Hold}}"))
		g.add("elf", "", "{wait: 1h}")
		g.embody(all[0], "idler")
		g.embody(all[1], "idler")
		g.run(1)
		g.trees["orc"] = [2]string{"rage: {default: 2, scope: shared}, fear: {default: 1, scope: shared}", "{semaphore: seat, max: 3, do: {action: Hold}}"}
		g.trees["elf"] = [2]string{"", "{action: Hlod}"}
		g.unchangedBy(func() {
			_, err := g.ai.Patch(g.bake("{machine: idler, states: {rest: {}}}", g.source("orc"), g.source("elf")))
			g.refuses(err, "game.bt.yaml:", "Hlod", "Hold")
		})
		g.run(1)
		g.want("stories", g.stories(all), []string{"start, enter", "enter"})
	})
}

func TestAPatchGivesOneReportForTreesAndMachines(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		g.addAsIs(idler)
		orc, elf := g.spawn(g.add("orc", "rage: 1", "{action: Hold}")), g.spawn(g.add("elf", "", "{sequence: [{action: Hold}]}"))
		statue := g.embody(g.world.NewEntity(), "idler")
		g.run(1)
		g.trees["orc"], g.trees["elf"] = [2]string{"", "{action: Hold}"}, [2]string{"", "{sequence: [{wait_state: rest}]}"}
		report := g.patch(g.bake("{machine: idler, states: {rest: {}}}", g.source("orc"), g.source("elf"), "{name: unknown, root: {action: Missing}}"))
		var restarted []ecs.Entity
		for _, restart := range report.Restarted {
			restarted = append(restarted, restart.Entity)
		}
		g.want("continued and restarted", [][]ecs.Entity{report.Continued, restarted}, [][]ecs.Entity{{orc}, {statue, elf}})
		g.want("rage is dropped", strings.Contains(report.String(), "rage"), true)
		g.want("LastMigration", g.ai.LastMigration(), report)
		g.want("stories", g.stories([]ecs.Entity{orc, elf, statue}), []string{"start", "start, end", "enter, exit"})
	})
}

func TestATreeLikeATemplateHasItsVariablesAndFollowsAPatch(t *testing.T) {
	g := newGame(t, way{})
	const melee = "{name: melee, params: {damage: 1}, vars: {foe: 3}, root: {sequence: [{action: Do, with: {n: $damage}}, {wait: 100ms}]}}"
	g.addAsIs(melee, "{name: orc, like: melee, with: {damage: 12}}")
	e := g.spawn(g.ai.Tree("orc"))
	g.run(1)
	g.patch(g.bake(melee, "{name: orc, like: melee, with: {damage: 5}}"))
	g.run(2)
	g.want("story", g.story(e), "do 12, do 5")
	g.want("foe", valueOf[int](g, e, "foe"), 3)
}

func TestCheckSaveSaysWhatRestoreWould(t *testing.T) {
	everyCalmWay(t, func(old *game) {
		old.spawn(old.add("mob", "mood: {default: 1, scope: shared}", seated))
		old.run(1)
		saved, damaged := old.save(), old.save()
		damaged[len(damaged)/2]++

		g := old.twin()
		check := func(data []byte, options ...systems.LoadOption) (err error) {
			g.unchangedBy(func() { err = g.ai.CheckSave(bytes.NewReader(data), options...) })
			if err != nil {
				g.refuses(g.ai.Restore(bytes.NewReader(data), options...), err.Error())
			}
			return err
		}
		g.refuses(check(saved), "mob")
		g.add("mob", "", "{wait: 1h}")
		g.refuses(check(saved), "mob", "Migrate")
		g.refuses(check(damaged, systems.Migrate()), "damaged")
		g.refuses(check(saved[:20], systems.Migrate()))
		g.refuses(check(old.export(old.agents[0]), systems.Migrate()), "Import")
		g.ok(check(saved, systems.Migrate()))
		g.world.NewEntity()
		g.restore(saved, systems.Migrate())
	})
}

func TestDetachHandsAnAgentOverWithoutAHook(t *testing.T) {
	everyCalmWay(t, func(west *game) {
		east, ask := west.twin(), newAsk(west)
		arrivals := newAsk(east)
		for _, g := range []*game{west, east} {
			g.addAsIs(idler)
			g.add("mob", "", "{parallel: ["+seated+", {action: Ask}]}")
		}
		e := west.embody(west.spawn(west.ai.Tree("mob")), "idler")
		west.run(1)
		take(west, ask, 1)
		data, err := west.ai.Detach(e)
		west.ok(err)
		west.want("permits, intents, idle", []any{west.ai.Stats().Permits, west.ai.Stats().Intents, get[bt.Brain](west, e).Idle()}, []any{0, 0, true})
		_, err = west.ai.Detach(e)
		west.want("a second Detach finds no agent", errors.Is(err, systems.ErrNoAgent), true)
		west.run(1)
		west.world.RemoveEntity(e)
		west.run(1)
		west.want("in the west", west.story(e), "start, enter")

		arrival := east.world.NewEntity()
		east.ok(east.ai.Import(arrival, data))
		take(east, arrivals, 1)
		east.run(1)
		east.world.RemoveEntity(arrival)
		east.want("in the east", east.story(arrival), "end, do, exit")
	})
}

func TestInspectShowsWhatAnAgentDoes(t *testing.T) {
	everyWay(t, func(g *game) {
		ask := newAsk(g)
		g.addAsIs("{name: job, root: {name: work, semaphore: tool, per: Mob.HP, do: {name: fetch, action: Ask}}}")
		e := g.spawn(g.add("mob", "", `{name: day, parallel: [{run: '"job"'}, {name: later, delay: 200ms, do: {action: Ask}}]}`))
		g.want("before the first tick", g.inspect(e).String(), "mob, rate 1, time scale 1")
		g.run(1)
		take(g, ask, 1)
		g.run(3)
		g.ok(errors.Join(g.ai.SetRate(e, 3), g.ai.SetTimeScale(e, 0.5), g.ai.Pause(e)))
		g.run(2)
		g.want("inspection", strings.ReplaceAll(g.inspect(e).String(), "run mob_called > ", ""), `mob, rate 3, time scale 0.5, paused
  day > run job > work > fetch
  day > later > action Ask
  holds tool for 0
  waits for Ask: 100ms, not taken
  waits for Ask: 300ms, taken`)
		g.world.RemoveEntity(e)
		_, err := g.ai.Inspect(e)
		g.want("a dead entity is no agent", errors.Is(err, systems.ErrNoAgent), true)
	}, "parallel")
}

func TestStatsCountTheLastFrame(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		newAsk(g)
		g.leaves.Action("Shout", func(a bt.Agent) bt.Status { a.Signal(a.Entity(), bt.Intern("hey")); return bt.Running })
		shouters, sleepers := g.crowd(20, g.add("shouter", "", "{action: Shout}")), g.crowd(30, g.add("sleeper", "", "{semaphore: bed, max: 50, do: {action: Ask}}"))
		g.run(3)
		g.ok(errors.Join(g.ai.Pause(shouters[0]), g.ai.Pause(sleepers[0]), g.ai.Stop(shouters[1])))
		put(g, sleepers[1], Stunned{})
		put(g, g.spawn(g.ai.Tree("sleeper")), Stunned{})
		g.run(1)
		g.want("stats", g.ai.Stats(), systems.Stats{Ticked: 18, Asleep: 28, Paused: 4, Commands: 18, Permits: 30, Intents: 30})
		g.reset()
		g.want("permits and intents in a new level", []int{g.ai.Stats().Permits, g.ai.Stats().Intents}, []int{0, 0})
	})
}

func TestALiveGamesFrameAllocatesNothing(t *testing.T) {
	for _, w := range []way{{}, {workers: 1, shape: "called"}, {workers: 2, shape: "parallel"}} {
		g := newGame(t, w)
		ask, answered := newAsk(g), 0
		covers(g, slices.Repeat([]int{2}, 6)...)
		g.crowd(20, g.add("guard", spot+", got: 0", `{cooldown: [0s, 200ms], key: rest, do:
			{claim: resource(Level).Covers, permit: cover, as: $spot, by: $spot.Cover.Height, max: $spot.Cover.Seats,
				do: {action: Ask, with: {answer: $got}, bind: {n: $spot.Cover.Height}}}}`))
		frames := func() {
			for range 50 {
				err := g.ai.Update(g.step)
				for ticket, q := range ask.Started {
					err = errors.Join(err, q.Answer.Store(ticket.Entity, q.N))
				}
				waiting := g.ai.Stats().Intents
				for ticket := range ask.Waiting {
					ask.Report(ticket, bt.Success)
					answered, waiting = answered+1, waiting-1
				}
				if err != nil || waiting != 0 {
					t.Fatal(err, waiting)
				}
			}
		}
		frames()
		g.want("allocations", testing.AllocsPerRun(4, frames), 0.0)
		g.want("claims went round", answered > 1000, true)
	}
}
