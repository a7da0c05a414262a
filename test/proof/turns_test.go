package proof

import (
	"fmt"

	"github.com/thicket/thicket/internal/runtime/value"
)

// schedule is when an agent ticks.
type schedule struct {
	// slowest is the largest rate since its last turn, and skipped counts the frames since then.
	rate, slowest, skipped int
	// hasTurn is for the present frame. After a change of rate, a turn can come out of phase.
	hasTurn, inPhase bool
}

func (g *game) setRate(a *agent, rate int) {
	a.rate, a.slowest = rate, max(a.slowest, rate)
	g.must(g.ai.SetRate(a.entity, rate))
}

// noteTurns asks whose turn the next frame is. That is the system's choice, as long as nobody starves.
func (g *game) noteTurns() {
	for i, a := range g.agents {
		if !g.present(a) {
			continue
		}
		state := g.inner(a)
		last, most := state.Gap()
		a.inPhase = a.rate == 1 || (g.frame+1)%a.rate == int(state.Phase)
		if a.hasTurn = a.inPhase || state.Flags&value.Rescheduled != 0 && uint8(g.frame+1)-last >= most; a.hasTurn {
			a.slowest, a.skipped = a.rate, 0
		} else if a.skipped++; a.skipped >= a.slowest {
			g.fail(i, fmt.Sprintf("it skips %d frames at a rate of %d", a.skipped, a.slowest))
		}
	}
}

// standsStill reports whether the agent's own time does.
func (g *game) standsStill(a *agent) bool { return a.paused || g.world.Has(a.entity, g.benched) }
