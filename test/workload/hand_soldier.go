package workload

import (
	"time"
	"unsafe"

	"github.com/thicket/thicket/internal/reference"
)

// The soldier's tree as a state machine, with the tree's exact rules and draws. Time counts frames.

// doing is where a soldier is in his tree.
type doing uint8

// Those of one branch lie together.
const (
	nothing doing = iota
	lying
	fallingBack
	catchingBreath
	reloading
	throwing
	aiming
	firing
	recoiling
	flanking
	searching
	lookingAround
	walking
	loitering
)

// acting has a bit for each that runs an action, whose halt is counted.
const acting = 1<<lying | 1<<fallingBack | 1<<reloading | 1<<aiming | 1<<flanking | 1<<searching | 1<<lookingAround | 1<<walking

// frames rounds a duration up. It first takes off what a frame has lost by
// rounding, as Thicket does, so that sixty of them make a second.
func frames(d time.Duration) int64 {
	const lost = time.Second % frameTime
	d -= (d*lost + time.Second - 1) / time.Second
	return int64((d + frameTime - 1) / frameTime)
}

// mind is the component of a hand-written soldier.
type mind struct {
	random reference.Stream
	// until ends the current wait or timeout, and the others end cooldowns.
	until, nextCall, nextGrenade, nextChat int64
	morale                                 float64
	ammo                                   int32
	doing                                  doing
	shots                                  uint8
	alert                                  bool
}

func soldiersByHand(w *World) Engine {
	mindOf, tickAll := w.soldierByHand()
	var now int64
	return Engine{
		Start: func(agent, _ int) {
			*mindOf(agent) = mind{random: reference.NewStream(seed, reference.NewEntity(w.identity(agent))), morale: 1, ammo: 6}
		},
		Update:        func() error { now++; tickAll(now); return nil },
		BytesPerAgent: func(int) int { return int(unsafe.Sizeof(mind{}) + unsafe.Sizeof(Out{}.Offset)) },
	}
}

func emit(o *Out, k uint32) { o.Sum += k + o.Offset }

func (m *mind) stop(o *Out) {
	o.Halts += acting >> m.doing & 1
	m.doing = nothing
}

func (m *mind) begin(next doing, now int64, d time.Duration) { m.doing, m.until = next, now+frames(d) }

func (m *mind) between(low, high time.Duration) time.Duration {
	return time.Duration(m.random.Between(int64(low), int64(high)))
}

func (m *mind) tick(s *Senses, o *Out, now int64) {
	retreating := m.doing == fallingBack || m.doing == catchingBreath
	switch {
	case s.V[0] < 12:
		m.lie(o)
	case m.morale < 0.5 && s.V[1] < 160 && (retreating || now >= m.nextCall):
		if !retreating {
			m.stop(o)
			emit(o, 3)
			m.nextCall = now + frames(5*time.Second)
			m.begin(fallingBack, now, 800*time.Millisecond)
		}
		m.retreat(s, o, now)
	case s.V[2] < 96:
		if m.doing < reloading || m.doing > flanking {
			m.stop(o)
			m.engage(s, o, now)
		}
		m.fight(s, o, now)
	case m.alert:
		m.search(s, o, now)
	default:
		m.patrol(o, now)
	}
}

func (m *mind) lie(o *Out) {
	if m.doing != lying {
		m.stop(o)
		emit(o, 1)
		m.morale -= 0.4
		m.doing = lying
	}
	emit(o, 2)
}

// advance is the subtree of that name. It reports whether it has finished.
func (m *mind) advance(s *Senses, o *Out, now int64, gait uint32, fresh bool) bool {
	if now < m.until && s.V[4] < 224 {
		return o.Step(gait + o.Offset)
	}
	if !fresh {
		o.Halts++
	}
	emit(o, 16)
	return true
}

// justBegun reports whether a timeout of that length has been set in this frame.
func (m *mind) justBegun(now int64, d time.Duration) bool { return m.until == now+frames(d) }

func (m *mind) retreat(s *Senses, o *Out, now int64) {
	switch {
	case m.doing == fallingBack:
		if m.advance(s, o, now, 4, m.justBegun(now, 800*time.Millisecond)) {
			m.begin(catchingBreath, now, 400*time.Millisecond)
		}
	case now >= m.until:
		m.doing, m.morale = nothing, min(m.morale+0.6, 1)
	}
}

func (m *mind) engage(s *Senses, o *Out, now int64) {
	m.alert = true
	switch {
	case m.ammo <= 0:
		m.begin(reloading, now, 500*time.Millisecond)
	case now >= m.nextGrenade && s.V[3] < 40:
		emit(o, 6)
		m.begin(throwing, now, 300*time.Millisecond)
	default:
		switch pick := 10 * m.random.Float64(); {
		case pick < 5:
			m.begin(aiming, now, m.between(150*time.Millisecond, 350*time.Millisecond))
		case pick < 8:
			m.doing, m.shots = firing, 0
		default:
			m.begin(flanking, now, 600*time.Millisecond)
		}
	}
}

func (m *mind) fight(s *Senses, o *Out, now int64) {
	over := now >= m.until
	switch m.doing {
	case reloading:
		if emit(o, 5); over {
			m.stop(o)
			m.ammo = 6
		}
	case throwing:
		if over {
			emit(o, 7)
			m.doing, m.nextGrenade = nothing, now+frames(6*time.Second)
		}
	case aiming:
		if emit(o, 8); over {
			m.stop(o)
			emit(o, 9)
			m.ammo--
			m.morale += 0.05
		}
	case firing:
		emit(o, 10)
		m.ammo--
		m.shots++
		m.begin(recoiling, now, 100*time.Millisecond)
	case recoiling:
		if over && m.shots < 3 {
			m.doing = firing
		} else if over {
			m.doing = nothing
		}
	default:
		if m.advance(s, o, now, 11, m.justBegun(now, 600*time.Millisecond)) {
			m.doing = nothing
		}
	}
}

func (m *mind) search(s *Senses, o *Out, now int64) {
	if m.doing != lookingAround {
		fresh := m.doing != searching
		if fresh {
			m.stop(o)
			m.begin(searching, now, 500*time.Millisecond)
		}
		if !m.advance(s, o, now, 12, fresh) {
			return
		}
		m.begin(lookingAround, now, 400*time.Millisecond)
	}
	if emit(o, 13); now >= m.until {
		m.stop(o)
		m.alert = false
	}
}

func (m *mind) patrol(o *Out, now int64) {
	if m.doing == loitering {
		if now >= m.until {
			m.doing = nothing
		}
		return
	}
	if m.doing != walking {
		m.stop(o)
		m.doing = walking
	}
	if !o.Step(14 + o.Offset) {
		return
	}
	m.doing = nothing
	if 4*m.random.Float64() < 3 {
		m.begin(loitering, now, m.between(300*time.Millisecond, time.Second))
	} else if now >= m.nextChat {
		emit(o, 15)
		m.nextChat = now + frames(10*time.Second)
	}
}
