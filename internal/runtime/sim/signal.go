package sim

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// ValuedSignal is a signal that carries a value.
type ValuedSignal struct {
	registry *Registry
	name     vm.Symbol
	channel  *Channel[vm.Storage]
}

// NewSignal declares the type of a signal's value.
func (r *Registry) NewSignal(name string, typ blob.Type) *ValuedSignal {
	r.DeclareSignal(name, typ)
	s := &ValuedSignal{registry: r, name: vm.Intern(name)}
	s.channel = NewChannel(r, func(_, to vm.Entity, content vm.Storage) {
		if a, ok := r.find(to); ok {
			a.signal(s.name, &content)
		}
	})
	return s
}

// Send queues the signal.
func (s *ValuedSignal) Send(a vm.Agent, to vm.Entity, content vm.Storage) {
	if s == nil {
		panic(errNoSignal)
	}
	s.channel.Send(a, to, content)
}

// Store gives an agent the signal, between frames.
func (s *ValuedSignal) Store(to vm.Entity, content *vm.Storage) error {
	if s == nil {
		return errNoSignal
	}
	a, err := s.registry.agent(to)
	if err == nil {
		a.signal(s.name, content)
	}
	return err
}

const errNoSignal = vm.Misuse("thicket: the Signal was not made by NewSignal")
