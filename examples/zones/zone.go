package main

import (
	"context"
	"expvar"
	"fmt"
	"log"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mlange-42/ark/ecs"

	bt "github.com/thicket/thicket/ark/ecs"
	"github.com/thicket/thicket/ark/systems"
	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/bake/watch"
)

// step is the game time of one frame.
const step = 50 * time.Millisecond

var zoneStats = expvar.NewMap("zones")

type settings struct {
	// mobs is how many a zone without a save starts with.
	mobs int
	// frameEvery and saveEvery are real time.
	frameEvery, saveEvery time.Duration
	// trees is a folder whose trees replace the compiled ones, or "".
	trees string
}

// zone is one world. Only the goroutine of run touches it.
type zone struct {
	name    string
	world   *ecs.World
	ai      *systems.BehaviorTree
	leaves  *bt.Leaves
	intents Intents
	mobs    *ecs.Map1[Mob]
	allMobs *ecs.Filter1[Mob]
	store   *store
	// revision is that of the last save.
	revision uint64
	ledger
}

// openZone goes on from the zone's last save, if it has one.
func openZone(ctx context.Context, name string, store *store, with settings) (*zone, error) {
	world := ecs.NewWorld()
	z := &zone{name: name, world: world, leaves: bt.NewLeaves(world), store: store}
	z.mobs, z.allMobs = ecs.NewMap1[Mob](world), ecs.NewFilter1[Mob](world)
	z.intents = RegisterLeaves(z.leaves)
	index := slices.Index(zoneNames, name)
	if index < 0 {
		return nil, fmt.Errorf("there is no such zone, only %v", zoneNames)
	}
	z.ai = systems.NewBehaviorTree(z.leaves, systems.Seed(uint64(index)))
	if err := z.ai.AddAll(Trees()); err != nil {
		return nil, err
	}
	if with.trees != "" {
		patch, err := load.Files(with.trees)
		if err != nil {
			return nil, err
		}
		if _, err := z.ai.Patch(patch); err != nil {
			return nil, err
		}
	}
	if found, err := z.load(ctx); found || err != nil {
		return z, err
	}
	z.Sent, z.Received = map[string]uint64{}, map[string]uint64{}
	agents := ecs.NewMap3[Mob, bt.BehaviorTreeState, bt.Brain](world)
	for i := range with.mobs {
		mob := Mob{Name: fmt.Sprintf("%s-%d", name, i), At: bt.Vec2{X: (float64(index) + 0.5) * zoneSize}}
		agents.NewEntity(&mob, new(z.ai.Tree("mob").State()), &bt.Brain{})
	}
	return z, nil
}

// run plays until ctx ends or something fails. Either is like a crash: what came after the last save is played again.
func (z *zone) run(ctx context.Context, with settings) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	arrivals, err := z.store.subscribe(ctx, z.name, z.Read)
	if err != nil {
		return err
	}
	var edits *watch.Watcher
	if with.trees != "" {
		if edits, err = watch.New(load.Loader{}, with.trees); err != nil {
			return err
		}
		defer func() { _ = edits.Close() }()
	}
	var stats atomic.Pointer[systems.Stats]
	zoneStats.Set(z.name, expvar.Func(func() any { return stats.Load() }))

	answers := make(chan pasture)
	frames, saves := time.Tick(with.frameEvery), time.Tick(with.saveEvery)
	for err == nil {
		select {
		case <-frames:
			z.patch(edits)
			if faults := z.ai.Update(step); faults != nil {
				log.Printf("%s: %v", z.name, faults)
			}
			for ticket, request := range z.intents.FindPasture.Started {
				go findPasture(ctx, pasture{ticket: ticket, request: request}, answers)
			}
			stats.Store(new(z.ai.Stats()))
		case answer := <-answers:
			// Store refuses an answer that nobody waits for, as when the mob has left.
			if answer.request.Found.Store(answer.ticket.Entity, answer.place) == nil {
				z.intents.FindPasture.Report(answer.ticket, bt.Success)
			}
		case message := <-arrivals:
			err = z.admit(message)
		case <-saves:
			err = z.checkpoint(ctx)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// patch takes the trees that have been edited. After a mistake the old ones run on.
func (z *zone) patch(edits *watch.Watcher) {
	if edits == nil {
		return
	}
	if edit := edits.Poll(); edit == nil {
		return
	} else if edit.Store == nil {
		log.Printf("%s: %v", z.name, edit.Problems)
	} else if report, err := z.ai.Patch(edit.Store); err != nil {
		log.Printf("%s: %v", z.name, err)
	} else {
		log.Printf("%s: patched: %v", z.name, report)
	}
}
