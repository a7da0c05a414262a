package main

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	bt "github.com/thicket/thicket/ark/ecs"
)

//go:generate go tool thicket generate trees

// The map is a row of square zones.
const zoneSize = 100

var zoneNames = []string{"west", "middle", "east"}

func zoneAt(x float64) string { return zoneNames[min(max(int(x/zoneSize), 0), len(zoneNames)-1)] }

// Mob is the game's own component.
type Mob struct {
	// Name is the same in every zone, unlike the mob's entity.
	Name string
	At   bt.Vec2
}

// Walk goes straight to a place.
//
//thicket:leaf
func Walk(a bt.Agent, mob *Mob, to bt.Vec2, speed float64) bt.Status {
	dx, dy := to.X-mob.At.X, to.Y-mob.At.Y
	left, step := math.Hypot(dx, dy), speed*a.Delta().Seconds()
	if left <= step {
		mob.At = to
		return bt.Success
	}
	mob.At.X += dx * step / left
	mob.At.Y += dy * step / left
	return bt.Running
}

// FindPasture asks for a place to graze, anywhere on the map.
//
//thicket:intent
type FindPasture struct{ Found bt.Var[bt.Vec2] }

// pasture answers a FindPasture.
type pasture struct {
	ticket  bt.Ticket
	request FindPasture
	place   bt.Vec2
}

// findPasture stands for slow work, such as a pathfinder's or a database's. It never touches the world.
func findPasture(ctx context.Context, answer pasture, answers chan<- pasture) {
	time.Sleep(rand.N(100 * time.Millisecond))
	answer.place = bt.Vec2{X: rand.Float64() * zoneSize * float64(len(zoneNames)), Y: rand.Float64() * zoneSize}
	select {
	case answers <- answer:
	case <-ctx.Done():
	}
}
