package rules

import (
	"math"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
)

// A guard sees this many tiles far, and this many radians to each side.
const (
	SightRange = 6.5
	SightAngle = 0.6
)

const (
	bodyRadius  = 0.3
	turnSpeed   = 5
	bulletSpeed = 9
)

// look tells the guards what they see.
func (g *Game) look() {
	thief := g.Thief.At
	for query := g.Guards.Query(); query.Next(); {
		at, guard, eyes := query.Get()
		distance := at.Distance(thief)
		ahead := math.Abs(eyes.offset(at.Angle(thief))) < SightAngle || distance < 2*bodyRadius
		eyes.Seeing = guard.Mood != Stunned && ahead && g.inSight(*at)
		dt := guard.timeScale() * Step.Seconds()
		if !eyes.Seeing {
			eyes.Suspicion = max(0, eyes.Suspicion-0.4*dt)
			continue
		}
		// The nearer the thief, the sooner the guard is sure. Then doubt takes a while to return.
		if eyes.Suspicion += dt * (3 - 2.2*distance/SightRange); eyes.Suspicion >= 1 {
			eyes.Suspicion = 2
		}
		eyes.LastSeen = thief
		g.check(g.sighting.Store(query.Entity(), bt.Vec2(thief)))
	}
	for query := g.Covers.Query(); query.Next(); {
		at, cover := query.Get()
		cover.InRange = g.inSight(*at)
	}
}

func (g *Game) inSight(from Pos) bool {
	return from.Distance(g.Thief.At) < SightRange && g.Map.clear(from, g.Thief.At)
}

// offset returns the shortest turn to an angle.
func (e *Eyes) offset(angle float64) float64 { return math.Remainder(angle-e.Facing, 2*math.Pi) }

func (e *Eyes) turn(to, seconds float64) {
	e.Facing += max(-turnSpeed*seconds, min(turnSpeed*seconds, e.offset(to)))
}

// walk carries out the MoveTo intents. It keeps no state, so it needs no saving.
func (g *Game) walk() {
	for ticket, move := range g.intents.MoveTo.Waiting {
		at, guard, eyes := g.guard.Get(ticket.Entity)
		if at.Distance(move.To) <= move.Within && g.Map.clear(*at, move.To) {
			g.intents.MoveTo.Report(ticket, bt.Success)
			continue
		}
		next, ok := g.Map.next(*at, move.To)
		if !ok {
			g.intents.MoveTo.Report(ticket, bt.Failure)
			continue
		}
		dt := guard.timeScale() * Step.Seconds()
		eyes.turn(at.Angle(next), dt)
		*at = g.Map.slide(*at, at.Toward(at.Angle(next), move.Speed*dt))
	}
}

// jostle moves guards off each other, more slowly than any of them walks.
func (g *Game) jostle() {
	for query := g.Guards.Query(); query.Next(); {
		at, guard, _ := query.Get()
		for others := g.Guards.Query(); others.Next(); {
			if other, _, _ := others.Get(); other != at && guard.Mood != Stunned && at.Distance(*other) < 3*bodyRadius {
				*at = g.Map.slide(*at, at.Toward(other.Angle(*at), 0.6*guard.timeScale()*Step.Seconds()))
			}
		}
	}
}

func (g *Game) guardsNear(place Pos, radius float64) (near []ecs.Entity) {
	for query := g.Guards.Query(); query.Next(); {
		if at, guard, _ := query.Get(); guard.Mood != Stunned && at.Distance(place) <= radius {
			near = append(near, query.Entity())
		}
	}
	return near
}

func (g *Game) flyBullets() {
	health := g.Thief.Health
	for query := g.Bullets.Query(); query.Next(); {
		at, bullet := query.Get()
		*at = at.Toward(bullet.Heading, bulletSpeed*Step.Seconds())
		hit := at.Distance(g.Thief.At) < bodyRadius
		if hit {
			g.Thief.Health--
		}
		if hit || g.Map.solid(tileOf(*at)) {
			g.gone = append(g.gone, query.Entity())
		}
	}
	if g.Thief.Health < health {
		g.ripple(g.Thief.At, Wound, 1.2)
	}
}
