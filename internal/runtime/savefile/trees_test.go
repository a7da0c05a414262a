package savefile

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
)

func TestVersion1CannotTellTheCallsOfASubtreeOnceTheirNumberChanges(t *testing.T) {
	nodes := []blob.NodeSpec{{Type: blob.KindSequence, ChildCount: 3, Weight: 1}}
	for _, subtree := range []string{"watch", "watch", "watchman"} {
		nodes = append(nodes, blob.NodeSpec{Type: blob.KindAlways, Weight: 1, Data: &blob.Data{Name: "success"}, Source: blob.Source{Subtree: subtree}})
	}
	tree, err := blob.NewTree(blob.TreeSpec{Name: "guard", Nodes: nodes})
	require.NoError(t, err)
	ambiguous := func(names ...string) []string {
		var saved []value.Variable
		for _, name := range append(names, "watch", "watchman.seen") {
			saved = append(saved, value.Variable{Name: name})
		}
		return slices.Sorted(maps.Keys(recounted(saved, tree)))
	}
	assert.Empty(t, ambiguous("watch.seen", "watch#2.seen"))
	assert.Equal(t, []string{"watch.heard", "watch.seen"}, ambiguous("watch.seen", "watch.heard"))
}
