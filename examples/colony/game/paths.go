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

// MoveTo asks the pathfinder to take an agent somewhere.
//
//thicket:intent speed=4
type MoveTo struct {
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
	queue  []request
	tally  *Tally
	moveTo bt.Intent[MoveTo]
	paths  generic.Map2[Pos, Path]
}

func newPathfinder(world *ecs.World, tally *Tally) *pathfinder {
	return &pathfinder{tally: tally, paths: generic.NewMap2[Pos, Path](world)}
}

//thicket:end MoveTo
func (f *pathfinder) cancel(ticket bt.Ticket, why bt.Outcome) {
	if why != bt.Halted {
		return
	}
	if i := slices.IndexFunc(f.queue, func(r request) bool { return r.Ticket == ticket }); i >= 0 {
		f.queue = slices.Delete(f.queue, i, i+1)
		f.tally.PathsCancelled++
	}
}

func (f *pathfinder) update() {
	f.search()
	for ticket, trip := range f.moveTo.Started {
		f.queue = append(f.queue, request{Ticket: ticket, To: trip.To})
	}
	for ticket, trip := range f.moveTo.Waiting {
		at, path := f.paths.Get(ticket.Entity)
		step := trip.Speed * Frame.Seconds()
		switch {
		case path.Ticket != ticket: // the search goes on
		case !path.Turned:
			path.Turned = at.approach(path.Corner, step)
		case at.approach(trip.To, step): // a bound goal may have moved meanwhile
			f.moveTo.Report(ticket, bt.Success)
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
