package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/patch"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
)

// This file moves an agent to a new record: of another version of its tree, or of another tree.

// Follow moves the agent to its tree's current version, or says why it cannot.
func (a *Agent) Follow() (obstacle string) {
	a.Wake()
	s, plan, to := a.System, a.Plan, a.Of.Current()
	slot := s.Census.allocate(to, a.State.Owner)
	to.SetLastTick(to.Pool.Record(slot), s.Clock.lastFrame())
	intent.ShiftTickets(a.Tree, a.Record())
	cursor, obstacle := plan.Move(a.Cursor(), a.Record(), to.Pool.Record(slot), patch.Setting{
		Now: s.Clock.Now,
		Elsewhere: func(name value.Symbol, key uint64) int64 {
			return a.OwnPermitsBeside(a.Record(), a.Record(), name, key)
		},
	})
	if obstacle != "" {
		s.Census.free(to, slot)
	} else {
		a.dropUnused(to, plan)
		a.moveInto(to, slot, cursor, to.Calls() || a.isAway())
	}
	intent.ShiftTickets(a.Tree, a.Record())
	a.ShowIntents()
	return obstacle
}

// isAway reports whether the agent has left something in a tree that it may go back to.
func (a Agent) isAway() (away bool) {
	a.System.Library.Attachments.Each(a.Attached(), func(held *value.Attachment) { away = away || held.Kind == value.FormerTree })
	return away
}

// dropUnused drops the signals and keys that the agent will have no use for, unless it has a tree to go back to.
func (a Agent) dropUnused(to *trees.Version, plan *patch.Plan) {
	lib, away := &a.System.Library, a.isAway()
	if a.Attached() == 0 {
		return
	}
	lib.Attachments.Filter(a.attached(), func(held *value.Attachment) bool {
		name := value.Symbol(held.Key)
		if loss := plan.SignalsLost[name]; held.Kind == value.Signal && loss != nil && !away {
			loss.Agents++
		}
		isCounter := held.Kind == value.Cooldown || held.Kind == value.Limit
		return away || to.Calls() || held.Kind == value.Signal && to.Receives(name) || isCounter && to.Keyed(name) != nil || held.Kind == value.TimeScale
	})
}

// moveInto makes a new record the agent's, with all that belongs to the agent in any
// tree. A keyed cell that the new tree lacks is attached if it may yet be needed.
func (a *Agent) moveInto(to *trees.Version, slot uint32, cursor uint16, keepKeys bool) {
	attachments, old, record := &a.System.Library.Attachments, a.Record(), to.Pool.Record(slot)
	header := value.HeaderOf(record)
	if header.Cursor = cursor; a.State.Slot != 0 {
		header.Attached, value.HeaderOf(old).Attached = a.Attached(), 0
	}
	for _, cell := range a.Kept {
		if cell.Key == 0 || cell.Key == program.LastTickKey {
			continue
		}
		if word := *value.Within[int64](old, cell.Offset); word != cell.Initial && (keepKeys || to.Keyed(cell.Key) != nil) {
			attachments.Put(&header.Attached, cell.Attachment(word))
		}
	}
	attachments.Filter(&header.Attached, func(held *value.Attachment) bool {
		if cell := to.Keyed(value.Symbol(held.Key)); cell != nil && (held.Kind == value.Cooldown || held.Kind == value.Limit) {
			*value.Within[int64](record, cell.Offset) = held.Word
			return false
		}
		return true
	})
	a.System.Census.free(a.Version, a.State.Slot)
	if to.Optional && header.Attached == 0 {
		a.System.Census.free(to, slot)
		slot = 0
	}
	a.Version, a.State.Tree, a.State.Slot, a.State.Node = to, to.Index, slot, cursor
	a.State.Flags &^= value.Outdated
}

// changeTree moves an agent in which nothing runs to another tree. What no name takes
// along stays in a former record, and is there again when the agent returns.
func (a *Agent) changeTree(to *trees.Version) {
	s, old := a.System, a.Record()
	slot := s.Census.allocate(to, a.State.Owner)
	record := to.Pool.Record(slot)
	if a.Attached() != 0 {
		// The later a tree was left, the newer are its variables.
		s.Library.Attachments.Filter(a.attached(), func(held *value.Attachment) bool {
			if held.Kind != value.FormerTree {
				return true
			}
			former := s.Library.ByID(held.Key)
			left := former.Former.Record(uint32(held.Word))
			if former == to.Tree {
				to.CopyRecord(record, left)
			} else {
				patch.CarryVariables(former.Program, left, to.Program, record)
			}
			if former == to.Tree || former == a.Tree {
				former.Former.Free(uint32(held.Word))
				return false
			}
			return true
		})
	}
	patch.CarryVariables(a.Program, old, to.Program, record)
	if to.SetLastTick(record, s.Clock.lastFrame()); a.LastTick != 0 {
		to.SetLastTick(record, *value.Within[int64](old, a.LastTick))
	}
	if patch.LeavesBehind(a.Program, to.Program, a.Moments()) {
		a.LeaveRecord(a.Version, old)
	}
	a.moveInto(to, slot, value.Nowhere, true)
	a.ShowIntents()
}

// LeaveRecord attaches a copy of a record in which nothing runs, as that of a former tree.
func (a Agent) LeaveRecord(in *trees.Version, record unsafe.Pointer) {
	slot := in.Former.Allocate(a.State.Owner)
	left := in.Former.Record(slot)
	in.CopyRecord(left, record)
	for _, cell := range in.Kept {
		if cell.Key != 0 {
			*value.Within[int64](left, cell.Offset) = cell.Initial // it goes with the agent
		}
	}
	a.Attach(value.Attachment{Kind: value.FormerTree, Key: in.ID, Word: int64(slot)})
}

// UpdateFormerTrees moves the records that the agent has left in the versions that match to
// their trees' current ones. It drops those that have no plan for that, or all with drop.
func (a Agent) UpdateFormerTrees(match func(*trees.Version) bool, drop bool) {
	if a.Attached() == 0 {
		return
	}
	a.System.Library.Attachments.Filter(a.attached(), func(held *value.Attachment) bool {
		if held.Kind != value.FormerTree || !match(a.System.ByID(held.Key)) {
			return true
		}
		old, slot := a.System.ByID(held.Key), uint32(held.Word)
		defer old.Former.Free(slot)
		if drop || old.Plan == nil {
			return false
		}
		to := old.Of.Current()
		moved := to.Former.Allocate(a.State.Owner)
		old.Plan.Move(value.Nowhere, old.Former.Record(slot), to.Former.Record(moved), patch.Setting{})
		held.Key, held.Word = to.ID, int64(moved)
		return true
	})
}
