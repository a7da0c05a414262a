package game

import (
	"slices"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	bt "github.com/thicket/thicket/ecs"
)

type onJob struct{ Job ecs.Entity }

// jobBoard gives each job to one builder at a time. Claim is an intent that
// fails if the job is taken, and otherwise runs until the tree halts it.
type jobBoard struct {
	world  *ecs.World
	tally  *Tally
	claim  bt.Intent[onJob]
	jobs   generic.Map2[Pos, Job]
	brains *generic.Filter1[bt.Brain]
}

func newJobBoard(world *ecs.World, leaves *bt.Leaves, tally *Tally) *jobBoard {
	b := &jobBoard{
		world:  world,
		tally:  tally,
		claim:  bt.NewIntent(leaves, "Claim", onJob{}),
		jobs:   generic.NewMap2[Pos, Job](world),
		brains: generic.NewFilter1[bt.Brain](),
	}
	release := bt.NewEvent(leaves, b.release)
	b.claim.OnEnd(func(a bt.Agent, p onJob, _ bt.Ticket, _ bt.Outcome) { release.Send(a, p.Job, struct{}{}) })

	// A finished job makes room on the board for a new one.
	homes, villages := generic.NewMap[Home](world), generic.NewMap2[Pos, Board](world)
	finish := bt.NewEvent(leaves, func(builder, job ecs.Entity, next Pos) {
		centre, board := villages.Get(homes.Get(builder).Village)
		board.Jobs[slices.Index(board.Jobs[:], job)] = b.post(Pos{X: centre.X + next.X, Y: centre.Y + next.Y})
		world.RemoveEntity(job)
		tally.Built++
	})
	params := bt.With(onJob{})
	leaves.Action("Finish", func(a bt.Agent) bt.Status {
		finish.Send(a, params.Of(a).Job, Pos{}.near(15, a.Rand().Float64))
		return bt.Success
	}, params)
	return b
}

func (b *jobBoard) post(at Pos) ecs.Entity {
	job := b.jobs.New()
	site, _ := b.jobs.Get(job)
	*site = at
	return job
}

func (b *jobBoard) update() {
	query := b.brains.Query(b.world)
	for query.Next() {
		p, ticket, ok := b.claim.Take(query.Get())
		if !ok {
			continue
		}
		granted := b.grant(ticket.Entity, p.Job)
		if !granted {
			b.claim.Report(ticket, bt.Failure)
			b.tally.Refused++
		}
	}
}

func (b *jobBoard) grant(builder, site ecs.Entity) bool {
	if !b.world.Alive(site) {
		return false
	}
	_, job := b.jobs.Get(site)
	if !job.Owner.IsZero() {
		return false
	}
	job.Owner = builder
	b.tally.Claimed++
	if job.Former == builder {
		b.tally.Reclaimed++
	}
	return true
}

func (b *jobBoard) release(builder, site ecs.Entity, _ struct{}) {
	_, job := b.jobs.Get(site)
	if job.Owner == builder { // a refused claim ends too
		*job = Job{Former: builder}
		b.tally.Released++
	}
}
