package main

import (
	"math"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
)

//go:generate go tool thicket generate bird.bt.yaml

// The leaves convert each product before they add it, which keeps Go from fusing the two.

// Flight is a bird's own component.
type Flight struct {
	At      bt.Vec2
	Heading struct{ X, Y float32 }
	Energy  float32
	// Notes is a hash of all values that the tree has noted.
	Notes uint64
}

// Flock is a resource.
type Flock struct{ Birds []ecs.Entity }

// careless makes Fly leave one product unconverted.
var careless bool

// Note remembers the bits of its numbers. All NaNs count as one.
//
//thicket:leaf value=0 narrow=0
func Note(f *Flight, value float64, narrow float32) {
	for _, v := range [...]float64{value, float64(narrow)} {
		if math.IsNaN(v) {
			v = math.NaN()
		}
		f.Notes = (f.Notes<<7 | f.Notes>>57) + math.Float64bits(v)*0x9E3779B97F4A7C15
	}
}

// Fly goes straight to a place.
//
//thicket:leaf speed=2.1
func Fly(a bt.Agent, f *Flight, to bt.Vec2, speed float64) bt.Status {
	dx, dy := to.X-f.At.X, to.Y-f.At.Y
	left, step := math.Sqrt(float64(dx*dx)+float64(dy*dy)), speed*a.Delta().Seconds()
	if left <= step {
		f.At, f.Energy = to, 1
		return bt.Success
	}
	dx, dy = dx/left, dy/left
	f.Heading.X, f.Heading.Y = float32(dx), float32(dy)
	f.At.X += float64(dx * step)
	if careless {
		f.At.Y += dy * speed * a.Delta().Seconds()
	} else {
		f.At.Y += float64(dy * step)
	}
	return bt.Running
}

// PickGoal draws a place nearby.
//
//thicket:leaf
func PickGoal(a bt.Agent, f *Flight, goal bt.Var[bt.Vec2]) {
	goal.Set(a, bt.Vec2{X: f.At.X + float64(a.Rand().Float64()*2.2) - 1.1, Y: float64(a.Rand().IntN(7)) / 3})
}

// IsFast tests the heading.
//
//thicket:leaf
func IsFast(f *Flight, above float32) bool { return f.Heading.X > above }

// Hunger grows as the energy falls.
//
//thicket:leaf
func Hunger(f *Flight) float64 { return float64(1 - float32(f.Energy*f.Energy)) }

// Sink uses up energy by the body's own time.
//
//thicket:leaf
func Sink(a bt.Agent, f *Flight) { f.Energy -= float32(f.Energy * float32(a.Delta().Seconds())) }

type nest struct {
	NaN, MinusZero     float64
	NaN32, MinusZero32 float32
}

// Brood keeps odd numbers in its memory for a while. The sign of such a NaN depends on the processor.
//
//thicket:leaf
//thicket:memory m
func Brood(a bt.Agent, f *Flight, m *nest, infinite float64) bt.Status {
	if a.Starting() {
		*m = nest{NaN: infinite * 0, MinusZero: -1 / infinite, NaN32: float32(infinite) * 0, MinusZero32: -1 / float32(infinite)}
	}
	if a.Ticks() < 4 {
		return bt.Running
	}
	Note(f, m.NaN, m.NaN32)
	Note(f, m.MinusZero, m.MinusZero32)
	return bt.Success
}
