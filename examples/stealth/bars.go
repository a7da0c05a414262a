package main

import (
	"fmt"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/thicket/thicket/examples/stealth/rules"
)

func (a *app) drawBars(screen *ebiten.Image) {
	drawStatus(screen, a.game)
	drawKeys(screen, &a.game.Thief)
	switch {
	case a.game.Level.Escaped:
		drawBanner(screen, "Escaped", "Enter starts the next level", green)
	case a.game.Over():
		drawBanner(screen, "Caught", "Enter tries again, and F9 loads your save", red)
	case a.noticeTicks <= 0 && a.paused:
		drawNotice(screen, "Paused")
	}
	if a.noticeTicks > 0 {
		drawNotice(screen, a.notice)
	}
}

func drawStatus(screen *ebiten.Image, g *rules.Game) {
	const middle = barSize / 2
	box(screen, 0, 0, width, barSize, night)
	x := write(screen, fmt.Sprint(g.Level.Number+1), heading, 16, middle, muted)
	write(screen, g.Map.Name, heading, x+10, middle, paper)

	write(screen, "Health", small, 250, middle, muted)
	for i := range rules.FullHealth {
		box(screen, 302+22*float64(i), middle-6, 18, 12, litIf(i < g.Thief.Health, green))
	}
	write(screen, "Gems", small, 450, middle, muted)
	gems := len(g.Map.Find('*'))
	for i := range gems {
		drawGem(screen, rules.Pos{X: 12.7 + 0.65*float64(i), Y: -0.5}, litIf(i < gems-g.Level.GemsLeft, pink))
	}

	x = 800
	for mood := rules.Calm; mood <= rules.Stunned; mood++ {
		dot(screen, disc, rules.Pos{X: x / tileSize, Y: -0.5}, 0.3, moods[mood].color)
		x = write(screen, moods[mood].name, small, x+12, middle, muted) + 34
	}
}

func litIf(lit bool, c color.NRGBA) color.NRGBA {
	if lit {
		return c
	}
	return fade(c, 0.35)
}

func drawKeys(screen *ebiten.Image, thief *rules.Thief) {
	const middle = height - barSize/2
	box(screen, 0, height-barSize, width, barSize, night)
	x := 16.0
	for _, key := range []struct {
		name, does string
		color      color.NRGBA
		// resting is the share of a tool's rest that is left.
		resting float64
	}{
		{"WASD", "sneak", paper, 0},
		{"Shift", "run", paper, 0},
		{"Space", "stun", violet, thief.Stun.Seconds() / rules.StunRest.Seconds()},
		{"E", "slow", ice, thief.Slow.Seconds() / rules.SlowRest.Seconds()},
		{"F", "throw a stone", yellow, thief.Stone.Seconds() / rules.StoneRest.Seconds()},
		{"Tab", "inspect guards", paper, 0},
		{"P", "pause", paper, 0},
		{"F5", "save", paper, 0},
		{"F9", "load", paper, 0},
		{"1 2 3", "level", paper, 0},
	} {
		c, size := litIf(key.resting == 0, key.color), widthOf(key.name, strong)+16
		box(screen, x, middle-12, size, 24, rgb(0x222c44))
		box(screen, x, middle+10, size*(1-key.resting), 2, key.color)
		write(screen, key.name, strong, x+8, middle-1, c)
		x = write(screen, key.does, small, x+size+7, middle, muted) + 24
	}
}

func drawNotice(screen *ebiten.Image, notice string) {
	size := widthOf(notice, strong) + 32
	box(screen, (width-size)/2, barSize+4, size, 26, paper)
	writeCentered(screen, notice, strong, width/2, barSize+17, night)
}

func drawBanner(screen *ebiten.Image, headline, hint string, c color.Color) {
	box(screen, 0, height/2-70, width, 140, fade(night, 0.88))
	writeCentered(screen, headline, title, width/2, height/2-18, c)
	writeCentered(screen, hint, heading, width/2, height/2+32, paper)
}
