package systems_test

import (
	"bytes"
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

func ExampleBehaviorTree_Save() {
	const source = `root: {delay: 10s, do: {action: Howl}}`
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	spawn(world, addWolf(ai, source))
	for range 7 {
		check(ai.Update(time.Second))
	}

	var file bytes.Buffer
	check(ai.Save(&file))
	entities := world.DumpEntities() // the game stores these, and its own components

	// Later, in another process.
	world, leaves = newLeaves()
	ai = systems.NewBehaviorTree(leaves)
	addWolf(ai, source)

	world.LoadEntities(&entities) // then the game's own components
	check(ai.Restore(&file))

	for range 4 {
		check(ai.Update(time.Second))
	}
	// Output: Howl starts at 11s
}

func ExampleBehaviorTree_Rollback() {
	world, leaves := newLeaves()
	var rolls []uint64
	leaves.Action("Roll", func(a bt.Agent) bt.Status {
		rolls = append(rolls, a.Rand().Uint64())
		return bt.Success
	})
	ai := systems.NewBehaviorTree(leaves)
	spawn(world, addWolf(ai, `root: {action: Roll}`))

	var snapshot systems.Snapshot
	check(ai.Snapshot(&snapshot))
	check(ai.Update(time.Second))
	check(ai.Rollback(&snapshot))
	check(ai.Update(time.Second)) // the same frame again

	fmt.Println(ai.Now(), rolls[0] == rolls[1])
	// Output: 1s true
}

func ExampleRemap() {
	const source = `
vars: {prey: {type: entity}}
root: {sequence: [{wait: 10s}, {check: alive($prey)}, {action: Howl}]}`
	westWorld, westLeaves := newLeaves()
	eastWorld, eastLeaves := newLeaves()
	west, east := systems.NewBehaviorTree(westLeaves), systems.NewBehaviorTree(eastLeaves)
	wolf := spawn(westWorld, addWolf(west, source))
	addWolf(east, source)

	elk := westWorld.NewEntity()
	twins := map[ecs.Entity]ecs.Entity{elk: eastWorld.NewEntity()}
	check(bt.NewVar[ecs.Entity](westLeaves, "prey").Store(wolf, elk))
	for range 9 {
		check(west.Update(time.Second))
	}

	data, err := west.Detach(wolf)
	check(err)
	westWorld.RemoveEntity(wolf)

	arrival := eastWorld.NewEntity() // with the game's own components
	check(east.Import(arrival, data, systems.Remap(func(old ecs.Entity) ecs.Entity { return twins[old] })))

	for range 3 {
		check(east.Update(time.Second))
	}
	// Output: Howl starts at 2s
}

func ExampleBehaviorTree_Reload() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	spawn(world, addWolf(ai, `root: {action: Howl}`))
	check(ai.Update(time.Second))

	check(ai.Reload(bakeWolf(`root: {action: Prowl}`), systems.AtOnce))
	check(ai.Update(time.Second))
	// Output:
	// Howl starts at 1s
	// Howl halted
	// Prowl starts at 2s
}
