package main

import (
	"bytes"
	"image"
	"image/color"
	"log"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/thicket/thicket/examples/stealth/rules"
)

var (
	night  = rgb(0x0b0f19)
	paper  = rgb(0xe8edf7)
	muted  = rgb(0x93a1bd)
	green  = rgb(0x4be3a0)
	yellow = rgb(0xffd54f)
	orange = rgb(0xff9440)
	red    = rgb(0xff4d5e)
	violet = rgb(0xb98cff)
	ice    = rgb(0x6fd8ff)
	pink   = rgb(0xff7ad9)
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

func fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

// pixel returns where a place on the map is on the screen.
func pixel(p rules.Pos) (x, y float64) { return p.X * tileSize, p.Y*tileSize + barSize }

// White shapes, which stamp tints and stretches.
var (
	square  = shape(func(x, y float64) float64 { return edge(max(math.Abs(x), math.Abs(y))) })
	disc    = shape(func(x, y float64) float64 { return edge(math.Hypot(x, y)) })
	diamond = shape(func(x, y float64) float64 { return edge(math.Abs(x) + math.Abs(y)) })
	hoop    = shape(func(x, y float64) float64 { r := math.Hypot(x, y); return edge(r) * edge(1.85-r) })
	glow    = shape(func(x, y float64) float64 { return math.Pow(max(0, 1-math.Hypot(x, y)), 2) })
	white   = square.SubImage(image.Rect(30, 30, 34, 34)).(*ebiten.Image)
)

const shapeSize = 64

func edge(r float64) float64 { return max(0, min(1, (1-r)*12)) }

// shape makes an image from its opacity at each point between -1 and 1.
func shape(opacity func(x, y float64) float64) *ebiten.Image {
	img := image.NewAlpha(image.Rect(0, 0, shapeSize, shapeSize))
	for i := range img.Pix {
		x, y := float64(i%shapeSize)+0.5, float64(i/shapeSize)+0.5
		img.Pix[i] = uint8(255 * opacity(2*x/shapeSize-1, 2*y/shapeSize-1))
	}
	return ebiten.NewImageFromImage(img)
}

// stamp draws a shape around a place. Its length lies along the angle; both measures are in tiles.
func stamp(dst, img *ebiten.Image, at rules.Pos, length, breadth, angle float64, c color.Color) {
	op := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	op.GeoM.Translate(-shapeSize/2, -shapeSize/2)
	op.GeoM.Scale(length*tileSize/shapeSize, breadth*tileSize/shapeSize)
	op.GeoM.Rotate(angle)
	op.GeoM.Translate(pixel(at))
	op.ColorScale.ScaleWithColor(c)
	dst.DrawImage(img, &op)
}

func dot(dst, img *ebiten.Image, at rules.Pos, size float64, c color.Color) {
	stamp(dst, img, at, size, size, 0, c)
}

// box fills a rectangle, in pixels.
func box(dst *ebiten.Image, x, y, w, h float64, c color.Color) {
	var op ebiten.DrawImageOptions
	op.GeoM.Scale(w/4, h/4)
	op.GeoM.Translate(x, y)
	op.ColorScale.ScaleWithColor(c)
	dst.DrawImage(white, &op)
}

// strip is a band of triangles, whose colors blend from point to point.
type strip []ebiten.Vertex

func (s *strip) add(at rules.Pos, c color.NRGBA) {
	x, y := pixel(at)
	*s = append(*s, ebiten.Vertex{
		DstX: float32(x), DstY: float32(y), SrcX: 32, SrcY: 32,
		ColorR: float32(c.R) / 255, ColorG: float32(c.G) / 255, ColorB: float32(c.B) / 255, ColorA: float32(c.A) / 255,
	})
}

func (s *strip) draw(dst *ebiten.Image) {
	var indices []uint16
	for i := uint16(2); int(i) < len(*s); i++ {
		indices = append(indices, i-2, i-1, i)
	}
	dst.DrawTriangles(*s, indices, white, nil)
}

var (
	small   = font(goregular.TTF, 14)
	strong  = font(gobold.TTF, 14)
	heading = font(gobold.TTF, 19)
	title   = font(gobold.TTF, 44)
)

func font(file []byte, size float64) text.Face {
	source, err := text.NewGoTextFaceSource(bytes.NewReader(file))
	if err != nil {
		log.Fatal(err)
	}
	return &text.GoTextFace{Source: source, Size: size}
}

// write draws a line whose middle is at the height y, and returns where it ends.
func write(dst *ebiten.Image, line string, face text.Face, x, y float64, c color.Color) float64 {
	var op text.DrawOptions
	op.GeoM.Translate(math.Round(x), math.Round(y))
	op.SecondaryAlign = text.AlignCenter
	op.ColorScale.ScaleWithColor(c)
	text.Draw(dst, line, face, &op)
	return x + widthOf(line, face)
}

func writeCentered(dst *ebiten.Image, line string, face text.Face, x, y float64, c color.Color) {
	write(dst, line, face, x-widthOf(line, face)/2, y, c)
}

func widthOf(line string, face text.Face) float64 { return text.AdvanceAt(line, len(line), face) }
