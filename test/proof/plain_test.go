package proof

import (
	"errors"
	"math"
	"time"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

// This file holds the leaves that are plain functions, which compiled trees call directly.

var errTripped = errors.New("a clumsy leaf tripped")

func (g *game) cast(r *role) *agent { return g.agents[r.Index] }

func (g *game) stumble(r *role, id int) {
	if g.cast(r).trips(id) {
		g.tripped.Store(true)
		panic(errTripped)
	}
}

func (g *game) show(a bt.Agent, r *role, id int, values ...int64) bt.Status {
	return bt.Status(g.cast(r).show(id, a.Starting(), values...))
}

//thicket:leaf
func (g *game) Test(r *role, id, from int) bool {
	g.cast(r).log(id, "sees", int64(from))
	return g.cast(r).test(id)
}

//thicket:leaf
func (g *game) TripTest(r *role, id, from int) bool {
	g.stumble(r, id)
	return g.Test(r, id, from)
}

// Picky faults for the agents that lack a component.
//
//thicket:leaf
func (g *game) Picky(r *role, _ *Hat, id, from int) bool { return g.Test(r, id, from) }

//thicket:leaf
func (g *game) Rate(r *role, id int) float64 { return g.cast(r).score(id) }

//thicket:leaf
func (g *game) Act(a bt.Agent, r *role, id int) bt.Status { return g.show(a, r, id) }

//thicket:leaf
func (g *game) Trip(a bt.Agent, r *role, id int) bt.Status {
	defer g.stumble(r, id)
	return g.show(a, r, id)
}

//thicket:leaf
func (g *game) Roll(a bt.Agent, r *role, id int) bt.Status {
	return g.show(a, r, id, int64(a.Rand().Uint64()))
}

//thicket:leaf
//thicket:memory calls
func (g *game) Count(r *role, id int, calls *int64) bt.Status {
	*calls++
	return bt.Status(g.cast(r).show(id, *calls == 1, *calls))
}

//thicket:leaf
func (g *game) Watch(a bt.Agent, r *role, id int) bt.Status {
	return g.show(a, r, id, int64(a.Elapsed()), int64(a.Ticks()), int64(a.Delta()))
}

//thicket:end Act, Trip, Roll, Count, Watch, Order, Steal
func (g *game) ended(r *role, id int, why bt.Outcome) { g.cast(r).end(id, why.String()) }

//thicket:leaf
func (g *game) Copy(a bt.Agent, r *role, id, from int, to bt.Var[int]) bt.Status {
	to.Set(a, (from+1)%5)
	return g.show(a, r, id, int64(from))
}

//thicket:end Copy
func (g *game) copied(r *role, id, from int, why bt.Outcome) {
	g.cast(r).log(id, "sees", int64(from))
	g.ended(r, id, why)
}

// Drift is an action at its barest: it has no end hook, and cannot tell its start.
//
//thicket:leaf
func (g *game) Drift(r *role, id int) bt.Status { return bt.Status(g.cast(r).drift(id)) }

// Note takes a parameter of each type, and succeeds at once.
//
//thicket:leaf
func (g *game) Note(r *role, id int, flag bool, rage float64, pause time.Duration, prey ecs.Entity, mood bt.Symbol, home bt.Vec2, aim bt.Vec3, weapon Weapon) {
	g.cast(r).note(id, truth(flag).Int, bitsOf(rage), int64(pause), int64(entityFor(prey)), truth(mood == wild).Int,
		bitsOf(home.X), bitsOf(home.Y), bitsOf(aim.X), bitsOf(aim.Y), bitsOf(aim.Z), int64(weapon))
}

var wild = bt.Intern("wild")

// bitsOf tells all floats apart but the NaNs.
func bitsOf(x float64) int64 {
	if math.IsNaN(x) {
		return -1
	}
	return int64(math.Float64bits(x))
}

// Steal reads and writes another agent and a shared variable, which only a plain loop allows.
//
//thicket:leaf
func (g *game) Steal(a bt.Agent, r *role, own *Purse, id int, target ecs.Entity) bt.Status {
	seen, found := g.purses.Get(target)
	if found {
		own.steal((*Purse)(g.world.Get(target, g.purse)))
		g.tide.Set(a, (g.tide.Get()+1)%5)
	}
	return g.show(a, r, id, int64(seen.Coins), int64(own.Coins))
}

// Order issues every kind of command.
//
//thicket:leaf
func (g *game) Order(a bt.Agent, r *role, id int, target ecs.Entity) bt.Status {
	self := g.cast(r)
	if self.roll(2) == 0 {
		target = a.Entity()
	}
	switch choice := self.roll(100); {
	case choice == 0:
		a.Despawn(target)
	case choice == 1 && self.calls < 200:
		g.births.Spawn(a, id)
	case choice < 10:
		g.tagger.Add(a, target, tagA{})
	case choice < 20:
		g.tagger.Remove(a, target)
	case choice < 30:
		a.Signal(target, bt.Intern(signals[0]))
	case choice < 40:
		g.bell.Send(a, target, choice%4)
	default:
		g.memo.Send(a, target, id)
	}
	return g.show(a, r, id)
}

// Ask is answered late, and often too late.
//
//thicket:intent
type Ask struct {
	ID, From int
	Reply    bt.Var[int]
}

//thicket:end Ask
func (g *game) asked(r *role, run Ask, ticket bt.Ticket, why bt.Outcome) {
	self := g.cast(r)
	self.log(run.ID, why.String(), int64(run.From))
	delete(self.asking, ticket)
}

//thicket:leaf
func (g *game) Raise(r *role) { g.cast(r).pose(1) }

//thicket:leaf
func (g *game) Lower(r *role) { g.cast(r).pose(-1) }
