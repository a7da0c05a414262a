package body

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Leaf returns the code of a node that requests, tests or awaits a state. It is looked for in
// the machines that are about to be added or replaced, and in the others.
func (s *Machines) Leaf(kind blob.Kind, name string, force bool, staged []*Machine) (*vm.Leaf, error) {
	if err := s.checkState(name, staged); err != nil {
		return nil, err
	}
	state := value.Intern(name)
	s.Asked = true
	switch kind {
	case blob.KindInState:
		return &vm.Leaf{Test: forBodies(s, state, Actor.shows)}, nil
	case blob.KindWaitState:
		return &vm.Leaf{Passive: true, Act: forBodies(s, state, Actor.awaited)}, nil
	}
	return &vm.Leaf{
		// A refused request must not pre-empt anything, so it is tested first.
		Test: forBodies(s, state, func(a Actor, st *bodyState) bool {
			refusal := a.refusal(st, force)
			a.agent.Explain(refusal)
			return refusal == ""
		}),
		Act: forBodies(s, state, func(a Actor, st *bodyState) value.Status {
			if a.request(st, force) {
				return value.Success
			}
			return value.Failure
		}),
	}, nil
}

func (s *Machines) checkState(name string, staged []*Machine) error {
	var names []string
	replaced := func(m *Machine) bool {
		return slices.ContainsFunc(staged, func(next *Machine) bool { return next.baked.Name() == m.baked.Name() })
	}
	for _, m := range append(slices.DeleteFunc(slices.Clone(s.all), replaced), staged...) {
		for _, st := range m.states {
			names = append(names, st.Name)
			if st.Name == name {
				return nil
			}
		}
	}
	if names == nil {
		return fmt.Errorf("no machine has the state %q; add the body's machine before the tree", name)
	}
	return fmt.Errorf("no machine has the state %q%s", name, suggest.Hint(name, names))
}

func forBodies[T any](s *Machines, state value.Symbol, fn func(Actor, *bodyState) T) func(vm.Agent) T {
	return func(agent vm.Agent) T {
		a := Actor{agent: agent, body: (*Body)(s.registry.Columns.Body.Row(agent))}
		a.Machine = s.Of(a.body)
		if a.Machine == nil {
			panic(value.Misuse("the entity has no Body with a machine of this system"))
		}
		st := a.byName[state]
		if st == nil {
			panic(value.Misuse(fmt.Sprintf("the body's machine %q has no state %q", a.baked.Name(), state)))
		}
		a.start()
		return fn(a, st)
	}
}

// Facts returns those of the leaves that [Machines.Leaf] gives for a kind of node.
func Facts(kind blob.Kind) *program.Leaf {
	return &program.Leaf{Tests: kind != blob.KindWaitState, Acts: kind != blob.KindInState, Passive: kind == blob.KindWaitState}
}
