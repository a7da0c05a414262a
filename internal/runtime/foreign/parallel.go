package foreign

import (
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// threshold returns a number of children, of which -1 is all and -2 all but one.
func threshold(c vm.Children, setting number) int64 {
	n := setting.of(c)
	if n < 0 {
		return max(0, int64(c.Len())+1+n)
	}
	return n
}

// tally ticks child i unless it has finished, and counts its result. Every child
// is ticked at the start, so later on one that is not running has finished.
func tally(c vm.Children, i int, starting bool) (successes, failures int64) {
	succeeded, failed := counterPair(c)
	if starting || c.Running(i) {
		switch c.Tick(i) {
		case value.Success:
			*succeeded++
		case value.Failure:
			*failed++
		}
	}
	return int64(*succeeded), int64(*failed)
}

// parallel differs from the native node in taking thresholds of 0 and below.
func parallel(s *settings) *vm.Leaf {
	succeed, fail := s.number("success_count", -1), s.number("failure_count", 1)
	return &vm.Leaf{Concurrent: true, Memory: counters(2), Parent: func(c vm.Children) value.Status {
		needed, fatal, starting := threshold(c, succeed), threshold(c, fail), c.Starting()
		for i := range c.Len() {
			switch successes, failures := tally(c, i, starting); {
			case successes >= needed:
				return value.Success
			case failures == fatal || int64(c.Len())-failures < needed:
				return value.Failure
			}
		}
		return value.Running
	}}
}

// recountingParallel is the Parallel of format 3. Each tick counts the results
// anew from the left, so a child is ticked before those right of it count.
func recountingParallel(s *settings) *vm.Leaf {
	succeed, fail := s.number("success_count", -1), s.number("failure_count", 1)
	children := min(max(s.number("children", required).constant, 0), blob.MaxNodes)
	words := uint32(children+31) / 32
	return &vm.Leaf{Concurrent: true, Memory: counters(words), Parent: func(c vm.Children) value.Status {
		needed, fatal, starting := threshold(c, succeed), threshold(c, fail), c.Starting()
		succeeded := unsafe.Slice(counter(c), words)
		var successes, failures int64
		for i := range min(c.Len(), int(children)) {
			word, bit := &succeeded[i/32], uint32(1)<<(i%32)
			if starting || c.Running(i) {
				status := c.Tick(i)
				if status == value.Running {
					continue
				} else if status == value.Success {
					*word |= bit
				}
			}
			if *word&bit != 0 {
				if successes++; successes == needed {
					return value.Success
				}
			} else if failures++; failures == fatal || failures > int64(c.Len())-needed {
				return value.Failure
			}
		}
		return value.Running
	}}
}

// parallelAll lets every child finish before it decides.
func parallelAll(s *settings) *vm.Leaf {
	fail := s.number("max_failures", 1)
	return &vm.Leaf{Concurrent: true, Memory: counters(2), Parent: func(c vm.Children) value.Status {
		var successes, failures int64
		starting := c.Starting()
		for i := range c.Len() {
			successes, failures = tally(c, i, starting)
		}
		switch {
		case successes+failures < int64(c.Len()):
			return value.Running
		case failures >= threshold(c, fail):
			return value.Failure
		}
		return value.Success
	}}
}
