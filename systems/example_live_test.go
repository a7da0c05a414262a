package systems_test

import (
	"bytes"
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

func bakePack(source string) *blob.Store {
	store, err := load.Bytes("pack.bt.yaml", []byte(source))
	check(err)
	return store
}

func ExampleBehaviorTree_Patch() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	check(ai.AddAll(bakePack(`
{name: wolf, root: {timeout: 9s, do: {action: Prowl}}}
---
{name: cub, root: {action: Howl}}`)))
	spawn(world, ai.Tree("wolf"))
	check(ai.Update(time.Second))

	// The typo in one tree keeps the other on its old version too.
	_, err := ai.Patch(bakePack(`
{name: wolf, root: {action: Howl}}
---
{name: cub, root: {action: Hwol}}`))
	fmt.Println(err)

	report, err := ai.Patch(bakePack(`{name: wolf, root: {timeout: 5s, do: {action: Prowl}}}`))
	check(err)
	fmt.Println(report)
	// Output:
	// Prowl starts at 1s
	// pack.bt.yaml:4:19: tree "cub", node 0 (action Hwol): unknown action "Hwol" (did you mean "Howl"?)
	// 1 continued, 0 restarted
}

func ExampleBehaviorTree_CheckSave() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	spawn(world, addWolf(ai, `root: {wait: 1s}`))
	var save bytes.Buffer
	check(ai.Save(&save))
	check(ai.Reload(bakeWolf(`root: {wait: 2s}`), systems.InPlace))

	// Ask before the world is reset, so that a refusal costs the player nothing.
	fmt.Println("as it is:", ai.CheckSave(bytes.NewReader(save.Bytes())) == nil)
	fmt.Println("with Migrate:", ai.CheckSave(bytes.NewReader(save.Bytes()), systems.Migrate()) == nil)
	// Output:
	// as it is: false
	// with Migrate: true
}

func ExampleBehaviorTree_Detach() {
	westWorld, westLeaves := newLeaves()
	eastWorld, eastLeaves := newLeaves()
	west, east := systems.NewBehaviorTree(westLeaves), systems.NewBehaviorTree(eastLeaves)
	wolf := spawn(westWorld, addWolf(west, `root: {action: Prowl}`))
	addWolf(east, `root: {action: Prowl}`)
	check(west.Update(time.Second))

	data, err := west.Detach(wolf)
	check(err)
	westWorld.RemoveEntity(wolf)
	arrival := eastWorld.NewEntity()
	check(east.Import(arrival, data))
	check(east.Update(time.Second))

	fmt.Println("in the east")
	check(east.Stop(arrival))
	// Output:
	// Prowl starts at 1s
	// in the east
	// Prowl halted
}

func ExampleBehaviorTree_Inspect() {
	world, leaves := newLeaves()
	bt.NewIntent(leaves, "FindPath", struct{}{})
	ai := systems.NewBehaviorTree(leaves)
	wolf := spawn(world, addWolf(ai, `root: {name: hunt, semaphore: hunters, do: {name: approach, action: FindPath}}`))
	world.Add(wolf, ecs.ComponentID[bt.Brain](world))
	for range 3 {
		check(ai.Update(time.Second))
	}

	inspection, err := ai.Inspect(wolf)
	check(err)
	fmt.Println(inspection)
	fmt.Printf("%+v\n", ai.Stats())
	// Output:
	// wolf, rate 1, time scale 1
	//   hunt > approach
	//   holds hunters
	//   waits for FindPath: 2s, not taken
	// {Ticked:0 Asleep:1 Paused:0 Faults:0 Commands:0 Permits:1 Intents:1}
}

func ExampleBehaviorTree_SetTimeScale() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	wolf := spawn(world, addWolf(ai, `root: {delay: 2s, do: {action: Howl}}`))
	check(ai.SetTimeScale(wolf, 0.5))
	for range 5 {
		check(ai.Update(time.Second))
	}
	// Output: Howl starts at 5s
}
