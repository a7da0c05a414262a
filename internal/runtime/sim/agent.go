package sim

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Agent is an entity's state with its tree, until the world's structure changes.
type Agent struct {
	*trees.Version
	System *System
	State  *value.State
}

// Record returns the agent's. If it has none, that is its tree's pattern, which must not be changed.
func (a Agent) Record() unsafe.Pointer { return a.Pool.Record(a.State.Slot) }

// Cursor returns where the agent runs, even if the game has overwritten its state with an earlier one.
func (a Agent) Cursor() uint16 {
	if a.Optional {
		return a.State.Node
	}
	return value.HeaderOf(a.Record()).Cursor
}

func (a Agent) holder() intent.Holder {
	return intent.Holder{Tree: a.Tree, Record: a.Record(), State: a.State}
}

// Agent returns one of the system's agents, which it adopts if it is new.
func (s *System) Agent(e value.Entity) (Agent, error) { return s.own(e, true) }

// Look is Agent for those who must change nothing. A new agent has a copy of its state, and IsNew.
func (s *System) Look(e value.Entity) (Agent, error) { return s.own(e, false) }

func (s *System) own(e value.Entity, adopt bool) (Agent, error) {
	if a, _ := s.registry.Peek(e); a.System != s && !s.registry.Busy {
		return Agent{}, NoAgent(e)
	}
	return s.registry.agent(e, adopt)
}

// newState returns what a copied state becomes, but for its record.
func (a Agent) newState(e value.Entity) value.State {
	state := value.Template(a.Of.Current().Index, a.System.tag)
	state.Owner, state.Random = e, value.NewStream(a.System.Clock.Seed, e)
	return state
}

// standIn shows a copied state as the agent that it will be.
func (a Agent) standIn(e value.Entity) Agent {
	return Agent{Version: a.Of.Current(), System: a.System, State: new(a.newState(e))}
}

// IsNew reports whether the agent stands in for one that has not been adopted.
func (a Agent) IsNew() bool { return a.State != a.System.registry.StateOf(a.State.Owner) }

// adopt makes a new agent of a copied state.
func (a Agent) adopt(e value.Entity) Agent {
	traced := a.State.Flags & value.Traced
	*a.State, a.Version = a.newState(e), a.Of.Current()
	if a.State.Flags = traced; !a.Optional {
		a.State.Slot = a.System.Census.allocate(a.Version, e)
		a.SetLastTick(a.Record(), a.System.Clock.lastFrame())
		a.ShowIntents()
	}
	return a
}

func (c *Clock) lastFrame() int64 { return c.History[uint8(c.Frame)] }

// lastTurn returns the latest frame in which it was an agent's turn.
func (c *Clock) lastTurn(state *value.State) uint64 {
	if period := uint64(state.Period); period > 0 {
		return c.Frame - (c.Frame+period-uint64(state.Phase))%period
	}
	return c.Frame
}

// ShowIntents enters the agent in the indexes of intents.
func (a Agent) ShowIntents() {
	if a.HasIntents() {
		a.System.registry.Intents.Show(a.holder())
	} else if a.System.ShowsIntents {
		a.System.registry.ClearBrain(a.State.Owner)
	}
}

// Wake ends the agent's sleep as if it had been ticked all along.
func (a Agent) Wake() {
	if a.State.Flags&value.Asleep == 0 {
		return
	}
	a.State.Flags &^= value.Asleep
	if clock := &a.System.Clock; a.LastTick != 0 && a.Pool.Owns(a.State) {
		last := value.Within[int64](a.Record(), a.LastTick)
		*last = max(*last, clock.History[uint8(clock.lastTurn(a.State))])
	}
}

// Halt stops what runs, between frames.
func (a Agent) Halt() {
	a.Wake()
	if a.State.Node = a.Cursor(); a.State.Node != value.Nowhere {
		w := a.System.crew.focus(a.State.Owner)
		defer a.System.crew.unfocus()
		w.Trace = a.System.probes.traces[a.State.Owner]
		w.Halt(a.Tree)
	}
}

// HaltCalls halts the agent's calls of the trees that match, between frames.
// Their run nodes call anew in its next tick.
func (a Agent) HaltCalls(match func(*vm.Tree) bool) {
	if !a.AnyCall(a.Record(), func(c vm.Call) bool { return match(c.Tree) }) {
		return
	}
	a.Wake()
	w := a.System.crew.focus(a.State.Owner)
	defer a.System.crew.unfocus()
	w.Trace = a.System.probes.traces[a.State.Owner]
	w.HaltCalls(a.Tree, match)
}

// ExceedsPermits reports whether the agent holds one that is beyond its max.
func (a Agent) ExceedsPermits() bool {
	w := a.System.crew.focus(a.State.Owner)
	defer a.System.crew.unfocus()
	return w.ExceedsPermits(a.Tree)
}

// Dismiss halts the agent and leaves its entity without a tree.
func (a Agent) Dismiss() {
	a.Halt()
	a.Abandon()
}

// Abandon is Dismiss without any hook.
func (a Agent) Abandon() {
	a.System.Census.free(a.Version, a.State.Slot)
	if a.HasIntents() {
		a.System.registry.ClearBrain(a.State.Owner)
	}
	*a.State = value.State{}
}

// attached returns the agent's list of attachments, for a change. That takes a record.
func (a Agent) attached() *uint32 {
	if a.State.Slot == 0 {
		a.State.Slot = a.System.Census.allocate(a.Version, a.State.Owner)
	}
	return &value.HeaderOf(a.Record()).Attached
}

// Attached returns the agent's list of attachments.
func (a Agent) Attached() uint32 { return value.HeaderOf(a.Record()).Attached }

// Attach gives the agent an attachment, in place of any of its kind and key.
func (a Agent) Attach(attachment value.Attachment) {
	a.System.Library.Attachments.Put(a.attached(), attachment)
}

// signal gives the agent a signal, unless it has no use for it. typ is that of content, or auto.
func (a Agent) signal(name value.Symbol, typ blob.Type, content value.Storage) {
	if a.System.Library.Hears(a.Tree, name) {
		a.Attach(value.Attachment{Kind: value.Signal, Key: uint32(name), Type: typ, Word: a.System.Clock.Now, Value: content})
		a.Wake()
	}
}

// postpone moves all the agent's times by d. Its own time thus stands still, or runs at
// its own pace, while ticks know nothing but the system's clock.
func (a Agent) postpone(d int64) {
	record, lib := a.Record(), &a.System.Library
	a.Postpone(record, d)
	a.AnyCall(record, func(c vm.Call) bool {
		c.Postpone(c.Record, d)
		return false
	})
	lib.Attachments.Each(a.Attached(), func(held *value.Attachment) {
		switch held.Kind {
		case value.Signal, value.Cooldown:
			value.Postpone(&held.Word, d)
		case value.FormerTree:
			former := lib.ByID(held.Key)
			former.Postpone(former.Former.Record(uint32(held.Word)), d)
		}
	})
}
