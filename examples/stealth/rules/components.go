package rules

import (
	"math"
	"time"

	"github.com/mlange-42/ark/ecs"
)

// Pos is a place or a direction, in tiles. Trees read it as a vector.
type Pos struct{ X, Y float64 }

// Toward returns the place that lies at a distance and an angle from p.
func (p Pos) Toward(angle, distance float64) Pos {
	sin, cos := math.Sincos(angle)
	return Pos{p.X + cos*distance, p.Y + sin*distance}
}

// Distance returns how far q is from p.
func (p Pos) Distance(q Pos) float64 { return math.Hypot(q.X-p.X, q.Y-p.Y) }

// Angle returns the direction from p to q.
func (p Pos) Angle(q Pos) float64 { return math.Atan2(q.Y-p.Y, q.X-p.X) }

// Mood is how a guard feels. Its tree sets it, by these names.
type Mood int

// The moods.
const (
	Calm Mood = iota
	Curious
	Searching
	Alarmed
	Stunned
)

// Guard marks an agent.
type Guard struct {
	Mood    Mood
	Captain bool
	// Slowed is how much longer the guard's time runs slowly.
	Slowed time.Duration
}

// Eyes holds what a guard knows of the thief.
type Eyes struct {
	Facing   float64
	Seeing   bool
	LastSeen Pos
	// Suspicion grows while the thief is in sight. From 1 on, the guard fights.
	Suspicion float64
}

// Route is a guard's patrol.
type Route struct{ Posts []Pos }

// Cover is a place that one guard at a time can shoot from.
type Cover struct {
	// InRange says that the thief can be hit from here.
	InRange bool
}

// Gem is what the thief has come for.
type Gem struct{}

// Bullet flies straight until it hits the thief or a wall.
type Bullet struct{ Heading float64 }

// Cause is what has made a Ripple.
type Cause int

// The causes.
const (
	Noise Cause = iota
	Shout
	Zap
	Frost
	Wound
)

// Ripple shows the player how far something has reached.
type Ripple struct {
	Cause  Cause
	Radius float64
	// Spread goes from 0 to 1.
	Spread float64
}

// Thief is the player, a resource.
type Thief struct {
	At     Pos
	Facing float64
	Health int
	// The times until each tool works again, and until a runner's next footfall.
	Stun, Slow, Stone, Footfall time.Duration
}

// Level is the resource that says where the game stands.
type Level struct {
	Number   int
	Covers   []ecs.Entity
	GemsLeft int
	Escaped  bool
}
