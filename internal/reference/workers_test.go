package reference_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/thicket/thicket/internal/reference"
)

// crowd spawns agents, and returns a function that runs a frame with them in that order.
func (s *stage) crowd(entities ...reference.Entity) (frame func() string) {
	var slots []reference.Slot
	for _, e := range entities {
		s.units[e] = &unit{N: int(e), Steps: []int{10, 30, 20}}
		slots = append(slots, s.program.Spawn(e))
	}
	return func() string {
		s.events = nil
		s.system.Advance(s.step)
		var ticks []func() reference.Status
		for _, slot := range slots {
			ticks = append(ticks, s.program.Start(slot))
		}
		results := ""
		for _, finish := range ticks {
			results += letters[finish():][:1]
		}
		s.system.Commit()
		return strings.Join(append(s.events, results), " ")
	}
}

func TestOrderBetweenAgents(t *testing.T) {
	const vars = "vars: {i: 0, all: {type: int, scope: shared}}\n"
	for name, c := range map[string]struct{ root, inOrder, workers string }{
		"one leader": {
			"{sequence: [{check: $all == 0}, {set: {all: Unit.N}}]}",
			"SFF | FFF | 6", "SSS | FFF | 7",
		},
		"no update is lost": {
			"{sequence: [{set: {all: $all + 1, i: $all}}, {action: Do, with: {n: $i}}, {action: Do, with: {n: $all}}]}",
			"+0 +1 +1 +2 +2 +3 SSS | 3", "+0 +0 +1 +0 +2 +0 SSS | 3",
		},
		"an update builds on the winning write": {
			"{switch: Unit.N, cases: [{case: 6, set: {all: $all + 1}}, {set: {all: Unit.N * 10}}]}",
			"SSS | 50", "SSS | 71",
		},
		"an update keeps the highest writer": {
			"{switch: Unit.N, cases: [{case: 7, set: {all: 70}}, {sequence: [{set: {all: $all + 1}}, {set: {all: 0}}]}]}",
			"SSS | 0", "SSS | 72",
		},
		"claims settle in one frame": {
			"{claim: Unit.Steps, permit: p, as: $i, by: $i, where: $i > 10, do: {action: Stay, with: {n: $i}}}",
			"+30 +20 RRF | 30 20 RRF | 0", "+30 +20 RRF | 30 20 RRF | 0",
		},
		"a permit that a later agent returns": {
			"{sequence: [{check: Unit.N == 5 or now() > 1s}, {semaphore: p, do: {action: Go, with: {n: 1}}}]}",
			"+1 FFR | 1 FFS | 0", "+1 FFR | 1 +1 RFS | 0",
		},
		"suspended ticks keep their own scores": {
			`{utility: [{score: 9, semaphore: p, do: {always: failure}},
				{score: Unit.N, action: Do, with: {n: 1}}, {score: 5.5, action: Do, with: {n: 2}}]}`,
			"+1 +1 +2 SSS | 0", "+1 +1 +2 SSS | 0",
		},
	} {
		for workers, want := range map[bool]string{false: c.inOrder, true: c.workers} {
			s := newStage(t, vars+"root: "+c.root)
			s.system.Workers = workers
			frame, got := s.crowd(6, 7, 5), ""
			for range strings.Count(want, "|") {
				got += frame() + " | "
			}
			got += fmt.Sprint(s.program.Variable("all").Get(s.agent()).Int)
			assert.Equal(t, want, got, "%s, workers: %v", name, workers)
		}
	}
}
