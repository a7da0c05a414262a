package main

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/thicket/thicket/internal/runtime/face"
	"github.com/thicket/thicket/test/either/ecs"
)

func (l *ledger) check(e ecs.Entity) error {
	if l.broken {
		return fmt.Errorf("an action or state of %v started twice, or ticked or ended without a start", e)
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
	var atCamp [camps]int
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
	}
	return errors.Join(err, g.checkUsage(len(g.agents), wells+raiders),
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

// despawn removes an agent through Thicket, which must end all that is open first.
func (g *game) despawn(e ecs.Entity) error {
	g.tally.Removals++
	if err := g.excuse(g.ai.Despawn(e)); err != nil {
		return err
	}
	if g.departed.open != 0 {
		return fmt.Errorf("%v was despawned with %08b open", e, g.departed.open)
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
