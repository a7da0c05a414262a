package blob

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// Machine is a baked state machine. Like a [Tree], it cannot be changed.
type Machine struct {
	name    string
	body    *machineBody
	sources []Source
}

// machineBody is what machines with one hash share.
type machineBody struct {
	states  []State
	initial int32
	hash    Hash
}

// MachineSpec is what [NewMachine] makes a machine from.
type MachineSpec struct {
	Name    string
	States  []State
	Initial int32
	// Sources is empty, or has one element for each state.
	Sources []Source
}

// NewMachine verifies spec and returns a machine that keeps no reference to it.
// It is for tools: people write machines with package bake.
func NewMachine(spec MachineSpec) (*Machine, error) {
	if err := spec.verify(); err != nil {
		return nil, fmt.Errorf("machine %q: %w", spec.Name, err)
	}
	b := &machineBody{states: cloneAll(spec.States, State.clone), initial: spec.Initial}
	b.hash = hashOf(machineDomain, func(e *encoder) { e.machineBody(b) })
	m := &Machine{name: spec.Name, body: machineBodies.share(b.hash, b), sources: make([]Source, len(b.states))}
	copy(m.sources, spec.Sources)
	return m, nil
}

// Name returns the machine's name, which is its identity.
func (m *Machine) Name() string { return m.name }

// Hash returns the hash of the machine's behavior.
func (m *Machine) Hash() Hash { return m.body.hash }

// Len returns the number of states.
func (m *Machine) Len() int { return len(m.body.states) }

// State returns a copy of the state at index i.
func (m *Machine) State(i int) State { return m.body.states[i].clone() }

// Initial returns the index of the top-level state in which a body starts.
func (m *Machine) Initial() int { return int(m.body.initial) }

// Source returns the debug data of the state at index i.
func (m *Machine) Source(i int) Source { return m.sources[i] }

func (m *MachineSpec) verify() error {
	switch {
	case !validName(m.Name):
		return errBadName
	case len(m.States) > MaxNodes:
		return fmt.Errorf("more than the limit of %d states", MaxNodes)
	case len(m.Sources) != 0 && len(m.Sources) != len(m.States):
		return errors.New("the sources do not match the states")
	case !m.has(m.Initial) || m.States[m.Initial].Parent != None:
		return errors.New("the initial state is not a top-level state")
	}
	names := make(map[string]bool, len(m.States))
	var path []int32 // the previous state and its ancestors
	for i, s := range m.States {
		sibling := int32(None)
		for len(path) > 0 && path[len(path)-1] != s.Parent {
			sibling, path = path[len(path)-1], path[:len(path)-1]
		}
		err := m.verifyState(int32(i))
		switch {
		case len(path) == 0 && s.Parent != None, sibling != None && m.States[sibling].Name > s.Name:
			err = errors.New("out of order")
		case len(path) == MaxStateDepth:
			err = fmt.Errorf("nested deeper than the limit of %d", MaxStateDepth)
		case names[s.Name]:
			err = errors.New("the name is taken")
		}
		if err != nil {
			return fmt.Errorf("state %q: %w", s.Name, err)
		}
		names[s.Name], path = true, append(path, int32(i))
	}
	return nil
}

func (m *MachineSpec) has(state int32) bool { return state >= 0 && int(state) < len(m.States) }

func (m *MachineSpec) verifyState(i int32) error {
	s := &m.States[i]
	isChild := func(c int32) bool { return m.has(c) && m.States[c].Parent == i }
	switch {
	case !validName(s.Name), !utf8.ValidString(s.Enter + " " + s.Update + " " + s.Exit):
		return errBadName
	case (isChild(i+1) || s.Initial != None) && !isChild(s.Initial):
		return errors.New("its initial state is not its child")
	case s.Lock < 0 || s.Duration < 0:
		return errors.New("a duration is negative")
	case s.Next != None && (!m.has(s.Next) || s.Duration == 0):
		return errors.New("its next state does not exist, or it has no duration")
	case !s.Restricted && len(s.To) > 0:
		return errors.New("it lists targets but is not restricted")
	}
	for j, to := range s.To {
		if !m.has(to) || j > 0 && to <= s.To[j-1] {
			return errors.New("its targets do not exist or are out of order")
		}
	}
	return nil
}
