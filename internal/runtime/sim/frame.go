package sim

import (
	"cmp"
	"slices"

	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// frame is the work of one tick, or of one update of the bodies.
type frame struct {
	tables []world.Table
	pages  []page
	jobs   []job
	// blockSize is the most rows of a job if the game has chosen, and room the most that workers can take so far.
	blockSize, room int
	// suspended holds the agents that wait for their turn at something shared.
	suspended []suspended

	gates vm.Gates
	// due holds the phase that is due for each of periods, which are those in use.
	due     [256]uint8
	periods []uint8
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

func (f *frame) usePeriod(period uint8) {
	if period != 0 && !slices.Contains(f.periods, period) {
		f.periods = append(f.periods, period)
	}
}

// tick ticks every agent that is due.
func (s *System) tick() {
	tables := s.OpenAgents()
	defer s.CloseAgents()
	if s.inOrder && s.Permits() > 0 {
		// Others may take the permits of vanished agents in this very frame.
		s.Census.check(tables)
	}
	s.Library.Settle()
	s.prepareFrame()
	if rows := s.frame.plan(tables, s.blockRows()); rows > s.frame.room {
		// A small world does not pay for the lists of a large one.
		s.frame.room = min(2*rows, s.blockRows())
		s.crew.reserve(s.frame.room)
	}
	s.beginLeaves(tables)
	defer s.endLeaves()

	s.runJobs()
	records := 0
	for _, w := range s.crew.workers {
		records += w.records
		s.stats.Ticked, s.stats.Asleep, s.stats.Paused = s.stats.Ticked+w.ticked, s.stats.Asleep+w.asleep, s.stats.Paused+w.paused
		s.Census.overwritten = append(s.Census.overwritten, w.overwritten...)
		w.ReturnPermits()
		w.Exclusive = true
	}
	if records != s.Census.records {
		s.Census.sweep(tables)
	}
	s.resume()
	s.Bodies.noteSeen(tables)
}

// beginLeaves comes before the game's code runs for the rows of some tables.
func (s *System) beginLeaves(tables []world.Table) {
	s.registry.Columns.BeginFrame(tables, !s.inOrder)
	s.registry.Busy = true
}

// endLeaves also runs when a leaf ends the goroutine.
func (s *System) endLeaves() {
	s.probes.unflag()
	s.crew.main().Abandon()
	s.registry.Busy = false
	s.registry.Columns.Thaw()
	if !s.inOrder {
		s.crew.applyWrites(&s.registry.Variables)
	}
}

func (s *System) prepareFrame() {
	f, clock := &s.frame, &s.Clock
	f.gates = vm.Gates{Awake: vm.Gate(s.tag, 0), Asleep: vm.Gate(s.tag, value.Asleep), Beat: value.Beat(clock.Now), Phases: &f.due}
	if s.Stir(clock.Step > value.MaxSleep) {
		f.gates.Asleep = vm.Shut
	}
	for _, period := range f.periods {
		f.due[period] = uint8((clock.Frame + 1) % uint64(period))
	}
	for _, w := range s.crew.workers {
		w.begin(clock.Step, s.inOrder)
		w.Writes.Watching = s.inOrder && s.Watching()
	}
	s.probes.flag(s)
}

// blockRows returns how many rows a job may have. Unless the game has chosen, that
// balances long lists against the size of the L2 cache. Thousands of trees do not
// fit there anyway, so each should be read for as many agents as it can.
func (s *System) blockRows() int {
	if s.frame.blockSize > 0 {
		return s.frame.blockSize
	}
	return min(max(8192, 16*s.Len()/len(s.crew.workers)), vm.MaxRows)
}

// runJobs takes every agent through its tick, or up to where it is suspended.
func (s *System) runJobs() {
	main, jobs := s.crew.main(), s.frame.jobs
	if !s.crew.hasHelpers() || len(jobs) < 2 {
		for i := range jobs {
			main.run(&jobs[i], alone)
		}
		return
	}
	s.crew.share(len(jobs), (*worker).runFirst)
	waiting := false
	for i := range jobs {
		if jobs[i].waiting {
			main.show(&jobs[i])
			main.scan(&jobs[i], alone, 0)
			waiting = true
		}
	}
	if waiting {
		s.crew.share(len(jobs), (*worker).runAdmitted)
	}
}

// resume finishes the suspended ticks one by one, in the order of the ECS's queries.
// That depends on nothing that the system chooses.
func (s *System) resume() {
	all := s.frame.suspended[:0]
	for _, w := range s.crew.workers {
		all = append(all, w.suspended...)
		clear(w.suspended)
	}
	if len(all) == 0 {
		return
	}
	slices.SortFunc(all, func(a, b suspended) int {
		return cmp.Or(cmp.Compare(a.page, b.page), cmp.Compare(a.Row.Offset(), b.Row.Offset()))
	})
	s.crew.poolWrites()
	for i := range all {
		a := &all[i]
		pg := s.frame.pages[a.page]
		a.worker.pointAt(&s.frame.tables[pg.table], int(pg.first)+int(a.Row.Offset()))
		a.worker.Resume(a.Suspension)
	}
	// What is left in the lists would keep a replaced tree alive, with all its records.
	clear(all)
	s.frame.suspended = all
}
