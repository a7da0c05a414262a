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

// Requests is a resource, so that a save holds the searches in progress.
type Requests struct{ Queue []Request }

// Request is the search for one path.
type Request struct {
	Ticket bt.Ticket
	To     Pos
	Frames int
}

// pathfinder carries out the intent MoveTo: it finds a path, and walks along it.
type pathfinder struct {
	Requests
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
	i := slices.IndexFunc(f.Queue, func(r Request) bool { return r.Ticket == ticket })
	if i >= 0 {
		f.Queue = slices.Delete(f.Queue, i, i+1)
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
				f.Queue = append(f.Queue, Request{Ticket: ticket, To: trip.To})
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
	for i := range min(len(f.Queue), searches) {
		request := &f.Queue[i]
		request.Frames++
		if request.Frames == searchFrames {
			at, path := f.paths.Get(request.Ticket.Entity)
			*path = Path{Ticket: request.Ticket, Corner: Pos{X: request.To.X, Y: at.Y}}
			found++
		}
	}
	f.Queue = slices.Delete(f.Queue, 0, found) // the oldest finish first
	f.tally.PathsFound += found
}
