// Package command holds the effects that wait for the end of a tick: a game's
// events, the edits of components, signals and despawns.
package command

import (
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Kind says what a command does.
type Kind uint8

// The kinds. Saves store their numbers.
const (
	Despawn Kind = iota
	Signal
	// Targeted has a payload, and is dropped if its target is dead.
	Targeted
	Untargeted
	// Parting is an event that a clean-up has sent to its own agent. It is handled before that is despawned.
	Parting
	// handled is what is left of one of those.
	handled
)

// Command is an effect that waits.
type Command struct {
	From, To value.Entity
	// queue holds the payload at item. A signal has its symbol there.
	queue queue
	item  uint32
	Kind  Kind
}

// Symbol returns the name of a signal.
func (c Command) Symbol() value.Symbol { return value.Symbol(c.item) }

// Handle gives the payload to its channel's handler.
func (c Command) Handle() { c.queue.handle(c) }

// Payload returns the command's channel, and a pointer to its payload.
func (c Command) Payload() (*Info, unsafe.Pointer) { return c.queue.payload(c.item) }

// List holds commands in the order of their issue.
type List struct {
	Commands []Command
	// Channels are those that the list takes.
	Channels *Channels
	// Parting is set while a clean-up runs.
	Parting bool
	// partings counts the commands of that kind.
	partings int
	// queues is indexed like the channels.
	queues []queue
}

// Despawn adds the removal of an entity.
func (l *List) Despawn(from, to value.Entity) {
	l.Commands = append(l.Commands, Command{From: from, To: to, Kind: Despawn})
}

// Signal adds a signal without a value.
func (l *List) Signal(from, to value.Entity, name value.Symbol) {
	l.Commands = append(l.Commands, Command{From: from, To: to, Kind: Signal, item: uint32(name)})
}

// AddAll adds copies of another list's commands.
func (l *List) AddAll(from *List) {
	for _, c := range from.Commands {
		if c.queue == nil {
			l.Commands = append(l.Commands, c)
		} else if c.Kind != handled {
			info, payload := c.Payload()
			info.Add(l, c, payload)
		}
	}
}

// Reset empties the list, and lets go of the payloads.
func (l *List) Reset() {
	l.Commands, l.partings = l.Commands[:0], 0
	for _, q := range l.queues {
		if q != nil {
			q.reset()
		}
	}
}

// TakePartings calls handle with an entity's parting events, which it then leaves out.
func (l *List) TakePartings(e value.Entity, handle func(Command)) {
	first := len(l.Commands)
	for left := l.partings; left > 0; left -= value.One(l.Commands[first].Kind == Parting) {
		first--
	}
	for i := first; i < len(l.Commands); i++ {
		if c := l.Commands[i]; c.Kind == Parting && c.To == e {
			l.Commands[i].Kind = handled
			l.partings--
			handle(c)
		}
	}
}

// Drop forgets the commands, but keeps their payloads for any that are being applied.
func (l *List) Drop() { l.Commands, l.partings = l.Commands[:0], 0 }

// Outbox puts the commands of several lists in order: by their issuer's ID, then as they were issued.
type Outbox struct {
	commands []Command
	// order holds each command's issuer in the high half and its index in the low.
	order []uint64
}

// Take moves a list's commands to the outbox. Their payloads stay in the list.
func (box *Outbox) Take(l *List) {
	for _, c := range l.Commands {
		box.order = append(box.order, uint64(c.From.ID)<<32|uint64(len(box.commands)))
		box.commands = append(box.commands, c)
	}
	l.Drop()
}

// Drain calls apply with each command, until that calls [Outbox.Drop].
func (box *Outbox) Drain(apply func(Command)) {
	slices.Sort(box.order)
	for i := 0; i < len(box.order); i++ {
		box.deliver(i, apply)
	}
	box.Drop()
}

func (box *Outbox) deliver(i int, apply func(Command)) {
	if waiting := &box.commands[uint32(box.order[i])]; waiting.Kind != handled {
		c := *waiting
		waiting.Kind = handled
		apply(c)
	}
}

// TakePartings is [List.TakePartings] for an outbox that is being drained.
func (box *Outbox) TakePartings(e value.Entity, handle func(Command)) {
	i, _ := slices.BinarySearch(box.order, uint64(e.ID)<<32)
	for ; i < len(box.order) && uint32(box.order[i]>>32) == e.ID; i++ {
		if c := &box.commands[uint32(box.order[i])]; c.Kind == Parting && c.To == e {
			box.deliver(i, handle)
		}
	}
}

// Drop forgets the commands.
func (box *Outbox) Drop() { box.commands, box.order = box.commands[:0], box.order[:0] }
