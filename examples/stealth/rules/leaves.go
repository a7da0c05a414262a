package rules

import (
	"math"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
)

//go:generate go tool thicket generate trees

// MoveTo asks for a walk, which Game.walk carries out.
//
//thicket:intent speed=1.4 within=0.1
type MoveTo struct {
	To            Pos
	Speed, Within float64
}

// Feel shows the player what the guard is up to.
//
//thicket:leaf
func Feel(guard *Guard, mood Mood) { guard.Mood = mood }

// Face turns the guard towards a place, for as long as it runs.
//
//thicket:leaf
func Face(a bt.Agent, at *Pos, eyes *Eyes, to Pos) bt.Status {
	eyes.turn(at.Angle(to), a.Delta().Seconds())
	return bt.Running
}

// LookAround sweeps the guard's gaze to one side, to the other, and back.
//
//thicket:leaf seconds=2
//thicket:memory spent
func LookAround(a bt.Agent, eyes *Eyes, seconds float64, spent *float64) bt.Status {
	gaze := func() float64 { return 1.2 * math.Sin(2*math.Pi**spent/seconds) }
	eyes.Facing -= gaze()
	*spent += a.Delta().Seconds()
	eyes.Facing += gaze()
	if *spent < seconds {
		return bt.Running
	}
	return bt.Success
}

// PickSpot chooses a place in plain view.
//
//thicket:leaf radius=4
func (g *Game) PickSpot(a bt.Agent, at *Pos, radius float64, spot bt.Var[bt.Vec2]) {
	angle := 2 * math.Pi * a.Rand().Float64()
	free := max(0, g.Map.Ray(*at, angle, radius)-bodyRadius)
	spot.Set(a, bt.Vec2(tileOf(at.Toward(angle, free)).centre()))
}

// CallForHelp tells the guards in earshot where the thief was.
//
//thicket:leaf radius=11
func (g *Game) CallForHelp(a bt.Agent, at *Pos, eyes *Eyes, radius float64) {
	g.shouted.Post(a, shout{From: *at, About: eyes.LastSeen, Radius: radius})
}

// Shoot fires a bullet, not quite straight ahead.
//
//thicket:leaf scatter=0.2
func (g *Game) Shoot(a bt.Agent, at *Pos, eyes *Eyes, scatter float64) {
	g.fired.Post(a, shot{From: *at, Heading: eyes.Facing + scatter*(a.Rand().Float64()-0.5)})
}

// The world is locked while leaves run, so what makes entities is an event.
type (
	shout struct {
		From, About Pos
		Radius      float64
	}
	shot struct {
		From    Pos
		Heading float64
	}
)

func (g *Game) onShout(_, _ ecs.Entity, s shout) {
	g.ripple(s.From, Shout, s.Radius)
	for _, guard := range g.guardsNear(s.From, s.Radius) {
		g.check(g.sighting.Store(guard, bt.Vec2(s.About)))
	}
}

func (g *Game) onShot(_, _ ecs.Entity, s shot) {
	ecs.NewMap2[Pos, Bullet](g.world).NewEntity(&s.From, &Bullet{Heading: s.Heading})
}
