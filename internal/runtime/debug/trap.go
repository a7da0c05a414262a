package debug

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Trap catches an agent that starts a node, and keeps the frame in which it did.
type Trap struct {
	*sim.Trap
	catch *Catch
}

// Catch is an agent that has sprung a trap.
type Catch struct {
	Entity value.Entity
	system *sim.System
	frame  Frame
}

// NewTrap is [sim.System.LayTrap].
func NewTrap(s *sim.System, tree *trees.Tree, node int, condition *blob.Tree) (*Trap, error) {
	t := &Trap{}
	var err error
	t.Trap, err = s.LayTrap(tree, node, condition, func(e value.Entity, agent *sim.View, trace *vm.Trace) {
		t.catch = &Catch{Entity: e, system: s, frame: frameOf(s, agent, trace)}
	})
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Caught returns the latest catch since the last call, or nil.
func (t *Trap) Caught() *Catch {
	catch := t.catch
	t.catch = nil
	return catch
}

// Watch starts with the frame of the catch, even if the agent did not survive it.
func (c *Catch) Watch(keep int) *Watch {
	w := &Watch{system: c.system, entity: c.Entity, keep: max(keep, 1)}
	w.add(c.frame)
	w.probe, _ = Follow(c.system, c.Entity, w.add) // it fails only for an agent that is gone
	return w
}
