// Package savefile writes and reads the bytes of a save. It changes nothing in a
// system: reading gives a [World] or [Members], which the system then takes over.
package savefile

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// World is everything that a system owns.
type World struct {
	Seed, Frame uint64
	Now         int64
	// Phases holds the next phase to hand out for each period.
	Phases [256]uint8
	Shared []vm.Shared
	// Late holds the members that waiting commands made during the save. The game
	// lacks them if it stored its entities first.
	Late []vm.Entity
	Members
}

// DropLate leaves out the late members that are not alive.
func (w *World) DropLate(alive func(vm.Entity) bool) {
	missing := map[vm.Entity]bool{}
	for _, e := range w.Late {
		missing[e] = !alive(e)
	}
	w.Late = slices.DeleteFunc(w.Late, func(e vm.Entity) bool { return missing[e] })
	w.Bodies = slices.DeleteFunc(w.Bodies, func(b Body) bool { return missing[b.Entity] })
	for i := range w.Agents {
		if a := &w.Agents[i]; missing[a.State.Owner] {
			w.Pools[a.Tree.Program].Free(a.State.Slot)
		}
	}
	w.Agents = slices.DeleteFunc(w.Agents, func(a Agent) bool { return missing[a.State.Owner] })
}

// Members are agents and bodies.
type Members struct {
	Agents []Agent
	Bodies []Body
	// Pools holds the records of the agents that were read. Those of the agents
	// to write are in their programs' own pools.
	Pools map[*vm.Program]*vm.Pool
	// Restarted and Dropped tell what reading has had to do for a migration.
	Restarted []Restart
	Dropped   []string
}

// Obstacles returns the agents that have an obstacle, with that.
func (m *Members) Obstacles() map[vm.Entity]string {
	obstacles := map[vm.Entity]string{}
	for i := range m.Agents {
		if a := &m.Agents[i]; a.Obstacle != "" {
			obstacles[a.State.Owner] = a.Obstacle
		}
	}
	return obstacles
}

// Restart is an agent or a body that could not go on.
type Restart struct {
	Entity vm.Entity
	Reason string
}

// Tree is one version of a system's tree.
type Tree struct {
	*vm.Program
	// Retired says that a reload has replaced it.
	Retired bool
}

// Agent is an agent that is awake. Its state's Tree and System are not saved.
type Agent struct {
	Tree     Tree
	State    vm.State
	HasBrain bool
	// Calls are those of the tree's run nodes, in the order of the nodes.
	Calls []Call
	// Obstacle, if set, says why a migration has to restart an agent that was read.
	Obstacle string
}

// Body is an entity's body.
type Body struct {
	Entity  vm.Entity
	Machine *body.Machine
	body.Progress
	// Moves says that Machine is the save's own, and the body has to move to Heir, or to none.
	Moves bool
	Heir  *body.Machine
}

// Policy says what to do about the trees and machines that have changed since a save.
type Policy struct {
	RestartChanged, Migrate bool
	// TreeNames and MachineNames give the names that have taken the place of saved ones, or "" for none.
	TreeNames, MachineNames map[string]string
}

// Target is the system that a save is read for.
type Target struct {
	// Versions returns those of the tree of that name, the current one first.
	Versions  func(name string) []Tree
	Machines  *body.Machines
	Variables *bind.Variables
	// Recall returns a saved tree as a retired version of the one named heir, or of none.
	Recall func(tree *blob.Tree, facts *vm.Facts, heir string) (Tree, error)
	Policy
}

// KeyedCell returns the program's cell with that key, or nil.
func KeyedCell(p *vm.Program, key string) *vm.Cell {
	if i := slices.IndexFunc(p.Kept, func(cell *vm.Cell) bool { return cell.Key == key }); i >= 0 && key != "" {
		return p.Kept[i]
	}
	return nil
}
