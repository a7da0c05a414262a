// Ark is a small game on the Ark ECS: wolves hunt until they are hurt, and then
// flee. One of them is frozen, and the game removes another.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
	"github.com/thicket/thicket/blob"
)

//go:generate go run github.com/thicket/thicket/cmd/thicket bake wolf.bt.yaml -o ai.btb

//go:embed ai.btb
var baked []byte

// Health is one of the game's own components.
type Health struct{ HP int }

// Frozen keeps a wolf from thinking.
type Frozen struct{}

func main() {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(world)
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
	thawed := ecs.NewFilter0(world).Without(ecs.C[Frozen]())
	ai := systems.NewBehaviorTree(leaves, systems.Filter(thawed))
	ai.Observer().Register(world)
	wolf, err := ai.Add(trees.Named("wolf"))
	if err != nil {
		log.Fatal(err)
	}

	wolves := ecs.NewMap2[Health, bt.BehaviorTreeState](world)
	wolves.NewEntity(&Health{HP: 100}, new(wolf.State()))
	giant := wolves.NewEntity(&Health{HP: 1000}, new(wolf.State()))
	frozen := wolves.NewEntity(&Health{HP: 10}, new(wolf.State()))
	ecs.NewMap[Frozen](world).Add(frozen, &Frozen{})
	for range 3 {
		if err := ai.Update(time.Second / 60); err != nil {
			log.Fatal(err)
		}
	}
	world.RemoveEntity(giant) // the observer ends its hunt
}
