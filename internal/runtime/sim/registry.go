package sim

import (
	"errors"
	"fmt"
	"unsafe"
	"weak"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/intent"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Registry holds a game's declarations for one world, and the systems that use them.
type Registry struct {
	*bind.Registry
	Intents  *intent.Set
	Channels command.Channels

	systems []registered
	// tags are those that its systems have had.
	tags map[uint16]bool
	// anchor is all that the world holds on to.
	anchor *anchor
	// culprit names the code that has locked the world.
	culprit string
}

// registered is a system. It is kept alive only while it may owe the game a clean-up
// or a command, and otherwise goes when the game lets go of it.
type registered struct {
	weak weak.Pointer[System]
	kept *System
}

// anchor has the registry while that keeps a system.
type anchor struct{ registry *Registry }

func (a *anchor) removing(e value.Entity) {
	if a.registry != nil {
		a.registry.Dismiss(e)
	}
}

// NewRegistry returns an empty registry. The type arguments are the game's names
// for [StateComponent], [intent.Brain], [body.Body] and a symbol.
func NewRegistry[S, Br, Bo, Symbol any](w world.World) *Registry {
	r := &Registry{tags: map[uint16]bool{}, anchor: &anchor{}}
	r.Registry = bind.NewRegistry[S, Br, Bo, Symbol](w, access{r})
	r.Intents = intent.NewSet(r.Registry, access{r})
	w.OnRemoval(r.anchor.removing)
	return r
}

// ErrBusy is the error of a call that has to wait until the leaves are done.
var ErrBusy = errors.New("thicket: called from a leaf or hook, which must use its Agent or a command instead")

// keep holds on to a system, or lets go of it.
func (r *Registry) keep(s *System, needed bool) {
	s.kept, r.anchor.registry = needed, nil
	for i := range r.systems {
		entry := &r.systems[i]
		if entry.weak == s.self {
			if entry.kept = nil; needed {
				entry.kept = s
			}
		}
		if entry.kept != nil {
			r.anchor.registry = r
		}
	}
	r.World.Listen()
}

func (r *Registry) eachSystem(yield func(*System) bool) {
	for _, entry := range r.systems {
		s := entry.kept
		if s == nil {
			s = entry.weak.Value()
		}
		if s != nil && !yield(s) {
			return
		}
	}
}

// system returns the system that a state belongs to, or nil.
func (r *Registry) system(tag uint16) *System {
	for s := range r.eachSystem {
		if s.answersTo(tag) {
			return s
		}
	}
	return nil
}

// StateOf returns an entity's state, or nil.
func (r *Registry) StateOf(e value.Entity) *value.State {
	r.noticeReset()
	return (*value.State)(r.Columns.State.Of(e))
}

// BodyOf returns an entity's body, or nil.
func (r *Registry) BodyOf(e value.Entity) *body.Body {
	r.noticeReset()
	return (*body.Body)(r.Columns.Body.Of(e))
}

// ErrNoAgent is the cause of an error about an entity that is no agent.
var ErrNoAgent = errors.New("the entity is dead or has no tree of this system")

// NoAgent returns the error for an entity that is no agent.
func NoAgent(e value.Entity) error { return fmt.Errorf("thicket: %s: %w", e, ErrNoAgent) }

// agent returns the entity as an agent of any of the registry's systems. A new one is adopted if that is asked for.
func (r *Registry) agent(e value.Entity, adopt bool) (Agent, error) {
	if r.Busy {
		return Agent{}, ErrBusy
	}
	switch a, adopted := r.Peek(e); {
	case a.Version == nil:
		return a, NoAgent(e)
	case adopted:
		return a, nil
	case adopt:
		return a.adopt(e), nil
	default:
		return a.standIn(e), nil
	}
}

// Peek returns an entity's agent, and whether that has its own record yet. Its Version is nil if there is none.
func (r *Registry) Peek(e value.Entity) (a Agent, adopted bool) { return r.peekAt(r.StateOf(e), e) }

// peekAt is Peek for those who have the entity's state, or nil.
func (r *Registry) peekAt(state *value.State, e value.Entity) (a Agent, adopted bool) {
	if state == nil {
		return a, false
	}
	a.State, a.System = state, r.system(state.System)
	if a.System == nil || !a.System.has(state) {
		return a, false
	}
	a.Version = a.System.For(state)
	return a, a.Version != nil && state.Owner == e && a.Pool.Owns(state)
}

// Ensure returns an entity's component, which it adds if need be.
func (r *Registry) Ensure(e value.Entity, id world.Component) unsafe.Pointer {
	if found := r.World.Get(e, id); found != nil {
		return found
	}
	r.World.Add(e, id)
	return r.World.Get(e, id)
}

// access implements [bind.Systems] and [intent.Agents].
type access struct{ registry *Registry }

func (ac access) EachTree(fn func(*vm.Tree)) {
	for s := range ac.registry.eachSystem {
		for _, v := range s.Live {
			fn(v.Tree)
		}
	}
}

func (ac access) NoticeReset() { ac.registry.noticeReset() }

func (ac access) Record(e value.Entity, write bool) (*vm.Tree, unsafe.Pointer, error) {
	if a, adopted := ac.registry.Peek(e); a.Version != nil && !adopted && !write && !ac.registry.Busy {
		return a.Of.Current().Tree, a.Of.Current().Pool.Record(0), nil
	}
	a, err := ac.registry.agent(e, true)
	if err != nil {
		return nil, nil, err
	}
	return a.Tree, a.Record(), nil
}

func (ac access) Run(e value.Entity, ticket uint64) (*vm.Leaf, unsafe.Pointer, bool) {
	h, ok := ac.Holder(e)
	if !ok {
		return nil, nil, false
	}
	run, ok := intent.Find(h.Tree, h.Record, func(run intent.Run) bool { return run.Ticket() == ticket })
	return run.Leaf, run.Record, ok
}

func (ac access) Holder(e value.Entity) (intent.Holder, bool) {
	if a, adopted := ac.registry.Peek(e); adopted {
		return a.holder(), true
	}
	return intent.Holder{}, false
}

func (ac access) Wake(e value.Entity) { ac.WakeState(ac.registry.StateOf(e)) }

func (ac access) WakeState(state *value.State) {
	if state.Flags&value.Asleep == 0 {
		return
	}
	if a, adopted := ac.registry.peekAt(state, state.Owner); adopted {
		a.Wake()
	}
}

// ClearBrain lets an entity's Brain, if it has one, show nothing.
func (r *Registry) ClearBrain(e value.Entity) {
	if brain := (*intent.Brain)(r.Columns.Brain.Of(e)); brain != nil {
		*brain = intent.Brain{}
	}
}
