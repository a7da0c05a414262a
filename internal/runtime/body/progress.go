package body

import (
	"time"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Progress is what a save holds of a body. A state is its index plus one, and 0
// is none.
type Progress struct {
	// State is the innermost one, or 0 for a body that has not started.
	State, FirstEnded, Ended uint16
	Elapsed                  [blob.MaxStateDepth]time.Duration
	Random                   value.Stream
	Glimpses
}

// Progress returns how far the body has come on an entity. A copy from another
// entity has not started.
func (b *Body) Progress(on value.Entity) Progress {
	if b.owner != on {
		return Progress{}
	}
	return Progress{State: b.state, FirstEnded: b.firstEnded, Ended: b.ended, Elapsed: b.elapsed, Random: b.random, Glimpses: b.glimpses}
}

// Resume returns a body that goes on from there. The states must be the machine's.
func (m *Machine) Resume(on value.Entity, p Progress) Body {
	b := m.NewBody()
	if p.State == 0 {
		return b
	}
	b.owner, b.state, b.firstEnded, b.ended, b.elapsed = on, p.State, p.FirstEnded, p.Ended, p.Elapsed
	b.era, b.random, b.glimpses = m.set.registry.Era, p.Random, p.Glimpses
	for depth, st := range m.states[p.State-1].path {
		b.names[depth] = st.symbol
	}
	return b
}
