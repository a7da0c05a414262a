package systems_test

import (
	"bytes"
	"fmt"
	"time"

	"github.com/thicket/thicket/systems"
)

func ExampleMigrate() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	spawn(world, addWolf(ai, "vars: {fleas: 3}\nroot: {sequence: [{wait: 10s}, {action: Howl}]}"))
	for range 7 {
		check(ai.Update(time.Second))
	}
	var file bytes.Buffer
	check(ai.Save(&file))
	entities := world.DumpEntities()

	// The patched game has no fleas, and its wolves wait longer.
	world, leaves = newLeaves()
	ai = systems.NewBehaviorTree(leaves)
	addWolf(ai, "root: {sequence: [{action: Howl}, {wait: 1m}, {action: Howl}]}")

	world.LoadEntities(&entities)
	check(ai.Restore(&file, systems.Migrate()))
	fmt.Println(ai.LastMigration())

	for range 4 {
		check(ai.Update(time.Second))
	}
	// Output:
	// 1 continued, 0 restarted
	// dropped: tree "wolf": variable "fleas" is gone (agents: 1)
	// Howl starts at 11s
}

func ExampleMapTree() {
	world, leaves := newLeaves()
	ai := systems.NewBehaviorTree(leaves)
	spawn(world, addWolf(ai, "root: {wait: 10s}"))
	var file bytes.Buffer
	check(ai.Save(&file))

	check(ai.Restore(&file,
		systems.MapTree("dog", "hound"), // renamed
		systems.MapTree("wolf", ""),     // removed
		systems.MapMachine("body", "biped"),
	))
	fmt.Println(ai.LastMigration())
	// Output:
	// 0 continued, 1 restarted
	// restarted 1: tree "wolf" is gone, and none takes its place
}
