package systems_test

import (
	"fmt"
	"log"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

type Health struct{ HP int }

// newLeaves returns a world and its leaves. Howl and Prowl run until they are
// halted, and print their start and their end.
func newLeaves() (*ecs.World, *bt.Leaves) {
	world := ecs.NewWorld()
	ecs.ComponentID[Health](&world)
	leaves := bt.NewLeaves(&world)
	for _, name := range []string{"Howl", "Prowl"} {
		leaves.Action(name, func(a bt.Agent) bt.Status {
			if a.Starting() {
				fmt.Println(name, "starts at", a.Now())
			}
			return bt.Running
		}, bt.OnEnd(func(_ bt.Agent, why bt.Outcome) { fmt.Println(name, why) }))
	}
	return &world, leaves
}

// bakeWolf bakes a tree named wolf.
func bakeWolf(source string) *blob.Tree {
	store, err := load.Bytes("wolf.bt.yaml", []byte(source))
	check(err)
	return store.Named("wolf")
}

func addWolf(ai *systems.BehaviorTree, source string) *systems.Tree {
	tree, err := ai.Add(bakeWolf(source))
	check(err)
	return tree
}

func spawn(world *ecs.World, tree *systems.Tree) ecs.Entity {
	builder := generic.NewMap2[Health, bt.BehaviorTreeState](world)
	return builder.NewWith(&Health{HP: 10}, new(tree.State()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
