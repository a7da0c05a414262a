package document

import (
	"encoding/json"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

// A new node has no origin, so the forms' text alone must carry its meaning.
func TestACopyBakesToTheSameHash(t *testing.T) {
	for _, name := range []string{"everything", "additions"} {
		original, err := os.ReadFile("../../../testdata/golden/" + name + ".bt.yaml")
		require.NoError(t, err)
		requireFaithfulCopy(t, string(original))
	}
	requireFaithfulCopy(t, `
vars: {mood: wary, tag: "a: b"}
root:
  sequence:
    - {action: "null", with: {a: "", b: " x ", c: "1e3", d: null, e: "[1]", f: [1, "a, b"], g: "# h", i: "two\nlines\n"}}
    - set: {mood: '"calm"', tag: '"it''s"'}
    - {switch: '"calm"', cases: [{case: calm, run: '"a b"', bind: {x: '"y"'}}]}
`)
}

func requireFaithfulCopy(t *testing.T, original string) {
	model, err := json.Marshal(read(t, original))
	require.NoError(t, err)
	var docs []Document
	require.NoError(t, json.Unmarshal(regexp.MustCompile(`"origin":\d+,`).ReplaceAll(model, nil), &docs))
	assert.Equal(t, hashes(t, original), hashes(t, write(t, "", docs)))
}

func hashes(t *testing.T, text string) (all []blob.Hash) {
	store, err := load.Bytes("copy.bt.yaml", []byte(text))
	require.NoError(t, err, text)
	for _, tree := range store.Trees() {
		all = append(all, tree.Hash())
	}
	for _, machine := range store.Machines() {
		all = append(all, machine.Hash())
	}
	return all
}
