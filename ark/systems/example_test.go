package systems_test

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
	"github.com/thicket/thicket/bake/load"
)

func ExampleFilter() {
	type Health struct{ HP int }
	type Frozen struct{}
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(world)
	health := bt.Read[Health](leaves)
	leaves.Action("Hunt", func(a bt.Agent) bt.Status {
		fmt.Println("hunting with", health.Of(a).HP)
		return bt.Running
	})
	trees, err := load.Bytes("wolf.bt.yaml", []byte("root: {action: Hunt}"))
	if err != nil {
		log.Fatal(err)
	}

	thawed := ecs.NewFilter0(world).Without(ecs.C[Frozen]())
	ai := systems.NewBehaviorTree(leaves, systems.Filter(thawed))
	wolf, err := ai.Add(trees.Named("wolf"))
	if err != nil {
		log.Fatal(err)
	}

	wolves := ecs.NewMap2[Health, bt.BehaviorTreeState](world)
	wolves.NewEntity(&Health{HP: 100}, new(wolf.State()))
	frozen := wolves.NewEntity(&Health{HP: 10}, new(wolf.State()))
	ecs.NewMap[Frozen](world).Add(frozen, &Frozen{})
	if err := ai.Update(time.Second / 60); err != nil {
		log.Fatal(err)
	}
	// Output: hunting with 100
}
