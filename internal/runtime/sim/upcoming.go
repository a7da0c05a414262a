package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
	"github.com/thicket/thicket/internal/runtime/world"
)

// smallComponent is the largest size that is prefetched. A tick may use little of a larger one.
const smallComponent = 64

// lookAhead tells the engine what to prefetch while it ticks a job: the memory of the
// one that this worker is likely to take next. What would be read in the most scattered
// order comes first, since a shallow tree leaves no time for all of it.
func (w *worker) lookAhead(j *job) {
	w.Upcoming.Reset()
	s := w.system
	next := j.number + len(s.workers)
	if next >= len(s.frame.jobs) {
		return
	}
	pages := s.frame.pages[s.frame.jobs[next].first:s.frame.jobs[next].end]
	states := s.registry.Columns.State
	// Where most agents sleep or wait for their turn, most components are not read.
	if w.sieve.Due >= (j.end-j.first)*engine.PageRows/4 {
		// Actions get shorter lists than the conditions before them.
		w.expect(pages, func(c *bind.Column) bool { return c.IsWritten() && c != states })
		w.expect(pages, func(c *bind.Column) bool { return !c.IsWritten() })
	}
	w.expect(pages, func(c *bind.Column) bool { return c == states })
}

// expect adds some columns of the tables that fill one of the pages to the upcoming memory.
func (w *worker) expect(pages []page, wanted func(*bind.Column) bool) {
	s := w.system
	for len(pages) > 0 {
		first, rows := pages[0], uintptr(0)
		for ; len(pages) > 0 && pages[0].table == first.table; pages = pages[1:] {
			rows += uintptr(pages[0].rows)
		}
		if rows < engine.PageRows {
			continue
		}
		for i, c := range s.registry.Columns.All {
			if base := s.frame.tables[first.table].Columns[i]; base != nil && c.Size > 0 && c.Size <= smallComponent && wanted(c) {
				w.Upcoming.Add(unsafe.Add(base, uintptr(first.first)*c.Size), rows*c.Size)
			}
		}
	}
}

// pagesAhead is how long before its scan the first page of a table is prefetched.
const pagesAhead = 6

// fewPages is the size of a job up to which that costs more than it gains.
const fewPages = 64

// prefetchStart asks for the first rows that the scan of a table reads. The processor
// follows a column by itself, but cannot guess where the next table lies.
func prefetchStart(t *world.Table) {
	const firstRows = 16
	rows := uintptr(min(len(t.Entities), firstRows))
	kernel.Prefetch(unsafe.Pointer(&t.Entities[0]), rows*unsafe.Sizeof(engine.Entity{}))
	kernel.Prefetch(unsafe.Pointer(&statesOf(t)[0]), rows*unsafe.Sizeof(engine.State{}))
}
