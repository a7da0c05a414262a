package main

import (
	"bytes"
	"errors"
	"slices"

	"github.com/thicket/thicket/test/either/ecs"
	"github.com/thicket/thicket/test/either/systems"
)

// step meddles with the world and plays one frame.
func (g *game) step(audited bool) error {
	for range 1 + len(g.agents)/1000 {
		if err := g.excuse(g.meddle(g.dice.IntN(len(g.agents)))); err != nil {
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
	if err := g.serve(); err != nil {
		return err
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

func (g *game) meddle(i int) error {
	e := g.agents[i]
	switch g.dice.IntN(32) {
	case 0, 1:
		return errors.Join(g.despawn(e), g.spawn(i))
	case 2, 3:
		return errors.Join(g.remove(e, func(e ecs.Entity) error {
			g.world.RemoveEntity(e)
			return nil
		}), g.spawn(i))
	case 16:
		return g.ai.SetTimeScale(e, [...]float64{0, 0.3, 1, 1, 1, 4}[g.dice.IntN(6)])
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
	entities, agents, orders, pastVisits := g.world.DumpEntities(), slices.Clone(g.agents), slices.Clone(g.orders), g.pastVisits
	for range 3 {
		if err := g.step(false); err != nil {
			return err
		}
	}

	g.world.Reset()
	g.world.LoadEntities(&entities)
	ecs.AddResource(g.world, land)
	g.agents, g.orders, g.pastVisits = agents, orders, pastVisits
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
		err = g.ai.Restore(bytes.NewReader(before.Bytes()), systems.KeepTaken())
	}
	if err := errors.Join(err, g.ai.Save(&after)); err != nil {
		return err
	}
	if !bytes.Equal(before.Bytes(), after.Bytes()) {
		return errors.New("after going back, the system saves something else")
	}
	return g.step(true)
}
