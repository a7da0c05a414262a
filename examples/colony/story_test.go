package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheStoryIsTheSameInEachRun(t *testing.T) {
	var first, second strings.Builder
	require.NoError(t, tell(&first, 8))
	require.NoError(t, tell(&second, 8))
	assert.Equal(t, first.String(), second.String())
	assert.Contains(t, first.String(), "200 agents settle")
	assert.Regexp(t, `hold [1-9]\d+ claims`, first.String())
	assert.Contains(t, first.String(), ". 0 claims are still held")
}
