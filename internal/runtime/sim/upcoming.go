package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/vm/kernel"
)

// smallComponent is the largest size that is prefetched. A tick may use little of a larger one.
const smallComponent = 64

// lookAhead tells the block what to prefetch while it ticks a job: the memory of the
// one that this worker is likely to take next. What would be read in the most scattered
// order comes first, since a shallow tree leaves no time for all of it.
func (w *worker) lookAhead(j *job) {
	w.Upcoming.Reset()
	s := w.system
	next := j.number + len(s.crew.workers)
	if next >= len(s.frame.jobs) {
		return
	}
	ahead := &s.frame.jobs[next]
	if w.manyAreDue(j) {
		// Actions get shorter lists than the conditions before them.
		w.eachStretch(ahead, s.actionsWrite, w.Upcoming.Add)
		w.eachStretch(ahead, func(c *bind.Column) bool { return !c.IsWritten() }, w.Upcoming.Add)
	}
	w.eachStretch(ahead, func(c *bind.Column) bool { return c == s.registry.Columns.State }, w.Upcoming.Add)
}

// warmUp takes the place of lookAhead in pure Go, which cannot prefetch. It reads in order
// what a large world's actions would read scattered. That takes time, so it has a limit.
func (w *worker) warmUp(j *job) {
	if len(w.system.frame.jobs) == 1 || !w.manyAreDue(j) {
		return
	}
	left := uintptr(w.sieve.Due) * smallComponent
	w.eachStretch(j, w.system.actionsWrite, func(start unsafe.Pointer, size uintptr) {
		size = min(size, left)
		kernel.Touch(start, size)
		left -= size
	})
}

// manyAreDue is false where most agents sleep or wait for their turn, and most
// components are therefore not read.
func (w *worker) manyAreDue(scanned *job) bool {
	return w.sieve.Due >= (scanned.end-scanned.first)*vm.PageRows/4
}

func (s *System) actionsWrite(c *bind.Column) bool {
	return c.IsWritten() && c != s.registry.Columns.State
}

// eachStretch visits a job's part of some columns, in the tables that fill one of its pages.
func (w *worker) eachStretch(j *job, wanted func(*bind.Column) bool, visit func(start unsafe.Pointer, size uintptr)) {
	s := w.system
	for pages := s.frame.pages[j.first:j.end]; len(pages) > 0; {
		first, rows := pages[0], uintptr(0)
		for ; len(pages) > 0 && pages[0].table == first.table; pages = pages[1:] {
			rows += uintptr(pages[0].rows)
		}
		if rows < vm.PageRows {
			continue
		}
		for i, c := range s.registry.Columns.All {
			if base := s.frame.tables[first.table].Columns[i]; base != nil && c.Size > 0 && c.Size <= smallComponent && wanted(c) {
				visit(unsafe.Add(base, uintptr(first.first)*c.Size), rows*c.Size)
			}
		}
	}
}

func (w *worker) fetchAhead(j *job) {
	if kernel.HasAVX2 {
		w.lookAhead(j)
	} else {
		w.warmUp(j)
	}
}
