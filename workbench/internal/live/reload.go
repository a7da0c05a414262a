package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/workbench/internal/picture"
)

// Running returns the game's trees and machines.
func (d *Debugger) Running(ctx context.Context) (*blob.Store, error) {
	var trees []*blob.Tree
	var machines []*blob.Machine
	err := d.do(ctx, func() error {
		for _, t := range d.system.Trees() {
			trees = append(trees, t.Baked())
		}
		machines = d.system.Machines()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return blob.NewStore(trees, machines)
}

// Reloaded is what the game took.
type Reloaded struct {
	Names []string `json:"reloaded,omitempty"`
	// Restarts count, for each reason, the agents and bodies that could not go on.
	Restarts []string `json:"restarts,omitempty"`
}

// Reload replaces in place what differs from the running. Machines go first, since trees name their states.
func (d *Debugger) Reload(ctx context.Context, running, next *blob.Store) (taken Reloaded, err error) {
	machines := slices.DeleteFunc(next.Machines(), func(m *blob.Machine) bool { return m.Hash() == running.Machine(m.Name()).Hash() })
	trees := slices.DeleteFunc(next.Trees(), func(t *blob.Tree) bool { return picture.Version(t) == picture.Version(running.Named(t.Name())) })
	err = d.do(ctx, func() (errs error) {
		d.defaults.compare(d.system)
		for _, m := range machines {
			errs = errors.Join(errs, taken.note(d.system, m.Name(), d.system.ReloadMachine(m)))
		}
		for _, t := range trees {
			errs = errors.Join(errs, taken.note(d.system, t.Name(), d.system.Reload(t, sim.InPlace)))
		}
		d.followReloads()
		return errs
	})
	return taken, err
}

// note takes the outcome of one reload, and passes its error on.
func (r *Reloaded) note(system *sim.System, name string, err error) error {
	if err != nil {
		return err
	}
	r.Names = append(r.Names, name)
	var reasons []string
	counts := map[string]int{}
	for _, restart := range system.LastMigration().Restarted {
		if counts[restart.Reason] == 0 {
			reasons = append(reasons, restart.Reason)
		}
		counts[restart.Reason]++
	}
	for _, reason := range reasons {
		r.Restarts = append(r.Restarts, fmt.Sprintf("%d restarted: %s", counts[reason], reason))
	}
	return nil
}
