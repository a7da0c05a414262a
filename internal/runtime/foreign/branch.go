package foreign

import (
	"fmt"

	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// The children of a branching parent.
const (
	test = iota
	then
	otherwise
)

// branch ticks a child, and fails if there is no such child.
func branch(c engine.Children, i int) engine.Status {
	if i >= c.Len() {
		return engine.Failure
	}
	return c.Tick(i)
}

// ifThenElse tests once, and stays with the branch until that finishes.
func ifThenElse(*settings) *engine.Leaf {
	return &engine.Leaf{Parent: func(c engine.Children) engine.Status {
		for i := then; i <= otherwise && i < c.Len(); i++ {
			if c.Running(i) {
				return c.Tick(i)
			}
		}
		switch c.Tick(test) {
		case engine.Success:
			return branch(c, then)
		case engine.Failure:
			return branch(c, otherwise)
		}
		return engine.Running
	}}
}

// whileDoElse tests in every tick. It is concurrent because a branch stays
// running, unticked, while the test runs.
func whileDoElse(*settings) *engine.Leaf {
	return &engine.Leaf{Concurrent: true, Parent: func(c engine.Children) engine.Status {
		chosen, other := then, otherwise
		switch c.Tick(test) {
		case engine.Running:
			return engine.Running
		case engine.Failure:
			chosen, other = other, chosen
		}
		if other < c.Len() {
			c.Halt(other)
		}
		return branch(c, chosen)
	}}
}

// unwritten is the branch that a tree takes where BehaviorTree.CPP would throw. It always faults.
func unwritten(s *settings) *engine.Leaf {
	var fault error = engine.Misuse(fmt.Sprintf("the entry %q is read before anything has written it", syntax.Plain(s.take("entry").Const)))
	return &engine.Leaf{Parent: func(engine.Children) engine.Status { panic(fault) }}
}
