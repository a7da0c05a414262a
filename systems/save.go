package systems

import (
	"io"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/persist"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Save writes everything that Thicket owns: the clock and seed, shared variables,
// and each agent's running nodes, timers, variables, memory, random stream,
// permits, signals, intents and body. The game saves its entities and its own
// components beside it. A save is checksummed and portable, and every later
// release reads it.
//
// Save changes nothing, and holds the commands that are waiting. One whose payload has
// a pointer, a map or the like is an error; [BehaviorTree.Flush] applies them.
func (s *BehaviorTree) Save(w io.Writer) error { return persist.Save(s.system(), w) }

// Restore replaces all that with a save, which it reads to the end of r. First
// bring back the entities, as with World.LoadEntities, and add the trees and
// machines, in any order. Thicket's components are added where they are missing.
//
// Hooks run only for what cannot go on in a changed tree. An agent that is not in the
// save starts anew. Intents that had been taken are offered again, unless [KeepTaken] is given.
// After an error the system is as it was.
func (s *BehaviorTree) Restore(r io.Reader, options ...LoadOption) error {
	return persist.Restore(s.system(), r, loadOptions(options))
}

// Export returns one entity's agent and body, for [BehaviorTree.Import] into
// another world. It leaves the agent as it is.
func (s *BehaviorTree) Export(e ecs.Entity) ([]byte, error) {
	return persist.Export(s.system(), adapter.Entity(e))
}

// Import gives an entity an exported agent, which goes on where it was, with its
// random stream and the time that its timers had left. What the entity ran before
// is halted, and so is the newcomer if a permit that it held is not free here.
//
// The exported entity becomes e wherever the agent stored it. Other entities are
// cleared, unless [Remap] is given. [BehaviorTree.LastMigration] reports that, and a restart.
func (s *BehaviorTree) Import(e ecs.Entity, exported []byte, options ...LoadOption) error {
	return persist.Import(s.system(), adapter.Entity(e), exported, loadOptions(options))
}

// LoadOption configures [BehaviorTree.Restore] or [BehaviorTree.Import].
type LoadOption interface{ applyLoad(*persist.LoadOptions) }

type loadFunc func(*persist.LoadOptions)

func (f loadFunc) applyLoad(o *persist.LoadOptions) { f(o) }

func loadOptions(options []LoadOption) (all persist.LoadOptions) {
	for _, option := range options {
		option.applyLoad(&all)
	}
	return all
}

// RestartChanged accepts a tree or machine that has changed since the save. Its
// agents are halted in the old tree, start from the root, and keep what
// [BehaviorTree.Reload] keeps; its bodies start in the initial state.
func RestartChanged() LoadOption {
	return loadFunc(func(o *persist.LoadOptions) { o.RestartChanged = true })
}

// Remap translates the entities that an imported agent has stored. Return the
// zero entity for one that is not in this world.
func Remap(fn func(exported ecs.Entity) ecs.Entity) LoadOption {
	return loadFunc(func(o *persist.LoadOptions) {
		o.Remap = nil
		if fn != nil {
			o.Remap = func(e value.Entity) value.Entity { return adapter.Entity(fn(adapter.Native(e))) }
		}
	})
}

// Snapshot holds what a save holds, as a plain copy of memory for rollback. The
// zero Snapshot is empty and ready; using one again reuses its space.
type Snapshot persist.Snapshot

// Snapshot copies the system's state, with the commands that are waiting. It
// allocates only if to has to grow.
func (s *BehaviorTree) Snapshot(to *Snapshot) error { return (*persist.Snapshot)(to).Take(s.system()) }

// Rollback is [BehaviorTree.Restore] for a snapshot of this system, which can be
// used any number of times. It fails if an entity of the snapshot is missing, or
// if one of its trees has been changed by a reload or released since.
func (s *BehaviorTree) Rollback(to *Snapshot) error {
	return (*persist.Snapshot)(to).Rollback(s.system())
}

// CheckSave returns the error that [BehaviorTree.Restore] would, as far as that needs no
// entities. It changes nothing, so call it before the game resets its world.
func (s *BehaviorTree) CheckSave(r io.Reader, options ...LoadOption) error {
	return persist.CheckSave(s.system(), r, loadOptions(options))
}

// Detach hands an agent over: it exports it with its body, and lets go of both without any
// hook. The entity is left without a tree and a machine, for the game to remove.
func (s *BehaviorTree) Detach(e ecs.Entity) ([]byte, error) {
	return persist.Detach(s.system(), adapter.Entity(e))
}

// KeepTaken is for a game that saves its work on intents. Runs that had been taken are not offered again.
func KeepTaken() LoadOption { return loadFunc(func(o *persist.LoadOptions) { o.KeepTaken = true }) }
