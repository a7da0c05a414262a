package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
)

// FullHealth is the number of hits that fell the thief.
const FullHealth = 5

// The time that each tool needs between uses.
const (
	StunRest  = 3 * time.Second
	SlowRest  = 8 * time.Second
	StoneRest = 2 * time.Second
)

const (
	sneakSpeed, runSpeed = 2.6, 4.6
	stunRange, slowRange = 3, 5
	slowScale, slowTime  = 0.25, 5 * time.Second
)

var stunSignal = bt.Intern("stun")

// Input is what the player asks for in one frame.
type Input struct {
	Move                   Pos
	Run, Stun, Slow, Stone bool
}

// ready counts a rest down, and reports whether it is over.
func ready(rest *time.Duration) bool {
	*rest = max(0, *rest-Step)
	return *rest == 0
}

func (g *Game) moveThief(in Input) {
	if in.Move == (Pos{}) {
		return
	}
	thief, speed := &g.Thief, sneakSpeed
	if in.Run {
		speed = runSpeed
		if ready(&thief.Footfall) {
			thief.Footfall = 350 * time.Millisecond
			g.makeNoise(thief.At, 4)
		}
	}
	thief.Facing = Pos{}.Angle(in.Move)
	thief.At = g.Map.slide(thief.At, thief.At.Toward(thief.Facing, speed*Step.Seconds()))
}

func (g *Game) useTools(in Input) {
	thief := &g.Thief
	if ready(&thief.Stun) && in.Stun {
		g.stun()
	}
	if ready(&thief.Slow) && in.Slow {
		thief.Slow = SlowRest
		g.slow()
	}
	if ready(&thief.Stone) && in.Stone {
		thief.Stone = StoneRest
		flight := max(0, g.Map.Ray(thief.At, thief.Facing, 6)-bodyRadius)
		g.makeNoise(thief.At.Toward(thief.Facing, flight), 5)
	}
}

func (g *Game) makeNoise(at Pos, radius float64) {
	g.ripple(at, Noise, radius)
	for _, guard := range g.guardsNear(at, radius) {
		g.check(g.noise.Store(guard, bt.Vec2(at)))
	}
}

// stun hits the nearest guard in plain view. A miss costs nothing.
func (g *Game) stun() {
	place := func(e ecs.Entity) Pos { at, _, _ := g.guard.Get(e); return *at }
	from := g.Thief.At
	g.ripple(from, Zap, stunRange)
	targets := slices.DeleteFunc(g.guardsNear(from, stunRange), func(e ecs.Entity) bool {
		return !g.Map.clear(from, place(e))
	})
	if len(targets) == 0 {
		return
	}
	target := slices.MinFunc(targets, func(a, b ecs.Entity) int {
		return cmp.Compare(from.Distance(place(a)), from.Distance(place(b)))
	})
	g.Thief.Stun = StunRest
	g.check(g.AI.Signal(target, stunSignal))
}

// slow stretches the guards' own time, and with it each wait, cooldown and Delta in their trees.
func (g *Game) slow() {
	g.ripple(g.Thief.At, Frost, slowRange)
	for query := g.Guards.Query(); query.Next(); {
		if at, guard, _ := query.Get(); at.Distance(g.Thief.At) <= slowRange {
			guard.Slowed = slowTime
			g.check(g.AI.SetTimeScale(query.Entity(), slowScale))
		}
	}
}

func (g *Game) thaw() {
	for query := g.Guards.Query(); query.Next(); {
		if _, guard, _ := query.Get(); guard.Slowed > 0 && ready(&guard.Slowed) {
			g.check(g.AI.SetTimeScale(query.Entity(), 1))
		}
	}
}

func (g *Guard) timeScale() float64 {
	if g.Slowed > 0 {
		return slowScale
	}
	return 1
}

func (g *Game) takeGems() {
	for query := g.Gems.Query(); query.Next(); {
		if at, _ := query.Get(); at.Distance(g.Thief.At) < 0.7 {
			g.gone = append(g.gone, query.Entity())
			g.Level.GemsLeft--
		}
	}
	g.Level.Escaped = g.Level.GemsLeft == 0 && g.Map.at(tileOf(g.Thief.At)) == '>'
}
