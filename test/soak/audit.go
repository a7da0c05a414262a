package main

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
)

func (l *ledger) check(e ecs.Entity) error {
	if l.broken {
		return fmt.Errorf("an action or state of %v started twice, ticked or ended without a start, or ended with what belongs to another run", e)
	}
	return nil
}

func (g *game) beginAudit() {
	for query := g.world.Query(&g.everyone); query.Next(); {
		(*ledger)(query.Get(g.ledger)).ticked = swordBit
	}
}

// audit compares the ledgers with the system, after the frame that followed beginAudit.
func (g *game) audit() (err error) {
	g.tally.Audits++
	var wells, raiders int
	var atCamp, atPost [camps]int
	visits := g.pastVisits
	for query := g.world.Query(&g.everyone); query.Next(); {
		l := (*ledger)(query.Get(g.ledger))
		if lost := l.open &^ l.ticked; lost != 0 && !l.irregular {
			err = fmt.Errorf("actions %08b of %v are no longer ticked, but never ended", lost, query.Entity())
		} else if l.broken {
			err = l.check(query.Entity())
		}
		if l.open&wellBit != 0 {
			wells++
		}
		if l.open&campBit != 0 {
			raiders++
			atCamp[l.camp]++
		}
		if l.open&postBit != 0 {
			raiders++
			atPost[l.post]++
		}
		visits += l.visits
	}
	if g.tally.Visits = visits; visits != g.visits.Get() {
		err = errors.Join(err, fmt.Errorf("agents have added %d to a shared variable, which is %d", visits, g.visits.Get()))
	}
	return errors.Join(err, g.checkUsage(len(g.agents), wells+raiders), checkLimit("posts", postLimit, &g.tally.FullPosts, atPost[:]...),
		checkLimit("wells", wellLimit, &g.tally.FullWells, wells), checkLimit("camps", campLimit, &g.tally.FullCamps, atCamp[:]...))
}

func checkLimit(name string, limit int, full *int, holders ...int) error {
	for _, n := range holders {
		if n > limit {
			return fmt.Errorf("%d agents hold one of the %d permits of %s", n, limit, name)
		}
		*full += n / limit
	}
	return nil
}

func (g *game) checkUsage(agents, holders int) error {
	if records, permits := face.Behind(g.ai).Usage(); records != agents || permits != holders {
		return fmt.Errorf("the system has %d records for %d agents, and %d permits out for %d holders", records, agents, permits, holders)
	}
	return nil
}

func (g *game) despawn(e ecs.Entity) error { return g.remove(e, g.ai.Despawn) }

// remove removes an agent in some way, which must end all that is open and tell the game's listener.
func (g *game) remove(e ecs.Entity, how func(ecs.Entity) error) error {
	g.tally.Removals++
	g.leaving, g.departed = e, *g.ledgerOf(e)
	g.pastVisits += g.departed.visits
	heard := g.tally.Heard
	err := g.excuse(how(e))
	switch g.leaving = (ecs.Entity{}); {
	case err != nil:
		return err
	case g.departed.open != 0 || g.departed.march != bt.Ticket{}:
		return fmt.Errorf("%v was removed with %08b open, and the march %v", e, g.departed.open, g.departed.march)
	case g.tally.Heard != heard+1:
		return fmt.Errorf("the game's listener did not hear once of the removal of %v", e)
	}
	return g.departed.check(e)
}

// finish removes every agent, after which nothing may be left.
func (g *game) finish() error {
	for _, e := range g.agents {
		if err := g.despawn(e); err != nil {
			return err
		}
	}
	for field, count := range reflect.ValueOf(g.tally).Fields() {
		if count.IsZero() {
			return fmt.Errorf("it proves nothing, since it had no %s", field.Name)
		}
	}
	if calls := face.Behind(g.ai).CallsUsed(); calls != 0 {
		return fmt.Errorf("%d calls are left", calls)
	}
	return g.checkUsage(0, 0)
}
