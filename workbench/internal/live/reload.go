package live

import (
	"context"
	"errors"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/sim"
)

// Trees returns the game's trees.
func (d *Debugger) Trees(ctx context.Context) (trees []*blob.Tree, err error) {
	err = d.do(ctx, func() error {
		for _, t := range d.system.Trees() {
			trees = append(trees, t.Baked())
		}
		return nil
	})
	return trees, err
}

// Reload replaces some of the game's trees in place, and names those that it took.
func (d *Debugger) Reload(ctx context.Context, trees []*blob.Tree) (taken []string, err error) {
	err = d.do(ctx, func() (errs error) {
		d.defaults.compare(d.system)
		for _, t := range trees {
			if err := d.system.Reload(t, sim.InPlace); err != nil {
				errs = errors.Join(errs, err)
			} else {
				taken = append(taken, t.Name())
			}
		}
		d.followReloads()
		return errs
	})
	return taken, err
}
