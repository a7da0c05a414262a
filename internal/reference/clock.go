package reference

import (
	"math"
	"math/bits"
	"time"
)

// never is the time of what has not happened yet.
const never = math.MinInt64

// after returns t+d. A negative duration counts as 0.
func after(t, d int64) int64 {
	d = max(d, 0)
	if t > math.MaxInt64-d {
		return math.MaxInt64
	}
	return t + d
}

// shortened takes from a duration what steps such as a sixtieth of a second have lost by rounding.
func shortened[T ~int64](d, step T) T {
	second, mostLost := T(time.Second), T(time.Microsecond)
	if d <= 0 || step <= 0 {
		return d
	}
	lost := second % step
	if lost > mostLost && lost >= second/step {
		return d
	}
	high, low := bits.Mul64(uint64(d), uint64(lost))
	share, rest := bits.Div64(high, low, uint64(second))
	return d - T(share+min(rest, 1))
}

// deadline returns when a duration that began at a time has passed.
func (a *Agent) deadline(from, d int64) int64 { return after(from, shortened(d, a.root.system.step)) }

// tempo is how an agent's own time differs from the system's.
type tempo struct {
	scale  float64
	paused bool
	// lag is how far it is behind, and step how far it went in this frame.
	lag, step int64
}

func (t *tempo) advance(dt int64) {
	const slack = 1e-6
	switch {
	case t.paused:
		t.step = 0
	case t.scale == 1:
		t.step = dt
	default:
		t.step = nearest(math.Ceil(float64(float64(dt)*t.scale) - slack))
	}
	t.lag += dt - t.step
}

func (a *Agent) ownTempo() *tempo {
	if system := a.root.system; a.tempo == nil {
		a.tempo = &tempo{scale: 1, step: system.step}
		system.tempos[a.tempo] = true
	}
	return a.tempo
}

// SetPaused stops the agent's time from the next frame on, or lets it go on. The
// host calls it for an agent that is paused or outside the filter, and does not tick that.
func (a *Agent) SetPaused(paused bool) { a.ownTempo().paused = paused }

// SetTimeScale makes the agent's time run that fast from the next frame on.
func (a *Agent) SetTimeScale(scale float64) { a.ownTempo().scale = scale }

// CountAsTicked makes now the agent's previous tick, as starting a stopped agent does.
func (a *Agent) CountAsTicked() { a.lastTick = a.now }

// Now returns the agent's own time.
func (a *Agent) Now() time.Duration { return time.Duration(a.now) }

// Delta returns the agent's own time since its previous tick, or since it was spawned.
func (a *Agent) Delta() time.Duration { return time.Duration(a.now - a.lastTick) }

// Elapsed returns the agent's own time since the start of the current leaf, which must be [Leaf.Timed].
func (a *Agent) Elapsed() time.Duration { return time.Duration(a.now - a.cells[a.leaf.started]) }

// step returns how far the agent's own time went in this frame.
func (a *Agent) step() int64 {
	if a.tempo != nil {
		return a.tempo.step
	}
	return a.root.system.step
}

// UpdateBody lets the agent's own step of this frame pass for a body, unless the agent is paused.
func (a *Agent) UpdateBody(b *Body) {
	if a.tempo == nil || !a.tempo.paused {
		b.update(time.Duration(a.step()), time.Duration(a.root.system.step))
	}
}
