// Command camp is the game of the browser tests. It has intents, a body, permits
// and faults, and takes the trees of its working directory.
//
// It reads orders from its input: "alarm ID", "calm ID", "curse ID", "kill ID" and
// "demote ID". "menu 1" opens its pause menu, and "menu 0" closes it.
// With -record it ticks as fast as it can for a while, and ends.
package main

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake/load"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
	"github.com/thicket/thicket/workbench"
)

const frame = 50 * time.Millisecond

// Mood is what the orders change.
type Mood struct {
	Fear int
	// Cursed makes the agent's next scorer and its next hook panic.
	Cursed, Limping bool
}

type camp struct {
	world  ecs.World
	ai     *systems.BehaviorTree
	motor  *systems.Bodies
	spawn  func(tree string) ecs.Entity
	agents map[uint32]ecs.Entity
	inMenu bool
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func newCamp() *camp {
	c := &camp{world: ecs.NewWorld(), agents: map[uint32]ecs.Entity{}}
	leaves := bt.NewLeaves(&c.world)
	moods := bt.Write[Mood](leaves)
	bt.NewIntent(leaves, "Walk", struct{ Speed float64 }{})
	leaves.Action("Shoot", func(bt.Agent) bt.Status { return bt.Running })
	leaves.Action("Shout", func(bt.Agent) bt.Status { return bt.Success })
	leaves.Scorer("Zeal", func(a bt.Agent) float64 {
		if mood := moods.Of(a); mood.Cursed {
			mood.Cursed, mood.Limping = false, true
			panic("cursed")
		}
		return 0.75
	})
	leaves.Hook("Stride", func(a bt.Agent) {
		if mood := moods.Of(a); mood.Limping {
			mood.Limping = false
			panic("stumbled")
		}
	})

	store := must(load.Files("."))
	c.ai = systems.NewBehaviorTree(leaves)
	c.motor = systems.NewBodies(c.ai)
	legs := must(c.motor.Add(store.Machine("legs")))
	for _, tree := range store.Trees() {
		must(c.ai.Add(tree))
	}
	people := generic.NewMap4[bt.BehaviorTreeState, bt.Body, bt.Brain, Mood](&c.world)
	c.spawn = func(tree string) ecs.Entity {
		e := people.NewWith(new(c.ai.Tree(tree).State()), new(legs.Body()), &bt.Brain{}, &Mood{})
		c.agents[e.ID()] = e
		return e
	}
	for _, tree := range []string{"guard", "guard", "guard", "crier", "porter"} {
		c.spawn(tree)
	}
	return c
}

func (c *camp) obey(order string) {
	var verb string
	var id uint32
	must(fmt.Sscan(order, &verb, &id))
	if verb == "menu" {
		c.inMenu = id == 1
		return
	}
	mood := (*Mood)(c.world.Get(c.agents[id], ecs.ComponentID[Mood](&c.world)))
	switch verb {
	case "alarm":
		mood.Fear = 10 * int(id)
	case "calm":
		mood.Fear = 0
	case "curse":
		mood.Cursed = true
	case "demote":
		must(0, c.ai.SetTree(c.agents[id], c.ai.Tree("errand")))
	case "kill":
		must(0, c.ai.Despawn(c.agents[id]))
		c.spawn("guard") // it takes over the ID
	}
}

// update goes on after a fault, as a game would.
func (c *camp) update() { _ = errors.Join(c.ai.Update(frame), c.motor.Update(frame)) }

func (c *camp) record(path string) {
	recorder := must(workbench.Record(c.ai, path, 1<<20))
	must(0, errors.Join(recorder.Add(c.agents[1]), recorder.Add(c.agents[2])))
	for _, order := range []string{"calm 1", "curse 1", "alarm 2", "calm 2", "kill 2"} {
		c.obey(order)
		for range 20 {
			c.update()
		}
	}
	must(0, recorder.Close())
}

func main() {
	recording := flag.String("record", "", "write a recording to this `file`")
	flag.Parse()
	c := newCamp()
	if *recording != "" {
		c.record(*recording)
		return
	}
	bench := must(workbench.New(workbench.Config{System: c.ai, Dir: "."}))
	fmt.Println(must(bench.Listen("")))
	orders := make(chan string)
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			orders <- lines.Text()
		}
		os.Exit(0)
	}()
	for pace := time.Tick(frame); ; {
		select {
		case order := <-orders:
			c.obey(order)
		case <-pace:
			if c.inMenu {
				bench.Poll()
			} else {
				c.update()
			}
		}
	}
}
