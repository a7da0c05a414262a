package body

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Machine is a state machine bound to a system's hooks.
type Machine struct {
	set    *Machines
	baked  *blob.Machine
	index  uint16
	states []bodyState
	byName map[value.Symbol]*bodyState
	// portable is set by the first call of Portable.
	portable []byte
}

// bodyState is a state, ready to run.
type bodyState struct {
	blob.State
	symbol value.Symbol
	// id is the state's index plus one.
	id uint16
	// path lists the enclosing states from the top, and ends with this one.
	path                []*bodyState
	enter, update, exit func(vm.Agent)
	// exits counts the exit hooks on the path.
	exits int
}

func (st *bodyState) depth() int { return len(st.path) - 1 }

func (st *bodyState) contains(other *bodyState) bool {
	return st.depth() < len(other.path) && other.path[st.depth()] == st
}

// NewBody returns the component of a new body.
func (m *Machine) NewBody() Body { return Body{machine: m.index, system: m.set.tag} }

// Baked returns what the machine was made from.
func (m *Machine) Baked() *blob.Machine { return m.baked }

// Act readies one of the machine's bodies for hooks, which will get that agent.
func (m *Machine) Act(body *Body, agent vm.Agent) Actor {
	return Actor{Machine: m, body: body, agent: agent}
}

// Machines holds the machines of one system.
type Machines struct {
	// Replaced counts the reloads that have changed a machine.
	Replaced uint64
	// Asked says that a tree has a node for a body, and so may start one.
	Asked bool
	Debt  Debt

	registry *bind.Registry
	tag      uint16
	report   Reporter
	all      []*Machine
}

// Reporter is told of a hook's panic, while the panicking stack is still there.
type Reporter func(a vm.Agent, where string, cause any)

// NewMachines returns an empty set for the system with that tag.
func NewMachines(registry *bind.Registry, tag uint16, report Reporter) *Machines {
	return &Machines{registry: registry, tag: tag, report: report}
}

var errTooMany = fmt.Errorf("thicket: machines, and the states of one, must number less than %d", math.MaxUint16)

// bind returns a machine without an index, also if some of its hooks are missing.
func (s *Machines) bind(baked *blob.Machine) (*Machine, error) {
	if baked.Len() >= math.MaxUint16 {
		return nil, errTooMany
	}
	m := &Machine{set: s, baked: baked, states: make([]bodyState, baked.Len()), byName: map[value.Symbol]*bodyState{}}
	var problems []error
	for i := range m.states {
		st := &m.states[i]
		*st = bodyState{State: baked.State(i), id: uint16(i + 1)}
		if st.Parent != blob.None {
			st.path = slices.Clone(m.states[st.Parent].path)
		}
		st.path, st.symbol = append(st.path, st), value.Intern(st.Name)
		m.byName[st.symbol] = st
		hook := func(name string) func(vm.Agent) {
			if name == "" {
				return nil
			}
			leaf, err := s.registry.Leaves.Find(name, bind.Hook)
			if err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", m.where(st), err))
				return nil
			}
			return leaf.Hook
		}
		st.enter, st.update, st.exit = hook(st.Enter), hook(st.Update), hook(st.Exit)
		for _, around := range st.path {
			st.exits += value.One(around.exit != nil)
		}
	}
	return m, errors.Join(problems...)
}

func (m *Machine) where(st *bodyState) string {
	text := fmt.Sprintf("machine %q, state %q", m.baked.Name(), st.Name)
	if position := m.baked.Source(int(st.id - 1)).Position.String(); position != "" {
		return position + ": " + text
	}
	return text
}

// Baked returns what the machines were made from.
func (s *Machines) Baked() (all []*blob.Machine) {
	for _, m := range s.all {
		all = append(all, m.baked)
	}
	return all
}

// Named returns the machine of that name, or nil.
func (s *Machines) Named(name string) *Machine {
	for _, m := range s.all {
		if m.baked.Name() == name {
			return m
		}
	}
	return nil
}

// Of returns the body's machine if it is one of this system's, else nil. A body
// from before a reset of the world becomes a new one.
func (s *Machines) Of(body *Body) *Machine {
	if body == nil || body.system != s.tag || body.machine == 0 || int(body.machine) > len(s.all) {
		return nil
	}
	m := s.all[body.machine-1]
	if body.era != s.registry.Era && body.state != 0 || s.Replaced > 0 && !m.fits(body) {
		*body = m.NewBody()
	}
	return m
}

// Bind returns a machine that is bound to the system's hooks, for [Machines.Put].
func (s *Machines) Bind(baked *blob.Machine) (*Machine, error) {
	if len(s.all) == math.MaxUint16 {
		return nil, errTooMany
	}
	return s.bind(baked)
}

// Put adds a machine, or makes it the next version of that with its name. It then returns
// the old one, from which the caller must move the bodies, unless only positions have changed.
func (s *Machines) Put(next *Machine) (current, old *Machine) {
	m := s.Named(next.baked.Name())
	switch {
	case m == nil:
		next.index, s.all = uint16(len(s.all)+1), append(s.all, next)
		return next, nil
	case m.baked.Hash() == next.baked.Hash():
		m.baked = next.baked
		return m, nil
	}
	next.index = m.index
	old, *m = new(*m), *next
	s.Replaced++
	s.Debt.Forget()
	return m, old
}
