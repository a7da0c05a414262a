package foreign

import "github.com/thicket/thicket/internal/runtime/engine"

// repeater counts failures too, within one tick, and gives its child's last result.
func repeater(s *settings) *engine.Leaf {
	limit := s.number("maxLoop", -1)
	return &engine.Leaf{Memory: counters(1), Parent: func(c engine.Children) engine.Status {
		status := engine.Success
		for runs, n := counter(c), limit.of(c); n < 0 || int64(*runs) < n; *runs++ {
			if status = c.Tick(0); status == engine.Running {
				break
			}
		}
		return status
	}}
}

// maxTime ticks its child even when it is late, and then fails whatever that gave.
func maxTime(s *settings) *engine.Leaf {
	limit := s.number("maxTime", required)
	return &engine.Leaf{Timed: true, Parent: func(c engine.Children) engine.Status {
		late := c.Elapsed().Milliseconds() > limit.of(c)
		if status := c.Tick(0); !late {
			return status
		}
		return engine.Failure
	}}
}
