package main

import (
	"bytes"
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Go stops inlining in a function that is too large, and for methods whose bodies package compiled does not pass on.
func TestGoInlinesTheRuntimeAndTheLeavesInGeneratedCode(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles 192 trees")
	}
	const folder = "../workload/compiled"
	generated, err := os.ReadFile(folder + "/thicket_gen.go")
	require.NoError(t, err)
	report, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-m", folder).CombinedOutput()
	require.NoError(t, err, "%s", report)
	for call, callee := range map[string]string{".Owns(": "vm.Lineup.Owns", ".Due(": "vm.Rules.Due", ".In(": "kernel.Row.In", "Walk(own": "Walk"} {
		calls := bytes.Count(generated, []byte(call))
		assert.Positive(t, calls, call)
		assert.GreaterOrEqual(t, bytes.Count(report, []byte("inlining call to "+callee+"\n")), calls, call)
	}
}
