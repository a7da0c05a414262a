package sim

import (
	"reflect"
	"runtime/debug"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// command is an effect that waits for the end of the tick.
type command struct {
	from, to vm.Entity
	// queue holds the payload at item. It is nil for a despawn or a signal.
	queue queue
	item  uint32
	kind  commandKind
}

type commandKind uint8

const (
	despawn commandKind = iota
	// signal has its symbol in item.
	signal
	targeted
	untargeted
)

// commandList holds commands in the order of their issue.
type commandList struct {
	commands []command
	// queues is indexed by Channel.index.
	queues []queue
}

func (l *commandList) addAll(from *commandList) {
	for i := range from.commands {
		if c := &from.commands[i]; c.queue != nil {
			c.queue.repeat(c, l)
		} else {
			l.commands = append(l.commands, *c)
		}
	}
}

func (l *commandList) reset() {
	l.commands = l.commands[:0]
	for _, q := range l.queues {
		if q != nil {
			q.reset()
		}
	}
}

// queue holds one list's payloads for one [Channel].
type queue interface {
	apply(c *command)
	// repeat adds one of the queue's commands to another list.
	repeat(c *command, to *commandList)
	reset()
}

// Channel is a kind of command with a payload of type T.
type Channel[T any] struct {
	index int
	apply func(from, to vm.Entity, payload T)
}

type typedQueue[T any] struct {
	channel *Channel[T]
	items   []T
}

func (q *typedQueue[T]) apply(c *command) {
	q.channel.apply(c.from, c.to, q.items[c.item])
}

func (q *typedQueue[T]) repeat(c *command, to *commandList) {
	q.channel.add(to, *c, q.items[c.item])
}

func (q *typedQueue[T]) reset() {
	clear(q.items)
	q.items = q.items[:0]
}

// NewChannel returns a kind of command that calls apply.
func NewChannel[T any](r *Registry, apply func(from, to vm.Entity, payload T)) *Channel[T] {
	r.MustBeIdle()
	r.channels++
	return &Channel[T]{index: r.channels - 1, apply: apply}
}

// Send queues a command, which is dropped if to is dead by then.
func (c *Channel[T]) Send(a vm.Agent, to vm.Entity, payload T) {
	c.queue(a, to, payload, targeted)
}

// Post queues a command that has no target.
func (c *Channel[T]) Post(a vm.Agent, payload T) {
	c.queue(a, vm.Entity{}, payload, untargeted)
}

func (c *Channel[T]) queue(a vm.Agent, to vm.Entity, payload T, kind commandKind) {
	c.add(&workerOf(a.Block).commandList, command{from: a.State().Owner, to: to, kind: kind}, payload)
}

func (c *Channel[T]) add(l *commandList, head command, payload T) {
	for len(l.queues) <= c.index {
		l.queues = append(l.queues, nil)
	}
	// A snapshot's list may have served another registry.
	q, ok := l.queues[c.index].(*typedQueue[T])
	if !ok || q.channel != c {
		q = &typedQueue[T]{channel: c}
		l.queues[c.index] = q
	}
	head.queue, head.item = q, uint32(len(q.items))
	q.items, l.commands = append(q.items, payload), append(l.commands, head)
}

// Despawn queues the removal of an entity.
func Despawn(a vm.Agent, target vm.Entity) { issue(a, command{to: target, kind: despawn}) }

// Signal queues a signal.
func Signal(a vm.Agent, target vm.Entity, name vm.Symbol) {
	issue(a, command{to: target, item: uint32(name), kind: signal})
}

func issue(a vm.Agent, c command) {
	w := workerOf(a.Block)
	c.from = a.State().Owner
	w.commands = append(w.commands, c)
}

// outbox is where the workers' commands are put in order.
type outbox struct {
	commands []command
	// order holds each command's issuer in the high half and its index in the low.
	order    []uint64
	applying bool
}

// applyCommands applies shared writes and commands, and then those of the end
// hooks that they set off.
func (s *System) applyCommands() {
	s.registry.noticeReset()
	box := &s.outbox
	box.applying = true
	defer func() { box.applying = false }()
	s.applyWrites()
	for slices.ContainsFunc(s.workers, (*worker).hasCommands) {
		s.collectCommands()
		// A handler that resets the world cuts the order short.
		for i := 0; i < len(box.order); i++ {
			s.apply(&box.commands[uint32(box.order[i])])
			s.registry.noticeReset()
		}
		s.applyWrites()
	}
	for _, w := range s.workers {
		w.reset()
	}
}

func (w *worker) hasCommands() bool { return len(w.commands) > 0 }

func (s *System) collectCommands() {
	box := &s.outbox
	box.commands, box.order = box.commands[:0], box.order[:0]
	for _, w := range s.workers {
		box.commands, w.commands = append(box.commands, w.commands...), w.commands[:0]
	}
	for i := range box.commands {
		box.order = append(box.order, uint64(box.commands[i].from.ID)<<32|uint64(i))
	}
	slices.Sort(box.order)
}

func (s *System) apply(c *command) {
	defer func() {
		if cause := recover(); cause != nil {
			s.report(&Fault{Where: "a command", Entity: c.from, Node: -1, Cause: vm.PanicError(cause), Stack: debug.Stack()})
		}
	}()
	r, target := s.registry, c.to
	switch {
	case c.kind != untargeted && !r.World.Alive(target):
	case c.kind == despawn:
		r.despawn(target)
	case c.kind == signal:
		if a, ok := r.find(target); ok {
			a.signal(vm.Symbol(c.item), nil)
		}
	default:
		c.queue.apply(c)
	}
}

func (s *System) applyWrites() {
	for i, shared := range s.registry.Variables.Shared {
		var winner vm.Write
		for _, w := range s.workers {
			if write := &w.Writes[i]; write.By != 0 {
				if write.By > winner.By {
					winner = *write
				}
				*write = vm.Write{}
			}
		}
		if winner.By != 0 {
			shared.Set(&winner.Value)
		}
	}
}

// vacate halts what runs in a component that is about to be replaced or removed.
func (r *Registry) vacate(e vm.Entity, id world.Component) {
	switch id {
	case r.Columns.State.ID:
		if a, adopted := r.peek(e); adopted {
			a.dismiss()
		}
	case r.Columns.Body.ID:
		r.dismissBody(e)
	}
}

// disown makes a plain copy of a component that has just been put in place. What
// ran in it has been ended, even if it comes from the same entity.
func (r *Registry) disown(e vm.Entity, id world.Component) {
	switch id {
	case r.Columns.State.ID:
		if state := r.stateOf(e); state.Tree != 0 {
			*state = template(state.Tree, state.System)
		}
	case r.Columns.Body.ID:
		r.bodyOf(e).Disown()
	}
}

// Editor holds the commands that add and remove a component.
type Editor[T any] struct {
	Add    *Channel[T]
	Remove *Channel[struct{}]
}

// NewEditor returns the commands for a component of type T.
func NewEditor[T any](r *Registry) Editor[T] {
	w := r.World
	id := w.Register(reflect.TypeFor[T]())
	return Editor[T]{
		Add: NewChannel(r, func(_, to vm.Entity, component T) {
			r.vacate(to, id)
			*(*T)(r.ensure(to, id)) = component
			r.disown(to, id)
		}),
		Remove: NewChannel(r, func(_, to vm.Entity, _ struct{}) {
			r.vacate(to, id)
			if w.Get(to, id) != nil {
				w.Remove(to, id)
			}
		}),
	}
}

// ensure returns an entity's component, which it adds if need be.
func (r *Registry) ensure(e vm.Entity, id world.Component) unsafe.Pointer {
	if found := r.World.Get(e, id); found != nil {
		return found
	}
	r.World.Add(e, id)
	return r.World.Get(e, id)
}
