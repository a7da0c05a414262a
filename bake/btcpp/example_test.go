package btcpp_test

import (
	"fmt"
	"log"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/thicket/thicket/bake/load"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// A port is a field of the leaf's parameters. An output port is a Var.
func Example() {
	trees, err := load.Bytes("scout.xml", []byte(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Scout">
		    <Sequence>
		      <Measure distance="{gap}"/>
		      <Walk metres="{gap}" speed="1.0" quietly="True" _skipIf="gap < 2"/>
		    </Sequence>
		  </BehaviorTree>
		</root>`))
	if err != nil {
		log.Fatal(err)
	}
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(&world)

	measure := bt.With(struct{ Distance bt.Var[float64] }{})
	leaves.Action("Measure", func(a bt.Agent) bt.Status {
		measure.Of(a).Distance.Set(a, 7.5)
		return bt.Success
	}, measure)

	walk := bt.With(struct {
		Metres, Speed float64
		Quietly       bool
	}{})
	leaves.Action("Walk", func(a bt.Agent) bt.Status {
		fmt.Printf("%+v\n", *walk.Of(a))
		return bt.Success
	}, walk)

	ai := systems.NewBehaviorTree(leaves)
	scout, err := ai.Add(trees.Named("Scout"))
	if err != nil {
		log.Fatal(err)
	}
	agents := generic.NewMap1[bt.BehaviorTreeState](&world)
	agents.NewWith(new(scout.State()))
	if err := ai.Update(time.Second); err != nil {
		log.Fatal(err)
	}
	// Output: {Metres:7.5 Speed:1 Quietly:true}
}
