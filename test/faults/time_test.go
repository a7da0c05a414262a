package faults

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

// oneSecond holds trees that Do after a second, if they start in frame 1.
var oneSecond = map[string]string{
	"wait":     "{sequence: [{wait: 1s}, {action: Do}]}",
	"delay":    "{delay: 1s, do: {action: Do}}",
	"timeout":  "{selector: [{timeout: 1s, do: {wait: 1h}}, {action: Do}]}",
	"timer":    "{sequence: [{timer: 1s, do: {always: running}}, {action: Do}]}",
	"cooldown": "{cooldown: 1s, do: {selector: [{limit: 1, do: {always: success}}, {action: Do}]}}",
	"keyed":    "{cooldown: [1s, 1s], key: rest, do: {selector: [{limit: 1, do: {always: success}}, {action: Do}]}}",
	"service":  "{service: {selector: [{limit: 1, do: {always: success}}, {action: Do}]}, every: 1s, do: {wait: 1h}}",
	"every":    "{selector: [{guard: {check: now() > 150ms}, every: 1s, do: {action: Do}}, {always: success}]}",
}

// timers spawns an agent for each of oneSecond and one with such a body, and returns a check of when they are done.
func timers(g *game) (all []ecs.Entity, wantDoneIn func(frame int)) {
	g.leaves.Hook("Done", func(a bt.Agent) { g.note(a, "do") })
	g.addAsIs("{machine: egg, states: {new: {duration: 1s, next: hatched}, hatched: {enter: Done}}}")
	egg := g.embody(g.one("", "{wait: 1h}"), "egg")
	names, all := map[ecs.Entity]string{}, []ecs.Entity{egg}
	for _, name := range slices.Sorted(maps.Keys(oneSecond)) {
		e := g.one("", oneSecond[name])
		names[e], all = name, append(all, e)
	}
	return all, func(frame int) {
		g.Helper()
		g.run(frame - g.frame)
		for e, name := range names {
			g.want(name+" is done in", g.frames(e, "do"), []int{frame})
		}
		// A body's first update counts, while a timer starts in its first tick.
		if hatched := g.frames(egg, "do"); len(hatched) != 1 || hatched[0] != frame-1 {
			g.Errorf("the body is done in %v, want %d", hatched, frame-1)
		}
	}
}

// stuns are the ways to make an agent's time stand still.
var stuns = map[string]func(g *game, e ecs.Entity, on bool){
	"Pause": func(g *game, e ecs.Entity, on bool) {
		g.ok(map[bool]func(ecs.Entity) error{true: g.ai.Pause, false: g.ai.Resume}[on](e))
	},
	"Filter": func(g *game, e ecs.Entity, on bool) {
		map[bool]func(ecs.Entity, ...ecs.ID){true: g.world.Add, false: g.world.Remove}[on](e, ecs.ComponentID[Stunned](g.world))
	},
	"SetTimeScale": func(g *game, e ecs.Entity, on bool) {
		g.ok(g.ai.SetTimeScale(e, map[bool]float64{true: 0, false: 1}[on]))
	},
}

func TestTimersStandStillInAStun(t *testing.T) {
	for name, stun := range stuns {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(g *game) {
				all, wantDoneIn := timers(g)
				for _, on := range []bool{true, false} {
					g.run(4)
					for _, e := range all {
						stun(g, e, on)
					}
				}
				wantDoneIn(11 + 4)
			})
		})
	}
}

func TestDeltaAndElapsedLeaveOutAStun(t *testing.T) {
	for name, stun := range stuns {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(g *game) {
				var walked, longest, elapsed time.Duration
				g.leaves.Action("Walk", func(a bt.Agent) bt.Status {
					walked, longest, elapsed = walked+a.Delta(), max(longest, a.Delta()), a.Elapsed()
					return bt.Running
				}, bt.Timed())
				e := g.one("", "{action: Walk}")
				g.run(2)
				stun(g, e, true)
				g.run(5)
				stun(g, e, false)
				g.run(2)
				g.want("walked, longest step, elapsed", []time.Duration{walked, longest, elapsed}, []time.Duration{4 * g.step, g.step, 3 * g.step})
			})
		})
	}
}

func TestASignalAndARememberedPlaceDoNotAgeInAPause(t *testing.T) {
	everyWay(t, func(g *game) {
		listener := g.one("", "{on_signal: noise, within: 200ms, do: {action: Do}}")
		worker := g.one("", `{reactive_selector: [
			{on_signal: noise, do: {wait: 100ms}},
			{resumable: 500ms, do: {sequence: [{action: Do}, {action: Hold}]}}]}`)
		g.run(1)
		g.ok(g.ai.Signal(worker, bt.Intern("noise")))
		g.run(1)
		g.ok(g.ai.Signal(listener, bt.Intern("noise")))
		for _, on := range []bool{true, false} {
			stuns["Pause"](g, listener, on)
			stuns["Pause"](g, worker, on)
			g.run(8)
		}
		g.want("the listener", g.story(listener), "do")
		g.want("the worker", g.story(worker), "do, start, end, start")
	})
}

