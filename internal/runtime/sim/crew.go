package sim

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// worker is what one goroutine needs to tick jobs.
type worker struct {
	vm.Block
	system *System
	sieve  vm.Sieve
	// writes is the worker's own table of pending writes.
	writes []vm.Write
	// probed says that the job has an agent that is traced.
	probed bool
	// special holds the job's rows whose time or turn needs care; see worker.attend.
	special []vm.Row
	// known is a tag that has been found to be of another system of this world.
	known uint16

	tally
	suspended   []suspended
	overwritten []value.Entity
	// standIns are the states of a page's bodies that have no tree.
	standIns [vm.PageRows]value.State
	// newcomers are the bodies whose agents have yet to be adopted.
	newcomers []page
}

// tally counts what a worker has met in a frame.
type tally struct{ records, ticked, asleep, paused, exits int }

// begin readies the worker for a frame, or for hooks between frames.
func (w *worker) begin(step int64, exclusive bool) {
	r, clock := w.system.registry, &w.system.Clock
	for _, c := range r.Columns.All[w.Mapped():] {
		w.AddColumn(c.Column)
	}
	if w.Step != step {
		w.Step, w.Shortfall = step, value.ShortfallOf(step)
	}
	w.Now, w.Frame, w.Exclusive = clock.Now, clock.Frame+1, exclusive
	w.writes = append(w.writes, make([]vm.Write, len(r.Variables.Shared)-len(w.writes))...)
	w.Writes.AtOnce, w.Writes.Watching, w.Writes.Pending = exclusive, false, w.writes
	w.tally, w.suspended, w.overwritten, w.newcomers = tally{}, w.suspended[:0], w.overwritten[:0], w.newcomers[:0]
}

// pointAt makes a table's row the block's first.
func (w *worker) pointAt(t *world.Table, row int) { w.Map(0, t.Columns, row, nil) }

// crew is a system's workers. The first is the goroutine that calls Update, and the others are its helpers.
type crew struct {
	workers []*worker
	helpers *helpers
	// task is called with each number below tasks, of which next is the first that nobody has taken.
	task    func(*worker, int)
	tasks   int
	next    atomic.Int64
	working sync.WaitGroup
	// focused holds the components of the entity whose hooks run between frames.
	focused []unsafe.Pointer
}

// helpers are goroutines. They refer to no system while they wait, so they keep none alive.
type helpers struct {
	calls []chan *worker
	alive sync.WaitGroup
}

func (c *crew) start(s *System, workers int, noSleep bool) {
	c.helpers = &helpers{}
	for i := range workers {
		w := &worker{system: s}
		w.Init(&s.Library)
		w.Worker, w.NoSleep, w.Commands.Channels, w.Writes.Changes = i, noSleep, &s.registry.Channels, &s.registry.Variables.Changes
		if c.workers = append(c.workers, w); i > 0 {
			c.helpers.calls = append(c.helpers.calls, make(chan *worker, 1))
			c.helpers.serve(c.helpers.calls[i-1])
		}
	}
	runtime.AddCleanup(s, (*helpers).dismiss, c.helpers)
}

func (h *helpers) serve(calls chan *worker) {
	h.alive.Go(func() {
		dismissed := false
		defer func() {
			// A leaf has called runtime.Goexit, as t.Fatal does.
			if !dismissed {
				h.serve(calls)
			}
		}()
		for w := range calls {
			w.help()
		}
		dismissed = true
	})
}

func (h *helpers) dismiss() {
	for _, calls := range h.calls {
		close(calls)
	}
	h.calls = nil
}

func (w *worker) help() {
	defer w.system.crew.working.Done()
	defer w.Abandon()
	w.work()
}

func (w *worker) work() {
	c := &w.system.crew
	for i := c.next.Add(1) - 1; i < int64(c.tasks); i = c.next.Add(1) - 1 {
		c.task(w, int(i))
	}
}

func (c *crew) main() *worker { return c.workers[0] }

func (c *crew) hasHelpers() bool { return len(c.helpers.calls) > 0 }

func (c *crew) stop() {
	c.helpers.dismiss()
	c.helpers.alive.Wait()
}

// share has all workers carry out some tasks, and waits for them.
func (c *crew) share(tasks int, task func(*worker, int)) {
	c.main().system.audits.endAll()
	c.task, c.tasks = task, tasks
	c.next.Store(0)
	needed := c.helpers.calls[:min(len(c.helpers.calls), max(tasks-1, 0))]
	c.working.Add(len(needed))
	defer c.working.Wait()
	for i, calls := range needed {
		calls <- c.workers[i+1]
	}
	c.main().work()
}

// reserve lets every worker take a job of that many rows.
func (c *crew) reserve(rows int) {
	for _, w := range c.workers {
		w.sieve = vm.NewSieve(rows)
		w.Reserve(rows)
	}
}

// poolWrites leaves the winners of all pending writes in one table, which the workers then share.
func (c *crew) poolWrites() {
	all := c.main().writes
	for _, w := range c.workers[1:] {
		for i, write := range w.writes {
			if write.By > all[i].By {
				all[i] = write
			}
		}
		clear(w.writes)
		w.Writes.Pending = all
	}
}

func (c *crew) applyWrites(variables *bind.Variables) {
	c.poolWrites()
	for i, write := range c.main().writes {
		if write.By != 0 {
			variables.Shared[i].Set(write.Value)
		}
	}
	clear(c.main().writes)
}

// focus lets the game's hooks run for one entity between frames, until unfocus.
func (c *crew) focus(e value.Entity) *worker {
	w := c.main()
	s := w.system
	w.begin(s.Clock.Step, true)
	c.focused = c.focused[:0]
	for _, column := range s.registry.Columns.All {
		c.focused = append(c.focused, column.Of(e))
	}
	w.Map(0, c.focused, 0, nil)
	s.world.Lock()
	s.registry.Busy = true
	return w
}

func (c *crew) unfocus() {
	s := c.main().system
	c.main().Trace, s.registry.Busy = nil, false
	s.registry.Columns.Thaw()
	s.world.Unlock()
	s.keepIfNeeded()
}
