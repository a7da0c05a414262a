package foreign

import "github.com/thicket/thicket/internal/runtime/vm"

// The children of a branching parent.
const (
	test = iota
	then
	otherwise
)

// branch ticks a child, and fails if there is no such child.
func branch(c vm.Children, i int) vm.Status {
	if i >= c.Len() {
		return vm.Failure
	}
	return c.Tick(i)
}

// ifThenElse tests once, and stays with the branch until that finishes.
func ifThenElse(*settings) *vm.Leaf {
	return &vm.Leaf{Parent: func(c vm.Children) vm.Status {
		for i := then; i <= otherwise && i < c.Len(); i++ {
			if c.Running(i) {
				return c.Tick(i)
			}
		}
		switch c.Tick(test) {
		case vm.Success:
			return branch(c, then)
		case vm.Failure:
			return branch(c, otherwise)
		}
		return vm.Running
	}}
}

// whileDoElse tests in every tick. It is concurrent because a branch stays
// running, unticked, while the test runs.
func whileDoElse(*settings) *vm.Leaf {
	return &vm.Leaf{Concurrent: true, Parent: func(c vm.Children) vm.Status {
		chosen, other := then, otherwise
		switch c.Tick(test) {
		case vm.Running:
			return vm.Running
		case vm.Failure:
			chosen, other = other, chosen
		}
		if other < c.Len() {
			c.Halt(other)
		}
		return branch(c, chosen)
	}}
}
