package snippets

import (
	"log"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
	"github.com/thicket/thicket/systems"
)

// Game is the manual's game.
type Game struct {
	world   *ecs.World
	ai      *systems.BehaviorTree
	intents Intents
	paused  bool

	animals generic.Map[Health]
	places  generic.Map[Pos]
	healths bt.Finder[Health]
	wound   bt.Event[int]
}

// New returns a game without entities.
func New(world *ecs.World, options ...systems.Option) (*Game, error) {
	g := &Game{world: world, animals: generic.NewMap[Health](world), places: generic.NewMap[Pos](world)}
	leaves := bt.NewLeaves(world)
	g.intents = RegisterLeaves(leaves, g)
	g.healths = bt.Lookup[Health](leaves)
	g.wound = bt.NewEvent(leaves, g.onWound)
	g.ai = systems.NewBehaviorTree(leaves, options...)
	return g, g.ai.AddAll(Trees())
}

const step = time.Second / 60

// Update plays one frame.
func (g *Game) Update() error {
	if g.paused {
		return nil
	}
	if err := g.ai.Update(step); err != nil {
		log.Print(err) // a leaf's bug need not end the game
	}
	g.move()
	return nil
}

func (g *Game) move() {
	for ticket, trip := range g.intents.MoveTo.Waiting {
		if g.places.Get(ticket.Entity).approach(trip.To, trip.Speed*step.Seconds()) {
			g.intents.MoveTo.Report(ticket, bt.Success)
		}
	}
}

// approach moves along the X axis, and reports whether it has arrived.
func (p *Pos) approach(to Pos, by float64) bool {
	p.X = min(p.X+by, to.X)
	return p.X == to.X
}
