package sim

import (
	"fmt"

	"github.com/thicket/thicket/internal/runtime/match"
	"github.com/thicket/thicket/internal/runtime/savefile"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Report tells what a migration has done.
type Report struct {
	Continued []vm.Entity
	Restarted []savefile.Restart
	Dropped   []string
}

// LastMigration returns the report of the latest migration, which must not be changed.
func (s *System) LastMigration() *Report { return &s.migrated }

// migration takes agents from some retired versions to the current ones of their
// trees. A reload and a load differ only in where those versions come from.
type migration struct {
	system *System
	report Report
	// olds lists the versions. plans has an element for each, which is nil if
	// nothing takes the place of its tree.
	olds  []*version
	plans map[*vm.Program]*vm.Plan
	// obstacles says why some agents of a save have to restart, whatever their version.
	obstacles map[vm.Entity]string
}

func (s *System) newMigration(olds []*version) *migration {
	m := &migration{system: s, olds: olds, plans: map[*vm.Program]*vm.Plan{}}
	for _, old := range olds {
		m.plans[old.Program] = nil
		if to := old.tree.current; to != nil {
			matched := match.Trees(old.Tree, to.Tree)
			m.plans[old.Program] = vm.NewPlan(old.Program, to.Program, matched.Nodes, matched.Variables)
		}
	}
	return m
}

func (m *migration) planFor(p *vm.Program) *vm.Plan { return m.plans[p] }

func (m *migration) covers(p *vm.Program) bool {
	_, covered := m.plans[p]
	return covered
}

// moveAll moves every agent of the system.
func (m *migration) moveAll() {
	if len(m.olds)+len(m.obstacles) > 0 {
		m.system.eachAgent(func(a agent) { m.move(a, m.obstacles[a.state.Owner]) })
	}
}

// move migrates an agent and its calls, as far as they run old versions. An
// obstacle that the caller knows of restarts it in any case.
func (m *migration) move(a agent, obstacle string) {
	owner := a.state.Owner
	plan, covered := m.plans[a.Program]
	switch {
	case covered && plan == nil:
		m.restarted(owner, goneForGood("tree", a.Tree.Name()))
		a.dismiss()
		return
	case obstacle != "":
		a.halt()
	case !covered && !a.AnyFrame(a.record(), func(f vm.Frame) bool { return m.covers(f.Program) }):
		return
	}
	a.wake()
	if covered {
		if why := a.follow(plan); why != "" {
			obstacle = why
			a.halt()
			a.follow(plan)
		}
	}
	if a.Calls() && obstacle == "" {
		obstacle = m.moveCalls(a)
	}
	if obstacle == "" {
		m.report.Continued = append(m.report.Continued, owner)
	} else {
		m.restarted(owner, obstacle)
	}
}

func goneForGood(kind, name string) string {
	return fmt.Sprintf("%s %q is gone, and none takes its place", kind, name)
}

func (m *migration) restarted(e vm.Entity, why string) {
	m.report.Restarted = append(m.report.Restarted, savefile.Restart{Entity: e, Reason: why})
}

// follow moves the agent to the plan's new program, or says why it cannot.
func (a *agent) follow(plan *vm.Plan) (obstacle string) {
	to, s := versionOf(plan.To), a.system
	slot := to.Pool.Allocate(a.state.Owner)
	record := to.Pool.Record(slot)
	to.SetLastTick(record, s.clock.history[uint8(s.clock.frame)])
	a.shiftTickets(a.record(), 0)
	cursor, obstacle := plan.Move(a.state.Node, a.record(), record, s.clock.now)
	if obstacle == "" {
		a.free(a.state.Slot)
		a.version, a.state.Tree, a.state.Slot, a.state.Node = to, to.index, slot, cursor
		a.state.Flags &^= vm.Outdated
	} else {
		to.Pool.Free(slot)
	}
	a.shiftTickets(a.record(), 0)
	return obstacle
}

// moveCalls moves the calls that can go on. The others are halted, and their run nodes call anew.
func (m *migration) moveCalls(a agent) (obstacle string) {
	a.shiftTickets(a.record(), 0)
	obstacle = a.MoveCalls(a.record(), m.system.clock.now, m.planFor)
	a.shiftTickets(a.record(), 0)
	a.AnyFrame(a.record(), func(f vm.Frame) bool {
		if obstacle == "" && m.covers(f.Program) {
			obstacle = goneForGood("tree", f.Tree.Name())
		}
		return obstacle != ""
	})
	a.haltCalls(m.covers)
	return obstacle
}

// finish drops the old versions, and makes the report the system's.
func (m *migration) finish() {
	for _, old := range m.olds {
		if plan := m.plans[old.Program]; plan != nil {
			for _, loss := range plan.Losses {
				if loss.Agents > 0 {
					m.report.Dropped = append(m.report.Dropped, fmt.Sprintf("%s (agents: %d)", loss.What, loss.Agents))
				}
			}
		}
		m.system.drop(old)
	}
	m.system.migrated = m.report
}
