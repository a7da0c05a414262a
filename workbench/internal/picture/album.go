package picture

import (
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
)

// Album collects the pictures of the trees and machines that frames mention, each once.
type Album struct {
	// Trees and Machines are those that the reader did not have.
	Trees    []Tree
	Machines []Machine

	known    []string
	versions map[any]string
}

// NewAlbum returns an album for a reader who has some versions already.
func NewAlbum(known ...string) *Album {
	return &Album{Trees: []Tree{}, Machines: []Machine{}, known: slices.Clone(known), versions: map[any]string{}}
}

// Tree adds a tree, and returns its version.
func (a *Album) Tree(t *blob.Tree) string {
	if a.versions[t] == "" && a.learn(t, Version(t)) {
		a.Trees = append(a.Trees, OfTree(t))
	}
	return a.versions[t]
}

// Machine adds a machine, and returns its version.
func (a *Album) Machine(m *blob.Machine) string {
	if a.versions[m] == "" && a.learn(m, machineVersion(m)) {
		a.Machines = append(a.Machines, ofMachine(m))
	}
	return a.versions[m]
}

func (a *Album) learn(baked any, version string) (news bool) {
	a.versions[baked] = version
	if slices.Contains(a.known, version) {
		return false
	}
	a.known = append(a.known, version)
	return true
}

// Machine is a baked state machine. States refer to each other by name.
type Machine struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Initial string `json:"initial"`
	// Any are the states that can always be requested.
	Any    []string `json:"any,omitempty"`
	States []State  `json:"states"`
}

// State comes after its parent.
type State struct {
	Name    string `json:"name"`
	Parent  string `json:"parent,omitempty"`
	Initial string `json:"initial,omitempty"`
	Next    string `json:"next,omitempty"`
	// To is nil if a request may lead to any state.
	To     []string `json:"to,omitzero"`
	Final  bool     `json:"final,omitempty"`
	Detail string   `json:"detail,omitempty"`
}

func machineVersion(m *blob.Machine) string { return fmt.Sprintf("%s %.12s", m.Name(), m.Hash()) }

func ofMachine(m *blob.Machine) Machine {
	name := func(i int32) string {
		if i == blob.None {
			return ""
		}
		return m.State(int(i)).Name
	}
	shown := Machine{Name: m.Name(), Version: machineVersion(m), Initial: m.State(m.Initial()).Name}
	for i := range m.Len() {
		st := m.State(i)
		state := State{Name: st.Name, Parent: name(st.Parent), Initial: name(st.Initial), Next: name(st.Next), Final: st.Final, Detail: detailOf(st)}
		if st.Restricted {
			state.To = []string{}
		}
		for _, to := range st.To {
			state.To = append(state.To, name(to))
		}
		if st.FromAny {
			shown.Any = append(shown.Any, st.Name)
		}
		shown.States = append(shown.States, state)
	}
	return shown
}

func detailOf(st blob.State) string {
	var parts []string
	if st.Duration > 0 {
		parts = append(parts, st.Duration.String())
	}
	if st.Lock > 0 {
		parts = append(parts, "lock "+st.Lock.String())
	}
	return strings.Join(parts, " · ")
}
