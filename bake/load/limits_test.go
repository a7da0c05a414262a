package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
)

// numbered repeats a format whose arguments are a number and the one before it.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&b, format, i, i-1)
	}
	return b.String()
}

func nested(depth int) string {
	return "root: " + strings.Repeat("{invert: ", depth-1) + "{action: A}" + strings.Repeat("}", depth-1)
}

func doubling(levels int, leaf string) string {
	return "name: t0\nroot: " + leaf + "\n" + numbered(levels, "---\nname: t%d\nroot: {sequence: [{subtree: t%d}, {subtree: t%[2]d}]}\n")
}

var excesses = []struct {
	name, limit string
	source      func() string
}{
	{"depth", "limit of 256", func() string { return nested(blob.MaxDepth + 1) }},
	{"deep YAML", "limit of 256", func() string { return nested(100_000) }},
	{"deep JSON", "limit of 256", func() string { return strings.Repeat(`{"root":`, 100_000) }},
	{"deep parameter", "limit of 256", func() string { return "root: {action: A, with: {x: &x [*x]}}" }},
	{"deep expression", "limit of", func() string { return "root: {check: 1" + strings.Repeat(" + 1", 300) + " > 0}" }},
	{"chained comparisons", "limit of", func() string {
		return "root: {check: " + strings.Repeat("1 < (", 100) + "1" + strings.Repeat(") < 1", 100) + "}"
	}},
	{"depth by subtrees", "limit of 256", func() string {
		return "name: t0\nroot: {action: A}\n" + numbered(300, "---\nname: t%d\nroot: {invert: {subtree: t%d}}\n")
	}},
	{"alias cycle", "cycle", func() string { return "root: &a {invert: *a}" }},
	{"merge cycle", "limit of", func() string { return "root: &a {<<: [*a, *a], action: A}" }},
	{"node aliases", "limit of 65535 nodes", func() string {
		return "root:\n  sequence:\n  - &n0 {action: A}\n" + numbered(60, "  - &n%d {sequence: [*n%d, *n%[2]d]}\n")
	}},
	{"value aliases", "limit of", func() string {
		return "root:\n  action: A\n  with:\n    v0: &v0 [1]\n" + numbered(60, "    v%d: &v%[1]d [*v%d, *v%[2]d]\n")
	}},
	{"subtrees", "limit of 65535 nodes", func() string { return doubling(200, "{action: A}") }},
	{"settings", "limit of 64 MiB", func() string { return doubling(14, "{action: "+strings.Repeat("A", 1<<20)+"}") }},
	{"many large trees", "limit of 1048576 nodes", func() string {
		return doubling(14, "{action: A}") + numbered(100, "---\nname: u%d\nroot: {name: '%d', subtree: t14}\n")
	}},
	{"nodes", "limit of 65535 nodes", func() string { return "root:\n  sequence:\n" + strings.Repeat("  - wait: 1s\n", blob.MaxNodes) }},
	{"many more nodes", "limit of 65535 nodes", func() string { return "root:\n  sequence:\n" + strings.Repeat("  - wait: 1s\n", 1_000_000) }},
	{"JSON nodes", "limit of 65535 nodes", func() string { return `{"root": {"sequence": [` + strings.Repeat(`{"wait": "1s"},`, 100_000) + "]}}" }},
	{"values", "1000000 keys and values", func() string { return "root: {action: A, with: {x: [" + strings.Repeat("0,", 4_000_000) + "]}}" }},
	{"documents", "empty or repeat a name", func() string { return strings.Repeat("---\nroot: {action: A}\n", 570_000) }},
	{"rootless documents", "empty or repeat a name", func() string { return numbered(50_000, "---\nname: t%d_%d\n") }},
	{"file", "limit of 16 MiB", func() string { return strings.Repeat(" ", bake.MaxFileSize+1) }},
}

func TestExcessIsRefusedWithItsLimit(t *testing.T) {
	for _, e := range excesses {
		_, err := load.Bytes("big.bt.yaml", []byte(e.source()))
		assert.ErrorContains(t, err, e.limit, e.name)
	}
}

func TestTreesAtTheLimitsBake(t *testing.T) {
	assert.Equal(t, blob.MaxDepth, mainTree(t, nested(blob.MaxDepth)).Len())
	widest := "root:\n  sequence:\n  - &a {action: A}\n" + strings.Repeat("  - *a\n", blob.MaxNodes-2)
	assert.Equal(t, blob.MaxNodes, mainTree(t, widest).Len())
}

func BenchmarkRefuse(b *testing.B) {
	for _, e := range excesses {
		b.Run(e.name, func(b *testing.B) {
			source := []byte(e.source())
			b.ReportAllocs()
			for b.Loop() {
				_, err := load.Bytes("big.bt.yaml", source)
				require.Error(b, err)
			}
		})
	}
}

func BenchmarkBake(b *testing.B) {
	const threeNodes = "  - guard: {check: Health.HP < %d and $rage > 0.5}\n    do: {action: Act%d, with: {speed: 2}}\n"
	for _, nodes := range []int{6_000, 60_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			source := []byte("vars: {rage: 0.0}\nroot:\n  reactive_selector:\n" + numbered(nodes/3, threeNodes))
			b.ReportAllocs()
			for b.Loop() {
				_, err := load.Bytes("big.bt.yaml", source)
				require.NoError(b, err)
			}
		})
	}
}
