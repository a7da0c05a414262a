package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/test/either/systems"
)

// reload replaces every tree and the machine, in each of the ways in turn.
func (g *game) reload() error {
	g.tally.Reloads++
	store, err := bakeVersion(g.tally.Reloads)
	if err != nil {
		return err
	}
	// The heap is measured after the last of these, when no old version is left.
	switch g.tally.Reloads % 10 {
	case 3, 4, 9:
		return errors.Join(g.reloadAll(store, systems.InPlace), g.step(true))
	case 7, 8:
		return errors.Join(g.loadPatched(store), g.step(true))
	case 1, 2, 5, 6:
		return g.reloadAll(store, systems.WhenFinished)
	}
	if err := g.reloadAll(store, systems.AtOnce); err != nil {
		return err
	}
	for _, e := range g.agents {
		if open := g.ledgerOf(e).open &^ swordBit; open != 0 {
			return fmt.Errorf("a reload left actions %08b of %v open", open, e)
		}
	}
	return g.checkUsage(len(g.agents), 0)
}

func (g *game) reloadAll(store *blob.Store, mode systems.ReloadMode) error {
	if err := g.bodies.Reload(store.Machine("body")); err != nil {
		return err
	}
	for _, tree := range store.Trees() {
		if err := g.ai.Reload(tree, mode); err != nil {
			return err
		}
		if mode == systems.InPlace {
			g.countMigrants()
		}
	}
	return nil
}

// loadPatched takes the agents to other trees through a save.
func (g *game) loadPatched(store *blob.Store) error {
	var saved bytes.Buffer
	if err := g.ai.Save(&saved); err != nil {
		return err
	}
	ledgers := make([]ledger, len(g.agents))
	for i, e := range g.agents {
		ledgers[i] = *g.ledgerOf(e)
	}
	if err := g.reloadAll(store, systems.AtOnce); err != nil {
		return err
	}
	for i, e := range g.agents {
		*g.ledgerOf(e) = ledgers[i]
	}
	g.tally.MigratedSaves++
	defer g.countMigrants()
	return g.ai.Restore(&saved, systems.Migrate(), systems.KeepTaken())
}

func (g *game) countMigrants() {
	report := g.ai.LastMigration()
	g.tally.Continued += len(report.Continued)
	g.tally.Restarted += len(report.Restarted)
}
