package sim

import (
	"reflect"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/command"
	"github.com/thicket/thicket/internal/runtime/value"
)

// ValuedSignal is a signal that carries a value.
type ValuedSignal struct {
	registry *Registry
	name     value.Symbol
	typ      blob.Type
}

// NewSignal declares the type of a signal's value, and returns its handle and its command.
func NewSignal[T any](r *Registry, name string, encode func(T) value.Storage) (*ValuedSignal, *command.Channel[T]) {
	s := &ValuedSignal{registry: r, name: value.Intern(name), typ: r.Types.TypeOf(reflect.TypeFor[T]())}
	r.DeclareSignal(name, s.typ)
	return s, command.NewChannel(&r.Channels, "signal "+name+" with", func(_, to value.Entity, content *T) {
		r.signal(to, s.name, s.typ, encode(*content))
	})
}

func (r *Registry) signal(to value.Entity, name value.Symbol, typ blob.Type, content value.Storage) {
	if a, adopted := r.Peek(to); adopted {
		a.signal(name, typ, content)
	} else if a.Version != nil {
		a.adopt(to).signal(name, typ, content)
	} else if a.State != nil && a.State.Tree != 0 && !r.tags[a.State.System] && holdsTag(r.World, a.State.System) {
		panic(value.Misuse("the signal is for an agent of other Leaves, which it cannot reach; make a world's systems from one Leaves"))
	}
}

// Store gives an agent the signal, between frames.
func (s *ValuedSignal) Store(to value.Entity, content value.Storage) error {
	if s == nil {
		return value.Misuse("thicket: the Signal was not made by NewSignal")
	}
	a, err := s.registry.agent(to, true)
	if err == nil {
		a.signal(s.name, s.typ, content)
	}
	return err
}
