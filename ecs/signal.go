package ecs

import (
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/sim"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Signal sends a signal with a value, which the nodes signal, wait_for and
// on_signal put in the variable that their "as" names. The latest one wins.
type Signal[T Value] struct{ inner *sim.ValuedSignal }

// NewSignal returns the handle for the signal of that name. Make it before adding
// a tree that receives the value. It panics if the signal is known with another type.
func NewSignal[T Value](leaves *Leaves, name string) Signal[T] {
	r := leaves.registry()
	return Signal[T]{inner: r.NewSignal(name, r.Types.TypeOf(reflect.TypeFor[T]()))}
}

// Send is a command: it gives the target the signal when the frame ends.
func (s Signal[T]) Send(a Agent, to ecs.Entity, value T) {
	var storage vm.Storage
	store(unsafe.Pointer(&storage), value)
	s.inner.Send(a.inner, adapter.Entity(to), storage)
}

// Store gives an agent the signal between frames, also before its first tick.
func (s Signal[T]) Store(to ecs.Entity, value T) error {
	var storage vm.Storage
	store(unsafe.Pointer(&storage), value)
	return s.inner.Store(adapter.Entity(to), &storage)
}
