package host

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Machine is a state machine bound to a system's hooks.
type Machine struct {
	system *System
	baked  *blob.Machine
	index  uint16
	states []bodyState
	byName map[engine.Symbol]*bodyState
}

// bodyState is a state, ready to run.
type bodyState struct {
	blob.State
	symbol engine.Symbol
	// id is the state's index plus one.
	id uint16
	// path lists the enclosing states from the top, and ends with this one.
	path                []*bodyState
	enter, update, exit func(engine.Agent)
}

func (st *bodyState) depth() int { return len(st.path) - 1 }

func (st *bodyState) contains(other *bodyState) bool {
	return st.depth() < len(other.path) && other.path[st.depth()] == st
}

// Body returns the component of a new body.
func (m *Machine) Body() Body { return Body{machine: m.index, system: m.system.tag} }

// AddMachine binds a machine to the system's hooks.
func (s *System) AddMachine(baked *blob.Machine) (*Machine, error) {
	switch {
	case s.registry.busy:
		return nil, ErrBusy
	case baked == nil:
		return nil, errors.New("thicket: the machine is nil; is its name in the store?")
	case len(s.machines) == math.MaxUint16 || baked.Len() >= math.MaxUint16:
		return nil, fmt.Errorf("thicket: machines, and the states of one, must number less than %d", math.MaxUint16)
	}
	if m := s.machineNamed(baked.Name()); m != nil {
		if m.baked.Hash() != baked.Hash() {
			return nil, fmt.Errorf("thicket: the system has another machine named %q", baked.Name())
		}
		return m, nil
	}
	m := &Machine{s, baked, uint16(len(s.machines) + 1), make([]bodyState, baked.Len()), map[engine.Symbol]*bodyState{}}
	problems := slices.Clone(s.registry.problems)
	for i := range m.states {
		st := &m.states[i]
		*st = bodyState{State: baked.State(i), id: uint16(i + 1)}
		if st.Parent != blob.None {
			st.path = slices.Clone(m.states[st.Parent].path)
		}
		st.path, st.symbol = append(st.path, st), engine.Intern(st.Name)
		m.byName[st.symbol] = st
		hook := func(name string) func(engine.Agent) {
			if name == "" {
				return nil
			}
			leaf, err := s.registry.leaf(name, Hook)
			if err != nil {
				problems = append(problems, fmt.Errorf("%s: %w", m.where(st), err))
				return nil
			}
			return leaf.Hook
		}
		st.enter, st.update, st.exit = hook(st.Enter), hook(st.Update), hook(st.Exit)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	s.machines = append(s.machines, m)
	return m, nil
}

func (m *Machine) where(st *bodyState) string {
	text := fmt.Sprintf("machine %q, state %q", m.baked.Name(), st.Name)
	if position := m.baked.Source(int(st.id - 1)).Position.String(); position != "" {
		return position + ": " + text
	}
	return text
}

func (s *System) machineNamed(name string) *Machine {
	for _, m := range s.machines {
		if m.baked.Name() == name {
			return m
		}
	}
	return nil
}

// machineOf returns the body's machine if it is one of this system's, else nil.
func (s *System) machineOf(body *Body) *Machine {
	if body == nil || body.system != s.tag || body.machine == 0 || int(body.machine) > len(s.machines) {
		return nil
	}
	return s.machines[body.machine-1]
}
