package sim

import (
	"sync"
	"sync/atomic"

	"github.com/thicket/thicket/internal/runtime/vm"
)

// worker is what one goroutine needs to tick jobs.
type worker struct {
	vm.Block
	system *System
	sieve  vm.Sieve
	// probed says that the job has an agent that is traced.
	probed bool
	// records counts the pooled records that the scan has met in this frame.
	records   int
	suspended []suspended
	// stray is the first entity whose tree has been released.
	stray      vm.Entity
	hookFaults []*Fault

	commandList

	// standIns are the states of a page's bodies that have no tree.
	standIns [vm.PageRows]vm.State
	// newcomers are the bodies whose agents have yet to be adopted.
	newcomers []page
}

func newWorker(s *System, index int, noSleep bool) *worker {
	w := &worker{system: s}
	w.Init()
	w.Worker, w.Host, w.NoSleep = index, w, noSleep
	w.Writes = make([]vm.Write, len(s.registry.Variables.Shared))
	return w
}

// helpers are the goroutines that work beside the one that calls Update.
type helpers struct {
	signals []chan struct{}
	// task is called with each number below tasks, of which next is the first
	// that nobody has taken.
	task    func(*worker, int)
	tasks   int
	next    atomic.Int64
	working sync.WaitGroup
	alive   sync.WaitGroup
}

func (h *helpers) start(workers []*worker) {
	for _, w := range workers[1:] {
		signal := make(chan struct{}, 1)
		h.signals = append(h.signals, signal)
		h.serve(w, signal)
	}
}

func (h *helpers) available() bool { return len(h.signals) > 0 }

func (h *helpers) serve(w *worker, signal chan struct{}) {
	h.alive.Go(func() {
		closed := false
		defer func() {
			// A leaf has called runtime.Goexit, as t.Fatal does.
			if !closed {
				w.Abandon()
				h.serve(w, signal)
			}
		}()
		for range signal {
			h.help(w)
		}
		closed = true
	})
}

func (h *helpers) help(w *worker) {
	defer h.working.Done()
	h.work(w)
}

// run shares out some tasks among the helpers and main, and waits for them.
func (h *helpers) run(main *worker, tasks int, task func(*worker, int)) {
	main.system.endAudits()
	h.task, h.tasks = task, tasks
	h.next.Store(0)
	needed := h.signals[:min(len(h.signals), max(tasks-1, 0))]
	h.working.Add(len(needed))
	defer h.working.Wait()
	for _, signal := range needed {
		signal <- struct{}{}
	}
	h.work(main)
}

func (h *helpers) work(w *worker) {
	for i := h.next.Add(1) - 1; i < int64(h.tasks); i = h.next.Add(1) - 1 {
		h.task(w, int(i))
	}
}

func (h *helpers) stop() {
	for _, signal := range h.signals {
		close(signal)
	}
	h.signals = nil
	h.alive.Wait()
}
