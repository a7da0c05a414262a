package sim

import (
	"cmp"
	"slices"

	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// frame is the work of one tick.
type frame struct {
	tables []world.Table
	pages  []page
	jobs   []job
	// suspended holds the agents that wait for their turn at something shared.
	suspended []suspended
	// room is the most rows that a job may have so far.
	room  int
	gates vm.Gates
	// due holds the phase of each period, once rates are in use.
	due [256]uint8
}

// page is consecutive rows of a table, at most vm.PageRows of them.
type page struct {
	table, first, rows int32
}

// job is a block's worth of pages, from any number of tables.
type job struct {
	// number is its place among the frame's jobs, and first and end are those of its pages.
	number, first, end int
	// waiting says that the job has newcomers whose records must be allocated,
	// which only one goroutine may do.
	waiting bool
}

type suspended struct {
	vm.Suspension
	// page is an index into frame.pages.
	page int
	// worker goes on with the tick, so that the agent's commands stay in order.
	worker *worker
}

// tick ticks every agent that is due.
func (s *System) tick() {
	tables := s.openAgents()
	defer s.agents.Close()
	if s.inOrder && s.permitsHeld() {
		// Others may take the permits of vanished agents in this very frame.
		s.sweep(tables)
	}
	s.library.Settle()
	s.prepareFrame()
	s.makeRoom(s.frame.plan(tables, s.blockRows()))

	s.registry.Columns.Freeze(tables)
	s.registry.Busy = true
	defer s.endTick()
	s.runJobs()
	records := 0
	for _, w := range s.workers {
		records += w.records
		w.ReturnPermits()
		w.Exclusive = true
	}
	if s.needsCare && records != s.recordsUsed() {
		s.sweep(tables)
	}
	s.resume()
}

// endTick also runs when a leaf ends the goroutine.
func (s *System) endTick() {
	s.debug.probes.land()
	s.workers[0].Abandon()
	s.registry.Busy = false
	s.registry.Columns.Thaw()
}

func (s *System) prepareFrame() {
	f := &s.frame
	f.gates = vm.Gates{
		Awake: vm.Gate(s.tag, 0), Asleep: vm.Gate(s.tag, vm.Asleep), Beat: vm.Beat(s.clock.now), Phases: &f.due,
	}
	if s.needsCare && s.stir() {
		f.gates.Asleep = vm.Shut
	}
	for period := 2; s.rated && period < len(f.due); period++ {
		f.due[period] = uint8((s.clock.frame + 1) % uint64(period))
	}
	for _, w := range s.workers {
		w.Now, w.Step, w.Exclusive = s.clock.now, s.clock.step, s.inOrder
		w.records, w.suspended = 0, w.suspended[:0]
	}
	s.debug.probes.aim(s)
}

// stir marks the trees whose sleepers must wake, and reports whether there are any.
func (s *System) stir() (some bool) {
	for v := range s.eachVersion {
		changes := uint64(0)
		for _, shared := range v.watched {
			changes += shared.Version
		}
		v.stirred = changes != v.changes || s.clock.step > vm.MaxSleep
		v.changes = changes
		some = some || v.stirred
	}
	if some {
		for v := range s.eachVersion {
			v.stirred = v.stirred || v.Calls()
		}
	}
	return some
}

// blockRows returns how many rows a job may have. Unless the game has chosen, that
// balances long lists against the size of the L2 cache. Thousands of trees do not
// fit there anyway, so each should be read for as many agents as it can.
func (s *System) blockRows() int {
	if s.blockSize > 0 {
		return s.blockSize
	}
	return min(max(8192, 16*len(s.trees)/len(s.workers)), vm.MaxRows)
}

// plan cuts the tables into pages, and fills jobs with them. It returns the most
// rows that a job can have.
func (f *frame) plan(tables []world.Table, blockSize int) int {
	f.tables, f.jobs = tables, f.jobs[:0]
	pages, start, room := f.pages[:0], 0, blockSize
	for i := range tables {
		for first, left := 0, len(tables[i].Entities); left > 0; {
			rows := min(left, vm.PageRows, room)
			pages = append(pages, page{table: int32(i), first: int32(first), rows: int32(rows)})
			first, left, room = first+rows, left-rows, room-rows
			if room == 0 || len(pages)-start == vm.MaxPages {
				f.jobs = append(f.jobs, job{number: len(f.jobs), first: start, end: len(pages)})
				start, room = len(pages), blockSize
			}
		}
	}
	if start < len(pages) {
		f.jobs = append(f.jobs, job{number: len(f.jobs), first: start, end: len(pages)})
	}
	f.pages = pages
	if start > 0 {
		return blockSize
	}
	return blockSize - room
}

// makeRoom lets every worker take a job of that many rows. A small world thus
// does not pay for the lists of a large one.
func (s *System) makeRoom(rows int) {
	if rows <= s.frame.room {
		return
	}
	s.frame.room = min(2*rows, s.blockRows())
	for _, w := range s.workers {
		w.sieve = vm.NewSieve(s.frame.room)
		w.Reserve(s.frame.room)
	}
}

// runJobs takes every agent through its tick, or up to where it is suspended.
func (s *System) runJobs() {
	main, jobs := s.workers[0], s.frame.jobs
	if !s.helpers.available() || len(jobs) < 2 {
		for i := range jobs {
			main.run(&jobs[i], alone)
		}
		return
	}
	s.helpers.run(main, len(jobs), (*worker).runFirst)
	waiting := false
	for i := range jobs {
		if jobs[i].waiting {
			main.scan(&jobs[i], alone)
			waiting = true
		}
	}
	if waiting {
		s.helpers.run(main, len(jobs), (*worker).runAdmitted)
	}
}

func (w *worker) runFirst(i int) { w.run(&w.system.frame.jobs[i], first) }

func (w *worker) runAdmitted(i int) {
	if j := &w.system.frame.jobs[i]; j.waiting {
		w.run(j, admitted)
	}
}

// resume finishes the suspended ticks one by one, in the order of the ECS's queries.
// That depends on nothing that the engine chooses.
func (s *System) resume() {
	all := s.frame.suspended[:0]
	for _, w := range s.workers {
		all = append(all, w.suspended...)
	}
	if len(all) == 0 {
		return
	}
	slices.SortFunc(all, func(a, b suspended) int {
		return cmp.Or(cmp.Compare(a.page, b.page), cmp.Compare(a.Row.Offset(), b.Row.Offset()))
	})
	for i := range all {
		a := &all[i]
		pg := s.frame.pages[a.page]
		a.worker.pointAt(&s.frame.tables[pg.table], int(pg.first)+int(a.Row.Offset()))
		a.worker.Resume(a.Suspension)
	}
	s.frame.suspended = all
}
