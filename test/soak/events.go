package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/test/either/bt"
	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// step meddles with the world and plays one frame.
func (g *game) step(audited bool) error {
	// A removal that Thicket is not told of costs it a sweep, so few frames have any.
	stealthy := g.dice.IntN(16) == 0
	for range 1 + len(g.agents)/1000 {
		if err := g.excuse(g.meddle(g.dice.IntN(len(g.agents)), stealthy)); err != nil {
			return err
		}
	}
	if g.dice.IntN(100) == 0 {
		g.alarm.Store(!g.alarm.Get())
	}
	if audited {
		g.beginAudit()
	}
	if err := errors.Join(g.excuse(g.ai.Update(frameTime)), g.bodies.Update(frameTime)); err != nil {
		return err
	}
	for query := g.world.Query(&g.knights); query.Next(); {
		if brain := (*bt.Brain)(query.Get(g.brain)); !brain.Idle() && g.dice.IntN(8) == 0 {
			if _, ticket, _ := g.march.Of(brain); !g.march.Report(ticket, bt.Success) {
				query.Close()
				return fmt.Errorf("the brain of %v is not idle, but takes no report", ticket.Entity)
			}
			g.tally.Reports++
		}
	}
	if audited {
		return g.audit()
	}
	return nil
}

// excuse returns the faults that were not planned.
func (g *game) excuse(err error) error {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		var others error
		for _, err := range several.Unwrap() {
			others = errors.Join(others, g.excuse(err))
		}
		return others
	}
	if errors.Is(err, errPlanned) {
		g.tally.Panics++
		return nil
	}
	return err
}

func (g *game) meddle(i int, stealthy bool) error {
	e := g.agents[i]
	switch g.dice.IntN(32) {
	case 0, 1, 2, 3:
		if !stealthy {
			return errors.Join(g.despawn(e), g.spawn(i))
		}
		g.tally.Removals++
		g.world.RemoveEntity(e)
		return errors.Join(g.departed.check(e), g.spawn(i))
	case 4:
		return g.ai.Restart(e)
	case 5:
		return g.ai.SetTree(e, g.treeOf(i))
	case 6:
		g.ledgerOf(e).irregular = true
		return g.ai.SetRate(e, 1+g.dice.IntN(4))
	case 7:
		g.ledgerOf(e).irregular = true
		return g.ai.Pause(e)
	case 8, 9, 10, 11:
		return g.ai.Resume(e)
	case 14, 15:
		return g.summons.Store(e, g.dice.IntN(camps))
	case 12, 13:
		return g.camp.Store(e, g.dice.IntN(camps))
	}
	g.tally.Signals++
	return g.ai.Signal(e, shout)
}

// goBack plays some frames and undoes them, by a save or by a snapshot.
func (g *game) goBack(bySnapshot bool) error {
	var before, after bytes.Buffer
	var snapshot systems.Snapshot
	if err := errors.Join(g.ai.Save(&before), g.ai.Snapshot(&snapshot)); err != nil {
		return err
	}
	type row struct {
		entity     ecs.Entity
		ledger     ledger
		components []ecs.ID
	}
	var rows []row
	for query := g.world.Query(&g.everyone); query.Next(); {
		rows = append(rows, row{query.Entity(), *(*ledger)(query.Get(g.ledger)), query.Ids()})
	}
	entities, agents := g.world.DumpEntities(), slices.Clone(g.agents)
	for range 3 {
		if err := g.step(false); err != nil {
			return err
		}
	}

	g.world.Reset()
	g.world.LoadEntities(&entities)
	ecs.AddResource(g.world, land)
	g.agents = agents
	for _, r := range rows {
		g.world.Add(r.entity, r.components...)
		*g.ledgerOf(r.entity) = r.ledger
	}
	var err error
	if bySnapshot {
		g.tally.Rollbacks++
		err = g.ai.Rollback(&snapshot)
	} else {
		g.tally.Restores++
		err = g.ai.Restore(bytes.NewReader(before.Bytes()))
	}
	if err := errors.Join(err, g.ai.Save(&after)); err != nil {
		return err
	}
	if !bytes.Equal(before.Bytes(), after.Bytes()) {
		return errors.New("after going back, the system saves something else")
	}
	return g.step(true)
}
