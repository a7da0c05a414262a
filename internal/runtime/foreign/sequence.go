package foreign

import "github.com/thicket/thicket/internal/runtime/engine"

// advance ticks children from position on while they give goesOn, and rewinds
// after the last. If yields, a child that finishes in its first tick ends the tick.
func advance(c engine.Children, position *uint32, goesOn engine.Status, yields bool) engine.Status {
	for last := uint32(c.Len() - 1); *position <= last; {
		fresh := !c.Running(int(*position))
		if status := c.Tick(int(*position)); status != goesOn {
			return status
		}
		if *position++; yields && fresh && *position <= last {
			return engine.Running
		}
	}
	*position = 0
	return goesOn
}

func async(goesOn engine.Status) func(*settings) *engine.Leaf {
	return func(*settings) *engine.Leaf {
		return &engine.Leaf{Memory: counters(1), Parent: func(c engine.Children) engine.Status {
			return advance(c, counter(c), goesOn, true)
		}}
	}
}

// sequenceWithMemory keeps its place after a failure and after a halt.
func sequenceWithMemory(s *settings) *engine.Leaf {
	leaf := async(engine.Success)(s)
	leaf.KeepMemory = true
	return leaf
}

// sequenceStar keeps its place after a failure only, and never yields.
func sequenceStar(*settings) *engine.Leaf {
	return &engine.Leaf{Memory: counters(2), KeepMemory: true, Parent: func(c engine.Children) engine.Status {
		position, nextStart := counterPair(c)
		if c.Starting() {
			*position, *nextStart = *nextStart, 0
		}
		status := advance(c, position, engine.Success, false)
		if status == engine.Failure {
			*nextStart = *position
		}
		return status
	}}
}
