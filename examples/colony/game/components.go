package game

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
)

// The trees read these by name.
type (
	// Pos is a place, in metres.
	Pos struct{ X, Y float64 }
	// Home is on every agent.
	Home struct {
		Village ecs.Entity
		Kind    bt.Symbol
	}
	// Board is a village's list of building sites.
	Board struct{ Jobs [16]ecs.Entity }
	// Commons is what else a village has.
	Commons struct {
		Captain ecs.Entity
		Flock   [7]ecs.Entity
		Objects [3]ecs.Entity
	}
	// Smart is on an object, and names the tree that its users run.
	Smart struct {
		Tree  bt.Symbol
		Seats int
	}
	// Squad is on a captain, and holds the orders for his guards.
	Squad struct {
		Stance Stance
		Foe    ecs.Entity
		Route  [4]Pos
	}
	// MemberOf is a guard's relation to his captain.
	MemberOf struct{ ecs.Relation }
	// Path is the pathfinder's answer to the MoveTo with that ticket.
	Path struct {
		Ticket bt.Ticket
		Corner Pos
		Turned bool
	}
)

// Markers come and go.
type (
	// Order is the player's, for a builder.
	Order struct{ At Pos }
	// Tired is on a builder who has finished a job.
	Tired struct{}
	// Hurt is on a sheep that has been bitten.
	Hurt struct{ By ecs.Entity }
)

// Stance is what a squad does.
type Stance uint8

// The trees call these patrol and hunt.
const (
	Patrol Stance = iota
	Hunt
)

// Tally counts what has happened.
type Tally struct {
	Built, PathsFound, PathsCancelled int
	Howls, Bites, Hunts               int
}

func (p Pos) distance(to Pos) float64 { return math.Hypot(to.X-p.X, to.Y-p.Y) }

// near returns a random place in the square around p.
func (p Pos) near(radius float64, random func() float64) Pos {
	return Pos{X: p.X + radius*(2*random()-1), Y: p.Y + radius*(2*random()-1)}
}

// approach takes a step, and reports whether p has arrived.
func (p *Pos) approach(to Pos, step float64) bool {
	left := p.distance(to)
	if left <= step {
		*p = to
		return true
	}
	p.X += (to.X - p.X) * step / left
	p.Y += (to.Y - p.Y) * step / left
	return false
}
