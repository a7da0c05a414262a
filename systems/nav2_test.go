package systems_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/test/either/bt"
)

// The parents' rules are tested with the importers. This test also runs on Ark.
func TestNav2ParentsRunAnImportedTree(t *testing.T) {
	r := newRig(t)
	r.leaves.Nav2Parents()
	goal := bt.With(struct{ Goal bt.Vec2 }{})
	r.leaves.Action("Plan", func(a bt.Agent) bt.Status {
		r.note(a, "%s %v", a.Label(), goal.Of(a).Goal)
		return bt.Success
	}, goal)
	r.spawn(r.add(`<root BTCPP_format="4"><BehaviorTree ID="main"><PipelineSequence>
		<SetBlackboard output_key="goal" value="4;3"/>
		<RateController hz="0.001"><Plan name="planner" goal="{goal}"/></RateController>
		<Run/>
	</PipelineSequence></BehaviorTree></root>`))
	assert.Equal(t, "1:planner {4 3}, 1:Run start", r.tick(3))
}
