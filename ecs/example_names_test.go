package ecs_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
)

func ExampleEnum() {
	world, leaves := newLeaves()

	type Season uint8
	type Calendar struct{ Season Season }
	bt.Enum[Season](leaves, "spring", "summer", "autumn", "winter")
	ecs.AddResource(world, &Calendar{Season: 3})

	ai, wolves := start(world, leaves, `root: {check: "resource(Calendar).Season in [autumn, winter]"}`, 10)
	watch, err := ai.Watch(wolves[0], 1)
	check(err)
	check(ai.Update(time.Second))
	fmt.Print(watch)
	// Output:
	// frame 1 at 1s
	//   check: success (resource(Calendar).Season is winter)
}

func ExampleEnumValues() {
	world, leaves := newLeaves()

	type Volume int
	bt.EnumValues(leaves, map[string]Volume{"soft": 40, "loud": 110})
	params := bt.With(struct{ Volume Volume }{})
	leaves.Action("Howl", func(a bt.Agent) bt.Status {
		fmt.Println(params.Of(a).Volume, "dB")
		return bt.Success
	}, params)

	ai, _ := start(world, leaves, `root: {action: Howl, with: {volume: loud}}`, 10)
	check(ai.Update(time.Second))
	// Output: 110 dB
}

func ExampleAlias() {
	world, leaves := newLeaves()

	bt.Alias[Health](leaves, "Vitals")

	ai, wolves := start(world, leaves, `root: {check: Vitals.HP > 5}`, 10)
	watch, err := ai.Watch(wolves[0], 1)
	check(err)
	check(ai.Update(time.Second))
	fmt.Print(watch)
	// Output:
	// frame 1 at 1s
	//   check: success (Vitals.HP is 10)
}
