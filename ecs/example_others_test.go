package ecs_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
)

func ExampleFinder_Each() {
	world, leaves := newLeaves()
	healths := bt.Lookup[Health](leaves)
	leaves.Condition("IsWeakest", func(a bt.Agent) bool {
		own, _ := healths.Get(a.Entity())
		for _, other := range healths.Each {
			if other.HP < own.HP {
				return false
			}
		}
		return true
	})

	ai, wolves := start(world, leaves, `root: {condition: IsWeakest}`, 10, 4, 7)
	check(ai.Update(time.Second))
	states := generic.NewMap[bt.BehaviorTreeState](world)
	for _, wolf := range wolves {
		fmt.Println(states.Get(wolf).Status())
	}
	// Output:
	// failure
	// success
	// failure
}

func ExampleEvent_Post() {
	world, leaves := newLeaves()
	release := bt.NewEvent(leaves, func(_, _ ecs.Entity, job string) { fmt.Println("free again:", job) })
	leaves.Action("Guard", func(bt.Agent) bt.Status { return bt.Running },
		bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { release.Post(a, "the north gate") }))

	ai, wolves := start(world, leaves, `root: {action: Guard}`, 10)
	check(ai.Update(time.Second))
	check(ai.Despawn(wolves[0]))
	// Output: free again: the north gate
}

type journey struct{ To string }

// pathfinder stands for a system whose work takes many frames.
type pathfinder map[bt.Ticket]journey

func (p pathfinder) begin(ticket bt.Ticket, j journey) {
	p[ticket] = j
	fmt.Println("looks for a way to the", j.To)
}

func (p pathfinder) cancel(ticket bt.Ticket) {
	fmt.Println("gives up on the", p[ticket].To)
	delete(p, ticket)
}

func ExampleIntent_Take() {
	world, leaves := newLeaves()
	paths, findPath := pathfinder{}, bt.NewIntent(leaves, "FindPath", journey{})
	ai, wolves := start(world, leaves, `root: {action: FindPath, with: {to: den}}`, 10)

	for range 3 {
		check(ai.Update(time.Second))
		brain := (*bt.Brain)(world.Get(wolves[0], ecs.ComponentID[bt.Brain](world)))
		if params, ticket, ok := findPath.Take(brain); ok {
			paths.begin(ticket, params)
		}
	}
	// Output: looks for a way to the den
}

func ExampleIntent_OnEnd() {
	world, leaves := newLeaves()
	paths, findPath := pathfinder{}, bt.NewIntent(leaves, "FindPath", journey{})
	cancel := bt.NewEvent(leaves, func(_, _ ecs.Entity, ticket bt.Ticket) { paths.cancel(ticket) })
	findPath.OnEnd(func(a bt.Agent, _ journey, ticket bt.Ticket, why bt.Outcome) {
		if why == bt.Halted {
			cancel.Post(a, ticket)
		}
	})

	ai, wolves := start(world, leaves, `root: {action: FindPath, with: {to: den}}`, 10)
	check(ai.Update(time.Second))
	params, ticket, _ := findPath.Of((*bt.Brain)(world.Get(wolves[0], ecs.ComponentID[bt.Brain](world))))
	paths.begin(ticket, params)
	check(ai.Despawn(wolves[0]))
	// Output:
	// looks for a way to the den
	// gives up on the den
}
