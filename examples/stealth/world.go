package main

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/thicket/thicket/examples/stealth/rules"
)

var moods = map[rules.Mood]struct {
	name, badge string
	color       color.NRGBA
}{
	rules.Calm:      {"calm", "", rgb(0xc5d6f5)},
	rules.Curious:   {"curious", "?", yellow},
	rules.Searching: {"searching", "?!", orange},
	rules.Alarmed:   {"alarmed", "!", red},
	rules.Stunned:   {"stunned", "zZ", violet},
}

var rippleColors = map[rules.Cause]color.NRGBA{
	rules.Noise: fade(paper, 0.6), rules.Shout: orange, rules.Zap: violet, rules.Frost: ice, rules.Wound: red,
}

func drawWorld(screen *ebiten.Image, g *rules.Game) {
	seconds := g.AI.Now().Seconds()
	drawExit(screen, g)
	for query := g.Guards.Query(); query.Next(); {
		if at, guard, eyes := query.Get(); guard.Mood != rules.Stunned {
			drawCone(screen, g.Map, *at, eyes.Facing, moods[guard.Mood].color)
		}
	}
	for query := g.Ripples.Query(); query.Next(); {
		at, ripple := query.Get()
		drawRipple(screen, *at, ripple)
	}
	for query := g.Gems.Query(); query.Next(); {
		at, _ := query.Get()
		dot(screen, glow, *at, 2.2, fade(pink, 0.55))
		drawGem(screen, rules.Pos{X: at.X, Y: at.Y + 0.06*math.Sin(3*seconds)}, pink)
	}
	for query := g.Bullets.Query(); query.Next(); {
		at, bullet := query.Get()
		stamp(screen, glow, *at, 1.4, 0.6, bullet.Heading, orange)
		stamp(screen, disc, *at, 0.4, 0.1, bullet.Heading, paper)
	}
	dot(screen, glow, g.Thief.At, 2.4, fade(green, 0.35))
	drawFigure(screen, g.Thief.At, g.Thief.Facing, green, rgb(0x124436))
	for query := g.Guards.Query(); query.Next(); {
		at, guard, eyes := query.Get()
		drawGuard(screen, *at, guard, eyes)
	}
}

func drawExit(screen *ebiten.Image, g *rules.Game) {
	at, c := g.Map.Find('>')[0], fade(muted, 0.7)
	if g.Level.GemsLeft == 0 {
		c = green
		dot(screen, glow, at, 4, fade(green, 0.6))
	}
	dot(screen, square, at, 1.2, c)
	dot(screen, square, at, 1.08, night)
	x, y := pixel(at)
	writeCentered(screen, "EXIT", strong, x, y, c)
}

// drawCone casts the rays that the guard sees by, so what is lit is what it sees.
func drawCone(screen *ebiten.Image, m *rules.Map, at rules.Pos, facing float64, c color.NRGBA) {
	const rays = 120
	var cone strip
	for i := range rays + 1 {
		angle := facing + rules.SightAngle*(2*float64(i)/rays-1)
		reach := m.Ray(at, angle, rules.SightRange)
		cone.add(at, fade(c, 0.46))
		cone.add(at.Toward(angle, reach), fade(c, 0.46-0.39*reach/rules.SightRange))
	}
	cone.draw(screen)
}

func drawRipple(screen *ebiten.Image, at rules.Pos, ripple *rules.Ripple) {
	const sides = 96
	left := 1 - ripple.Spread
	radius, c := ripple.Radius*(1-left*left*left), rippleColors[ripple.Cause]
	var ring strip
	for i := range sides + 1 {
		angle := 2 * math.Pi * float64(i) / sides
		ring.add(at.Toward(angle, max(0, radius-0.4)), fade(c, 0))
		ring.add(at.Toward(angle, radius), fade(c, 0.6*left))
	}
	ring.draw(screen)
}

func drawGem(screen *ebiten.Image, at rules.Pos, c color.NRGBA) {
	stamp(screen, diamond, at, 0.55, 0.7, 0, c)
	stamp(screen, diamond, rules.Pos{X: at.X, Y: at.Y - 0.08}, 0.24, 0.3, 0, fade(paper, 0.8*float64(c.A)/255))
}

// drawFigure draws a person from above.
func drawFigure(screen *ebiten.Image, at rules.Pos, facing float64, coat, hat color.NRGBA) {
	stamp(screen, disc, at, 0.64, 0.96, facing, night)
	for _, side := range []float64{-0.75, 0.75} {
		dot(screen, disc, at.Toward(facing+side, 0.32), 0.22, coat)
	}
	stamp(screen, disc, at, 0.52, 0.84, facing, coat)
	dot(screen, disc, at.Toward(facing, 0.05), 0.44, hat)
}

func drawGuard(screen *ebiten.Image, at rules.Pos, guard *rules.Guard, eyes *rules.Eyes) {
	mood, hat := moods[guard.Mood], rgb(0x2b3a5e)
	if guard.Slowed > 0 {
		dot(screen, glow, at, 2.4, fade(ice, 0.6))
		dot(screen, hoop, at, 1.25, ice)
	}
	if guard.Mood != rules.Stunned {
		stamp(screen, square, at.Toward(eyes.Facing, 0.4), 0.45, 0.13, eyes.Facing, night)
	}
	drawFigure(screen, at, eyes.Facing, mood.color, hat)
	if guard.Captain {
		dot(screen, diamond, at.Toward(eyes.Facing, 0.05), 0.3, yellow)
	}
	if mood.badge != "" {
		badge := rules.Pos{X: at.X, Y: at.Y - 0.85}
		dot(screen, disc, badge, 0.7, night)
		dot(screen, disc, badge, 0.6, mood.color)
		x, y := pixel(badge)
		writeCentered(screen, mood.badge, strong, x, y, night)
	}
	if eyes.Suspicion > 0 && eyes.Suspicion < 1 {
		x, y := pixel(at)
		box(screen, x-17, y+21, 34, 6, night)
		box(screen, x-16, y+22, 32*eyes.Suspicion, 4, mood.color)
	}
}
