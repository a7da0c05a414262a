package body

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Recall binds a machine that a save has brought along, to the hooks that the
// game still has. It serves only to move bodies to another.
func (s *Machines) Recall(baked *blob.Machine) *Machine {
	m, _ := s.bind(baked)
	return m
}

// Has reports whether the machine has a state of that name.
func (m *Machine) Has(state string) bool { return m.byName[value.Intern(state)] != nil }

// fits reports whether a body's ids are the machine's. A copy that the game has
// kept across a reload may have those of an older version.
func (m *Machine) fits(body *Body) bool {
	if int(max(body.state, body.firstEnded, body.ended)) > len(m.states) {
		return false
	}
	return body.state == 0 || body.names[m.states[body.state-1].depth()] == m.states[body.state-1].symbol
}

// Portable returns the machine as a .btb file without positions.
func (m *Machine) Portable() ([]byte, error) {
	if m.portable != nil {
		return m.portable, nil
	}
	spec := blob.MachineSpec{Name: m.baked.Name(), Initial: int32(m.baked.Initial())}
	for i := range m.states {
		spec.States = append(spec.States, m.states[i].State)
	}
	bare, err := blob.NewMachine(spec)
	if err != nil {
		return nil, err
	}
	store, err := blob.NewStore(nil, []*blob.Machine{bare})
	if err != nil {
		return nil, err
	}
	m.portable = store.Encode()
	return m.portable, nil
}

// MoveTo takes the body to the innermost of its states that another machine has by
// name, or else to that one's initial state. The states that stay active keep their
// time, and the others are left or entered. It says so if the innermost one is gone.
func (a Actor) MoveTo(to *Machine) (obstacle string) {
	if a.body.state == 0 {
		*a.body = to.NewBody()
		return ""
	}
	was, old := *a.body, a.current().path
	if !to.Has(a.current().Name) {
		obstacle = fmt.Sprintf("machine %q: state %q is gone", a.baked.Name(), a.current().Name)
	}
	path := to.heirOf(old).path
	for _, st := range slices.Backward(old) {
		if !slices.Contains(path, to.byName[st.symbol]) {
			a.run(st, st.exit)
			a.body.names[st.depth()] = 0
		}
	}

	id := func(old uint16) uint16 {
		if old == 0 || to.byName[a.states[old-1].symbol] == nil {
			return 0
		}
		return to.byName[a.states[old-1].symbol].id
	}
	*a.body = to.Resume(was.owner, Progress{State: path[0].id, FirstEnded: id(was.firstEnded), Ended: id(was.ended), Random: was.random})
	a.body.glimpses = was.glimpses.translate(a.Machine, to)
	for depth, st := range path {
		a.body.state, a.body.names[depth] = st.id, st.symbol
		if had := slices.Index(was.names[:], st.symbol); had >= 0 {
			a.body.elapsed[depth] = was.elapsed[had]
		} else {
			to.Act(a.body, a.agent).run(st, st.enter)
		}
	}
	return obstacle
}

// heirOf returns the innermost state for a body whose active ones are those of another machine.
func (m *Machine) heirOf(active []*bodyState) *bodyState {
	heir := &m.states[m.baked.Initial()]
	for _, st := range active {
		if namesake := m.byName[st.symbol]; namesake != nil {
			heir = namesake
		}
	}
	for heir.Initial != blob.None {
		heir = &m.states[heir.Initial]
	}
	return heir
}
