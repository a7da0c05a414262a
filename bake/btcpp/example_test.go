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

// The planner runs twice a second, while the follower keeps running.
func Example_nav2() {
	trees, err := load.Bytes("navigate.xml", []byte(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Navigate">
		    <PipelineSequence>
		      <RateController hz="2"><ComputePath name="global" through="0;0;4;3"/></RateController>
		      <FollowPath/>
		    </PipelineSequence>
		  </BehaviorTree>
		</root>`))
	if err != nil {
		log.Fatal(err)
	}
	world := ecs.NewWorld()
	leaves := bt.NewLeaves(&world)

	leaves.Nav2Parents()
	plan := bt.With(struct{ Through []float64 }{})
	leaves.Action("ComputePath", func(a bt.Agent) bt.Status {
		fmt.Println(a.Now(), a.Label(), plan.Of(a).Through)
		return bt.Success
	}, plan)
	leaves.Action("FollowPath", func(bt.Agent) bt.Status { return bt.Running })

	ai := systems.NewBehaviorTree(leaves)
	navigate, err := ai.Add(trees.Named("Navigate"))
	if err != nil {
		log.Fatal(err)
	}
	agents := generic.NewMap1[bt.BehaviorTreeState](&world)
	agents.NewWith(new(navigate.State()))
	for range 4 {
		if err := ai.Update(250 * time.Millisecond); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// 250ms global [0 0 4 3]
	// 750ms global [0 0 4 3]
}
