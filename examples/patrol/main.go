// Patrol is the program of the tutorial: an intruder interrupts a guard's round.
package main

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

//go:generate go tool thicket generate patrol.bt.yaml

// Guard is the game's own component.
type Guard struct {
	X, Speed     int
	SeesIntruder bool
}

//thicket:leaf
func SeesIntruder(guard *Guard) bool { return guard.SeesIntruder }

//thicket:leaf
func Shout(a bt.Agent) bt.Status {
	if a.Starting() {
		fmt.Println(a.Now(), "Who goes there?")
	}
	return bt.Running
}

//thicket:leaf
func WalkTo(guard *Guard, x int) bt.Status {
	if guard.X == x {
		return bt.Success
	}
	guard.Speed = max(-1, min(x-guard.X, 1))
	return bt.Running
}

//thicket:end WalkTo
func stopWalking(a bt.Agent, guard *Guard, why bt.Outcome) {
	guard.Speed = 0
	fmt.Println(a.Now(), "walk", why, "at", guard.X)
}

func main() {
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(&world)
	RegisterLeaves(leaves)
	ai := systems.NewBehaviorTree(leaves)
	if err := ai.AddAll(Trees()); err != nil {
		log.Fatal(err)
	}

	guards := generic.NewMap2[Guard, bt.BehaviorTreeState](&world)
	entity := guards.NewWith(&Guard{}, new(ai.Tree("patrol").State()))

	for second := 1; second <= 11; second++ {
		guard, _ := guards.Get(entity)
		guard.SeesIntruder = second == 3 || second == 4
		if err := ai.Update(time.Second); err != nil {
			log.Fatal(err)
		}
		guard.X += guard.Speed
	}
}
