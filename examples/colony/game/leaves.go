package game

import (
	"github.com/mlange-42/arche/ecs"

	bt "github.com/thicket/thicket/ecs"
)

const earshot = 18 // metres

type onTarget struct{ Target ecs.Entity }

// instant registers an action with the parameters P that succeeds at once.
func instant[P any](c *Colony, name string, act func(bt.Agent, *P)) {
	params := bt.With(*new(P))
	c.leaves.Action(name, func(a bt.Agent) bt.Status {
		act(a, params.Of(a))
		return bt.Success
	}, params)
}

func (c *Colony) addErrands() {
	type area struct {
		Around Pos
		Radius float64
		Spot   bt.Var[bt.Vec2] `bt:",out"`
	}
	instant(c, "PickSpot", func(a bt.Agent, p *area) {
		p.Spot.Set(a, bt.Vec2(p.Around.near(p.Radius, a.Rand().Float64)))
	})

	orders, tired := bt.Edit[Order](c.leaves), bt.Edit[Tired](c.leaves)
	instant(c, "RemoveOrder", func(a bt.Agent, _ *struct{}) { orders.Remove(a, a.Entity()) })
	instant(c, "AddTired", func(a bt.Agent, _ *struct{}) { tired.Add(a, a.Entity(), Tired{}) })
	instant(c, "RemoveTired", func(a bt.Agent, _ *struct{}) { tired.Remove(a, a.Entity()) })
}

func (c *Colony) addNoises() {
	// Everybody in earshot gets the noise, and the trees that do not listen drop it.
	noise := bt.NewSignal[bt.Vec2](c.leaves, "noise")
	places, homes := bt.Lookup[Pos](c.leaves), bt.Lookup[Home](c.leaves)
	count := c.counter(&c.Tally.Howls)
	instant(c, "Howl", func(a bt.Agent, _ *struct{}) {
		here, _ := places.Get(a.Entity())
		for listener := range homes.Each {
			if there, _ := places.Get(listener); there.distance(here) < earshot {
				noise.Send(a, listener, bt.Vec2(here))
			}
		}
		count(a)
	})

	bleat := bt.NewSignal[ecs.Entity](c.leaves, "bleat")
	instant(c, "Bleat", func(a bt.Agent, p *struct{ Captain, Wolf ecs.Entity }) { bleat.Send(a, p.Captain, p.Wolf) })
}

func (c *Colony) addFights() {
	hurt, countBite := bt.Edit[Hurt](c.leaves), c.counter(&c.Tally.Bites)
	instant(c, "Bite", func(a bt.Agent, p *onTarget) {
		hurt.Add(a, p.Target, Hurt{By: a.Entity()})
		countBite(a)
	})
	instant(c, "RemoveHurt", func(a bt.Agent, _ *struct{}) { hurt.Remove(a, a.Entity()) })

	scare := bt.Intern("scare")
	instant(c, "Scare", func(a bt.Agent, p *onTarget) { a.Signal(p.Target, scare) })

	type command struct {
		Stance Stance
		Foe    ecs.Entity
	}
	bt.Enum[Stance](c.leaves, "patrol", "hunt")
	squads, countHunt := bt.Write[Squad](c.leaves), c.counter(&c.Tally.Hunts)
	instant(c, "Command", func(a bt.Agent, p *command) {
		squad := squads.Of(a)
		squad.Stance, squad.Foe = p.Stance, p.Foe
		if !p.Foe.IsZero() {
			countHunt(a)
		}
	})
}

// counter lets a leaf add to the tally. That takes an event, since a leaf writes only its own agent.
func (c *Colony) counter(n *int) func(bt.Agent) {
	event := bt.NewEvent(c.leaves, func(_, _ ecs.Entity, _ struct{}) { *n++ })
	return func(a bt.Agent) { event.Post(a, struct{}{}) }
}