func TestATimeScaleAppliesToTimersThatRun(t *testing.T) {
	for scale, frame := range map[float64]int{0.5: 3 + 16, 2: 3 + 4} {
		t.Run(fmt.Sprint(scale), func(t *testing.T) {
			everyWay(t, func(g *game) {
				e, egg := g.one("", oneSecond["wait"]), g.one("", oneSecond["keyed"])
				g.addAsIs("{machine: egg, states: {new: {duration: 1100ms, next: hatched}, hatched: {enter: Enter}}}")
				g.embody(egg, "egg")
				g.run(3)
				g.ok(g.ai.SetTimeScale(e, scale))
				g.ok(g.ai.SetTimeScale(egg, scale))
				g.run(frame - 3)
				g.want("wait, cooldown, body", [][]int{g.frames(e, "do"), g.frames(egg, "do"), g.frames(egg, "enter")}, [][]int{{frame}, {frame}, {frame}})
				g.want("the clock", g.ai.Now(), time.Duration(frame)*g.step)
			})
		})
	}
}

func TestAFrozenAgentStillTicksAndKeepsItsScaleInAnotherTree(t *testing.T) {
	everyWay(t, func(g *game) {
		e := g.one("", "{action: Do}")
		g.refuses(g.ai.SetTimeScale(e, -1), "time scale")
		g.ok(g.ai.SetTimeScale(e, 0))
		g.run(3)
		g.ok(g.ai.SetTree(e, g.add("waiter", "", "{sequence: [{wait: 1ms}, {action: Hold}]}")))
		g.run(3)
		g.want("story", g.story(e), "do, do, do")
	})
}

func TestASecondTakesAsManyStepsAsItIsDividedInto(t *testing.T) {
	for _, rate := range []int{30, 60, 144} {
		t.Run(fmt.Sprint(rate), func(t *testing.T) {
			everyCalmWay(t, func(g *game) {
				g.step = time.Second / time.Duration(rate)
				_, wantDoneIn := timers(g)
				slow := g.one("", oneSecond["wait"])
				g.ok(g.ai.SetTimeScale(slow, 0.5))
				wantDoneIn(1 + rate)
				g.run(rate)
				g.want("a slowed wait is done in", g.frames(slow, "do"), []int{1 + 2*rate})
				g.want("the clock", g.ai.Now(), time.Duration(g.frame)*g.step)
			})
		})
	}
}

func TestAKeptPassEndsWhenTheChildFinishes(t *testing.T) {
	for _, result := range []string{"success", "failure"} {
		t.Run(result, func(t *testing.T) {
			everyWay(t, func(g *game) {
				e := g.one("hp: 1", "{guard: {check: $hp < 5}, every: 2s, do: {sequence: [{action: Do}, {set: {hp: 9}}, {always: "+result+"}]}}")
				g.run(5)
				g.want("potions", g.story(e), "do")
			})
		})
	}
}

func TestChangingRatesStarvesNobody(t *testing.T) {
	everyWay(t, func(g *game) {
		all := g.crowd(13, g.add("mob", "", "{action: Do}"))
		for frame := range 24 {
			for _, e := range all {
				g.ok(g.ai.SetRate(e, []int{4, 6, 3}[frame%3]))
			}
			g.run(1)
		}
		for _, e := range all {
			ticks := slices.Concat([]int{0}, g.frames(e, "do"), []int{g.frame})
			for i := range ticks[1:] {
				if ticks[i+1]-ticks[i] > 6 {
					g.Fatalf("%v ticked in %v, want no gap above 6", e, ticks)
				}
			}
		}
	}, "handover") // which deals the agent a turn in its new world
}

func TestARateHidesNoSignal(t *testing.T) {
	everyWay(t, func(g *game) {
		all := g.crowd(8, g.add("mob", "", "{on_signal: call, within: 200ms, do: {action: Do}}"))
		for _, e := range all {
			g.ok(g.ai.SetRate(e, 8))
		}
		for range 2 { // before the first tick, too
			g.run(1)
			for _, e := range all {
				g.ok(g.ai.Signal(e, bt.Intern("call")))
			}
			g.run(10)
		}
		g.want("calls that were heard", g.count("do"), 16)
	})
}

func TestARateHidesNoStateOfTheBody(t *testing.T) {
	for name, later := range map[string]int{"the same rate": 8, "another rate": 5, "no rate": 1} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(g *game) {
				g.addAsIs("{machine: body, states: {idle: {}, hurt: {duration: 200ms, next: idle}}}")
				all := g.crowd(8, g.add("mob", "", "{sequence: [{in_state: hurt}, {action: Hold}]}"))
				for _, e := range all {
					g.ok(g.ai.SetRate(g.embody(e, "body"), 8))
				}
				g.run(8)
				for _, e := range all {
					_, err := g.bodies.Request(e, bt.Intern("hurt"), false)
					g.ok(err)
				}
				g.run(3)
				for _, e := range all {
					g.ok(g.ai.SetRate(e, later))
				}
				g.run(8)
				g.want("agents that noticed", g.count("start"), 8)
			})
		})
	}
}

