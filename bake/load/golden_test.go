package load_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
)

const (
	golden  = "../../testdata/golden/everything"
	golden2 = "../../testdata/golden/additions"
	golden3 = "../../testdata/golden/claims"
)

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
	present := map[string]bool{kinds.Subtree: true}
	for i, name := range []string{golden, golden2, golden3} {
		r := load.Loader{}.Load(name + ".bt.yaml")
		require.Empty(t, r.Problems)
		encoded := r.Store.Encode()
		if *update {
			require.NoError(t, os.WriteFile(name+".btb", encoded, 0o644))
			require.NoError(t, os.WriteFile(name+".hashes", []byte(hashes(r.Store)), 0o644))
		}
		pinned := strings.ReplaceAll(string(readFile(t, name+".hashes")), "\r", "")
		assert.Equal(t, pinned, hashes(r.Store))
		assert.Equal(t, readFile(t, name+".btb"), encoded)
		assert.EqualValues(t, i+1, encoded[len(blob.Magic)], "the version")

		decoded, err := load.Files(name + ".btb")
		require.NoError(t, err)
		assert.Equal(t, pinned, hashes(decoded))
		assert.Equal(t, encoded, decoded.Encode())

		unbaked, problems := bake.Bake(bake.Unbake(decoded))
		require.NoError(t, problems.Err())
		assert.Equal(t, pinned, hashes(unbaked))

		for _, tree := range decoded.Trees() {
			assert.Equal(t, r.Store.Named(tree.Name()).Calls(), tree.Calls())
			for i := range tree.Len() {
				present[tree.Node(i).Type.String()] = true
			}
		}
	}
	for _, key := range kinds.Keys() {
		assert.True(t, present[key], "no %s is pinned", key)
	}
}
