package main

import (
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
)

// route holds the parameters of the MoveTo intent.
type route struct {
	Goal          Position
	Speed, Within float64
}

// movement is an ordinary arche system. It knows nothing of trees, and needs no
// clean-up when one changes its mind: a halted intent just stops showing.
type movement struct {
	world  *ecs.World
	movers *generic.Filter2[Position, bt.Brain]
	moveTo bt.Intent[route]
}

func newMovement(world *ecs.World, leaves *bt.Leaves) *movement {
	moveTo := bt.NewIntent(leaves, "MoveTo", route{Speed: 1.5})
	return &movement{world, generic.NewFilter2[Position, bt.Brain](), moveTo}
}

func (m *movement) update(dt time.Duration) {
	query := m.movers.Query(m.world)
	for query.Next() {
		position, brain := query.Get()
		route, ticket, ok := m.moveTo.Of(brain)
		if ok && position.follow(route, dt) {
			m.moveTo.Report(ticket, bt.Success)
		}
	}
}

// follow takes one step, and reports whether that ends the route.
func (p *Position) follow(r route, dt time.Duration) bool {
	distance, step := p.distance(r.Goal), r.Speed*dt.Seconds()
	left := distance - r.Within
	if left > 0 {
		share := min(step, left) / distance
		p.X, p.Y = p.X+(r.Goal.X-p.X)*share, p.Y+(r.Goal.Y-p.Y)*share
	}
	return left <= step
}
