package sim

import (
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/engine"
	"github.com/thicket/thicket/internal/runtime/engine/kernel"
	"github.com/thicket/thicket/internal/runtime/world"
)

// scanned is what a scan found in a job.
type scanned struct {
	// due is the number of rows in the sieve.
	due     int
	records int
	// mixed says that they have several trees.
	mixed bool
}

// scan lists the rows of a job that are due. It can be repeated until they tick.
func (w *worker) scan(j *job, p pass) scanned {
	s, sieve := w.system, &w.sieve
	states := statesOf(j.table)[j.start:j.end]
	raw, entities := engine.Recast[kernel.State](states), j.table.Entities[j.start:j.end]
	sieve.Gates, sieve.Due, sieve.Slots = s.gates(j.table), 0, 0
	admit := func(i int, entity engine.Entity) {
		state := &states[i]
		if w.admit(j, p, state, entity) {
			sieve.Add(i, &raw[i])
		}
		sieve.Slots += one(state.Slot != 0 && state.Owner == entity && state.System == s.tag)
	}
	w.chooseWarm(j)
	for start := 0; start < len(states); start += strip {
		end, before := min(start+strip, len(states)), sieve.Due
		if ownersMatch(entities[start:end], states[start:end]) {
			for i := sieve.Sift(raw[:end], start); i < end; i = sieve.Sift(raw[:end], i+1) {
				admit(i, states[i].Owner)
			}
		} else {
			for i := start; i < end; i++ {
				admit(i, entities[i])
			}
		}
		if sieve.Due-before >= strip/4 {
			for _, column := range w.warm {
				column.Prefetch(start, end)
			}
		}
	}
	return scanned{sieve.Due, sieve.Slots, sieve.Mixed()}
}

// strip is how many rows a scan takes at a time: few enough that their states
// stay in the L1 cache, and that prefetched columns arrive during the next strip.
const strip = 128

// warmBytes bounds what is prefetched for each row, since a tick may not use it.
const warmBytes = 128

// chooseWarm picks the columns that a scan prefetches where many rows are due.
// For scattered rows, prefetching costs more in page walks than it saves.
func (w *worker) chooseWarm(j *job) {
	r, budget := w.system.registry, uintptr(warmBytes)
	w.warm = w.warm[:0]
	for i, c := range r.Columns.All {
		if first := j.table.Columns[i]; first != nil && c != r.Columns.State && c.Size > 0 && c.Size <= min(budget, warmBytes/2) {
			w.warm, budget = append(w.warm, kernel.Column{Base: unsafe.Add(first, uintptr(j.start)*c.Size), Stride: c.Size}), budget-c.Size
		}
	}
}

// ownersMatch reports whether each state belongs to the entity that has it.
func ownersMatch(entities []engine.Entity, states []engine.State) bool {
	var differ uint64
	for i, entity := range entities[:len(states)] {
		differ |= states[i].Owner.Bits() ^ entity.Bits()
	}
	return differ == 0
}

func (s *System) gates(t *world.Table) kernel.Gates {
	gates := kernel.Gates{Awake: kernel.Shut, Asleep: kernel.Shut, Beat: engine.Beat(s.clock.now), Phases: &s.due}
	if !t.Excluded {
		if gates.Awake = kernel.Gate(s.tag, 0); !s.stirred {
			gates.Asleep = kernel.Gate(s.tag, uint8(engine.Asleep))
		}
	}
	return gates
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

// admit deals with a row that is not plainly due, and reports whether it is.
func (w *worker) admit(j *job, p pass, state *engine.State, entity engine.Entity) bool {
	s := w.system
	if state.System != s.tag {
		return false
	}
	a := agent{s.versionAt(state.Tree), s, state}
	switch {
	case a.version == nil:
		w.loseTree(state, entity)
		return false
	case p == contested && !a.Contested:
		return false
	case state.Owner != entity && j.table.Excluded:
		return false
	case state.Owner != entity, state.Flags&engine.Outdated != 0 && state.Node == engine.Nowhere:
		if p != alone && (a.Pool.RecordSize() > 0 || a.retired()) {
			j.waiting = true
			return false
		}
		a = a.settle(entity)
	}
	if a.retired() && !a.seen.Load() {
		a.seen.Store(true)
	}
	if state.Flags&engine.Asleep != 0 && (a.stirred || j.table.Excluded || state.Due(engine.Beat(s.clock.now))) {
		a.wake()
	}
	return state.Flags&(engine.Paused|engine.Stopped|engine.Asleep) == 0 && !j.table.Excluded &&
		(state.Period == 0 || state.Phase == s.due[state.Period])
}

func (w *worker) loseTree(state *engine.State, entity engine.Entity) {
	if *state = (engine.State{}); w.stray.ID == 0 {
		w.stray = entity
	}
}