func TestARateHidesNoStateThatBeginsRightAfterATick(t *testing.T) {
	everyWay(t, func(g *game) {
		g.addAsIs("{machine: body, states: {idle: {}, hurt: {duration: 200ms, next: idle}}}")
		all := g.crowd(8, g.add("mob", "", "{sequence: [{in_state: hurt}, {action: Do}]}"))
		for _, e := range all {
			g.ok(g.ai.SetRate(g.embody(e, "body"), 8))
		}
		g.ok(g.ai.Update(g.step))
		for _, e := range all {
			_, err := g.bodies.Request(e, bt.Intern("hurt"), false)
			g.ok(err)
		}
		g.ok(g.bodies.Update(g.step))
		g.run(20)
		g.want("how often it was noticed", g.count("do"), 8)
	}, "handover")
}

func TestARateHidesNoStateAcrossAPatchOfTheMachine(t *testing.T) {
	g := newGame(t, way{})
	g.addAsIs("{machine: body, states: {hurt: {duration: 200ms, next: idle}, idle: {}}}")
	for _, e := range g.crowd(8, g.add("mob", "", "{sequence: [{in_state: hurt}, {action: Hold}]}")) {
		g.ok(g.ai.SetRate(g.embody(e, "body"), 8))
	}
	g.run(3)
	g.patch(g.bake("{machine: body, states: {idle: {}, asleep: {}, hurt: {}}}"))
	g.run(8)
	g.want("agents that noticed", g.count("start"), 8)
}

func TestAMomentMovesToTheClockOfTheNewWorld(t *testing.T) {
	const vars, wait = "until: 0s, left: 5s, bell: {default: 0s, scope: shared}", "{reactive_selector: [{guard: {check: now() >= $until}, do: {action: Hold}}, {wait: 1h}]}"
	for name, set := range map[string]string{
		"set":                 "{set: {until: now() + 1s}}",
		"copied":              "{sequence: [{set: {left: now()}}, {set: {until: $left + 1s, left: 5s}}]}",
		"a shared one":        "{sequence: [{run: '\"ring\"'}, {set: {until: $bell}}]}",
		"given by a callee":   "{run: '\"plan\"', with: {deadline: $until}}",
		"set in another tree": "{always: success}",
	} {
		t.Run(name, func(t *testing.T) {
			everyCalmWay(t, func(west *game) {
				east := west.twin()
				for _, g := range []*game{west, east} {
					g.addAsIs("{name: plan, params: {deadline: {type: duration, out: true}}, root: {set: {deadline: now() + 1s}}}",
						"{name: ring, vars: {bell: {default: 0s, scope: shared}}, root: {set: {bell: now() + 1s}}}",
						"{name: first, vars: {until: 0s}, root: {set: {until: now() + 1s}}}")
					g.add("mob", vars, "{sequence: ["+set+", "+wait+"]}")
				}
				e := west.spawn(west.ai.Tree("mob"))
				if name == "set in another tree" {
					if west.shape == "called" {
						return // a callee's variables are its own
					}
					west.ok(west.ai.SetTree(e, west.ai.Tree("first")))
					west.run(1)
					west.ok(west.ai.SetTree(e, west.ai.Tree("mob")))
				}
				west.run(4 - west.frame)
				east.run(50)
				arrival := east.world.NewEntity()
				east.ok(east.ai.Import(arrival, west.export(e)))
				east.run(8)
				east.want("the time is up in", east.frames(arrival, "start"), []int{57})
			}, "workers1", "workers2")
		})
	}
}

func TestReadingChangesNothing(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		play := func(g *game, read func(ecs.Entity)) (string, []byte) {
			g.leaves.Action("Walk", func(a bt.Agent) bt.Status {
				g.note(a, "%v %d", a.Delta(), a.Rand().IntN(100))
				return bt.Success
			}, bt.Timed())
			tree := g.add("mob", "gold: 1", "{sequence: [{action: Walk}, {wait: [100ms, 400ms]}]}")
			late, slow := put(g, g.spawn(tree), Stunned{}), g.spawn(tree)
			g.ok(g.ai.SetRate(slow, 3))
			for frame := range 14 {
				if frame == 5 {
					stuns["Filter"](g, late, false)
				}
				read(late)
				read(slow)
				g.run(1)
			}
			return g.story(late) + g.story(slow), g.save()
		}
		story, saved := play(g.twin(), func(ecs.Entity) {})
		readStory, readSaved := play(g, func(e ecs.Entity) {
			g.save()
			g.export(e)
			g.snapshot()
			g.inspect(e)
			g.ai.Stats()
			_, _ = bt.NewVar[int](g.leaves, "gold").Load(e) // a callee's is not there before the call
			_, err := g.ai.Watch(e, 1)
			g.ok(err)
		})
		g.want("story", readStory, story)
		g.want("save", readSaved, saved)
	})
}
