package sim

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Trap is an [vm.Trap] in the version that a tree had when it was laid.
type Trap struct {
	*vm.Trap
	system *System
	// observer is called at the end of a frame in which an agent was caught.
	observer func(e vm.Entity, agent *View, trace *vm.Trace)
}

// LayTrap adds a trap that is not armed. The condition is nil, or a tree that has
// the variables of t and nothing but a check.
func (s *System) LayTrap(t *Tree, node int, condition *blob.Tree, observer func(vm.Entity, *View, *vm.Trace)) (*Trap, error) {
	test, err := s.fitCondition(t.current.Program, condition)
	if err != nil {
		return nil, err
	}
	laid, err := t.current.LayTrap(node, test, &binder{system: s})
	if err != nil {
		return nil, err
	}
	trap := &Trap{Trap: laid, system: s, observer: observer}
	s.debug.traps = append(s.debug.traps, trap)
	return trap, nil
}

// fitCondition binds a condition as a check would be, with the types that the program's variables have got.
func (s *System) fitCondition(p *vm.Program, condition *blob.Tree) (blob.Expr, error) {
	if condition == nil {
		return blob.Expr{}, nil
	}
	check := blob.NodeSpec{Type: blob.KindCheck, Weight: condition.Node(0).Weight, Data: new(condition.Data(condition.Node(0).DataID))}
	spec := blob.TreeSpec{Name: condition.Name(), Variables: condition.Variables(), Nodes: []blob.NodeSpec{check}}
	for i, v := range spec.Variables {
		if v.Default.Type == blob.TypeAuto {
			spec.Variables[i].Default.Type = p.Variable(v.Name).Type
		}
	}
	typed, err := blob.NewTree(spec)
	if err != nil {
		return blob.Expr{}, err
	}
	bound, misfits := s.registry.Fit(typed)
	if len(misfits) > 0 {
		return blob.Expr{}, misfits[0].Err
	}
	return bound.Data[0].Value, nil
}

// Arm sets the trap for one agent, which must be probed, or for all.
func (t *Trap) Arm(quarry vm.Entity, forAll bool) {
	t.Quarry = quarry
	if t.ForAll == forAll {
		return
	}
	t.ForAll = forAll
	t.system.countTraps()
	if forAll {
		t.system.eachAgent(agent.wake)
	}
}

// Lift removes the trap.
func (t *Trap) Lift() {
	t.Trap.Lift()
	debug := &t.system.debug
	debug.traps = slices.DeleteFunc(debug.traps, func(other *Trap) bool { return other == t })
	t.system.countTraps()
}

func (s *System) countTraps() {
	s.debug.trapping = slices.ContainsFunc(s.debug.traps, func(t *Trap) bool { return t.ForAll })
}
