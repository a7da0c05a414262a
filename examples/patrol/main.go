// Patrol is the program of the tutorial: an intruder interrupts a guard's round.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake/load"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

//go:embed patrol.bt.yaml
var source []byte

// Guard is the game's own component.
type Guard struct {
	X, Speed     int
	SeesIntruder bool
}

func addLeaves(leaves *bt.Leaves) {
	guards := bt.Write[Guard](leaves)

	leaves.Condition("SeesIntruder", func(a bt.Agent) bool { return guards.Of(a).SeesIntruder })

	leaves.Action("Shout", func(a bt.Agent) bt.Status {
		if a.Starting() {
			fmt.Println(a.Now(), "Who goes there?")
		}
		return bt.Running
	})

	goal := bt.With(struct{ X int }{})
	leaves.Action("WalkTo", func(a bt.Agent) bt.Status {
		guard := guards.Of(a)
		if guard.X == goal.Of(a).X {
			return bt.Success
		}
		guard.Speed = max(-1, min(goal.Of(a).X-guard.X, 1))
		return bt.Running
	}, goal, bt.OnEnd(func(a bt.Agent, why bt.Outcome) {
		guards.Of(a).Speed = 0
		fmt.Println(a.Now(), "walk", why, "at", guards.Of(a).X)
	}))
}

func main() {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(&world)
	addLeaves(leaves)

	store, err := load.Bytes("patrol.bt.yaml", source)
	if err != nil {
		log.Fatal(err)
	}
	ai := systems.NewBehaviorTree(leaves)
	patrol, err := ai.Add(store.Named("patrol"))
	if err != nil {
		log.Fatal(err)
	}

	guards := generic.NewMap2[Guard, bt.BehaviorTreeState](&world)
	entity := guards.NewWith(&Guard{}, new(patrol.State()))

	for second := 1; second <= 11; second++ {
		guard, _ := guards.Get(entity)
		guard.SeesIntruder = second == 3 || second == 4
		if err := ai.Update(time.Second); err != nil {
			log.Fatal(err)
		}
		guard.X += guard.Speed
	}
}
