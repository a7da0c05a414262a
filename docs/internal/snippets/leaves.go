// Package snippets holds the code that the manual quotes, so that it is compiled and run.
//
//nolint:revive // the manual has the comments
package snippets

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
)

//go:generate go tool thicket generate trees.bt.yaml

// The components.
type (
	Health struct{ HP int }
	Pos    struct{ X, Y float64 }
	Legs   struct{ Speed float64 }
)

//thicket:leaf below=10
func IsHurt(h *Health, below int) bool { return h.HP < below }

//thicket:leaf speed=4
func WalkTo(at *Pos, legs *Legs, x, speed float64) bt.Status {
	if at.X >= x {
		return bt.Success
	}
	legs.Speed = speed
	return bt.Running
}

//thicket:end WalkTo
func stand(legs *Legs, _ bt.Outcome) { legs.Speed = 0 }

//thicket:leaf
//thicket:memory metres
func Dig(a bt.Agent, metres *float64) bt.Status {
	if *metres += 0.5 * a.Delta().Seconds(); *metres < 1 {
		return bt.Running
	}
	return bt.Success
}

//thicket:leaf
func (g *Game) FindWeakest(found bt.Var[ecs.Entity], a bt.Agent) {
	lowest := 100
	for e, health := range g.healths.Each {
		if health.HP < lowest {
			lowest = health.HP
			found.Set(a, e)
		}
	}
}

//thicket:leaf damage=1
func (g *Game) Bite(a bt.Agent, prey ecs.Entity, damage int) { g.wound.Send(a, prey, damage) }

func (g *Game) onWound(_, prey ecs.Entity, damage int) {
	health := g.animals.Get(prey)
	if health.HP -= damage; health.HP <= 0 {
		g.world.RemoveEntity(prey) // later events for it are dropped
	}
}

//thicket:intent speed=1.5
type MoveTo struct {
	To    Pos
	Speed float64
}

//thicket:intent
type Appraise struct {
	Item  bt.Symbol
	Price bt.Var[int] `bt:",out"`
}

//thicket:end Appraise
func cancel(ticket bt.Ticket, why bt.Outcome) {
	if why == bt.Halted {
		fmt.Println("no price is needed for", ticket.Entity.ID())
	}
}
