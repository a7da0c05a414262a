package main

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/thicket/thicket/examples/stealth/rules"
)

// paintScenery draws what never moves.
func paintScenery(m *rules.Map) *ebiten.Image {
	img := ebiten.NewImage(width, height)
	img.Fill(rgb(0x141b2b))
	for y := range rules.Height {
		for x := range rules.Width {
			left, top := pixel(rules.Pos{X: float64(x), Y: float64(y)})
			box(img, left+1, top+1, tileSize-1, tileSize-1, rgb(0x192235+0x010102*uint32((x+y)%2+x*y*7%5/3)))
		}
	}
	for _, at := range append(m.Find('#'), m.Find('=')...) {
		dot(img, glow, rules.Pos{X: at.X + 0.15, Y: at.Y + 0.25}, 3, fade(rgb(0), 0.6))
	}
	for _, at := range m.Find('#') {
		paintWall(img, m, at)
	}
	for _, at := range m.Find('=') {
		paintCrate(img, at)
	}
	for _, at := range m.Find('+') {
		dot(img, hoop, at, 0.55, fade(muted, 0.22))
	}
	return img
}

func paintWall(img *ebiten.Image, m *rules.Map, at rules.Pos) {
	left, top := pixel(rules.Pos{X: at.X - 0.5, Y: at.Y - 0.5})
	open := func(dx, dy int) bool { return m.At(int(at.X)+dx, int(at.Y)+dy) != '#' }
	rim := rgb(0x5d7099)
	box(img, left, top, tileSize, tileSize, rgb(0x394766))
	if open(-1, 0) {
		box(img, left, top, 2, tileSize, rim)
	}
	if open(1, 0) {
		box(img, left+tileSize-2, top, 2, tileSize, rim)
	}
	if open(0, -1) {
		box(img, left, top, tileSize, 2, rim)
	}
	if open(0, 1) {
		box(img, left, top+tileSize-12, tileSize, 2, rim)
		box(img, left, top+tileSize-10, tileSize, 10, rgb(0x28334d))
	}
}

func paintCrate(img *ebiten.Image, at rules.Pos) {
	frame := rgb(0x8a6742)
	dot(img, square, at, 1.04, rgb(0x33251a))
	dot(img, square, at, 0.96, frame)
	dot(img, square, at, 0.74, rgb(0x5c432c))
	stamp(img, square, at, 1.05, 0.12, math.Pi/4, frame)
	stamp(img, square, at, 1.05, 0.12, -math.Pi/4, frame)
}
