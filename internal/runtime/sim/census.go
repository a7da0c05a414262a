package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Census keeps track of a system's records. An ECS does not tell when the game takes
// an agent's state away or overwrites it. So each frame counts the records whose
// owners it meets, and if some are missing, sweeps.
type Census struct {
	system *System
	// records is the number in use.
	records int
	// exported holds the states of the agents that were exported since the last frame, and so owe nothing here.
	exported map[value.Entity]value.State
	// overwritten holds the agents whose state the game has replaced with an earlier copy.
	overwritten []value.Entity
}

func (c *Census) allocate(v *trees.Version, owner value.Entity) uint32 {
	c.records++
	c.system.NeedsCare = true
	c.system.keepIfNeeded()
	return v.Pool.Allocate(owner)
}

// free takes back a record with all that it holds. No hook runs.
func (c *Census) free(v *trees.Version, slot uint32) {
	if slot == 0 {
		return
	}
	record, lib := v.Pool.Record(slot), &c.system.Library
	v.Discard(record)
	lib.Attachments.Filter(&value.HeaderOf(record).Attached, func(held *value.Attachment) bool {
		if held.Kind == value.FormerTree {
			lib.ByID(held.Key).Former.Free(uint32(held.Word))
		}
		return false
	})
	v.Pool.Free(slot)
	c.records--
}

// Clear forgets all records and permits. No hook runs.
func (c *Census) Clear() {
	s := c.system
	for _, v := range s.Live {
		v.Pool.Empty()
		v.Former.Empty()
		v.CallRecords.CopyFrom(&vm.CallPoolCopy{})
	}
	s.Library.Attachments.Empty()
	clear(c.exported)
	c.Recount()
}

// Recount follows a change of the pools behind the census's back.
func (c *Census) Recount() {
	s := c.system
	for _, semaphore := range s.Semaphores {
		semaphore.Clear()
	}
	c.records = 0
	for _, v := range s.Live {
		if c.records += v.Pool.Used(); v.Permits == nil && !v.Calls() {
			continue
		}
		v.Unclaimed = v.Pool.Taken(v.Unclaimed)
		for slot := range v.Unclaimed.All {
			EnterPermits(v.Tree, v.Pool.Record(slot))
		}
	}
	s.NeedsCare = s.NeedsCare || c.records > 0
	s.keepIfNeeded()
}

// EnterPermits counts those of a restored record and its calls in their semaphores.
func EnterPermits(t *vm.Tree, record unsafe.Pointer) {
	t.EnterPermits(record)
	t.EachCall(record, func(c vm.Call) { EnterPermits(c.Tree, c.Record) })
}

// Place gives an entity a state, whose record is in its pool. It adds the components that are missing.
func (c *Census) Place(e value.Entity, state value.State, withBrain bool) Agent {
	s, r := c.system, c.system.registry
	if withBrain {
		r.Ensure(e, r.Columns.Brain.ID)
	}
	a := Agent{Version: s.At(state.Tree), System: s, State: (*value.State)(r.Ensure(e, r.Columns.State.ID))}
	*a.State = state
	if a.State.System = s.tag; state.Owner == e && a.Version != nil && a.HasIntents() && a.Pool.Owns(a.State) {
		a.ShowIntents()
	}
	s.frame.usePeriod(state.Period)
	return a
}

// Enrol returns the slot of a copy of a record that a save has brought, or 0 if the tree needs none.
func (c *Census) Enrol(v *trees.Version, owner value.Entity, record unsafe.Pointer, cursor uint16) uint32 {
	if v.Optional {
		return 0
	}
	slot := c.allocate(v, owner)
	v.CopyRecord(v.Pool.Record(slot), record)
	value.HeaderOf(v.Pool.Record(slot)).Cursor = cursor
	return slot
}

// EachState calls fn with every state of the system, its entity and its table, while the world is locked.
func (c *Census) EachState(fn func(state *value.State, e value.Entity, t *world.Table)) {
	s := c.system
	tables, records := s.OpenAgents(), 0
	defer s.CloseAgents()
	for i := range tables {
		states := StatesOf(&tables[i])
		for row, e := range tables[i].Entities {
			if state := &states[row]; s.has(state) {
				fn(state, e, &tables[i])
				records += value.One(state.Slot != 0 && state.Owner == e)
			}
		}
	}
	if records != c.records {
		c.eachUnclaimed(tables, func(_ *trees.Version, _ uint32, hidden *value.State) {
			if hidden != nil {
				fn(hidden, hidden.Owner, nil)
			}
		})
	}
}

// EachAgent calls fn with every agent that has been adopted, while the world is locked.
// It then frees the records of those that are gone.
func (c *Census) EachAgent(fn func(Agent)) {
	s := c.system
	c.EachState(func(state *value.State, e value.Entity, _ *world.Table) {
		if v := s.For(state); v != nil && state.Owner == e && v.Pool.Owns(state) {
			fn(Agent{Version: v, System: s, State: state})
		}
	})
	tables := s.OpenAgents()
	defer s.CloseAgents()
	c.check(tables)
}

// LookAtAll is [System.Look] for every agent, while the world is locked.
func (c *Census) LookAtAll(fn func(a Agent, isNew bool)) {
	c.EachState(func(state *value.State, e value.Entity, _ *world.Table) {
		if a, adopted := c.system.registry.peekAt(state, e); adopted {
			fn(a, false)
		} else if a.Version != nil {
			fn(a.standIn(e), true)
		}
	})
}

