package bake_test

import (
	"fmt"
	"log"
	"time"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

func ExampleTree_Bake() {
	wolf := &bake.Tree{
		Name: "wolf",
		Vars: []bake.Variable{{Name: "prey", Type: blob.TypeEntity}},
		Root: bake.ReactiveSelector(
			bake.Guard(bake.Check("Health.HP <= 0"), bake.Action("Die")),
			bake.Guard(bake.Condition("InRange").With("target", "$prey"),
				bake.Selector(
					bake.Cooldown(4*time.Second, bake.Action("Maul")),
					bake.Semaphore("biters", bake.Action("Bite")).Per("$prey").Max(3),
				),
			).Named("fight"),
			bake.Random(bake.Action("Wander").Weight(3), bake.Wait(2*time.Second)),
		),
	}
	tree, err := wolf.Bake()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tree.Len(), "nodes")
	// Output: 14 nodes
}

func ExampleMachine_Bake() {
	body := &bake.Machine{
		Name: "body",
		Any:  []string{"dying"},
		States: []bake.State{
			{Name: "idle", Update: "Breathe"},
			{Name: "dying", Duration: 2 * time.Second, Next: "dead", To: []string{}},
			{Name: "dead", Final: true},
		},
	}
	machine, err := body.Bake()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("it starts in", machine.State(machine.Initial()).Name)
	// Output: it starts in idle
}
