package sim

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Dispatcher applies the writes to shared variables and the commands that a system's workers have queued.
type Dispatcher struct {
	system   *System
	outbox   command.Outbox
	applying bool
}

// Apply applies what is waiting, and then the commands of the end hooks that this sets off.
func (d *Dispatcher) Apply() {
	s := d.system
	s.registry.noticeReset()
	if d.waiting() {
		d.drain()
	}
	s.keepIfNeeded()
}

func (d *Dispatcher) drain() {
	d.applying = true
	defer func() { d.applying = false }()
	workers := d.system.crew.workers
	for d.waiting() {
		for _, w := range workers {
			d.outbox.Take(&w.Commands)
		}
		d.outbox.Drain(d.apply)
	}
	for _, w := range workers {
		w.Commands.Reset()
	}
}

func (d *Dispatcher) waiting() bool {
	return slices.ContainsFunc(d.system.crew.workers, func(w *worker) bool { return len(w.Commands.Commands) > 0 })
}

func (d *Dispatcher) apply(c command.Command) {
	s, r := d.system, d.system.registry
	// A handler that resets the world cuts the rest short.
	defer r.noticeReset()
	defer func() {
		if cause := recover(); cause != nil {
			place := vm.Place{Name: "a command"}
			if c.Kind == command.Parting && r.World.Locked() {
				place.Name = "an event for an entity that the ECS is removing (Post it, or remove the entity with Despawn)"
			}
			s.faults.log.Panicked(place, c.From, cause, 1, r.World)
		}
	}()
	switch s.stats.Commands++; {
	case c.Kind != command.Untargeted && !r.World.Alive(c.To):
	case c.Kind == command.Despawn:
		r.despawn(c.To)
	case c.Kind == command.Signal:
		r.signal(c.To, c.Symbol(), blob.TypeAuto, value.Storage{})
	default:
		c.Handle()
	}
}

// deliverPartings handles the events that an entity's clean-ups have sent to it.
func (d *Dispatcher) deliverPartings(e value.Entity) {
	applying := d.applying
	d.applying = true
	defer func() { d.applying = applying }()
	d.outbox.TakePartings(e, d.apply)
	for _, w := range d.system.crew.workers {
		w.Commands.TakePartings(e, d.apply)
	}
}

// Drop forgets what is waiting, and the rest of what is being applied.
func (d *Dispatcher) Drop() {
	d.outbox.Drop()
	for _, w := range d.system.crew.workers {
		w.Commands.Drop()
	}
}

// CopyTo makes a list hold the commands that are waiting.
func (d *Dispatcher) CopyTo(to *command.List) {
	to.Reset()
	for _, w := range d.system.crew.workers {
		to.AddAll(&w.Commands)
	}
}

// CopyFrom makes a list's commands those that are waiting.
func (d *Dispatcher) CopyFrom(from *command.List) {
	for _, w := range d.system.crew.workers {
		w.Commands.Reset()
	}
	d.system.crew.main().Commands.AddAll(from)
	d.system.keepIfNeeded()
}

// Flush applies the waiting commands of all the registry's systems, and returns this one's faults.
func (s *System) Flush() error {
	if err := s.Idle(); err != nil {
		return err
	}
	s.registry.flush()
	return s.faults.take(s, s.conclude("the handler of a command"))
}

// flush repeats, since one system's command can end the actions of another's agent.
func (r *Registry) flush() {
	for again := true; again; {
		again = false
		for s := range r.eachSystem {
			if s.Commands.waiting() && s.Idle() == nil {
				s.Commands.Apply()
				again = true
			}
		}
	}
}

// applyAbandoned applies the commands of the systems that are closed, and so may see no further frame.
func (r *Registry) applyAbandoned() {
	for _, entry := range r.systems {
		if s := entry.kept; s != nil && s.closed && s.Commands.waiting() && s.Idle() == nil {
			s.Commands.Apply()
		}
	}
}

// Editor holds the commands that add and remove a component.
type Editor[T any] struct {
	Add    *command.Channel[T]
	Remove *command.Channel[struct{}]
}

// NewEditor returns the commands for a component of type T. put adds or sets one as the ECS's own calls do.
func NewEditor[T any](r *Registry, put func(value.Entity, *T)) Editor[T] {
	r.MustBeIdle()
	w, t := r.World, reflect.TypeFor[T]()
	id := w.Register(t)
	return Editor[T]{
		Add: command.NewChannel(&r.Channels, "addition of", func(_, to value.Entity, component *T) {
			r.Vacate(to, id)
			// What ran in it has been ended, even if it comes from the same entity.
			switch id {
			case r.Columns.State.ID:
				if state := (*value.State)(unsafe.Pointer(component)); state.Tree != 0 {
					*state = value.Template(state.Tree, state.System)
				}
			case r.Columns.Body.ID:
				(*body.Body)(unsafe.Pointer(component)).Disown()
			}
			put(to, component)
		}),
		Remove: command.NewChannel(&r.Channels, "removal of "+t.String()+" with", func(_, to value.Entity, _ *struct{}) {
			if r.Vacate(to, id); w.Get(to, id) != nil {
				w.Remove(to, id)
			}
		}),
	}
}
