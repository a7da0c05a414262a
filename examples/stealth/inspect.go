package main

import (
	"fmt"
	"image"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/thicket/thicket/ark/systems"
	"github.com/thicket/thicket/examples/stealth/rules"
)

const lineHeight = 18

// drawInspections puts a card beside each guard, with what Thicket says that it does.
// Cards keep off the figures, and off what is right before their eyes.
func drawInspections(screen *ebiten.Image, g *rules.Game) {
	taken := []image.Rectangle{around(g.Thief.At)}
	for query := g.Guards.Query(); query.Next(); {
		at, _, eyes := query.Get()
		taken = append(taken, around(*at), around(at.Toward(eyes.Facing, 1.5)))
	}
	for query := g.Guards.Query(); query.Next(); {
		at, guard, _ := query.Get()
		lines := describe(g.AI.Inspect(query.Entity()))
		size := image.Pt(0, len(lines)*lineHeight+8)
		for _, line := range lines {
			size.X = max(size.X, int(widthOf(line, small))+18)
		}
		card := place(size, around(*at), taken)
		taken = append(taken, card)

		x, y, c := float64(card.Min.X), float64(card.Min.Y), moods[guard.Mood].color
		box(screen, x, y, float64(size.X), float64(size.Y), fade(night, 0.85))
		box(screen, x, y, 3, float64(size.Y), c)
		for i, line := range lines {
			write(screen, line, small, x+10, y+13+float64(i*lineHeight), c)
			c = muted
		}
	}
}

func describe(in systems.Inspection, err error) (lines []string) {
	if err != nil {
		return []string{err.Error()}
	}
	for _, path := range in.Paths {
		lines = append(lines, strings.Join(path, " › "))
	}
	if len(lines) == 0 {
		lines = append(lines, "deciding")
	}
	for _, permit := range in.Permits {
		lines = append(lines, "holds "+permit)
	}
	for _, intent := range in.Intents {
		lines = append(lines, fmt.Sprintf("%s for %.1f s", intent.Name, intent.Age.Seconds()))
	}
	if in.TimeScale != 1 {
		lines = append(lines, fmt.Sprintf("time × %g", in.TimeScale))
	}
	return lines
}

// around returns the space that a figure and its badge take.
func around(at rules.Pos) image.Rectangle {
	x, y := pixel(at)
	return image.Rect(-24, -48, 24, 30).Add(image.Pt(int(x), int(y)))
}

// place returns the spot beside a figure where a card is on the map, and hides the least.
func place(size image.Point, figure image.Rectangle, taken []image.Rectangle) (best image.Rectangle) {
	middle := figure.Min.Add(figure.Max).Sub(size).Div(2)
	least := width * height
	for _, corner := range []image.Point{
		{middle.X, figure.Max.Y},
		{figure.Max.X, middle.Y},
		{figure.Min.X - size.X, middle.Y},
		{middle.X, figure.Min.Y - size.Y},
	} {
		corner.X = max(0, min(width-size.X, corner.X))
		corner.Y = max(barSize, min(height-barSize-size.Y, corner.Y))
		card, hidden := image.Rectangle{Min: corner, Max: corner.Add(size)}, 0
		for _, other := range taken {
			overlap := card.Intersect(other)
			hidden += overlap.Dx() * overlap.Dy()
		}
		if hidden < least {
			best, least = card, hidden
		}
	}
	return best
}
