package faults

import (
	"testing"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

type question struct {
	N      int
	Answer bt.Var[int]
}

// request is a run of the intent Ask.
type request struct {
	question
	ticket bt.Ticket
}

// askOnce notes the answer that it gets.
const askOnce = "{sequence: [{action: Ask, with: {answer: $got}}, {action: Hold, with: {n: $got}}]}"

func newAsk(g *game) bt.Intent[question] { return bt.NewIntent(g.leaves, "Ask", question{}) }

func collect(runs func(func(bt.Ticket, question) bool)) (all []request) {
	for ticket, q := range runs {
		all = append(all, request{q, ticket})
	}
	return all
}

func numbers(all []request) (ns []int) {
	for _, r := range all {
		ns = append(ns, r.N)
	}
	return ns
}

// take wants a number of new runs.
func take(g *game, ask bt.Intent[question], runs int) []request {
	g.Helper()
	all := collect(ask.Started)
	if len(all) != runs {
		g.Fatalf("%d runs have started, want %d", len(all), runs)
	}
	return all
}

// answer does as the manual says, and returns whether the value and the report were taken.
func (r request) answer(ask bt.Intent[question], n int) [2]bool {
	return [2]bool{r.Answer.Store(r.ticket.Entity, n) == nil, ask.Report(r.ticket, bt.Success)}
}

var accepted, refused = [2]bool{true, true}, [2]bool{}

func TestAnAnswerFollowsItsRun(t *testing.T) {
	everyWay(t, func(g *game) {
		ask, e := newAsk(g), g.one("got: 0", askOnce)
		g.run(1)
		r := take(g, ask, 1)[0]
		g.run(3)
		take(g, ask, 0)
		g.want("the answer", r.answer(ask, 7), accepted)
		g.want("a second answer", r.answer(ask, 8), refused)
		g.run(1)
		g.want("story", g.story(e), "start 7")
	})
}

func TestALateAnswerIsRefused(t *testing.T) {
	for name, end := range map[string]func(*game, ecs.Entity){
		"a timeout": func(g *game, _ ecs.Entity) { g.run(5) },
		"Restart":   func(g *game, e ecs.Entity) { g.ok(g.ai.Restart(e)) },
		"an errand": func(g *game, e ecs.Entity) {
			g.ok(g.ai.SetTree(e, g.add("errand", "", "{wait: 1h}")))
			g.ok(g.ai.SetTree(e, g.ai.Tree("mob")))
		},
		"a new level": func(g *game, _ ecs.Entity) { g.reset(); g.spawn(g.ai.Tree("mob")) },
	} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(g *game) {
				ask, e := newAsk(g), g.spawn(g.add("mob", "got: 0", "{timeout: 500ms, do: "+askOnce+"}"))
				g.run(1)
				stale := take(g, ask, 1)[0]
				end(g, e)
				g.run(1)
				fresh := take(g, ask, 1)[0]
				g.ok(fresh.Answer.Store(e, 2))
				g.want("the stale answer", stale.answer(ask, 1), refused)
				ask.Report(fresh.ticket, bt.Success)
				g.run(1)
				g.want("story", g.story(e), "start 2")
			})
		})
	}
}

func TestAnAnswerLandsInItsOwnCall(t *testing.T) {
	everyWay(t, func(g *game) {
		ask := newAsk(g)
		g.add("job", "got: 0", askOnce)
		e := g.one("got: 0", `{parallel: [{run: '"job"'}, {run: '"job"'}, `+askOnce+`]}`)
		g.run(1)
		for i, r := range take(g, ask, 3) {
			g.run(1)
			g.want("the answer", r.answer(ask, i+1), accepted)
		}
		g.run(1)
		g.want("story", g.story(e), "start 1, start 2, start 3")
	})
}

func TestRequestsAreOfferedAgainAfterACrash(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		ask, e := newAsk(g), g.one("got: 0", askOnce)
		g.run(1)
		_, ticket, _ := ask.Take(get[bt.Brain](g, e))
		for _, offers := range []int{0, 1} {
			next := g.twin()
			ask = newAsk(next)
			next.one("got: 0", askOnce)
			next.restore(g.save(), []systems.LoadOption{systems.KeepTaken()}[offers:]...)
			take(next, ask, offers)
			r := collect(ask.Waiting)[0]
			g.want("ticket", r.ticket, ticket)
			g.want("the answer", r.answer(ask, 7), accepted)
			next.run(1)
			g.want("story", next.story(e), "start 7")
		}
	})
}

func TestStartedGivesEachRunOnceAndWaitingUntilItsReport(t *testing.T) {
	everyWay(t, func(g *game) {
		ask := newAsk(g)
		all := g.crowd(5, g.add("mob", "", "{sequence: [{action: Ask, bind: {n: Mob.HP}}, {wait: 1h}]}"))
		for i, e := range all {
			get[Mob](g, e).HP = i + 1
		}
		put(g, all[0], g.step) // so that the query has it last
		g.run(1)
		for range ask.Started {
			break
		}
		g.run(1)
		g.want("started", numbers(collect(ask.Started)), []int{2, 3, 4, 5})
		g.run(1)
		take(g, ask, 0)
		for ticket, q := range ask.Waiting {
			if q.N == 2 {
				g.want("a report in the loop", ask.Report(ticket, bt.Failure), true)
				g.world.RemoveEntity(all[2])
				g.ok(g.ai.Stop(all[3]))
			}
		}
		g.want("waiting", numbers(collect(ask.Waiting)), []int{1, 5})
		g.run(2)
		g.want("started anew", numbers(collect(ask.Started)), []int{2})
		g.want("Stats.Intents", g.ai.Stats().Intents, 3)
		g.reset()
		g.want("waiting in a new level", len(collect(ask.Waiting)), 0)
	})
}

func TestStartedAndTakeShareTheirRuns(t *testing.T) {
	everyWay(t, func(g *game) {
		ask := newAsk(g)
		e := g.one("", "{parallel: [{action: Ask, with: {n: 1}}, {action: Ask, with: {n: 2}}, {action: Ask, with: {n: 3}}]}")
		g.run(2)
		first, _, _ := ask.Take(get[bt.Brain](g, e))
		g.want("taken", first.N, 1)
		g.want("started", numbers(collect(ask.Started)), []int{2, 3})
		_, _, more := ask.Take(get[bt.Brain](g, e))
		g.want("more to take", more, false)
		g.run(1)
		g.want("waiting", numbers(collect(ask.Waiting)), []int{1, 2, 3})
	})
}

func TestARollbackBringsBackWhatHadNotBeenTaken(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		ask := newAsk(g)
		g.one("got: 0", askOnce)
		g.run(1)
		snapshot := g.snapshot()
		for range 2 {
			g.want("the answer", take(g, ask, 1)[0].answer(ask, 7), accepted)
			g.run(1)
			g.want("waiting", len(collect(ask.Waiting)), 0)
			g.ok(g.ai.Rollback(snapshot))
		}
	})
}

func TestAnIntentThatAPatchBringsIsFound(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		g.crowd(70, g.add("mob", "", "{always: success}"))
		g.run(1)
		ask := newAsk(g)
		g.patch(g.define("mob", "got: 0", askOnce))
		g.run(1)
		take(g, ask, 70)
	})
}
