package ecs_test

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
)

func ExampleLookup() {
	world, leaves := newLeaves()
	animals := generic.NewMap1[Health](world)
	elk := animals.NewWith(&Health{HP: 40})

	healthOf := bt.Lookup[Health](leaves)
	leaves.Condition("SeesElk", func(bt.Agent) bool {
		health, ok := healthOf.Get(elk)
		fmt.Println(health.HP, ok)
		return ok
	})

	ai, _ := start(world, leaves, `root: {condition: SeesElk}`, 10)
	check(ai.Update(time.Second))
	world.RemoveEntity(elk)
	check(ai.Update(time.Second))
	// Output:
	// 40 true
	// 0 false
}

func ExampleNewEvent() {
	world, leaves := newLeaves()
	animals := generic.NewMap1[Health](world)
	elk := animals.NewWith(&Health{HP: 10})

	wound := bt.NewEvent(leaves, func(from, to ecs.Entity, damage int) {
		fmt.Println("wolf", from.ID(), "bites")
		health := animals.Get(to)
		if health.HP -= damage; health.HP <= 0 {
			world.RemoveEntity(to) // later events for it are dropped
		}
	})
	leaves.Action("Bite", func(a bt.Agent) bt.Status {
		wound.Send(a, elk, 5)
		return bt.Success
	})

	ai, _ := start(world, leaves, `root: {action: Bite}`, 10, 10, 10)
	check(ai.Update(time.Second))
	// Output:
	// wolf 2 bites
	// wolf 3 bites
}

func ExampleNewSpawner() {
	world, leaves := newLeaves()
	healths := generic.NewMap[Health](world)

	cubs := bt.NewSpawner(leaves, func(cub ecs.Entity, hp int) {
		healths.Get(cub).HP = hp
		fmt.Println("a cub with", *healths.Get(cub))
	}, healths.ID())
	leaves.Action("Whelp", func(a bt.Agent) bt.Status {
		cubs.Spawn(a, 3)
		return bt.Success
	})

	ai, _ := start(world, leaves, `root: {action: Whelp}`, 10)
	check(ai.Update(time.Second))
	// Output: a cub with {3}
}

func ExampleEdit() {
	type Hidden struct{}
	world, leaves := newLeaves()

	hidden := bt.Edit[Hidden](leaves)
	leaves.Action("Hide", func(a bt.Agent) bt.Status {
		if a.Starting() {
			hidden.Add(a, a.Entity(), Hidden{})
		}
		return bt.Running
	}, bt.OnEnd(func(a bt.Agent, _ bt.Outcome) { hidden.Remove(a, a.Entity()) }))

	ai, agents := start(world, leaves, `root: {timeout: 2s, do: {action: Hide}}`, 10)
	for range 3 {
		check(ai.Update(time.Second))
		fmt.Println(ai.Now(), world.Has(agents[0], ecs.ComponentID[Hidden](world)))
	}
	// Output:
	// 1s true
	// 2s true
	// 3s false
}

func ExampleNewVar() {
	world, leaves := newLeaves()

	rage := bt.NewVar[float64](leaves, "rage")
	leaves.Action("Snarl", func(a bt.Agent) bt.Status {
		rage.Set(a, 2*rage.Get(a))
		return bt.Success
	})

	ai, agents := start(world, leaves, `{vars: {rage: 1.0}, root: {action: Snarl}}`, 10, 10)
	check(rage.Store(agents[1], 5))
	check(ai.Update(time.Second))
	for _, wolf := range agents {
		fmt.Println(rage.Load(wolf))
	}
	// Output:
	// 2 <nil>
	// 10 <nil>
}

func ExampleNewShared() {
	world, leaves := newLeaves()
	alarm := bt.NewShared[bool](leaves, "alarm")
	leaves.Action("Flee", func(a bt.Agent) bt.Status {
		fmt.Println("wolf", a.Entity().ID(), "flees at", a.Now())
		return bt.Running
	})

	ai, _ := start(world, leaves, `
vars:
  alarm: {type: bool, scope: shared}
root:
  selector:
    - sequence: [{check: $alarm}, {action: Flee}]
    - sequence: [{check: Health.HP < 5}, {set: {alarm: true}}]
`, 1, 10)
	check(ai.Update(time.Second))
	fmt.Println("alarm:", alarm.Get())
	check(ai.Update(time.Second))
	// Output:
	// wolf 2 flees at 1s
	// alarm: true
	// wolf 1 flees at 2s
	// wolf 2 flees at 2s
}

// An answer that arrives frames later is ignored if the tree has moved on.
func ExampleNewIntent() {
	world, leaves := newLeaves()
	type request struct{ Goal bt.Vec2 }
	findPath := bt.NewIntent(leaves, "FindPath", request{})
	ai, agents := start(world, leaves, `root: {timeout: 2s, do: {action: FindPath, with: {goal: [3, 4]}}}`, 10)
	brains := generic.NewMap[bt.Brain](world)

	check(ai.Update(time.Second))
	params, stale, ok := findPath.Of(brains.Get(agents[0]))
	fmt.Println(params.Goal, ok)

	check(ai.Update(2 * time.Second)) // times out
	check(ai.Update(time.Second))     // asks again
	_, fresh, _ := findPath.Of(brains.Get(agents[0]))
	fmt.Println(findPath.Report(stale, bt.Success), findPath.Report(fresh, bt.Success))
	// Output:
	// {3 4} true
	// false true
}
