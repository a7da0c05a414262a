// Hello is the smallest game: a wolf hunts until it is hurt, and then flees.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

//go:generate go tool thicket generate wolf.bt.yaml

// Health is one of the game's own components.
type Health struct{ HP int }

//thicket:leaf
func Hunt(health *Health) bt.Status {
	health.HP -= 40
	return bt.Running
}

//thicket:end Hunt
func stopHunting(why bt.Outcome) { fmt.Println("hunt", why) }

//thicket:leaf
func Flee(health *Health) bt.Status {
	fmt.Println("fleeing with", health.HP)
	return bt.Running
}

func main() {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(&world)
	RegisterLeaves(leaves)
	ai := systems.NewBehaviorTree(leaves)
	if err := ai.AddAll(Trees()); err != nil {
		log.Fatal(err)
	}

	wolves := generic.NewMap2[Health, bt.BehaviorTreeState](&world)
	wolves.NewWith(&Health{HP: 100}, new(ai.Tree("wolf").State()))
	for range 3 {
		if err := ai.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
	}
}
