package sim

import (
	"slices"

	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Hooks that run while the world is locked, under a listener or in the game's
// query, leave their commands and shared writes waiting.

// Flush applies the waiting commands of all the registry's systems, and returns this one's faults.
func (s *System) Flush() error {
	if err := s.idle(); err != nil {
		return err
	}
	s.unshelve()
	s.registry.flush()
	return s.faultsAnd(s.conclude("the handler of a command"))
}

// flush repeats, since one system's command can end the actions of another's agent.
func (r *Registry) flush() {
	for r.waiting() {
		for _, s := range r.systems {
			if s.idle() == nil {
				s.applyCommands()
			}
		}
	}
}

// waiting reports whether a system has something that it could apply now.
func (r *Registry) waiting() bool {
	r.noticeReset()
	written := func(w vm.Write) bool { return w.By != 0 }
	busy := func(w *worker) bool { return len(w.commands) > 0 || slices.ContainsFunc(w.Writes, written) }
	return slices.ContainsFunc(r.systems, func(s *System) bool { return s.idle() == nil && slices.ContainsFunc(s.workers, busy) })
}

// flushForSave applies what is waiting, which a save cannot hold, and notes the
// agents and bodies that this makes.
func (s *System) flushForSave() {
	r := s.registry
	s.unshelve()
	if !r.waiting() {
		return
	}
	before := map[vm.Entity]bool{}
	s.eachEntity(func(e vm.Entity) { before[e] = true })
	r.flush()
	s.eachEntity(func(e vm.Entity) {
		if !before[e] {
			before[e], r.late = true, append(r.late, e)
		}
	})
}

// eachEntity calls fn for each state and each body, of any system.
func (s *System) eachEntity(fn func(vm.Entity)) {
	defer s.agents.Close()
	defer s.bodies.Close()
	for _, tables := range [...][]world.Table{s.openAgents(), s.openBodies()} {
		for i := range tables {
			for _, e := range tables[i].Entities {
				fn(e)
			}
		}
	}
}

// dropCommands forgets what is waiting, and the rest of what is being applied.
func (s *System) dropCommands() {
	s.outbox.order = s.outbox.order[:0]
	for _, w := range s.workers {
		w.commands = w.commands[:0]
		clear(w.Writes)
	}
}

// backlog is a copy of what is waiting.
type backlog struct {
	commandList
	writes []vm.Write
	late   []vm.Entity
}

func (s *System) copyWaiting(to *backlog) {
	to.reset()
	to.late = append(to.late[:0], s.registry.late...)
	to.writes = append(to.writes[:0], s.workers[0].Writes...)
	for _, w := range s.workers {
		to.addAll(&w.commandList)
		for i, write := range w.Writes {
			if write.By > to.writes[i].By {
				to.writes[i] = write
			}
		}
	}
}

// putWaiting follows dropCommands.
func (s *System) putWaiting(from *backlog) {
	w := s.workers[0]
	w.reset()
	w.addAll(&from.commandList)
	copy(w.Writes, from.writes)
	s.registry.late = append(s.registry.late[:0], from.late...)
}
