package main

import (
	"encoding/xml"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/test/workload"
)

func TestPeersGiveTheChecksums(t *testing.T) {
	for in, want := range map[world]uint64{
		cell("wolf", "solo", 1000):   893849637904,
		cell("deep", "solo", 1000):   2576022381879,
		cell("wolf", "squads", 1000): 894150437904,
	} {
		all := results{}
		require.NoError(t, all.race(race{frames: 100, setups: in.runs(goBehaviortree, behavior3go)}))
		assert.Equal(t, want, all[in.run(behavior3go)][0].Checksum, in)
	}
}

func TestReport(t *testing.T) {
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "plot.svg")
	require.NoError(t, bench(options{runs: 1, frames: 8, sizes: sizes{grid: []int{70}, crowd: 2000}, colony: colonySize{villages: 2, rounds: 1}, plot: path}, &out, io.Discard))
	assert.Contains(t, out.String(), "Over the 8 cells")
	assert.Regexp(t, `(?s)over 12 cells.*\| Worst cell (\| [0-9.,]+ ){5}\|`, out.String())
	assert.Regexp(t, "\n\\| `deep` \\| `mixed` (\\| [0-9.,]+ ){8}\\|\n", out.String())
	assert.Regexp(t, "\n\\| `soldier` \\| `squads` (\\| [0-9.,]+ ){6}\\|  \\| [0-9.,]+ \\|\n", out.String())
	assert.Contains(t, out.String(), "| 200 squads of `wolf`, of which one dies (compiled) | A steady frame |")
	assert.Regexp(t, "(?s)### Ark.*\n\\| `squads` (\\| [0-9.]+ ){2}\\|\n", out.String())
	assert.Regexp(t, "(?s)### The colony.* 50 agents.*\n\\| `Update` (\\| [0-9.,]+ ){2}\\|\n", out.String())

	svg, err := os.ReadFile(path)
	require.NoError(t, err)
	var picture struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal(svg, &picture))
	assert.Subset(t, picture.Texts, append([]string{"70 agents", "99% asleep", "2 workers", "one dies"}, gridShapes...))
}

func TestFigure(t *testing.T) {
	for ns, want := range map[float64]string{3.14: "3.1", 9.96: "10", 54.5: "55", 1494.2: "1,494"} {
		assert.Equal(t, want, figure(ns))
	}
}

func TestTheRunThatAllocatesIsNamed(t *testing.T) {
	in := cell("deep", "kinds", 1000)
	all := results{in.run(behavior3go): {{AllocsPerFrame: 99}}, in.run("each"): {{}}}
	assert.Contains(t, allocations(all), "allocates nothing")

	all[in.run("expr")] = []workload.Result{{}, {AllocsPerFrame: 1}}
	assert.Contains(t, allocations(all), "`deep` in `kinds`, expr, 1,000 agents")
}
