package main

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASmallSoakPasses(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes long under the race detector")
	}
	assert.NoError(t, soak(io.Discard, 6000, 3000, 2))
}

func TestTheAuditNoticesFaults(t *testing.T) {
	for want, fault := range map[string]ledger{
		"never ended":                 {open: 1 << 5},
		"started twice":               {broken: true},
		"permits out for":             {open: campBit, irregular: true},
		"of the 5 permits of posts":   {open: postBit, irregular: true},
		"to a shared variable":        {visits: 1, broken: true},
		"of the 200 permits of wells": {open: wellBit, irregular: true},
	} {
		g, err := newGame(wellLimit+1, 1)
		require.NoError(t, err)
		require.NoError(t, g.step(true))
		for _, e := range g.agents {
			*g.ledgerOf(e) = fault
		}
		assert.ErrorContains(t, g.audit(), want)
		assert.Error(t, g.despawn(g.agents[1]))
	}
}
