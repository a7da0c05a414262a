// Package persist changes a system as a whole, between frames: it saves and restores it,
// takes snapshots, hands agents to other worlds, and reloads trees and machines.
//
// A reload in place and a load with Migrate are one mechanism, a [migration]. They differ
// only in where the old versions come from.
package persist

import (
	"cmp"
	"fmt"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/patch"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// migration takes agents from some retired versions to the current ones of their trees.
type migration struct {
	system *sim.System
	report sim.Report
	olds   []*trees.Version
	// covered is the set of their IDs.
	covered map[uint32]bool
	// restarting holds the versions whose agents start from the root in any case.
	restarting map[*trees.Version]bool
	// obstacles says why some agents of a save have to restart, whatever their version.
	obstacles map[value.Entity]string
}

func newMigration(s *sim.System, olds []*trees.Version) *migration {
	m := &migration{system: s, olds: olds, covered: map[uint32]bool{}, restarting: map[*trees.Version]bool{}, obstacles: map[value.Entity]string{}}
	for _, old := range olds {
		m.covered[old.ID] = true

		for i := 0; old.Plan != nil && i < len(old.Plan.Losses); i++ {
			old.Plan.Losses[i].Agents = 0
		}
	}
	return m
}

func (m *migration) covers(t *vm.Tree) bool { return m.covered[t.ID] }

// moveAll moves every agent of the system.
func (m *migration) moveAll() {
	if len(m.olds)+len(m.obstacles) > 0 {
		m.system.Census.EachAgent(m.move)
	}
}

// move migrates an agent and its calls, as far as they run old versions.
func (m *migration) move(a sim.Agent) {
	owner, covered := a.State.Owner, m.covers(a.Tree)
	obstacle := m.obstacles[owner]
	a.UpdateFormerTrees((*trees.Version).Retired, false)
	if covered && m.restarting[a.Version] {
		obstacle = hasChanged("tree", a.Name())
	}
	switch {
	case covered && a.Plan == nil:
		m.restarted(owner, goneForGood("tree", a.Name()))
		a.Dismiss()
		return
	case obstacle != "":
		a.Halt()
	case !covered && !a.AnyCall(a.Record(), func(c vm.Call) bool { return m.covers(c.Tree) }):
		return
	}
	if a.Wake(); covered {
		if why := a.Follow(); why != "" {
			obstacle = why
			a.Halt()
			a.Follow()
		}
	}
	if a.Calls() && obstacle == "" {
		// The calls that cannot go on are halted, and their run nodes call anew.
		intent.ShiftTickets(a.Tree, a.Record())
		obstacle = m.moveCalls(a, a.Tree, a.Record())
		intent.ShiftTickets(a.Tree, a.Record())
		a.HaltCalls(m.covers)
	}
	if obstacle == "" {
		m.report.Continued = append(m.report.Continued, owner)
	} else {
		m.restarted(owner, obstacle)
	}
}

// moveCalls moves a record's calls that can go on, at any depth, and returns the obstacle of the first that cannot.
func (m *migration) moveCalls(a sim.Agent, t *vm.Tree, record unsafe.Pointer) (obstacle string) {
	t.EachCall(record, func(c vm.Call) {
		why := ""
		switch old := m.system.ByID(c.ID); {
		case !m.covers(c.Tree):
		case old.Plan == nil:
			why = goneForGood("tree", old.Name())
		case m.restarting[old]:
			why = hasChanged("tree", old.Name())
		default:
			moved := vm.Call{Tree: old.Of.Current().Tree, Node: c.Node, Record: old.Of.Current().NewRecord()}
			in := patch.Setting{Now: m.system.Clock.Now, Passed: t.Nodes[c.Node].Arguments}
			in.Elsewhere = func(name value.Symbol, key uint64) int64 { return a.OwnPermitsBeside(a.Record(), c.Record, name, key) }
			if moved.Cursor, why = old.Plan.Move(c.Cursor, c.Record, moved.Record, in); why == "" {
				c.Tree, c.Record = moved.Tree, t.PlaceCall(record, moved)
			}
		}
		if why == "" {
			why = m.moveCalls(a, c.Tree, c.Record)
		}
		obstacle = cmp.Or(obstacle, why)
	})
	return obstacle
}

// moveBody takes an entity's body from its machine to another, or with nil to none. With
// restart it leaves all its states, and begins in the initial one.
func (m *migration) moveBody(e value.Entity, from, to *body.Machine, restart bool) {
	s, obstacle := m.system, ""
	b := s.Registry().BodyOf(e)
	started := b.Progress(e).State != 0
	s.Bodies.Act(from, e, func(a body.Actor) {
		switch {
		case to == nil:
			obstacle = goneForGood("machine", from.Baked().Name())
			a.Dismiss()
		case restart:
			a.Dismiss()
			*b, obstacle = to.NewBody(), hasChanged("machine", from.Baked().Name())
		default:
			obstacle = a.MoveTo(to)
		}
	})
	if obstacle != "" {
		m.restarted(e, obstacle)
	} else if started {
		m.report.Continued = append(m.report.Continued, e)
	}
}

func goneForGood(kind, name string) string {
	return fmt.Sprintf("%s %q is gone, and none takes its place", kind, name)
}

func hasChanged(kind, name string) string { return fmt.Sprintf("%s %q has changed", kind, name) }

func (m *migration) restarted(e value.Entity, why string) {
	m.report.Restarted = append(m.report.Restarted, sim.Restart{Entity: e, Reason: why})
}

// finish drops the old versions. With publish, the report becomes the system's.
func (m *migration) finish(publish bool) {
	for _, old := range m.olds {
		for i := 0; old.Plan != nil && i < len(old.Plan.Losses); i++ {
			if loss := old.Plan.Losses[i]; loss.Agents > 0 {
				m.report.Dropped = append(m.report.Dropped, fmt.Sprintf("%s (agents: %d)", loss.What, loss.Agents))
			}
		}
		m.system.Drop(old)
	}
	if publish {
		m.system.Migrated = m.report
	}
}

// retune lets the shared variables follow new defaults.
func (m *migration) retune() {
	for _, old := range m.olds {
		m.system.Retune(old)
	}
}
