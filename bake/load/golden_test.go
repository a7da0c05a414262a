package load_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

const golden = "../../testdata/golden/everything"

var update = flag.Bool("update", false, "write the golden files, which breaks compatibility")

func hashes(s *blob.Store) string {
	var b strings.Builder
	for _, t := range s.Trees() {
		fmt.Fprintf(&b, "tree %s %016x %v\n", t.Name(), t.ID(), t.Hash())
	}
	for _, m := range s.Machines() {
		fmt.Fprintf(&b, "machine %s %v\n", m.Name(), m.Hash())
	}
	return b.String()
}

func readFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return data
}

func TestGoldenFilesStayValid(t *testing.T) {
	r := load.Loader{}.Load(golden + ".bt.yaml")
	require.Empty(t, r.Problems)
	if *update {
		require.NoError(t, os.WriteFile(golden+".btb", r.Store.Encode(), 0o644))
		require.NoError(t, os.WriteFile(golden+".hashes", []byte(hashes(r.Store)), 0o644))
	}
	pinned := strings.ReplaceAll(string(readFile(t, golden+".hashes")), "\r", "")
	assert.Equal(t, pinned, hashes(r.Store))
	assert.Equal(t, readFile(t, golden+".btb"), r.Store.Encode())

	decoded, err := load.Files(golden + ".btb")
	require.NoError(t, err)
	assert.Equal(t, pinned, hashes(decoded))

	tree, present := decoded.Named("everything"), map[string]bool{kinds.Subtree: true}
	for i := range tree.Len() {
		present[tree.Node(i).Type.String()] = true
	}
	for _, key := range kinds.Keys() {
		assert.True(t, present[key], "no %s is pinned", key)
	}
}
