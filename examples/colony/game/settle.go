package game

import (
	"math/rand/v2"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
)

// Villages is the size of a whole colony. Each village has 25 agents.
const Villages = 120

// Settle founds villages, twelve in a row.
func (c *Colony) Settle(villages int) {
	random := rand.New(rand.NewPCG(1, 2)).Float64
	for i := range villages {
		c.found(Pos{X: float64(i%12) * 60, Y: float64(i/12) * 60}, random)
	}
}

func (c *Colony) found(centre Pos, random func() float64) {
	villages := generic.NewMap3[Pos, Board, Commons](c.world)
	agents := generic.NewMap5[Pos, Home, Path, bt.BehaviorTreeState, bt.Brain](c.world)
	sites := generic.NewMap1[Pos](c.world)
	objects := generic.NewMap2[Pos, Smart](c.world)
	squads := generic.NewMap1[Squad](c.world)
	members := generic.NewMap1[MemberOf](c.world, generic.T[MemberOf]())

	village := villages.NewWith(&centre, &Board{}, &Commons{})
	spawn := func(kind string) ecs.Entity {
		home := Home{Village: village, Kind: bt.Intern(kind)}
		return agents.NewWith(new(centre.near(15, random)), &home, &Path{}, new(c.AI.Tree(kind).State()), &bt.Brain{})
	}

	_, board, commons := villages.Get(village)
	for i := range board.Jobs {
		board.Jobs[i] = sites.NewWith(new(centre.near(15, random)))
	}
	bench, well := Smart{Tree: bt.Intern("bench"), Seats: 2}, Smart{Tree: bt.Intern("well"), Seats: 1}
	for i, smart := range []Smart{bench, bench, well} {
		commons.Objects[i] = objects.NewWith(new(centre.near(10, random)), &smart)
	}

	commons.Captain = spawn("captain")
	squads.Add(commons.Captain)
	for i, corner := range []Pos{{X: -20, Y: -20}, {X: 20, Y: -20}, {X: 20, Y: 20}, {X: -20, Y: 20}} {
		squads.Get(commons.Captain).Route[i] = Pos{X: centre.X + corner.X, Y: centre.Y + corner.Y}
	}
	for range 6 {
		members.Add(spawn("guard"), commons.Captain)
	}
	for range 10 {
		spawn("builder")
	}
	for i := range commons.Flock {
		commons.Flock[i] = spawn("sheep")
	}
	spawn("wolf")
}

// Agents lists those of a kind, or all for "".
func (c *Colony) Agents(kind string) []ecs.Entity {
	var list []ecs.Entity
	query := generic.NewFilter1[Home]().Query(c.world)
	for query.Next() {
		if kind == "" || query.Get().Kind.String() == kind {
			list = append(list, query.Entity())
		}
	}
	return list
}

// Muster is the player's order: builders gather at an offset from the centres of their villages.
func (c *Colony) Muster(builders []ecs.Entity, offset Pos) {
	homes, places, orders := generic.NewMap[Home](c.world), generic.NewMap[Pos](c.world), generic.NewMap[Order](c.world)
	for _, builder := range builders {
		if !orders.Has(builder) {
			c.world.Add(builder, orders.ID())
		}
		centre := places.Get(homes.Get(builder).Village)
		orders.Get(builder).At = Pos{X: centre.X + offset.X, Y: centre.Y + offset.Y}
	}
}

// Survey visits each agent, with its kind.
func (c *Colony) Survey(visit func(agent ecs.Entity, kind string, at Pos)) {
	query := generic.NewFilter2[Home, Pos]().Query(c.world)
	for query.Next() {
		home, at := query.Get()
		visit(query.Entity(), home.Kind.String(), *at)
	}
}
