package sim

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/trees"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Debugger is what package debug and the workbench stand on.
type Debugger struct {
	system    *System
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
func (d *Debugger) SetBetween(fn func() (proceed bool)) { d.between, d.held = fn, false }

// SetFaultObserver has fn called with each fault that the game is told of. nil removes fn.
func (d *Debugger) SetFaultObserver(fn func(*Fault)) { d.faultObserver = fn }

// Held reports whether the last Update was held back.
func (d *Debugger) Held() bool { return d.held }

// SetProfiling starts the profile from zero, or ends it.
func (d *Debugger) SetProfiling(on bool) {
	d.profiling = on
	for _, v := range d.system.Live {
		if d.profile(v); on {
			d.system.audits.begin(v)
		}
	}
}

func (d *Debugger) profile(v *trees.Version) {
	if v.Profile = nil; d.profiling {
		v.Profile = make([]vm.NodeProfile, len(v.Nodes))
	}
}

// View shows an agent in its own tree or in one that it has called, until the world or the system changes.
type View struct {
	*trees.Version
	// State is a copy, which has the cursor of that tree.
	State  value.State
	Record unsafe.Pointer
	// Own is the agent in its own tree.
	Own Agent
}

func (a Agent) view() View {
	v := View{Version: a.Version, State: *a.State, Record: a.Record(), Own: a}
	v.State.Node = a.Cursor()
	return v
}

// View returns one of the system's agents.
func (d *Debugger) View(e value.Entity) (View, error) {
	a, err := d.system.Look(e)
	if err != nil {
		return View{}, err
	}
	return a.view(), nil
}

// EachAgent calls fn with every agent, while the world is locked.
func (d *Debugger) EachAgent(fn func(View)) {
	d.system.Census.LookAtAll(func(a Agent, _ bool) { fn(a.view()) })
}

// Called shows the agent in a tree that it has called.
func (v View) Called(c vm.Call) View {
	v.Version, v.State.Node, v.Record = v.Own.System.ByID(c.ID), c.Cursor, c.Record
	return v
}

// Body returns the body of the agent's entity, or nil, and its machine if it has one.
func (v View) Body() (*body.Body, *blob.Machine) {
	r := v.Own.System.registry
	b := r.BodyOf(v.State.Owner)
	if b == nil || r.system(b.System()) == nil {
		return b, nil
	}
	if m := r.system(b.System()).Machines.Of(b); m != nil {
		return b, m.Baked()
	}
	return b, nil
}

// Timers returns the agent's timers that have time left.
func (v View) Timers() []vm.Timer {
	own := vm.Call{Tree: v.Own.Tree, Record: v.Own.Record()}
	return vm.Timers(own, vm.Call{Tree: v.Tree, Cursor: v.State.Node, Record: v.Record}, v.Own.System.Clock.Now)
}

// Trap is a [vm.Trap] in the version that a tree had when it was laid.
type Trap struct {
	*vm.Trap
	debugger *Debugger
	// observer is called at the end of a frame in which an agent was caught.
	observer func(e value.Entity, agent *View, trace *vm.Trace)
}

// LayTrap adds a trap that is not armed. The condition is nil, or a tree that has
// the variables of t and nothing but a check.
func (d *Debugger) LayTrap(t *trees.Tree, node int, condition *blob.Tree, observer func(value.Entity, *View, *vm.Trace)) (*Trap, error) {
	var test *eval.Expr
	if condition != nil {
		var err error
		if test, err = d.system.Condition(t.Current(), condition); err != nil {
			return nil, err
		}
	}
	trap := &Trap{Trap: t.Current().LayTrap(node, test), debugger: d, observer: observer}
	d.traps = append(d.traps, trap)
	return trap, nil
}

// Arm sets the trap for one agent, which must be probed, or for all.
func (t *Trap) Arm(target value.Entity, forAll bool) {
	if t.Target = target; t.ForAll == forAll {
		return
	}
	t.ForAll = forAll
	if t.debugger.countTraps(); forAll {
		t.debugger.system.Census.EachAgent(Agent.Wake)
	}
}

// Lift removes the trap.
func (t *Trap) Lift() {
	t.Trap.Lift()
	t.debugger.traps = slices.DeleteFunc(t.debugger.traps, func(other *Trap) bool { return other == t })
	t.debugger.countTraps()
}

func (d *Debugger) countTraps() {
	d.trapping = slices.ContainsFunc(d.traps, func(t *Trap) bool { return t.ForAll })
}
