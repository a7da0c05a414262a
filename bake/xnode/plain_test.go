package xnode

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"
)

func requireSameYAML(t *testing.T, want, got *yaml.Node) {
	require.Equal(t, want.Kind, got.Kind)
	require.Equal(t, want.Value, got.Value)
	require.Len(t, got.Content, len(want.Content))
	for i := range want.Content {
		requireSameYAML(t, want.Content[i], got.Content[i])
	}
}

// FuzzPlain checks that whatever the fast reader takes, it reads as the general one does.
func FuzzPlain(f *testing.F) {
	asset, err := os.ReadFile("../../testdata/import/unity/Assets/Trees/Boar.asset")
	require.NoError(f, err)
	seeds := [][]byte{[]byte("a:\n  - b: List`1[[X, Y,\n      Z=1]], c\n    d: \n  - -1\ne: {}\n")}
	for d := range documents(asset) {
		seeds = append(seeds, d.body)
	}
	for _, seed := range seeds {
		require.NotNil(f, parsePlain(seed), "%s", seed)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		if got := parsePlain(body); got != nil {
			var want yaml.Node
			require.NoError(t, yaml.Unmarshal(body, &want))
			requireSameYAML(t, want.Content[0], got)
		}
	})
}
