package systems

import (
	"io"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Save writes everything that Thicket owns: the clock and seed, shared variables,
// and each agent's running nodes, timers, variables, memory, random stream,
// permits, signals, intents and body. The game saves its entities and its own
// components beside it. A save is checksummed and portable, and every later
// release reads it.
//
// Save first applies the commands that are waiting, as [BehaviorTree.Flush] does,
// so store the entities afterwards. If they are stored before, the save still
// restores, but without what those commands did to the world.
func (s *BehaviorTree) Save(w io.Writer) error { return s.system().Save(w) }

// Restore replaces all that with a save, which it reads to the end of r. First
// bring back the entities, as with World.LoadEntities, and add the trees and
// machines, in any order. Thicket's components are added where they are missing.
//
// No hook runs, unless [Migrate] is given. An agent that is not in the save starts
// anew, and so does one that was waiting to finish an old version of its tree, if
// that is gone. After an error the system is as it was.
func (s *BehaviorTree) Restore(r io.Reader, options ...LoadOption) error {
	return s.system().Restore(r, loadOptions(options))
}

// Export returns one entity's agent and body, for [BehaviorTree.Import] into
// another world. It leaves the agent as it is: to hand it over without ending its
// actions here, remove its BehaviorTreeState and Body before the entity.
func (s *BehaviorTree) Export(e ecs.Entity) ([]byte, error) {
	return s.system().Export(adapter.Entity(e))
}

// Import gives an entity an exported agent, which goes on where it was, with its
// random stream and the time that its timers had left. What the entity ran before
// is halted, and so is the newcomer if a permit that it held is not free here.
//
// The exported entity becomes e wherever the agent stored it. Other entities are
// cleared, unless [Remap] is given.
func (s *BehaviorTree) Import(e ecs.Entity, exported []byte, options ...LoadOption) error {
	return s.system().Import(adapter.Entity(e), exported, loadOptions(options))
}

// LoadOption configures [BehaviorTree.Restore] or [BehaviorTree.Import].
type LoadOption interface{ applyLoad(*sim.LoadOptions) }

type loadFunc func(*sim.LoadOptions)

func (f loadFunc) applyLoad(o *sim.LoadOptions) { f(o) }

func loadOptions(options []LoadOption) (all sim.LoadOptions) {
	for _, option := range options {
		option.applyLoad(&all)
	}
	return all
}

// RestartChanged accepts a tree or machine that has changed since the save. Its
// agents start from the root without an end hook, and keep what
// [BehaviorTree.Reload] keeps; its bodies start in the initial state.
func RestartChanged() LoadOption {
	return loadFunc(func(o *sim.LoadOptions) { o.RestartChanged = true })
}

// Remap translates the entities that an imported agent has stored. Return the
// zero entity for one that is not in this world.
func Remap(fn func(exported ecs.Entity) ecs.Entity) LoadOption {
	return loadFunc(func(o *sim.LoadOptions) {
		o.Remap = nil
		if fn != nil {
			o.Remap = func(e vm.Entity) vm.Entity { return adapter.Entity(fn(adapter.Native(e))) }
		}
	})
}

// Snapshot holds what a save holds, as a plain copy of memory for rollback. The
// zero Snapshot is empty and ready; using one again reuses its space.
type Snapshot sim.Snapshot

// Snapshot copies the system's state, with the commands that are waiting. It
// allocates only if to has to grow.
func (s *BehaviorTree) Snapshot(to *Snapshot) error { return s.system().Snapshot((*sim.Snapshot)(to)) }

// Rollback is [BehaviorTree.Restore] for a snapshot of this system, which can be
// used any number of times. It fails if an entity of the snapshot is missing, or
// if one of its trees has been changed by a reload or released since.
func (s *BehaviorTree) Rollback(to *Snapshot) error { return s.system().Rollback((*sim.Snapshot)(to)) }
