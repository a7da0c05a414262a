package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTrace(t *testing.T) {
	inFolder(t, map[string]string{
		"a.yaml": smallTree, "wait.yaml": "root: {wait: 1s}", "none.json": "{}",
		"one.json": `{"Hungry": "FS", "Eat": "RRS", "Sleep": "R"}`,
		"two.json": `[{"Hungry": "F", "Eat": "R"}, {"Hungry": "S", "Eat": "RS"}]`,
	})
	assert.Equal(t, ran{exitOK, "tick 0    F  Hungry:F\ntick 1    R  Hungry:S  Eat:start:R\ntick 2    S  Eat:run:S\n",
		`note: tree "a" has no leaf "Sleep", so that script goes unused` + "\n"}, runLine(t, "trace a.yaml --script one.json"))
	assert.Equal(t, ran{stdout: `{"tick":0,"agent":0,"status":"F","events":["Hungry:F"]}
{"tick":0,"agent":1,"status":"R","events":["Hungry:S","Eat:start:R"]}
{"tick":1,"agent":0,"status":"F","events":["Hungry:F"]}
{"tick":1,"agent":1,"status":"S","events":["Eat:run:S"]}
`}, runLine(t, "trace a.yaml --script two.json --json --workers 2"))
	assert.Equal(t, ran{stdout: `{"tick":0,"agent":0,"status":"R","events":[]}
{"tick":1,"agent":0,"status":"S","events":[]}
`}, runLine(t, "trace wait.yaml --script none.json --json --ticks 2 --dt 1s"))

	for line, want := range map[string]string{
		"trace a.yaml --script none.json":         `a.yaml:1:19: "Hungry" is a condition and has no script`,
		"trace a.yaml --script a.yaml":            "a.yaml:1:1: not valid JSON",
		"trace a.yaml --script gone.json":         "gone.json",
		"trace a.yaml --script one.json --tree b": `unknown tree "b"`,
	} {
		got := runLine(t, line)
		assert.Equal(t, exitFault, got.status, line)
		assert.Contains(t, got.stderr, want, line)
	}
}

func TestWrongUsageOfCommandsThatRunTrees(t *testing.T) {
	for _, line := range []string{
		"trace a.yaml", "trace a.yaml --script s --dt 5", "trace a.yaml --script s --dt -1s", "trace a.yaml --script s --workers 0",
		"bench --workload wlof", "bench --agents 0", "bench --frames 0", "bench --workers 0", "bench --workload asleep --engine hand",
		"demo --wolves 0", "demo --duration 0s", "demo extra",
	} {
		got := runLine(t, line)
		assert.Equal(t, exitUsage, got.status, line)
		assert.Empty(t, got.stdout, line)
	}
}

func TestBench(t *testing.T) {
	got := runLine(t, "bench --workload wolf --agents 1000 --json")
	require.Equal(t, exitOK, got.status, got.stderr)
	checksums := map[any]any{}
	for line := range strings.Lines(got.stdout) {
		var result map[string]any
		require.NoError(t, json.Unmarshal([]byte(line), &result))
		for _, key := range []string{"workload", "nsPerAgent", "allocsPerFrame", "bytesPerAgent"} {
			assert.Contains(t, result, key)
		}
		checksums[result["engine"]] = result["checksum"]
	}
	const want = "893849637904"
	assert.Equal(t, map[any]any{
		"query": "0", "hand": want, "recursive": want, "compiled": want, "each": want, "expr": want,
		"compiled-together": want, "each-together": want, "batch-together": want, "expr-together": want,
	}, checksums)
}

func TestDemoIsPlainTextOffATerminal(t *testing.T) {
	got := runLine(t, "demo --wolves 200 --duration 1s")
	require.Equal(t, exitOK, got.status, got.stderr)
	assert.Regexp(t, `die +attack +chase +idle +ns/agent +allocs/frame\n +0\.5s +200 .*\n +1\.0s +200 `, got.stdout)
	assert.NotContains(t, got.stdout, "\x1b")
}
