package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVisitors(t *testing.T) {
	locked := Door{Locked: true, Planks: 2}
	for name, c := range map[string]struct {
		pockets       Pockets
		before, after Door
		story         string
	}{
		"the key comes first": {
			Pockets{Key: true, Lockpick: true}, locked, Door{Open: true, Planks: 2},
			"0.1s unlocks 0.1s opens 0.1s success",
		},
		"picking takes two seconds": {
			Pockets{Lockpick: true}, locked, Door{Open: true, Planks: 2},
			"0.1s picks the lock 2.1s unlocks 2.1s opens 2.1s success",
		},
		"bashing breaks the door": {
			Pockets{}, locked, Door{Locked: true, Open: true},
			"0.1s bashes 0.7s bashes 1.2s success",
		},
		"a stout door holds": {
			Pockets{}, Door{Locked: true, Planks: 9}, Door{Locked: true, Planks: 4},
			"0.1s bashes 0.7s bashes 1.3s bashes 1.9s bashes 2.5s bashes 3.0s failure",
		},
		"an open door needs nothing": {Pockets{Key: true}, Door{Open: true}, Door{Open: true}, "0.1s success"},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			door, err := visit(&out, c.pockets, c.before)
			require.NoError(t, err)
			assert.Equal(t, c.story, strings.Join(strings.Fields(out.String()), " "))
			assert.Equal(t, c.after, door)
		})
	}
}
