package main

import (
	"regexp"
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

	claims := regexp.MustCompile(`Of ([1-9]\d+) claims, (\d+) have been released`).FindStringSubmatch(first.String())
	require.NotNil(t, claims, first.String())
	assert.Equal(t, claims[1], claims[2])
}
