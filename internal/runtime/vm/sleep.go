package vm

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

// fallAsleep begins the tick of an agent that may sleep after it.
func (b *Block) fallAsleep(r Row) Row {
	if !b.NoSleep {
		state := b.state(r)
		state.Flags |= Asleep
		state.Wake = Beat(b.Now + MaxSleep)
	}
	return r
}

// KeepAwake stops an agent from sleeping after this tick. Outside one, the host
// does the waking.
func (b *Block) KeepAwake(r Row) {
	if b.ticking && b.maySleep() {
		b.state(r).Flags &^= Asleep
	}
}

// maySleep reports whether the agents' own tree lets them sleep, also inside a callee.
// Most trees do not, and their agents' flags need not be fetched from memory.
func (b *Block) maySleep() bool {
	if b.depth > 0 {
		return b.levels[0].code.sleeps
	}
	return b.code.sleeps
}

func (b *Block) keepAllAwake(rows []Row) {
	if !b.maySleep() {
		return
	}
	for _, r := range rows {
		b.state(r).Flags &^= Asleep
	}
}

// wakeAt has an agent that sleeps after this tick wake by a deadline.
func (b *Block) wakeAt(r Row, deadline int64) {
	switch state := b.state(r); {
	case state.Flags&Asleep == 0, deadline >= b.Now+MaxSleep:
	case deadline <= b.Now:
		b.KeepAwake(r)
	case !state.Due(Beat(deadline)):
		state.Wake = Beat(deadline)
	}
}

// hasCome reports whether it is that time yet. If not, the agent wakes by then.
func (b *Block) hasCome(r Row, time int64) bool {
	come := time <= b.Now
	if b.state(r).Flags&Asleep != 0 && !come {
		b.wakeAt(r, time)
	}
	return come
}

// noteTick begins the tick of an agent whose leaves can ask for the time since
// the one before.
func (b *Block) noteTick(r Row) Row {
	p, record := b.Program, b.Record(r)
	*within[int64](record, p.tickBefore) = p.LastTick(record)
	*within[int64](record, p.lastTick) = b.Now
	return r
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
