package sim

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// This file holds what package debug stands on.

type debugState struct {
	between   func() bool
	held      bool
	probes    probes
	profiling bool
	traps     []*Trap
	// trapping says that some trap is armed for all agents.
	trapping      bool
	faultObserver func(*Fault)
}

// SetBetween has fn called at the start of each Update, which does nothing more
// if fn returns false. Then the bodies stand still too. nil removes fn.
func (s *System) SetBetween(fn func() (proceed bool)) { s.debug.between, s.debug.held = fn, false }

// SetFaultObserver has fn called with each fault that the game is told of. nil removes fn.
func (s *System) SetFaultObserver(fn func(*Fault)) { s.debug.faultObserver = fn }

// Held reports whether the last Update was held back.
func (s *System) Held() bool { return s.debug.held }

// Frame returns the number of frames that are over.
func (s *System) Frame() uint64 { return s.clock.frame }

// SetProfiling starts the profile from zero, or ends it.
func (s *System) SetProfiling(on bool) {
	s.debug.profiling = on
	for v := range s.eachVersion {
		v.Profile = nil
		if on {
			v.Profile = make([]vm.NodeProfile, v.Tree.Len())
			s.audit(v)
		}
	}
}

// Machines returns the system's machines.
func (s *System) Machines() []*blob.Machine { return s.machines.Baked() }

// Program returns the compiled form of the tree's current version.
func (t *Tree) Program() *vm.Program { return t.current.Program }

// View shows an agent, until the world or the system changes.
type View struct {
	*vm.Program
	// Of is the agent's tree, and Retired says that Program is an old version of it.
	Of      *Tree
	Retired bool
	State   *vm.State
	Record  unsafe.Pointer

	agent agent
}

func (a agent) view() View {
	return View{Program: a.Program, Of: a.tree, Retired: a.retired(), State: a.state, Record: a.record(), agent: a}
}

// View returns one of the system's agents.
func (s *System) View(e vm.Entity) (View, error) {
	a, err := s.agent(e)
	if err != nil {
		return View{}, err
	}
	return a.view(), nil
}

// EachAgent calls fn with every agent, while the world is locked.
func (s *System) EachAgent(fn func(View)) { s.eachAgent(func(a agent) { fn(a.view()) }) }

// Called shows the agent in a tree that it has called. Its State is a copy that has the call's cursor.
func (v View) Called(f vm.Frame) View {
	state := *v.State
	state.Node = f.Cursor
	v.agent.version = versionOf(f.Program)
	v.Program, v.Of, v.Retired, v.State, v.Record = f.Program, v.agent.tree, v.agent.retired(), &state, f.Record
	return v
}

// EachIntent calls fn with the agent's intents that wait for a report.
func (v View) EachIntent(fn func(name string, node int)) {
	for _, n := range v.agent.intents {
		if n.run(v.Record).pending() {
			fn(n.name, n.node)
		}
	}
}

// Body returns the body of the agent's entity, or nil, and its machine if it has one.
func (v View) Body() (*body.Body, *blob.Machine) {
	r := v.agent.system.registry
	b := r.bodyOf(v.State.Owner)
	if b == nil || r.system(b.System()) == nil {
		return b, nil
	}
	if m := r.system(b.System()).machines.Of(b); m != nil {
		return b, m.Baked()
	}
	return b, nil
}

// Timers returns the agent's timers that have time left.
func (v View) Timers() []vm.Timer {
	s := v.agent.system
	own := s.versions[v.State.Tree]
	in := vm.Frame{Program: v.Program, Cursor: v.State.Node, Record: v.Record}
	return vm.Timers(vm.Frame{Program: own.Program, Record: own.Pool.Record(v.State.Slot)}, in, s.clock.now)
}
