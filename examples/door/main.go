// Door shows a plan with fallbacks that is run once. A visitor with the key
// unlocks the door and opens it; one without picks the lock or bashes the door.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake/load"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

//go:embed door.bt.yaml
var source []byte

// Door breaks open after as many blows as it has planks.
type Door struct {
	Locked, Open bool
	Planks       int
}

// Pockets holds what a visitor carries.
type Pockets struct{ Key, Lockpick bool }

func main() {
	for _, pockets := range []Pockets{{Key: true}, {Lockpick: true}, {}} {
		fmt.Printf("A visitor with %+v\n", pockets)
		if _, err := visit(os.Stdout, pockets, Door{Locked: true, Planks: 3}); err != nil {
			log.Fatal(err)
		}
	}
}

// visit tells how one visitor deals with a door, and returns what is left of it.
func visit(out io.Writer, pockets Pockets, door Door) (Door, error) {
	world := ecs.NewWorld()
	doors := generic.NewMap1[Door](&world)
	visitors := generic.NewMap2[Pockets, bt.BehaviorTreeState](&world)
	leaves := bt.NewLeaves(&world)
	ai := systems.NewBehaviorTree(leaves)
	say := func(text string) { fmt.Fprintf(out, "%5.1fs  %s\n", ai.Now().Seconds(), text) }
	addActions(leaves, doors, say)

	store, err := load.Bytes("door.bt.yaml", source)
	if err != nil {
		return door, err
	}
	tree, err := ai.Add(store.Named("door"))
	if err != nil {
		return door, err
	}

	gate, visitor := doors.NewWith(&door), visitors.NewWith(&pockets, &bt.BehaviorTreeState{})
	err = errors.Join(ai.RunOnce(visitor, tree), bt.NewVar[ecs.Entity](leaves, "door").Store(visitor, gate))
	for err == nil {
		err = ai.Update(100 * time.Millisecond)
		if _, state := visitors.Get(visitor); state.Stopped() {
			say(state.Status().String())
			break
		}
	}
	return *doors.Get(gate), err
}

func addActions(leaves *bt.Leaves, doors generic.Map1[Door], say func(string)) {
	target := bt.With(struct{ Door ecs.Entity }{})

	// The door is another entity, so a leaf changes it through an event.
	onDoor := func(name, text string, change func(*Door)) {
		event := bt.NewEvent(leaves, func(_, door ecs.Entity, _ struct{}) { change(doors.Get(door)) })
		leaves.Action(name, func(a bt.Agent) bt.Status {
			say(text)
			event.Send(a, target.Of(a).Door, struct{}{})
			return bt.Success
		}, target)
	}
	onDoor("Unlock", "unlocks", func(d *Door) { d.Locked = false })
	onDoor("Open", "opens", func(d *Door) { d.Open = !d.Locked })
	onDoor("Bash", "bashes", func(d *Door) {
		d.Planks--
		d.Open = d.Planks <= 0
	})

	leaves.Action("PickLock", func(a bt.Agent) bt.Status {
		if a.Starting() {
			say("picks the lock")
		}
		return bt.Running
	})
}
