package hunt

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/systems"
)

func play(t *testing.T, frames int, options ...systems.Option) *Meter {
	h, err := New(1000, 1, options...)
	require.NoError(t, err)
	t.Cleanup(h.System.Close)
	m := &Meter{Hunt: h}
	for range frames {
		require.NoError(t, m.Step())
	}
	return m
}

func TestWolvesDoEverythingAndAllocateNothing(t *testing.T) {
	m := play(t, 360)
	r := m.Read()
	assert.True(t, m.Tree.Compiled())
	assert.Equal(t, 1000, r.Wolves)
	assert.Zero(t, r.Allocs)
	assert.NotZero(t, m.Kills)
	assert.NotZero(t, m.Deaths)
	for doing, count := range r.Census {
		assert.NotZero(t, count, Activity(doing))
	}
	other := play(t, 360, systems.Workers(2), systems.BlockSize(64))
	assert.Equal(t, r.Census, other.Census())
}

func TestDisplayFitsTheTerminal(t *testing.T) {
	m := play(t, 30)
	for _, d := range []Display{{Columns: MinColumns, Rows: MinRows}, {Columns: 80, Rows: 24}, {Columns: 300, Rows: 90}} {
		for range 100 {
			d.history = append(d.history, m.Census())
		}
		lines := strings.Split(d.Draw(m), "\x1b[K\n")
		assert.LessOrEqual(t, len(lines), d.Rows)
		for _, line := range lines {
			assert.Less(t, utf8.RuneCountInString(line), d.Columns, line)
		}
		assert.True(t, strings.HasPrefix(d.Draw(m), fmt.Sprintf("\r\x1b[%dA", len(lines)-1)), "the next picture covers this one")
	}
}
