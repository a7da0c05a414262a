package host

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/engine"
	"github.com/thicket/thicket/internal/engine/kernel"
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
	states := s.states(j.table)[j.start:j.end]
	entities, query := w.entities[:len(states)], j.table.at(j.start)
	raw, ids := engine.Recast[kernel.State](states), engine.Recast[uint64](entities)
	sieve.Gates, sieve.Due, sieve.Slots = s.gates(j.table), 0, 0
	w.chooseWarm(&query)
	for start := 0; start < len(states); start += strip {
		end := min(start+strip, len(states))
		if listEntities(&query, entities[start:end]); end < len(states) {
			query.Next()
		}
		before := sieve.Due
		for i := sieve.Sift(raw[:end], ids, start); i < end; i = sieve.Sift(raw[:end], ids, i+1) {
			state, entity := &states[i], own(entities[i])
			if w.admit(j, p, state, entity) {
				sieve.Add(i, &raw[i])
			}
			sieve.Slots += one(state.Slot != 0 && state.Owner == entity && state.System == s.tag)
		}
		if sieve.Due-before >= strip/4 {
			for _, column := range w.warm {
				column.Prefetch(start, end)
			}
		}
	}
	return scanned{sieve.Due, sieve.Slots, sieve.Mixed()}
}

// strip is how many rows a scan takes at a time: few enough that the memory it
// asks for arrives while it reads the next entities.
const strip = 64

// warmBytes bounds what is prefetched for each row, since a tick may not use it.
const warmBytes = 128

// chooseWarm picks the columns that a scan prefetches where many rows are due.
// For scattered rows, prefetching costs more in page walks than it saves.
func (w *worker) chooseWarm(query *ecs.Query) {
	r, budget := w.system.registry, uintptr(warmBytes)
	w.warm = w.warm[:0]
	for _, c := range r.columns {
		if first := query.Get(c.id); first != nil && c != r.state && c.size > 0 && c.size <= min(budget, warmBytes/2) {
			w.warm, budget = append(w.warm, kernel.Column{Base: first, Stride: c.size}), budget-c.size
		}
	}
}

// listEntities reads the entities from the query's row on, all in one table.
//
//go:noinline
func listEntities(query *ecs.Query, entities []ecs.Entity) {
	for ; len(entities) > 4; entities = entities[4:] {
		entities[0] = query.Entity()
		query.Next()
		entities[1] = query.Entity()
		query.Next()
		entities[2] = query.Entity()
		query.Next()
		entities[3] = query.Entity()
		query.Next()
	}
	last := len(entities) - 1
	for i := range entities[:last] {
		entities[i] = query.Entity()
		query.Next()
	}
	entities[last] = query.Entity()
}

func (s *System) gates(t *table) kernel.Gates {
	gates := kernel.Gates{Awake: kernel.Shut, Asleep: kernel.Shut, Beat: engine.Beat(s.clock.now), Phases: &s.due}
	if !t.excluded {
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
	case state.Owner != entity && j.table.excluded:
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
	if state.Flags&engine.Asleep != 0 && (a.stirred || j.table.excluded || state.Due(engine.Beat(s.clock.now))) {
		a.wake()
	}
	return state.Flags&(engine.Paused|engine.Stopped|engine.Asleep) == 0 && !j.table.excluded &&
		(state.Period == 0 || state.Phase == s.due[state.Period])
}

func (w *worker) loseTree(state *engine.State, entity engine.Entity) {
	if *state = (engine.State{}); w.stray.ID == 0 {
		w.stray = entity
	}
}
