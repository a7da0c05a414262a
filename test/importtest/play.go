package importtest

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/script"
	"github.com/thicket/thicket/test/conformance"
)

// Play runs a tree on the real system, with scripted leaves and ticks of 100 ms.
// It returns a line for each tick: the status, then the events.
func Play(t require.TestingT, tree *blob.Tree, letters script.Script) []string {
	ticks, err := script.Play(tree, letters, conformance.Step)
	require.NoError(t, err)
	lines := make([]string, len(ticks))
	for i, tick := range ticks {
		lines[i] = strings.Join(append([]string{tick.Status}, tick.Events...), " ")
	}
	return lines
}
