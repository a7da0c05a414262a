package engine

import "unsafe"

// A tick that changed nothing, and read nothing but variables, signals and the
// clock, will repeat itself until one of those changes. So an agent begins its
// tick asleep, and each node says what speaks against that: KeepAwake for a
// change or a look at the world, wakeAt for a deadline that it saw. The host
// wakes an agent whose variables or signals change.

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

// fallAsleep begins the tick of agents that may sleep after it.
func (b *Block) fallAsleep(rows []Row) {
	latest := Beat(b.Now + MaxSleep)
	for _, r := range rows {
		state := b.state(r)
		state.Flags |= Asleep
		state.Wake = latest
	}
}

// KeepAwake stops an agent from sleeping after this tick.
func (b *Block) KeepAwake(r Row) {
	if b.drowsy {
		b.state(r).Flags &^= Asleep
	}
}

// wakeAt has an agent that sleeps after this tick wake by a deadline.
func (b *Block) wakeAt(r Row, deadline int64) {
	switch {
	case !b.drowsy, deadline >= b.Now+MaxSleep:
	case deadline <= b.Now:
		b.KeepAwake(r)
	case !b.state(r).Due(Beat(deadline)):
		b.state(r).Wake = Beat(deadline)
	}
}

// hasCome reports whether it is that time yet. If not, the agent wakes by then.
func (b *Block) hasCome(r Row, time int64) bool {
	come := time <= b.Now
	if b.drowsy && !come {
		b.wakeAt(r, time)
	}
	return come
}

// SetLastTick records when the agent ticked last, or would have had it not slept.
func (p *Program) SetLastTick(record unsafe.Pointer, time int64) {
	if p.lastTick != 0 {
		*within[int64](record, p.lastTick) = time
	}
}

// LastTick returns what SetLastTick recorded, in a program that is Timed.
func (p *Program) LastTick(record unsafe.Pointer) int64 { return *within[int64](record, p.lastTick) }

// Sleeps reports whether agents of the program can fall asleep.
func (p *Program) Sleeps() bool { return p.plain.sleeps }

// Timed reports whether agents keep the time of their last tick.
func (p *Program) Timed() bool { return p.lastTick != 0 }
