package foreign

import (
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// loop is Repeat or RetryUntilSuccessful. It restarts at once a child that had
// been running, and any other in the next tick. Format 3 never waits. Only the
// retry of format 4 reads its count again after its child.
func loop(count string, goesOn value.Status) func(*settings) *vm.Leaf {
	return func(s *settings) *vm.Leaf {
		limit, sameTick := s.number(count, required), s.flag("same_tick")
		rereads := goesOn == value.Failure && !sameTick
		return &vm.Leaf{Memory: counters(1), Parent: func(c vm.Children) value.Status {
			runs, n := counter(c), limit.of(c)
			for yield := false; n == -1 || int64(*runs) < n; *runs++ {
				if yield {
					return value.Running
				}
				yield = !sameTick && !c.Running(0)
				if status := c.Tick(0); status != goesOn {
					return status
				}
				if rereads {
					n = limit.of(c)
				}
			}
			return goesOn
		}}
	}
}
