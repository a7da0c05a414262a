package foreign

import (
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// repeater counts failures too, within one tick, and gives its child's last result.
func repeater(s *settings) *vm.Leaf {
	limit := s.number("maxLoop", -1)
	return &vm.Leaf{Memory: counters(1), Parent: func(c vm.Children) value.Status {
		status := value.Success
		for runs, n := counter(c), limit.of(c); n < 0 || int64(*runs) < n; *runs++ {
			if status = c.Tick(0); status == value.Running {
				break
			}
		}
		return status
	}}
}

// maxTime ticks its child even when it is late, and then fails whatever that gave.
func maxTime(s *settings) *vm.Leaf {
	limit := s.number("maxTime", required)
	return &vm.Leaf{Timed: true, Parent: func(c vm.Children) value.Status {
		late := c.Elapsed().Milliseconds() > limit.of(c)
		if status := c.Tick(0); !late {
			return status
		}
		return value.Failure
	}}
}
