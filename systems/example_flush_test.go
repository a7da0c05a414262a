package systems_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

func ExampleBehaviorTree_Flush() {
	world, leaves := newLeaves()
	vacated := bt.NewEvent(leaves, func(_, _ ecs.Entity, place string) { fmt.Println("the", place, "is free") })
	leaves.Action("Sleep", func(bt.Agent) bt.Status { return bt.Running },
		bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { vacated.Post(a, "den") }))
	ai := systems.NewBehaviorTree(leaves)
	wolf := spawn(world, addWolf(ai, `root: {action: Sleep}`))
	check(ai.Update(time.Second))

	world.RemoveEntity(wolf) // runs the end hook, whose command waits
	check(ai.Flush())
	// Output: the den is free
}
