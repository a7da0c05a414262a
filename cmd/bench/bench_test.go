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
	for name, want := range map[string]uint64{"wolf": 893849637904, "deep": 2576022381879} {
		all := results{}
		require.NoError(t, all.race(race{100, runs(name, 1000, goBehaviortree, behavior3go)}))
		assert.Equal(t, want, all[run(name, behavior3go, 1000)][0].Checksum, name)
	}
}

func TestReport(t *testing.T) {
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "plot.svg")
	require.NoError(t, bench(options{runs: 1, frames: 8, agents: 2000, plot: path}, &out, io.Discard))
	assert.Equal(t, 16, strings.Count(out.String(), "| pass |")+strings.Count(out.String(), "| miss |"))

	svg, err := os.ReadFile(path)
	require.NoError(t, err)
	var picture struct {
		Lines []struct{} `xml:"polyline"`
	}
	require.NoError(t, xml.Unmarshal(svg, &picture))
	assert.Len(t, picture.Lines, len(plotEngines))
}

func TestBarsCanBeMissed(t *testing.T) {
	assert.True(t, bar{value: 0.8, goal: 0.8}.met())
	assert.False(t, bar{value: 0.81, goal: 0.8}.met())
	assert.False(t, bar{value: 5.9, goal: 6, atLeast: true}.met())
}

func TestTheRunThatAllocatesIsNamed(t *testing.T) {
	all := results{run("wolf", behavior3go, 10): {{AllocsPerFrame: 99}}, run("wolf", "each", 10): {{}}}
	assert.True(t, allocationBar(all).met())

	all[onWorkers(run("deep", "batch", 1000), 2)] = []workload.Result{{}, {AllocsPerFrame: 1}}
	assert.False(t, allocationBar(all).met())
	assert.Contains(t, allocationBar(all).measure, "`deep`, batch, 1,000 agents on 2")
}
