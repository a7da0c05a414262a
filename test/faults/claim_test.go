package faults

import (
	"fmt"
	"strings"
	"testing"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

type (
	Level struct {
		Covers []ecs.Entity
		Jobs   []int
	}
	Cover struct{ Height, Seats int }
)

// hide claims the highest cover, and notes its height.
const (
	spot = "spot: {type: entity}"
	hide = `{claim: resource(Level).Covers, permit: cover, as: $spot, where: $spot.Cover.Height > 1, by: $spot.Cover.Height,
		max: $spot.Cover.Seats, do: {finally: {action: Do, bind: {n: $spot.Cover.Height}}, do: {action: Hold, bind: {n: $spot.Cover.Height}}}}`
)

// covers gives the level one for each height from 1 on.
func covers(g *game, seats ...int) (all []ecs.Entity) {
	for i, n := range seats {
		all = append(all, put(g, g.world.NewEntity(), Cover{Height: i + 1, Seats: n}))
	}
	ecs.AddResource(g.world, &Level{Covers: all})
	return all
}

func (g *game) stories(all []ecs.Entity) (stories []string) {
	for _, e := range all {
		stories = append(stories, g.story(e))
	}
	return stories
}

func TestGuardsSettleOnTheirCoverInOneFrame(t *testing.T) {
	everyWay(t, func(g *game) {
		covers(g, 9, 1, 0, 2, 1)
		all := g.crowd(5, g.add("guard", spot, hide))
		for range 3 {
			g.run(1)
			g.want("stories", g.stories(all), []string{"start 5", "start 4", "start 4", "start 2", ""})
			g.want("permits", g.ai.Stats().Permits, 4)
		}
	})
}

func TestAClaimEndsWithItsHolder(t *testing.T) {
	for name, end := range map[string]func(*game, ecs.Entity){
		"Stop": func(g *game, e ecs.Entity) { g.ok(g.ai.Stop(e)) }, "RemoveEntity": removals["RemoveEntity"],
		"SetTree": func(g *game, e ecs.Entity) { g.ok(g.ai.SetTree(e, g.add("idle", "", "{wait: 1h}"))) },
	} {
		t.Run(name, func(t *testing.T) {
			everyWay(t, func(g *game) {
				points := covers(g, 1, 1)
				all := g.crowd(2, g.add("guard", spot, hide))
				g.run(2)
				g.ok(bt.NewVar[ecs.Entity](g.leaves, "spot").Store(all[0], points[0]))
				g.shake()
				end(g, all[0])
				g.run(1)
				g.want("stories", g.stories(all), []string{"start 2, end 2, do 2", "start 2"})
			})
		})
	}
}

func TestAClaimFailsWhenItsElementDies(t *testing.T) {
	everyWay(t, func(g *game) {
		points, ask := covers(g, 1, 1), newAsk(g)
		e := g.one(spot, "{selector: [{claim: resource(Level).Covers, permit: cover, as: $spot, do: {action: Ask}}, {action: Hold}]}")
		g.run(3)
		g.world.RemoveEntity(points[0])
		g.run(1)
		g.want("story", g.story(e), "start")
		g.want("permits and intents", []int{g.ai.Stats().Permits, len(collect(ask.Waiting))}, []int{0, 0})
	})
}

func TestAClaimAndASemaphoreShareTheirPermits(t *testing.T) {
	everyWay(t, func(g *game) {
		ecs.AddResource(g.world, &Level{Jobs: []int{1, 2, 3}})
		g.one("", "{semaphore: job, per: Mob.HP + 1, do: {wait: 1h}}")
		all := g.crowd(3, g.add("worker", "job: 0", "{claim: resource(Level).Jobs, permit: job, as: $job, do: {action: Hold, with: {n: $job}}}"))
		g.run(2)
		g.want("stories", g.stories(all), []string{"start 2", "start 3", ""})
	})
}

func TestAClaimFollowsItsElementToAnotherWorld(t *testing.T) {
	everyCalmWay(t, func(west *game) {
		east := west.twin()
		covers(west, 1, 1)
		points := covers(east, 1, 1, 1)
		e, local := west.one(spot, hide), east.one(spot, hide)
		west.run(1)
		arrival := east.world.NewEntity()
		east.ok(east.ai.Import(arrival, west.export(e), remapTo(points[2])))
		east.run(1)
		east.want("the local and the arrival", east.stories([]ecs.Entity{local, arrival}), []string{"start 2", ""})
	})
}

func TestTheDebuggerSaysWhyANodeRefuses(t *testing.T) {
	everyCalmWay(t, func(g *game) {
		point := fmt.Sprint("entity ", covers(g, 1, 1)[1].ID())
		all := g.crowd(2, g.add("guard", spot, `{selector: [
			{limit: 1, count: starts, do: {always: failure}},
			{cooldown: [2s, 2s], key: shout, from: start, do: {always: failure}},
			{retry: [3, 3], same_tick: true, do: {always: failure}}, `+hide+`]}`))
		g.run(1)
		var text strings.Builder
		for _, e := range all {
			recording, err := g.ai.Watch(e, 1)
			g.ok(err)
			g.run(1)
			text.WriteString(recording.String())
		}
		for _, reason := range []string{
			"$spot is " + point, "cover for " + point, "no element that fits has a permit of cover free", "1 of 1 used", "1.8s left", "3 of 3 attempts failed",
		} {
			if !strings.Contains(text.String(), reason) {
				g.Errorf("%q is missing from\n%s", reason, &text)
			}
		}
	})
}
