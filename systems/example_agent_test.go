package systems_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// An agent's time stands still during a pause, so its delay goes on where it was.
func ExampleBehaviorTree_Pause() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	wolf := spawn(world, addWolf(ai, `root: {delay: 5s, do: {action: Howl}}`))

	check(ai.Update(time.Second))
	check(ai.Pause(wolf))
	check(ai.Update(time.Minute))
	check(ai.Resume(wolf))
	for range 5 {
		check(ai.Update(time.Second))
	}
	check(ai.Stop(wolf))
	// Output:
	// Howl starts at 1m6s
	// Howl halted
}

func ExampleBehaviorTree_RunOnce() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	errand := addWolf(ai, `root: {timeout: 2s, do: {action: Prowl}}`)
	states := generic.NewMap1[bt.BehaviorTreeState](world)
	wolf := states.New()

	check(ai.RunOnce(wolf, errand))
	for !states.Get(wolf).Stopped() {
		check(ai.Update(time.Second))
	}
	fmt.Println(states.Get(wolf).Status())
	// Output:
	// Prowl starts at 1s
	// Prowl halted
	// failure
}

func ExampleBehaviorTree_Signal() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	wolf := spawn(world, addWolf(ai, `root: {sequence: [{wait_for: moon}, {action: Howl}]}`))

	check(ai.Update(time.Hour))
	check(ai.Signal(wolf, bt.Intern("moon")))
	check(ai.Update(time.Second))
	// Output: Howl starts at 1h0m1s
}

func ExampleBehaviorTree_SetRate() {
	world, leaves := newLeaves()
	leaves.Action("Graze", func(a bt.Agent) bt.Status {
		fmt.Println(a.Now(), a.Delta())
		return bt.Running
	}, bt.Timed())
	ai := systems.NewBehaviorTree(leaves)
	far := spawn(world, addWolf(ai, `root: {action: Graze}`))

	check(ai.SetRate(far, 4))
	for range 8 {
		check(ai.Update(time.Second))
	}
	// Output:
	// 4s 4s
	// 8s 4s
}

func ExampleFilter() {
	type Frozen struct{}
	world, leaves := newLeaves()

	frozen := ecs.ComponentID[Frozen](world)
	thawed := ecs.All().Without(frozen)
	ai := systems.NewBehaviorTree(leaves, systems.Filter(&thawed))

	wolf := spawn(world, addWolf(ai, `root: {action: Howl}`))
	world.Add(wolf, frozen)
	check(ai.Update(time.Second))
	world.Remove(wolf, frozen)
	check(ai.Update(time.Second))
	// Output: Howl starts at 2s
}

// Removing an entity runs its end hooks, with nothing to register.
func Example_removal() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	wolf := spawn(world, addWolf(ai, `root: {action: Howl}`))
	check(ai.Update(time.Second))
	world.RemoveEntity(wolf)
	// Output:
	// Howl starts at 1s
	// Howl halted
}
