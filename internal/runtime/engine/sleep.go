package engine

import (
	"math"
	"unsafe"

	"github.com/thicket/thicket/blob"
)

// A tick that changed nothing, and read nothing but variables, signals and the
// clock, will repeat itself until one of those changes. So each node reports
// what it did: stir for anything else, wakeAt for a deadline that it saw. The
// host wakes an agent whose variables or signals change.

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

// stir keeps rows awake, unless a guard is about to keep the result.
func (b *Block) stir(rows []Row) {
	if b.drowsy && !b.muted {
		for _, r := range rows {
			b.until[r.Index()] = never
		}
	}
}

// Rouse keeps a row awake because its state has changed.
func (b *Block) Rouse(r Row) {
	if b.drowsy {
		b.until[r.Index()] = never
	}
}

func (b *Block) wakeAt(r Row, deadline int64) {
	if b.drowsy {
		b.until[r.Index()] = min(b.until[r.Index()], deadline)
	}
}

func (b *Block) beginDrowsing(rows []Row) {
	b.drowsy = true
	for _, r := range rows {
		b.until[r.Index()] = math.MaxInt64
	}
}

func (b *Block) endDrowsing(rows []Row) {
	b.drowsy = false
	latest := later(b.Now, MaxSleep)
	for _, r := range rows {
		// A sleeper counts as ticked, which one that has run its tree once is not.
		if until, state := b.until[r.Index()], b.state(r); until > b.Now && state.Flags&Stopped == 0 {
			state.Flags |= Asleep
			state.Wake = Beat(min(until, latest))
		}
	}
}

// SetLastTick records when the agent ticked last, or would have had it not slept.
func (p *Program) SetLastTick(record unsafe.Pointer, time int64) {
	if p.lastTick != 0 {
		*within[int64](record, p.lastTick) = time
	}
}

// mayBeQuiet reports whether some tick of o could let an agent sleep. A wrong
// answer costs time only, and a tree that never sleeps does not pay for it.
func (o *op) mayBeQuiet() bool {
	switch o.kind {
	case blob.KindCondition, blob.KindAction, blob.KindRequestState, blob.KindCustom:
		return o.leaf.Quiet
	case blob.KindCheck:
		return !o.test.worldly
	case blob.KindSet, blob.KindReset:
		return false
	case blob.KindCooldown, blob.KindLimit, blob.KindDelay:
		return true
	case blob.KindReactiveSequence, blob.KindReactiveSelector, blob.KindGuard, blob.KindFinally:
		if !o.shields && !o.value.given {
			return o.children[0].mayBeQuiet()
		}
	}
	for _, child := range o.children {
		if child.mayBeQuiet() {
			return true
		}
	}
	return len(o.children) == 0 || o.kind == blob.KindGuard && o.value.given
}

// LastTick returns what SetLastTick recorded, in a program that is Timed.
func (p *Program) LastTick(record unsafe.Pointer) int64 { return *within[int64](record, p.lastTick) }

// Sleeps reports whether agents of the program can fall asleep.
func (p *Program) Sleeps() bool { return p.sleeps }

// Timed reports whether agents keep the time of their last tick.
func (p *Program) Timed() bool { return p.lastTick != 0 }
