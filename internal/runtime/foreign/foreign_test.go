package foreign_test

import (
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// What each parent does is checked by the tests of the importers.

// start gives some agents a tree whose action A succeeds, runs and fails in turn.
func start(t *testing.T, root string) (*systems.BehaviorTree, error) {
	store, err := load.Bytes("t.bt.yaml", []byte("vars: {n: 2, x: word}\nroot: "+root))
	require.NoError(t, err)
	world := ecs.NewWorld()
	leaves, calls := bt.NewLeaves(&world), 0
	leaves.Action("A", func(bt.Agent) bt.Status {
		calls++
		return [...]bt.Status{bt.Success, bt.Running, bt.Failure}[calls%3]
	})
	ai := systems.NewBehaviorTree(leaves, systems.Workers(1))
	tree, err := ai.Add(store.Named("t"))
	if err != nil {
		return nil, err
	}
	agents := generic.NewMap1[bt.BehaviorTreeState](&world)
	for range 10 {
		agents.NewWith(new(tree.State()))
	}
	return ai, nil
}

func TestTicksNeitherFaultNorAllocate(t *testing.T) {
	for name, with := range map[string]string{
		"btcpp.AsyncSequence": "", "btcpp.AsyncFallback": "", "btcpp.SequenceWithMemory": "", "btcpp.SequenceStar": "",
		"btcpp.IfThenElse": "", "btcpp.WhileDoElse": "", "btcpp.Parallel": "success_count: $n", "btcpp.ParallelAll": "",
		"btcpp.RecountingParallel": "success_count: 2, children: 3",
		"btcpp.Repeat":             "num_cycles: $n", "btcpp.RetryUntilSuccessful": "num_attempts: -1, same_tick: true",
		"behavior3.Repeater": "maxLoop: 3", "behavior3.MaxTime": "maxTime: 1",
	} {
		// A native file can give a parent any number of children.
		for _, children := range []string{"{action: A}", "{action: A}, {action: A}, {action: A}, {action: A}"} {
			ai, err := start(t, "{custom: "+name+", with: {"+with+"}, children: ["+children+"]}")
			require.NoError(t, err, name)
			allocations := testing.AllocsPerRun(50, func() {
				if failed := ai.Update(time.Millisecond); failed != nil {
					err = failed
				}
			})
			assert.NoError(t, err, name)
			assert.Zero(t, allocations, name)
		}
	}
}

func TestBadSettingsAreRefused(t *testing.T) {
	for node, want := range map[string]string{
		"btcpp.Nothing":                        `there is no built-in parent "btcpp.Nothing"`,
		"btcpp.Repeat":                         "num_cycles needs a whole number, or a variable that holds a number",
		"btcpp.Repeat, with: {num_cycles: $x}": "num_cycles needs a whole number, or a variable that holds a number",
		"btcpp.Repeat, with: {same_tick: 3}":   "same_tick needs true or false",
		"btcpp.IfThenElse, with: {n: 1}":       `btcpp.IfThenElse has no parameter "n"`,
	} {
		_, err := start(t, "{custom: "+node+", do: {action: A}}")
		assert.ErrorContains(t, err, want)
	}
}
