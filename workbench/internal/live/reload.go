package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/persist"
	"github.com/thicket/thicket/workbench/internal/picture"
)

// Running returns the game's trees and machines.
func (d *Debugger) Running(ctx context.Context) (store *blob.Store, err error) {
	err = d.do(ctx, func() error { store = d.running(); return nil })
	return store, err
}

func (d *Debugger) running() *blob.Store {
	var trees []*blob.Tree
	for _, t := range d.system.Trees() {
		trees = append(trees, t.Baked())
	}
	store, _ := blob.NewStore(trees, d.system.Machines.Baked()) // a system has each name once
	return store
}

// Differing returns the part of next that is not as it runs. All of next must run in some version.
func Differing(running, next *blob.Store) *blob.Store {
	machines := slices.DeleteFunc(next.Machines(), func(m *blob.Machine) bool { return m.Hash() == running.Machine(m.Name()).Hash() })
	trees := slices.DeleteFunc(next.Trees(), func(t *blob.Tree) bool { return picture.Version(t) == picture.Version(running.Named(t.Name())) })
	store, _ := blob.NewStore(trees, machines) // they are of one store
	return store
}

// NamesIn lists a store's machines, and then its trees.
func NamesIn(store *blob.Store) (names []string) {
	for _, m := range store.Machines() {
		names = append(names, m.Name())
	}
	for _, t := range store.Trees() {
		names = append(names, t.Name())
	}
	return names
}

// Reloaded is what the game took.
type Reloaded struct {
	Names []string `json:"reloaded,omitempty"`
	// Restarts count, for each reason, the agents and bodies that could not go on.
	Restarts []string `json:"restarts,omitempty"`
}

// Reload replaces trees and machines in place, between two frames.
func (d *Debugger) Reload(ctx context.Context, next *blob.Store) (taken Reloaded, err error) {
	err = d.do(ctx, func() (err error) {
		d.defaults.compare(d.system)
		taken, err = d.patch(next)
		d.followReloads()
		return err
	})
	return taken, err
}

// patch applies all of a store to the system, or after an error nothing.
func (d *Debugger) patch(next *blob.Store) (taken Reloaded, err error) {
	if err := persist.Patch(d.system, next); err != nil {
		return taken, err
	}
	d.watched.catchUp()
	taken.Names = NamesIn(next)
	for _, r := range d.restarts.note(d.system) {
		taken.Restarts = append(taken.Restarts, fmt.Sprintf("%d restarted: %s", r.Agents, r.Reason))
	}
	return taken, nil
}
