// Package savefile writes and reads the bytes of a save. It changes nothing in a
// system: reading gives a [World] or [Members], which the system then takes over.
package savefile

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
)

// World is everything that a system owns.
type World struct {
	Seed, Frame uint64
	Step        int64
	// Phases holds the next phase to hand out for each period.
	Phases [256]uint8
	Shared []bind.Shared
	// Commands are those that are waiting.
	Commands command.List
	// Late holds, in version 2, the members that waiting commands made during the save.
	// The game lacks them if it stored its entities first.
	Late []value.Entity
	Members
}

// DropLate leaves out the late members that are not alive.
func (w *World) DropLate(alive func(value.Entity) bool) {
	missing := map[value.Entity]bool{}
	for _, e := range w.Late {
		missing[e] = !alive(e)
	}
	w.Bodies = slices.DeleteFunc(w.Bodies, func(b Body) bool { return missing[b.Entity] })
	w.Agents = slices.DeleteFunc(w.Agents, func(a Agent) bool { return missing[a.State.Owner] })
}

// Members are agents and bodies.
type Members struct {
	// Now is the clock when they were saved. One agent from before version 3 has the reader's.
	Now    int64
	Agents []Agent
	Bodies []Body

	// Recalled holds the versions that the save has brought along. The agents of
	// those that are Restarting must start from the root.
	Recalled   []*trees.Version
	Restarting map[*trees.Version]bool
	// Restarted and Dropped tell what reading has had to do.
	Restarted []Restart
	Dropped   []string
}

// Restart is an agent or a body that could not go on.
type Restart struct {
	Entity value.Entity
	Reason string
}

// Stay is what an agent has in one tree. The record of one that was read lies in no pool.
type Stay struct {
	*trees.Version
	// Node is the run node in the caller, if this is a call.
	Node   int
	Cursor uint16
	Record unsafe.Pointer
	// Calls are those of the tree's run nodes, in the order of the nodes.
	Calls []Stay

	memos []memo
}

// Agent is an agent that is awake. Of its state, the tree, system, slot and cursor are not saved.
type Agent struct {
	Stay
	State value.State
	// BlankBrain says that the game has replaced its Brain since the last frame.
	HasBrain, BlankBrain bool
	// New says that it has not been adopted, so its record is the pattern.
	New bool
	// Attachments leaves out the Former trees, which are in the order in which it left them.
	Attachments []value.Attachment
	Former      []Stay
	// Obstacle, if set, says why a migration has to restart an agent that was read.
	Obstacle string
}

// Body is an entity's body.
type Body struct {
	Entity  value.Entity
	Machine *body.Machine
	body.Progress
	// Moves says that Machine is the save's own, and the body has to move to Heir, or to none.
	// With Restarts it leaves all its states first.
	Moves, Restarts bool
	Heir            *body.Machine
}

// Policy says what to do about the trees and machines that have changed since a save.
type Policy struct {
	RestartChanged, Migrate bool
	// TreeNames and MachineNames give the names that have taken the place of saved ones, or "" for none.
	TreeNames, MachineNames map[string]string
}

// Target is the system that a save is read for.
type Target struct {
	Catalog  *trees.Catalog
	Registry *bind.Registry
	Channels *command.Channels
	Policy
}

// memo is something that a running action keeps beside its storage: a parameter of its last
// call, or without a name the time at which an intent has started. It goes by its name, so
// that a hook which the game adds later does not change a tree.
type memo struct {
	node  int
	name  string
	typ   blob.Type
	value value.Storage
}

// memoShape returns how a memo of that type is stored. The type of a time is auto.
func memoShape(t blob.Type) value.Shape {
	if t == blob.TypeAuto {
		return value.Scalar(8, value.Time)
	}
	return value.ShapeOf(t)
}

// mayKeep reports whether a memo is new, and fits a running leaf whatever hooks the game has given that.
func (s *Stay) mayKeep(m memo) bool {
	repeats := func(other memo) bool { return other.node == m.node && other.name == m.name }
	if !s.IsRunning(s.Cursor, s.Record, m.node) || s.Nodes[m.node].Leaf == nil || slices.ContainsFunc(s.memos, repeats) {
		return false
	}
	if m.name == "" {
		return m.typ == blob.TypeAuto
	}
	tree := s.Program.Tree
	return slices.ContainsFunc(tree.Data(tree.Node(m.node).DataID).Args, func(arg blob.Arg) bool {
		return arg.Value.Op == blob.OpVar && arg.Value.Name == m.name && s.Variable(m.name).Type == m.typ
	})
}

// Remember gives the running actions of a stay that was read their memos. A parameter that the
// save lacks gets its present value, so shared variables must be in place.
func (s *Stay) Remember() {
	s.EachRunning(s.Cursor, s.Record, func(node int) {
		if leaf := s.Nodes[node].Leaf; leaf != nil {
			if leaf.Remember(s.Record); leaf.Asked != 0 {
				*value.Within[int64](s.Record, leaf.Asked) = value.Never
			}
		}
	})
	s.eachMemo(func(node int, kept *value.Variable) {
		for _, m := range s.memos {
			if m.node == node && m.name == kept.Name && m.typ == kept.Type {
				m.value.Load(m.typ).Store(kept.Address(s.Record), m.typ)
			}
		}
	})
	for i := range s.Calls {
		s.Calls[i].Remember()
	}
}

func (s *Stay) eachMemo(fn func(node int, kept *value.Variable)) {
	s.EachRunning(s.Cursor, s.Record, func(node int) {
		leaf := s.Nodes[node].Leaf
		if leaf == nil {
			return
		}
		for _, memo := range leaf.Remembered {
			fn(node, memo.Copy)
		}
		if leaf.Asked != 0 {
			fn(node, &value.Variable{Offset: leaf.Asked})
		}
	})
}
