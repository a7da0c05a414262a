package ecs_test

import (
	"log"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake/load"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

type Health struct{ HP int }

// newLeaves returns a world that knows the component Health, and its leaves.
func newLeaves() (*ecs.World, *bt.Leaves) {
	world := ecs.NewWorld()
	ecs.ComponentID[Health](&world)
	return &world, bt.NewLeaves(&world)
}

// start makes a system for one tree, and an agent for each amount of health.
func start(world *ecs.World, leaves *bt.Leaves, source string, hps ...int) (ai *systems.BehaviorTree, agents []ecs.Entity) {
	ai = systems.NewBehaviorTree(leaves)
	return ai, populate(world, ai, source, hps...)
}

// populate is start for a system that exists.
func populate(world *ecs.World, ai *systems.BehaviorTree, source string, hps ...int) (agents []ecs.Entity) {
	store, err := load.Bytes("wolf.bt.yaml", []byte(source))
	check(err)
	tree, err := ai.Add(store.Named("wolf"))
	check(err)
	builder := generic.NewMap3[Health, bt.BehaviorTreeState, bt.Brain](world)
	for _, hp := range hps {
		agents = append(agents, builder.NewWith(&Health{hp}, new(tree.State()), &bt.Brain{}))
	}
	return agents
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
