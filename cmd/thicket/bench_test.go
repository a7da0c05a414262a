package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBenchShapes(t *testing.T) {
	got := runLine(t, "bench --workload wolf,asleep,mixed --shape squads,mixed --engine hand --agents 1000")
	require.Equal(t, exitOK, got.status, got.stderr)
	assert.Regexp(t, `^workload +shape +engine .*\nwolf +squads +hand .* 894150437904\nwolf +mixed +hand .* 900100853904\nmixed +mixed +hand .*\n$`, got.stdout)

	for line, want := range map[string]string{
		"bench --shape sqauds":                   `unknown shape "sqauds"`,
		"bench --workload asleep --shape squads": `there is no shape "squads" for asleep`,
	} {
		got := runLine(t, line)
		assert.Equal(t, exitUsage, got.status, line)
		assert.Contains(t, got.stderr, want)
	}
}
