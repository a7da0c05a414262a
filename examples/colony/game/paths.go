package game

import (
	"slices"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
)

const (
	searchFrames = 4   // how long the search for a path takes
	searches     = 400 // how many go on at once
)

type journey struct {
	To    Pos
	Speed float64
}

// request is the search for one path.
type request struct {
	Ticket bt.Ticket
	To     Pos
	Frames int
}

// pathfinder carries out the intent MoveTo: it finds a path, and walks along it.
type pathfinder struct {
	queue   []request
	world   *ecs.World
	tally   *Tally
	moveTo  bt.Intent[journey]
	paths   generic.Map2[Pos, Path]
	walkers *generic.Filter3[Pos, Path, bt.Brain]
}

func newPathfinder(world *ecs.World, leaves *bt.Leaves, tally *Tally) *pathfinder {
	f := &pathfinder{
		world:   world,
		tally:   tally,
		moveTo:  bt.NewIntent(leaves, "MoveTo", journey{Speed: 4}),
		paths:   generic.NewMap2[Pos, Path](world),
		walkers: generic.NewFilter3[Pos, Path, bt.Brain](),
	}
	cancel := bt.NewEvent(leaves, f.cancel)
	f.moveTo.OnEnd(func(a bt.Agent, _ journey, ticket bt.Ticket, why bt.Outcome) {
		if why == bt.Halted {
			cancel.Post(a, ticket)
		}
	})
	return f
}

func (f *pathfinder) cancel(_, _ ecs.Entity, ticket bt.Ticket) {
	i := slices.IndexFunc(f.queue, func(r request) bool { return r.Ticket == ticket })
	if i >= 0 {
		f.queue = slices.Delete(f.queue, i, i+1)
		f.tally.PathsCancelled++
	}
}

func (f *pathfinder) update() {
	f.search()
	query := f.walkers.Query(f.world)
	for query.Next() {
		at, path, brain := query.Get()
		trip, ticket, ok := f.moveTo.Of(brain)
		step := trip.Speed * Frame.Seconds()
		switch {
		case !ok:
		case ticket != path.Ticket:
			_, _, isNew := f.moveTo.Take(brain)
			if isNew {
				f.queue = append(f.queue, request{Ticket: ticket, To: trip.To})
			}
		case !path.Turned:
			path.Turned = at.approach(path.Corner, step)
		default:
			arrived := at.approach(trip.To, step) // a bound goal may have moved meanwhile
			if arrived {
				f.moveTo.Report(ticket, bt.Success)
			}
		}
	}
}

// search stands in for a real one: each path follows the streets round one corner.
func (f *pathfinder) search() {
	found := 0
	for i := range min(len(f.queue), searches) {
		r := &f.queue[i]
		r.Frames++
		if r.Frames == searchFrames {
			at, path := f.paths.Get(r.Ticket.Entity)
			*path = Path{Ticket: r.Ticket, Corner: Pos{X: r.To.X, Y: at.Y}}
			found++
		}
	}
	f.queue = slices.Delete(f.queue, 0, found) // the oldest finish first
	f.tally.PathsFound += found
}
