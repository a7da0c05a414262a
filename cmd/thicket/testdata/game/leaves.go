package main

import (
	"time"

	"github.com/mlange-42/arche/ecs"
	thicket "github.com/thicket/thicket/ecs"

	"example.com/game/gear"
	"example.com/game/strings"
)

// The generated file would like these names.
var a, p, bt, leaves, why, blob, health, Intents, thicketChaseParams int

type (
	Health  struct{ HP int }
	Pos     struct{ X, Y float32 }
	Stunned struct{}
	Senses  struct {
		Enemy ecs.Entity
		Seen  []Senses
		Mood  Mood
		Name  string
		Pos
	}
	MemberOf   struct{ ecs.Relation }
	Weather    struct{ Season Season }
	Box[T any] struct{ Value T }
	Unread     struct{ N int }
)

type Season int

// The game names these itself.
const Spring, Winter Season = 0, 1

type Mood int8

const Calm, Angry Mood = 0, -1

type Phase int

const Dawn, Dusk Phase = 5, 6

type Game struct {
	// The type of this field is missing without the generated file.
	intents Intents2
	quiet   bool
}

type rules struct{ bonus float64 }

//thicket:leaf below=50
func IsHurt(h *Health, below int) bool { return h.HP < below }

//thicket:leaf
func (r rules) hunger(weight float32) float64 { return r.bonus + float64(weight) }

// Chase takes two ticks.
//
//thicket:leaf speed=4 to=[1, 2.5] // in metres
//thicket:memory steps
func (g *Game) Chase(a thicket.Agent, at *Pos, to Pos, speed float64, steps *int) thicket.Status {
	*steps++
	*at = to
	if !g.quiet {
		say("chase", *steps, *at, speed, a.Delta())
	}
	if *steps < 2 {
		return thicket.Running
	}
	return thicket.Success
}

//thicket:end Chase
func (g Game) stopChasing(why thicket.Outcome, speed float64, n *int, h *Health) {
	if !g.quiet {
		say("stop", why, speed, *n, h.HP)
	}
}

//thicket:end Chase, MoveTo
func count(_ thicket.Outcome, b *Box[int]) { b.Value++ }

//thicket:leaf weapon=long_bow pause=1.5s cry="a \"b\" `c`\n%d */" team=red shout=hey loot={gold: 3} ids=[1, 2]
func Equip(g *gear.Gear, weapon gear.Weapon, pause time.Duration, cry string, team thicket.Symbol, shout strings.Shout,
	loot map[string]uint8, total thicket.Var[int], a thicket.Agent, maxRange byte, ids ...int,
) {
	g.Weapon = weapon
	total.Set(a, total.Get(a)+1)
	say("equip", weapon, pause, []byte(cry), team, shout, loot, total.Get(a), maxRange, ids)
}

//thicket:leaf by=2
func Heal(h *Health, by int) { h.HP += by }

type pace struct{ Speed float64 }

//thicket:intent speed=3
type MoveTo struct {
	Goal Pos `bt:"to"`
	pace
}

//thicket:end MoveTo
func arrived(why thicket.Outcome, ticket thicket.Ticket, whole MoveTo, speed float64, a thicket.Agent) {
	say("arrived", why, ticket.Entity == a.Entity(), whole.Goal, speed)
}
