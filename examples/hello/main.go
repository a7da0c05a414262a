// Hello is the smallest game: a wolf hunts until it is hurt, and then flees.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

//go:generate go run github.com/thicket/thicket/cmd/thicket bake wolf.bt.yaml -o ai.btb

//go:embed ai.btb
var baked []byte

// Health is one of the game's own components.
type Health struct{ HP int }

func main() {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(&world)
	health := bt.Write[Health](leaves)
	leaves.Action("Hunt", func(a bt.Agent) bt.Status {
		health.Of(a).HP -= 40
		return bt.Running
	}, bt.OnEnd(func(_ bt.Agent, why bt.Outcome) { fmt.Println("hunt", why) }))
	leaves.Action("Flee", func(a bt.Agent) bt.Status {
		fmt.Println("fleeing with", health.Of(a).HP)
		return bt.Running
	})

	trees, err := blob.Decode(baked)
	if err != nil {
		log.Fatal(err)
	}
	ai := systems.NewBehaviorTree(leaves)
	wolf, err := ai.Add(trees.Named("wolf"))
	if err != nil {
		log.Fatal(err)
	}

	wolves := generic.NewMap2[Health, bt.BehaviorTreeState](&world)
	wolves.NewWith(&Health{HP: 100}, new(wolf.State()))
	for range 3 {
		if err := ai.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
	}
}
