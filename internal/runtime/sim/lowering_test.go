package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/vm"
)

func TestATreeIsLoweredToFewInstructions(t *testing.T) {
	b := newBench(t, nil)
	b.registry.Leaves.Register("Ready", &bind.Leaf{Role: bind.Condition, Code: vm.Leaf{Test: func(vm.Agent) bool { return true }}})
	parent := func(kind blob.Kind, children int32) blob.NodeSpec {
		return blob.NodeSpec{Type: kind, ChildCount: children, Weight: 1}
	}
	ready := blob.NodeSpec{Type: blob.KindCondition, Weight: 1, Data: &blob.Data{Name: "Ready"}}
	work := blob.NodeSpec{Type: blob.KindAction, Weight: 1, Data: &blob.Data{Name: "Work"}}
	baked, err := blob.NewTree(blob.TreeSpec{Name: "a", Nodes: []blob.NodeSpec{
		parent(blob.KindReactiveSelector, 2),
		parent(blob.KindReactiveSequence, 2), parent(blob.KindInvert, 1), ready, work,
		work,
	}})
	require.NoError(t, err)
	tree, err := b.Add(baked)
	require.NoError(t, err)
	// The invert is gone, and the composites remain only where they halt a child or
	// move the cursor, which an agent that stays in its action never reaches.
	assert.Equal(t, `start at 3
3: condition 3: test -> 4 5
4: reactive_sequence 1: halt 4..4 -> 6
5: action 4: act -> 9 6 running
6: action 5: act -> 8 7 running
7: reactive_selector 0: do -> running
8: reactive_selector 0: do -> running
9: reactive_selector 0: halt 5..5 -> 8
`, tree.current.Dump())
}
