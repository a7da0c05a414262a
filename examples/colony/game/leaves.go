package game

import (
	"slices"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
)

const earshot = 18 // metres

var scare = bt.Intern("scare")

// deeds has the leaves that reach beyond their agent's components, and their handles.
type deeds struct {
	tally  *Tally
	orders bt.Editor[Order]
	tired  bt.Editor[Tired]
	hurt   bt.Editor[Hurt]
	places bt.Finder[Pos]
	homes  bt.Finder[Home]
	noise  bt.Signal[bt.Vec2]
	bleat  bt.Signal[ecs.Entity]
	// finished makes room on the board for a new job, at an offset from the village.
	finished bt.Event[Pos]
}

func newDeeds(world *ecs.World, leaves *bt.Leaves, tally *Tally) *deeds {
	homes, villages, sites := generic.NewMap[Home](world), generic.NewMap2[Pos, Board](world), generic.NewMap1[Pos](world)
	return &deeds{
		tally:  tally,
		orders: bt.Edit[Order](leaves),
		tired:  bt.Edit[Tired](leaves),
		hurt:   bt.Edit[Hurt](leaves),
		places: bt.Lookup[Pos](leaves),
		homes:  bt.Lookup[Home](leaves),
		noise:  bt.NewSignal[bt.Vec2](leaves, "noise"),
		bleat:  bt.NewSignal[ecs.Entity](leaves, "bleat"),
		finished: bt.NewEvent(leaves, func(builder, job ecs.Entity, offset Pos) {
			centre, board := villages.Get(homes.Get(builder).Village)
			next := sites.New()
			*sites.Get(next) = Pos{X: centre.X + offset.X, Y: centre.Y + offset.Y}
			board.Jobs[slices.Index(board.Jobs[:], job)] = next
			world.RemoveEntity(job)
		}),
	}
}

// PickSpot chooses a place to roam to.
//
//thicket:leaf
func PickSpot(a bt.Agent, around Pos, radius float64, spot bt.Var[bt.Vec2]) {
	spot.Set(a, bt.Vec2(around.near(radius, a.Rand().Float64)))
}

//thicket:leaf
func (d *deeds) Finish(a bt.Agent, job ecs.Entity) {
	d.finished.Send(a, job, Pos{}.near(15, a.Rand().Float64))
	d.tired.Add(a, a.Entity(), Tired{})
	d.tally.Built++
}

//thicket:leaf
func (d *deeds) RemoveTired(a bt.Agent) { d.tired.Remove(a, a.Entity()) }

//thicket:leaf
func (d *deeds) RemoveOrder(a bt.Agent) { d.orders.Remove(a, a.Entity()) }

//thicket:leaf
func (d *deeds) RemoveHurt(a bt.Agent) { d.hurt.Remove(a, a.Entity()) }

// Howl reaches everybody in earshot. The trees that do not listen drop the noise.
//
//thicket:leaf
func (d *deeds) Howl(a bt.Agent, here *Pos) {
	for listener := range d.homes.Each {
		if there, _ := d.places.Get(listener); there.distance(*here) < earshot {
			d.noise.Send(a, listener, bt.Vec2(*here))
		}
	}
	d.tally.Howls++
}

//thicket:leaf
func (d *deeds) Bleat(a bt.Agent, captain, wolf ecs.Entity) { d.bleat.Send(a, captain, wolf) }

//thicket:leaf
func (d *deeds) Bite(a bt.Agent, target ecs.Entity) {
	d.hurt.Add(a, target, Hurt{By: a.Entity()})
	d.tally.Bites++
}

// Scare sends a wolf running.
//
//thicket:leaf
func Scare(a bt.Agent, target ecs.Entity) { a.Signal(target, scare) }

//thicket:leaf
func (d *deeds) Command(squad *Squad, stance Stance, foe ecs.Entity) {
	squad.Stance, squad.Foe = stance, foe
	if stance == Hunt {
		d.tally.Hunts++
	}
}
