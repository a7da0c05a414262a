package foreign

import (
	"fmt"

	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// The children of a branching parent.
const (
	test = iota
	then
	otherwise
)

// branch ticks a child, and fails if there is no such child.
func branch(c vm.Children, i int) value.Status {
	if i >= c.Len() {
		return value.Failure
	}
	return c.Tick(i)
}

// ifThenElse tests once, and stays with the branch until that finishes.
func ifThenElse(*settings) *vm.Leaf {
	return &vm.Leaf{Parent: func(c vm.Children) value.Status {
		for i := then; i <= otherwise && i < c.Len(); i++ {
			if c.Running(i) {
				return c.Tick(i)
			}
		}
		switch c.Tick(test) {
		case value.Success:
			return branch(c, then)
		case value.Failure:
			return branch(c, otherwise)
		}
		return value.Running
	}}
}

// whileDoElse tests in every tick. It is concurrent because a branch stays
// running, unticked, while the test runs.
func whileDoElse(*settings) *vm.Leaf {
	return &vm.Leaf{Concurrent: true, Parent: func(c vm.Children) value.Status {
		chosen, other := then, otherwise
		switch c.Tick(test) {
		case value.Running:
			return value.Running
		case value.Failure:
			chosen, other = other, chosen
		}
		if other < c.Len() {
			c.Halt(other)
		}
		return branch(c, chosen)
	}}
}

// unwritten is the branch that a tree takes where BehaviorTree.CPP would throw. It always faults.
func unwritten(s *settings) *vm.Leaf {
	var fault error = value.Misuse(fmt.Sprintf("the entry %q is read before anything has written it", syntax.Plain(s.take("entry").Value.Const)))
	return &vm.Leaf{Parent: func(vm.Children) value.Status { panic(fault) }}
}