// check counts the records, and sweeps if some are missing.
func (c *Census) check(tables []world.Table) {
	records, tag := 0, c.system.tag
	for i := range tables {
		entities := tables[i].Entities
		states := StatesOf(&tables[i])[:len(entities)]
		for row := range states {
			state := &states[row]
			records += value.One(state.Slot != 0) & value.One(state.System == tag) & value.One(state.Owner.Bits() == entities[row].Bits())
		}
	}
	if records != c.records {
		c.sweep(tables)
	}
}

// eachUnclaimed calls fn with the records that no state in the tables claims. If the
// owner has its state all the same, that is hidden from queries.
func (c *Census) eachUnclaimed(tables []world.Table, fn func(v *trees.Version, slot uint32, hidden *value.State)) {
	s := c.system
	for _, v := range s.Live {
		v.Unclaimed = v.Pool.Taken(v.Unclaimed)
	}
	for i := range tables {
		states := StatesOf(&tables[i])
		for row, e := range tables[i].Entities {
			state := &states[row]
			if v := s.At(state.Tree); v != nil && state.Slot != 0 && state.System == s.tag && state.Owner == e && v.Pool.Owns(state) {
				v.Unclaimed.Remove(state.Slot)
			} else if state.Slot != 0 && state.System == s.tag && state.Owner == e {
				*state = value.Template(state.Tree, state.System) // the game has written back one that was let go
			}
		}
	}
	for _, v := range s.Live {
		for slot := range v.Unclaimed.All {
			fn(v, slot, c.claimant(v, slot))
		}
	}
}

// claimant returns the state that names a record, or nil.
func (c *Census) claimant(v *trees.Version, slot uint32) *value.State {
	owner := value.HeaderOf(v.Pool.Record(slot)).Owner
	state := c.system.registry.StateOf(owner)
	if state == nil || state.System != c.system.tag || state.Owner != owner || state.Tree != v.Index || state.Slot != slot {
		return nil
	}
	return state
}

var (
	errHidden = errors.New("it is alive but in no query, so it is not ticked; Ark's World.Shrink does that to entities " +
		"that join an emptied relation table")
	errVanished = errors.New("its state was removed or overwritten while it ran, so its clean-up could not; " +
		"use Despawn, SetTree, Stop or Detach first")
)

// sweep frees the records of the agents that are gone, with their permits.
func (c *Census) sweep(tables []world.Table) {
	c.eachUnclaimed(tables, func(v *trees.Version, slot uint32, hidden *value.State) {
		header := *value.HeaderOf(v.Pool.Record(slot))
		if hidden != nil {
			v.Seen.Store(true)
			c.system.faults.note("an agent", header.Owner, errHidden)
			return
		}
		if _, exported := c.exported[header.Owner]; !exported && !v.Optional && c.owes(v.Tree, header.Cursor, v.Pool.Record(slot)) {
			c.system.faults.note(fmt.Sprintf("tree %q", v.Name()), header.Owner, errVanished)
		}
		c.free(v, slot)
	})
}

// owes reports whether a halt would run any of the game's code.
func (c *Census) owes(t *vm.Tree, cursor uint16, record unsafe.Pointer) (owes bool) {
	t.EachRunning(cursor, record, func(node int) {
		switch n := &t.Nodes[node]; {
		case n.Duty == program.EndLeaf && n.Leaf.Quiet:
			owes = owes || c.system.registry.Intents.Of(t.Leaf(n)).HasHook()
		case n.Duty == program.EndLeaf && n.Leaf.Ends, n.Duty == program.RunCleanUp:
			owes = true
		case n.Duty == program.EndCall:
			call, calling := t.CallAt(n, record)
			owes = owes || calling && c.owes(call.Tree, call.Cursor, call.Record)
		}
	})
	return owes
}

// NoteExport lets the game take an agent's state away until the next frame.
func (c *Census) NoteExport(a Agent) {
	if c.exported == nil {
		c.exported = map[value.Entity]value.State{}
	}
	c.exported[a.State.Owner] = *a.State
}

// FreeExported frees the records of the agents that were exported and have gone, without a look at any other.
func (c *Census) FreeExported() {
	for _, state := range c.exported {
		if v := c.system.At(state.Tree); v != nil && state.Slot != 0 && v.Pool.Owns(&state) && c.claimant(v, state.Slot) == nil {
			c.free(v, state.Slot)
		}
	}
}

// endFrame halts what ran for the agents whose state was overwritten, which then start anew.
func (c *Census) endFrame() {
	slices.SortFunc(c.overwritten, func(a, b value.Entity) int { return cmp.Compare(a.ID, b.ID) })
	for _, e := range c.overwritten {
		if a, adopted := c.system.registry.Peek(e); adopted {
			a.Halt()
		}
	}
	if c.overwritten = c.overwritten[:0]; len(c.exported) > 0 {
		clear(c.exported)
	}
}

// Usage returns the pooled records and the permits that are in use.
func (s *System) Usage() (records, permits int) {
	for _, v := range s.Live {
		records += v.Pool.Used()
	}
	return records, s.Permits()
}

// CallsUsed returns the number of calls that are going on.
func (s *System) CallsUsed() (n int) {
	for _, v := range s.Live {
		n += v.CallRecords.Used()
	}
	return n
}
