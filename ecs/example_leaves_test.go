package ecs_test

import (
	"fmt"
	"time"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

func ExampleLeaves_Action() {
	world, leaves := newLeaves()

	health := bt.Write[Health](leaves)
	leaves.Condition("IsHurt", func(a bt.Agent) bool { return health.Of(a).HP < 10 })
	leaves.Action("Rest", func(a bt.Agent) bt.Status {
		if a.Starting() {
			fmt.Println("lies down")
		}
		health.Of(a).HP++
		return bt.Running
	}, bt.OnEnd(func(a bt.Agent, why bt.Outcome) {
		fmt.Println("gets up with", health.Of(a).HP, "HP:", why)
	}))

	ai, _ := start(world, leaves, `root: {guard: {condition: IsHurt}, do: {action: Rest}}`, 7)
	for range 5 {
		check(ai.Update(time.Second))
	}
	// Output:
	// lies down
	// gets up with 10 HP: halted
}

func ExampleLeaves_BatchCondition() {
	world, leaves := newLeaves()

	health := bt.Read[Health](leaves)
	leaves.BatchCondition("IsHurt", func(b bt.Batch, pass []bool) {
		healths := health.In(b)
		for i := range pass {
			pass[i] = healths.At(i).HP < 10
		}
	})
	leaves.BatchAction("Flee", func(b bt.Batch, results []bt.Status) {
		fmt.Println(b.Len(), "agents flee")
		for i := range results {
			results[i] = bt.Running
		}
	})

	// Without Workers, each batch holds one agent.
	ai := systems.NewBehaviorTree(leaves, systems.Workers(1))
	populate(world, ai, `root: {sequence: [{condition: IsHurt}, {action: Flee}]}`, 3, 50, 9, 10)
	check(ai.Update(time.Second))
	// Output: 2 agents flee
}

func ExampleWith() {
	world, leaves := newLeaves()

	type bite struct {
		Damage int
		Pause  time.Duration
		Dealt  bt.Var[int] `bt:",out"`
	}
	params := bt.With(bite{Damage: 1, Pause: time.Second})
	leaves.Action("Bite", func(a bt.Agent) bt.Status {
		p := params.Of(a)
		p.Dealt.Set(a, p.Dealt.Get(a)+p.Damage)
		fmt.Println(p.Damage, p.Pause, p.Dealt.Get(a))
		return bt.Success
	}, params)

	ai, _ := start(world, leaves, `
vars: {strength: 5, total: 0}
root:
  sequence:
    - {action: Bite, with: {dealt: $total}}
    - {action: Bite, with: {dealt: $total, damage: $strength, pause: 250ms}}
`, 10)
	check(ai.Update(time.Second))
	// Output:
	// 1 1s 1
	// 5 250ms 6
}

func ExampleScratch() {
	world, leaves := newLeaves()

	depth := bt.Scratch[float64]()
	leaves.Action("Dig", func(a bt.Agent) bt.Status {
		metres := depth.Of(a)
		if *metres += 0.5 * a.Delta().Seconds(); *metres < 1 {
			return bt.Running
		}
		fmt.Println("dug", *metres, "m in", a.Ticks(), "ticks")
		return bt.Success
	}, depth, bt.Timed())

	ai, _ := start(world, leaves, `root: {action: Dig}`, 10)
	for range 8 {
		check(ai.Update(500 * time.Millisecond))
	}
	// Output:
	// dug 1 m in 4 ticks
	// dug 1 m in 4 ticks
}

func ExampleTimed() {
	world, leaves := newLeaves()
	leaves.Action("Howl", func(a bt.Agent) bt.Status {
		fmt.Println("tick", a.Ticks(), "at", a.Now(), "after", a.Elapsed())
		return bt.Running
	}, bt.Timed())

	ai, _ := start(world, leaves, `root: {action: Howl}`, 10)
	check(ai.Update(time.Second))
	check(ai.Update(250 * time.Millisecond))
	// Output:
	// tick 1 at 1s after 0s
	// tick 2 at 1.25s after 250ms
}

func ExampleLeaves_Parent() {
	world, leaves := newLeaves()

	// Every runs its children in order, whatever they give.
	next := bt.Scratch[int]()
	leaves.Parent("Every", func(a bt.Agent, children bt.Children) bt.Status {
		for i := next.Of(a); *i < children.Len(); *i++ {
			if children.Tick(*i) == bt.Running {
				return bt.Running
			}
		}
		return bt.Success
	}, next)

	leaves.Action("Howl", func(a bt.Agent) bt.Status {
		fmt.Println("howls at", a.Now())
		return bt.Failure
	})
	ai, _ := start(world, leaves, `
root:
  custom: Every
  children: [{action: Howl}, {wait: 2s}, {action: Howl}]
`, 10)
	for range 3 {
		check(ai.Update(time.Second))
	}
	// Output:
	// howls at 1s
	// howls at 3s
}

func ExampleLeaves_Scorer() {
	world, leaves := newLeaves()
	health := bt.Read[Health](leaves)
	leaves.Scorer("Fear", func(a bt.Agent) float64 { return 1 - float64(health.Of(a).HP)/100 })
	for _, name := range []string{"Flee", "Fight"} {
		leaves.Action(name, func(a bt.Agent) bt.Status {
			fmt.Println(name, "with", health.Of(a).HP, "HP")
			return bt.Running
		})
	}

	ai, _ := start(world, leaves, `
root:
  utility:
    - {score: Fear, action: Flee}
    - {score: 0.5, action: Fight}
`, 20, 80)
	check(ai.Update(time.Second))
	// Output:
	// Flee with 20 HP
	// Fight with 80 HP
}
