package foreign

import (
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// advance ticks children from position on while they give goesOn, and rewinds
// after the last. If yields, a child that finishes in its first tick ends the tick.
func advance(c vm.Children, position *uint32, goesOn value.Status, yields bool) value.Status {
	for last := uint32(c.Len() - 1); *position <= last; {
		fresh := !c.Running(int(*position))
		if status := c.Tick(int(*position)); status != goesOn {
			return status
		}
		if *position++; yields && fresh && *position <= last {
			return value.Running
		}
	}
	*position = 0
	return goesOn
}

func async(goesOn value.Status) func(*settings) *vm.Leaf {
	return func(*settings) *vm.Leaf {
		return &vm.Leaf{Memory: counters(1), Parent: func(c vm.Children) value.Status {
			return advance(c, counter(c), goesOn, true)
		}}
	}
}

// sequenceWithMemory keeps its place after a failure and after a halt.
func sequenceWithMemory(s *settings) *vm.Leaf {
	leaf := async(value.Success)(s)
	leaf.KeepMemory = true
	return leaf
}

// sequenceStar keeps its place after a failure only, and never yields.
func sequenceStar(*settings) *vm.Leaf {
	return &vm.Leaf{Memory: counters(2), KeepMemory: true, Parent: func(c vm.Children) value.Status {
		position, nextStart := counterPair(c)
		if c.Starting() {
			*position, *nextStart = *nextStart, 0
		}
		status := advance(c, position, value.Success, false)
		if status == value.Failure {
			*nextStart = *position
		}
		return status
	}}
}
