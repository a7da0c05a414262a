package reference_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/internal/reference"
)

// ticksUntil counts the ticks up to one whose line ends in a mark.
func (s *stage) ticksUntil(mark string) (ticks int) {
	for ticks = 1; ticks < 1000 && !strings.HasSuffix(s.tick(), mark); {
		ticks++
	}
	return ticks
}

func TestDurationsInSteps(t *testing.T) {
	for _, c := range []struct {
		duration string
		step     time.Duration
		scale    float64
		want     int
	}{
		{"1s", time.Second / 60, 1, 60}, {"100ms", time.Second / 60, 1, 6}, {"1s", time.Second / 144, 1, 144},
		{"1s", 16 * time.Millisecond, 1, 63}, {"1s", 3 * time.Millisecond, 1, 334},
		{"1s", time.Second / 60, 0.5, 120}, {"1s", time.Second / 60, 2, 30}, {"1s", 100 * time.Millisecond, 0.1, 100},
	} {
		// Each starts its duration in the first tick, and gives the mark when that has passed.
		for source, mark := range map[string]string{
			"root: {wait: %s}": "S",
			"root: {cooldown: %s, do: {always: success}}":                                            "S",
			"root: {service: {action: Do, with: {n: 1}}, every: %s, do: {wait: 1h}}":                 "+1 R",
			"root: {in_state: b}\n---\n{machine: body, states: {a: {duration: %s, next: b}, b: {}}}": "S",
			"root: {request_state: b}\n---\n{machine: body, states: {a: {lock: %s}, b: {}}}":         "S",
		} {
			s := newStage(t, fmt.Sprintf(source, c.duration))
			s.step = c.step
			s.agent().SetTimeScale(c.scale)
			s.tick()
			assert.Equal(t, c.want, s.ticksUntil(mark), "%s: %v", source, c)
		}
	}
}

func TestALeafSeesItsAgentsTime(t *testing.T) {
	s := newStage(t, "root: {action: Stay, with: {n: 1}}\n---\n{machine: body, states: {a: {update: Breathe}}}")
	s.tick()
	s.agent().SetPaused(true)
	s.system.Advance(time.Hour)
	s.agent().UpdateBody(s.body)
	s.agent().SetPaused(false)
	s.agent().SetTimeScale(0.25)
	assert.Equal(t, "1 Breathe R", s.tick(), "no update in the pause")
	s.tick()
	assert.Equal(t, []time.Duration{250 * time.Millisecond, 500 * time.Millisecond}, []time.Duration{s.delta, s.elapsed})

	other, err := s.system.Add(s.tree, reference.Host{Leaf: s.leaf})
	require.NoError(t, err)
	s.program, s.slot = other, other.Take(s.program, s.slot)
	s.tick()
	assert.Equal(t, 1750*time.Millisecond, s.agent().Now(), "another tree keeps the time and its scale")
	s.agent().SetTimeScale(0)
	s.tick()
	assert.Zero(t, s.delta)
}

func TestRangesIncludeBothEnds(t *testing.T) {
	for source, mark := range map[string]string{
		"root: {timeout: [1ns, 3ns], do: {always: running}}":                               "F",
		"root: {timer: [1ns, 3ns], do: {always: running}}":                                 "S",
		"root: {delay: [Unit.Pause + 3ns, 1ns], do: {always: success}}":                    "S",
		"root: {cooldown: [2ns, 4ns], do: {always: success}}":                              "S",
		"root: {cooldown: [2ns, 4ns], from: start, do: {action: Do, with: {n: 1}}}":        "S",
		"root: {repeat: [2, 4], do: {always: success}}":                                    "S",
		"root: {sequence: [{wait: 1ns}, {retry: [Unit.N - 5, 3], do: {always: failure}}]}": "F",
		"root: {service: {action: Do, with: {n: 1}}, every: [2ns, 4ns], do: {wait: 1h}}":   "+1 R",
	} {
		s := newStage(t, source)
		s.step = 1
		s.ticksUntil(mark)
		gaps := map[int]bool{}
		for range 60 {
			gaps[s.ticksUntil(mark)] = true
		}
		assert.Equal(t, map[int]bool{2: true, 3: true, 4: true}, gaps, source)
	}
}

func TestWhenARangeIsDrawn(t *testing.T) {
	// Each digit counts the draws of one tick. Unit.N is 1 in the second.
	for source, want := range map[string]string{
		"root: {timeout: [9s, 9s], do: {always: running}}":                             "100",
		"root: {guard: {check: true}, every: [2s, 2s], do: {always: running}}":         "10101",
		"root: {cooldown: [2s, 2s], do: {action: Go, with: {n: 1}}}":                   "01001",
		interrupted + "{resumable: 1m, do: {repeat: [3, 3], do: {always: success}}}]}": "10001",
	} {
		s, got := newStage(t, source), ""
		for tick := range len(want) {
			s.me.N = tick
			stream, draws := s.agent().Random, '0'
			for s.tick(); stream != s.agent().Random && draws < '9'; draws++ {
				stream.Uint64()
			}
			got += string(draws)
		}
		assert.Equal(t, want, got, source)
	}
}
