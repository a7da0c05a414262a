package command

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/value"
)

// Channels holds a game's kinds of commands.
type Channels struct{ all []*Info }

// Named returns the channel with that [Info.Name], or nil.
func (cs *Channels) Named(name string) *Info {
	if i := slices.IndexFunc(cs.all, func(info *Info) bool { return info.Name == name }); i >= 0 {
		return cs.all[i]
	}
	return nil
}

// Info describes a [Channel] of any payload.
type Info struct {
	// Name tells it from the others in any process: by its role, its type, and how many of that role and type came before.
	Name string
	Type reflect.Type
	// Event says that the game wrote the handler.
	Event bool
	// Add adds a command to a list, given a pointer to its payload.
	Add func(l *List, head Command, payload unsafe.Pointer)

	set   *Channels
	index int
}

// Event is the role of a channel whose handler the game wrote.
const Event = "event"

// Channel is a kind of command with a payload of type T.
type Channel[T any] struct {
	info   Info
	handle func(from, to value.Entity, payload *T)
}

// NewChannel returns a kind of command that calls handle.
func NewChannel[T any](cs *Channels, role string, handle func(from, to value.Entity, payload *T)) *Channel[T] {
	t := reflect.TypeFor[T]()
	c := &Channel[T]{handle: handle, info: Info{Name: role + " " + t.String(), Type: t, Event: role == Event, set: cs, index: len(cs.all)}}
	for first, n := c.info.Name, 2; cs.Named(c.info.Name) != nil; n++ {
		c.info.Name = fmt.Sprintf("%s (%d)", first, n)
	}
	c.info.Add = func(l *List, head Command, payload unsafe.Pointer) { c.add(l, head, *(*T)(payload)) }
	cs.all = append(cs.all, &c.info)
	return c
}

// Issue adds a command of the kind Targeted or Untargeted to a worker's list.
func (c *Channel[T]) Issue(l *List, kind Kind, from, to value.Entity, payload T) {
	if c == nil || c.info.set != l.Channels {
		panic(value.Misuse("the command belongs to other Leaves, or was never made"))
	}
	if l.Parting && c.info.Event && kind == Targeted && to == from {
		kind = Parting
	}
	c.add(l, Command{From: from, To: to, Kind: kind}, payload)
}

func (c *Channel[T]) add(l *List, head Command, payload T) {
	for len(l.queues) <= c.info.index {
		l.queues = append(l.queues, nil)
	}
	// A snapshot's list may have served another game.
	q, ok := l.queues[c.info.index].(*typedQueue[T])
	if !ok || q.channel != c {
		q = &typedQueue[T]{channel: c}
		l.queues[c.info.index] = q
	}
	l.partings += value.One(head.Kind == Parting)
	head.queue, head.item = q, uint32(len(q.items))
	q.items, l.Commands = append(q.items, payload), append(l.Commands, head)
}

// queue holds one list's payloads for one [Channel].
type queue interface {
	handle(Command)
	payload(item uint32) (*Info, unsafe.Pointer)
	reset()
}

type typedQueue[T any] struct {
	channel *Channel[T]
	items   []T
}

func (q *typedQueue[T]) handle(c Command) { q.channel.handle(c.From, c.To, &q.items[c.item]) }

func (q *typedQueue[T]) payload(item uint32) (*Info, unsafe.Pointer) {
	return &q.channel.info, unsafe.Pointer(&q.items[item])
}

func (q *typedQueue[T]) reset() {
	clear(q.items)
	q.items = q.items[:0]
}
