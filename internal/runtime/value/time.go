package value

import (
	"math"
	"time"
)

// Never is the time of what has not happened yet, and Forever of what will not.
const (
	Never   = math.MinInt64
	Forever = math.MaxInt64
)

// Later returns t+d for a duration that counts as 0 if negative, without overflow.
func Later(t, d int64) int64 {
	if sum := t + max(d, 0); sum >= t {
		return sum
	}
	return Forever
}

// Postpone moves a time by d, unless it is Never or Forever.
func Postpone(t *int64, d int64) {
	if *t != Never && *t != Forever && (d < 0 || *t < Forever-d) {
		*t += d
	}
}

// Shortfall is the nanoseconds that steps of some length lose in a second, because
// that length is a fraction of a second and was rounded down. Sixty steps of
// time.Second/60 come to 40 ns less than a second.
type Shortfall int64

const second = int64(time.Second)

// ShortfallOf returns that of a step. It is 0 for whole milliseconds.
func ShortfallOf(step int64) Shortfall {
	if step <= 0 || second%step > max(1000, second/step-1) {
		return 0
	}
	return Shortfall(second % step)
}

// Trim returns what the steps add up to that are meant to last d.
func (s Shortfall) Trim(d int64) int64 {
	if s == 0 || d <= 0 || d == Forever {
		return d
	}
	return d - d/second*int64(s) - (d%second*int64(s)+second-1)/second
}

// OwnStep returns how much of a step passes for an agent with that time scale. It
// rounds up, so that no timer takes a frame too long.
func OwnStep(step int64, scale float64) int64 {
	const noise, most = 1e-6, 1 << 60
	return int64(math.Ceil(min(float64(float64(step)*scale)-noise, most)))
}

// Beat is a coarse clock of about a millisecond that wraps around, to fit a
// deadline in State.Wake. Waking early is harmless, so a long sleep is cut to
// MaxSleep.
func Beat(now int64) uint16 { return uint16(now >> beatShift) }

const beatShift = 20

// MaxSleep is the longest sleep in nanoseconds. After a longer step of the
// clock, the host must wake every agent.
const MaxSleep = 1 << 14 << beatShift

// Due reports whether an agent that is asleep has to tick at that beat.
func (s *State) Due(beat uint16) bool { return int16(beat-s.Wake) >= 0 }

// MaxTimeScale keeps an agent's times far from overflowing.
const MaxTimeScale = 1e6
