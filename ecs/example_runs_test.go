package ecs_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
)

func ExampleIntent_Started() {
	type journey struct{ Energy int }
	world, leaves := newLeaves()
	findPath := bt.NewIntent(leaves, "FindPath", journey{})

	ai, _ := start(world, leaves, `root: {action: FindPath, bind: {energy: Health.HP}}`, 10, 4)
	for frame := range 2 {
		check(ai.Update(time.Second))
		for _, params := range findPath.Started {
			fmt.Println("frame", frame, "asks for a path with energy", params.Energy)
		}
	}
	// Output:
	// frame 0 asks for a path with energy 10
	// frame 0 asks for a path with energy 4
}

func ExampleIntent_Waiting() {
	type meal struct{ Until int }
	world, leaves := newLeaves()
	eat, healths := bt.NewIntent(leaves, "Eat", meal{}), generic.NewMap[Health](world)

	ai, _ := start(world, leaves, `root: {sequence: [{action: Eat, with: {until: 10}}, {wait: 1h}]}`, 9, 7)
	for range 3 {
		check(ai.Update(time.Second))
		for ticket, params := range eat.Waiting {
			health := healths.Get(ticket.Entity)
			if health.HP++; health.HP >= params.Until {
				eat.Report(ticket, bt.Success)
			}
		}
		fmt.Println(ai.Stats().Intents, "still eating")
	}
	// Output:
	// 1 still eating
	// 1 still eating
	// 0 still eating
}
