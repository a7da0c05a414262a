package main

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	thicket "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"

	"example.com/game/gear"
)

var seasons = []string{"warm", "cold"}

func say(words ...any) { fmt.Println(words...) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func main() {
	world := newWorld()
	l, g := thicket.NewLeaves(world), &Game{}
	thicket.Enum[Season](l, seasons...)
	thicket.Alias[Box[int]](l, "Ends")
	thicket.NewSignal[float64](l, "noise")
	thicket.NewVar[time.Duration](l, "rest")
	l.Condition("ByHand", func(thicket.Agent) bool { return true })
	g.intents = RegisterLeaves(l, g, rules{bonus: 1})
	ecs.AddResource(world, &Weather{Season: Winter})
	list := must(os.Create("runtime.json"))
	must(0, l.WriteList(list))
	must(0, list.Close())

	ai := systems.NewBehaviorTree(l)
	bodies := systems.NewBodies(ai)
	body := must(bodies.Add(Trees().Machine("body")))
	trees := map[string]*systems.Tree{}
	for _, tree := range Trees().Trees() {
		trees[tree.Name()] = must(ai.Add(tree))
	}
	e := world.NewEntity()
	hp, ends, brain := func() *Health { return get[Health](world, e) }, func() int { return get[Box[int]](world, e).Value }, func() *thicket.Brain { return get[thicket.Brain](world, e) }
	add(world, e, Health{HP: 10})
	add(world, e, Pos{})
	add(world, e, Senses{Enemy: e, Mood: Angry})
	add(world, e, gear.Gear{Weapon: gear.Sword})
	add(world, e, gear.Armor{Points: 2})
	add(world, e, Box[int]{})
	add(world, e, thicket.Brain{})
	add(world, e, body.Body())
	add(world, e, trees["wolf"].State())
	for range 3 {
		must(0, ai.Update(time.Second))
		must(0, bodies.Update(time.Second))
		if _, ticket, ok := g.intents.MoveTo.Of(brain()); ok {
			g.intents.MoveTo.Report(ticket, thicket.Success)
		}
	}
	say("health", hp().HP, "ends", ends())

	g.quiet = true
	*get[thicket.BehaviorTreeState](world, e) = trees["busy"].State()
	before := ends()
	say("allocations", testing.AllocsPerRun(19, func() { must(0, ai.Update(time.Second)) }), "ends", ends()-before)
}
