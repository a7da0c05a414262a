package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASampleCountsForItsInnermostOwner(t *testing.T) {
	const leaf, lookUp, arche = gamePackage + "Howl", module + "ecs.Finder[go.shape.int].Get", "github.com/mlange-42/arche/ecs.(*World).Get"
	assert.True(t, isThickets([]string{"runtime.memmove", update}))
	assert.True(t, isThickets([]string{arche, lookUp, leaf, update}))
	assert.False(t, isThickets([]string{leaf, update}))
	assert.False(t, isThickets([]string{arche, leaf, update}))
}

// The profile is read by the names of functions, which a rename would make miss.
func TestTheProfileFindsBothOwners(t *testing.T) {
	var cost colonyCost
	for range 30 {
		require.NoError(t, cost.measure(colonySize{villages: 120, rounds: 1}))
		if 0 < cost.ownSamples && cost.ownSamples < cost.samples {
			return
		}
	}
	t.Errorf("%d of %d samples are Thicket's", cost.ownSamples, cost.samples)
}
