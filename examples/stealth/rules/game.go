// Package rules is the stealth game without its window: a thief takes every gem
// and leaves, and guards try to stop that.
package rules

import (
	"errors"
	"time"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
)

// Step is the time that one Update takes.
const Step = time.Second / 60

// Game is a world, and the systems that run it.
type Game struct {
	AI    *systems.BehaviorTree
	Map   *Map
	Level Level
	Thief Thief

	Guards  *ecs.Filter3[Pos, Guard, Eyes]
	Covers  *ecs.Filter2[Pos, Cover]
	Gems    *ecs.Filter2[Pos, Gem]
	Bullets *ecs.Filter2[Pos, Bullet]
	Ripples *ecs.Filter2[Pos, Ripple]

	world           *ecs.World
	guard           *ecs.Map3[Pos, Guard, Eyes]
	intents         Intents
	noise, sighting bt.Signal[bt.Vec2]
	shouted         bt.Event[shout]
	fired           bt.Event[shot]
	// gone holds the entities to remove once no query is open.
	gone []ecs.Entity
	err  error
}

// New returns a game at the start of its first level.
func New() (*Game, error) {
	world := ecs.NewWorld()
	g := &Game{
		Guards:  ecs.NewFilter3[Pos, Guard, Eyes](world),
		Covers:  ecs.NewFilter2[Pos, Cover](world),
		Gems:    ecs.NewFilter2[Pos, Gem](world),
		Bullets: ecs.NewFilter2[Pos, Bullet](world),
		Ripples: ecs.NewFilter2[Pos, Ripple](world),
		world:   world,
		guard:   ecs.NewMap3[Pos, Guard, Eyes](world),
	}
	leaves := bt.NewLeaves(world)
	g.intents = RegisterLeaves(leaves, g)
	g.noise = bt.NewSignal[bt.Vec2](leaves, "noise")
	g.sighting = bt.NewSignal[bt.Vec2](leaves, "sighting")
	g.shouted = bt.NewEvent(leaves, g.onShout)
	g.fired = bt.NewEvent(leaves, g.onShot)
	g.AI = systems.NewBehaviorTree(leaves)
	if err := g.AI.AddAll(Trees()); err != nil {
		return nil, err
	}
	g.Start(0)
	return g, nil
}

// Start begins one of the Levels, counted from 0.
func (g *Game) Start(number int) {
	g.clear()
	g.Map = Levels[number]
	g.Level.Number = number
	g.Thief = Thief{At: g.Map.Find('@')[0], Health: FullHealth}

	covers := ecs.NewMap2[Pos, Cover](g.world)
	for _, at := range g.Map.Find('+') {
		g.Level.Covers = append(g.Level.Covers, covers.NewEntity(&at, &Cover{}))
	}
	gems := ecs.NewMap2[Pos, Gem](g.world)
	for _, at := range g.Map.Find('*') {
		gems.NewEntity(&at, &Gem{})
		g.Level.GemsLeft++
	}
	for _, patrol := range g.Map.patrols {
		var posts []Pos
		for _, letter := range []byte(patrol.posts) {
			posts = append(posts, g.Map.Find(letter)...)
		}
		g.addGuard(patrol.tree, posts...)
	}
}

func (g *Game) addGuard(tree string, posts ...Pos) ecs.Entity {
	guards := ecs.NewMap6[Pos, Guard, Eyes, Route, bt.BehaviorTreeState, bt.Brain](g.world)
	return guards.NewEntity(&posts[0], &Guard{Captain: tree == "captain"}, &Eyes{}, &Route{Posts: posts},
		new(g.AI.Tree(tree).State()), &bt.Brain{})
}

// clear empties the world. The system and its trees stay.
func (g *Game) clear() {
	g.world.Reset()
	g.Level, g.Thief = Level{}, Thief{}
	ecs.AddResource(g.world, &g.Level)
	ecs.AddResource(g.world, &g.Thief)
}

// Over reports whether the thief has escaped or fallen.
func (g *Game) Over() bool { return g.Level.Escaped || g.Thief.Health <= 0 }

// Update plays one Step. To pause the game, do not call it.
func (g *Game) Update(in Input) error {
	if g.Over() {
		return nil
	}
	g.err = nil
	g.moveThief(in)
	g.useTools(in)
	g.look()
	g.check(g.AI.Update(Step))
	g.walk()
	g.jostle()
	g.thaw()
	g.flyBullets()
	g.spreadRipples()
	g.takeGems()
	for _, e := range g.gone {
		g.world.RemoveEntity(e)
	}
	g.gone = g.gone[:0]
	return g.err
}

// check keeps an error for the end of the frame.
func (g *Game) check(err error) {
	if err != nil {
		g.err = errors.Join(g.err, err)
	}
}

func (g *Game) ripple(at Pos, cause Cause, radius float64) {
	ecs.NewMap2[Pos, Ripple](g.world).NewEntity(&at, &Ripple{Cause: cause, Radius: radius})
}

func (g *Game) spreadRipples() {
	for query := g.Ripples.Query(); query.Next(); {
		_, ripple := query.Get()
		if ripple.Spread += Step.Seconds() / 0.7; ripple.Spread >= 1 {
			g.gone = append(g.gone, query.Entity())
		}
	}
}
