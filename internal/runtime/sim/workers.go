package sim

import (
	"sync"
	"sync/atomic"

	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
	"github.com/thicket/thicket/internal/runtime/world"
)

// job is a block's worth of a table's rows.
type job struct {
	table      *world.Table
	start, end int
	// waiting says that the job has newcomers whose records must be allocated,
	// which only one goroutine may do; contested, that it has rows that compete
	// for permits and were therefore left for later.
	waiting, contested bool
}

// pass says which of a job's rows a worker may tick.
type pass uint8

const (
	// alone is the only pass when one goroutine does all the work.
	alone pass = iota
	first
	// admitted repeats the first pass for the jobs that were waiting.
	admitted
	contested
)

type worker struct {
	engine.Block
	system *System
	sieve  kernel.Sieve
	warm   []kernel.Column
	// sorted groups the due rows of a job by tree.
	sorted  []engine.Row
	counts  []int32
	present []*version
	// records counts the pooled records that the scan has met in this frame.
	records int
	// stray is the first entity whose tree has been released.
	stray      engine.Entity
	hookFaults []*Fault

	commands []command
	queues   []queue
}

func newWorker(s *System, index int, noSleep bool) *worker {
	w := &worker{
		system: s, sorted: make([]engine.Row, s.blockSize+kernel.Pad),
		sieve: kernel.NewSieve(s.blockSize), warm: make([]kernel.Column, 0, warmBytes),
	}
	w.Worker, w.Host, w.Insomnia = index, w, noSleep
	w.Writes = make([]engine.Write, len(s.registry.Variables.Shared))
	return w
}

func (s *System) plan(tables []world.Table) {
	s.jobs = s.jobs[:0]
	for i := range tables {
		for t, start := &tables[i], 0; start < len(t.Entities); start += s.blockSize {
			s.jobs = append(s.jobs, job{table: t, start: start, end: min(start+s.blockSize, len(t.Entities))})
		}
	}
}

// runJobs ticks the frame and returns the number of records that it met.
func (s *System) runJobs() (records int) {
	main := s.workers[0]
	if len(s.crew.signals) == 0 || len(s.jobs) < 2 {
		for i := range s.jobs {
			main.run(&s.jobs[i], alone)
		}
	} else {
		s.crew.run(main, first)
		waiting := false
		for i := range s.jobs {
			if j := &s.jobs[i]; j.waiting {
				main.scan(j, alone)
				waiting = true
			}
		}
		if waiting {
			s.crew.run(main, admitted)
		}
		for i := range s.jobs {
			if j := &s.jobs[i]; j.contested {
				main.run(j, contested)
			}
		}
	}
	for _, w := range s.workers {
		records, w.records = records+w.records, 0
	}
	return records
}

// crew is the goroutines that work beside the one that calls Update.
type crew struct {
	signals []chan pass
	next    atomic.Int64
	working sync.WaitGroup
	alive   sync.WaitGroup
}

func (c *crew) start(workers []*worker) {
	for _, w := range workers[1:] {
		signal := make(chan pass, 1)
		c.signals = append(c.signals, signal)
		c.serve(w, signal)
	}
}

func (c *crew) serve(w *worker, signal chan pass) {
	c.alive.Go(func() {
		closed := false
		defer func() {
			// A leaf has called runtime.Goexit, as t.Fatal does.
			if !closed {
				clear(w.counts)
				c.serve(w, signal)
			}
		}()
		for p := range signal {
			c.help(w, p)
		}
		closed = true
	})
}

func (c *crew) help(w *worker, p pass) {
	defer c.working.Done()
	c.work(w, p)
}

func (c *crew) run(main *worker, p pass) {
	c.next.Store(0)
	helpers := c.signals[:min(len(c.signals), len(main.system.jobs)-1)]
	c.working.Add(len(helpers))
	defer c.working.Wait()
	for _, signal := range helpers {
		signal <- p
	}
	c.work(main, p)
}

func (c *crew) work(w *worker, p pass) {
	jobs := w.system.jobs
	for i := c.next.Add(1) - 1; i < int64(len(jobs)); i = c.next.Add(1) - 1 {
		if j := &jobs[i]; p == first || j.waiting {
			w.run(j, p)
		}
	}
}

func (c *crew) stop() {
	for _, signal := range c.signals {
		close(signal)
	}
	c.signals = nil
	c.alive.Wait()
}
