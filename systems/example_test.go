package systems_test

import (
	"errors"
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake/load"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

func Example() {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(&world)
	howls := 0
	leaves.Action("Howl", func(bt.Agent) bt.Status {
		howls++
		return bt.Success
	})

	store, err := load.Bytes("wolf.bt.yaml", []byte(`root: {cooldown: 2s, do: {action: Howl}}`))
	check(err)
	ai := systems.NewBehaviorTree(leaves, systems.Seed(1))
	wolf, err := ai.Add(store.Named("wolf"))
	check(err)

	states := generic.NewMap1[bt.BehaviorTreeState](&world)
	query := states.NewBatchQ(1000)
	for query.Next() {
		*query.Get() = wolf.State()
	}
	for range 3 {
		check(ai.Update(time.Second))
	}
	fmt.Println(howls, "howls")
	// Output: 2000 howls
}

// By default each agent sees what those before it did. With Workers, many test a
// condition before any of them acts on it.
func ExampleInOrder() {
	for _, options := range [][]systems.Option{nil, {systems.InOrder()}, {systems.Workers(1)}} {
		world, leaves := newLeaves()
		meals := 1
		leaves.Condition("HasFood", func(bt.Agent) bool { return meals > 0 })
		leaves.Action("Eat", func(bt.Agent) bt.Status { meals--; return bt.Success })

		ai := systems.NewBehaviorTree(leaves, options...)
		tree := addWolf(ai, `root: {sequence: [{condition: HasFood}, {action: Eat}]}`)
		for range 3 {
			spawn(world, tree)
		}
		check(ai.Update(time.Second))
		fmt.Println(meals, "meals left")
	}
	// Output:
	// 0 meals left
	// 0 meals left
	// -2 meals left
}

func ExampleFault() {
	world, leaves := newLeaves()
	leaves.Action("Leap", func(bt.Agent) bt.Status { panic("no legs") })
	ai := systems.NewBehaviorTree(leaves)
	spawn(world, addWolf(ai, `root: {selector: [{action: Leap}, {action: Prowl}]}`))

	err := ai.Update(time.Second)
	if fault, ok := errors.AsType[*systems.Fault](err); ok {
		fmt.Println(fault.Tree, fault.Node, fault.Entity.ID(), fault.Err)
	}
	// Output:
	// Prowl starts at 1s
	// wolf 1 1 panic: no legs
}

func ExampleBehaviorTree_Watch() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	wolf := spawn(world, addWolf(ai, `
root:
  reactive_selector:
    - {guard: {check: Health.HP < 5}, do: {action: Howl}}
    - wait: 3s
`))

	recording, err := ai.Watch(wolf, 60)
	check(err)
	check(ai.Update(time.Second))
	fmt.Print(recording)
	// Output:
	// frame 1 at 1s
	//   reactive_selector: running
	//     guard: failure
	//       check: failure (Health.HP is 10)
	//     wait: running (3s left)
}

func ExampleTree_Profile() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	tree := addWolf(ai, `root: {sequence: [{check: Health.HP > 5}, {name: nap, wait: 1s}]}`)
	spawn(world, tree)
	spawn(world, tree)

	ai.SetProfiling(true)
	check(ai.Update(time.Second))
	check(ai.Update(time.Second))
	for _, cost := range tree.Profile() {
		fmt.Println(cost.Title, cost.Ticks, cost.Successes)
	}
	// Output:
	// sequence 4 2
	// check 2 2
	// wait "nap" 4 2
}

func ExampleBodies() {
	world, leaves := newLeaves()
	leaves.Hook("Snap", func(bt.Agent) { fmt.Println("snap!") })
	store, err := load.Bytes("wolf.bt.yaml", []byte(`
root:
  sequence: [{request_state: bite}, {wait_state: bite}, {action: Prowl}]
---
machine: body
states:
  idle: {}
  bite: {exit: Snap, lock: 2s, duration: 2s, next: idle}
`))
	check(err)

	ai := systems.NewBehaviorTree(leaves)
	motor := systems.NewBodies(ai)
	machine, err := motor.Add(store.Machine("body"))
	check(err)
	tree, err := ai.Add(store.Named("wolf"))
	check(err)
	wolves := generic.NewMap2[bt.BehaviorTreeState, bt.Body](world)
	wolf := wolves.NewWith(new(tree.State()), new(machine.Body()))

	for range 3 {
		check(ai.Update(time.Second))
		check(motor.Update(time.Second))
		_, body := wolves.Get(wolf)
		fmt.Println(body.State())
	}
	// Output:
	// bite
	// snap!
	// idle
	// Prowl starts at 3s
	// idle
}
