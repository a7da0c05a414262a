package ecs

import (
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Var reaches a variable of an agent's tree. Get one from [NewVar], or as a
// field of a leaf's parameters; see [With].
type Var[T Value] struct{ bound[T] }

type bound[T any] = bind.Var[T]

func (v Var[T]) handle() *bind.Handle { return bind.HandleOf(v.bound) }

// NewVar returns the handle for the variable of that name, in any tree that has
// one. Adding a tree that gives it another type is an error.
func NewVar[T Value](leaves *Leaves, name string) Var[T] {
	r := leaves.registry()
	return Var[T]{bind.VarOf[T](r.Variables.Handle(name, r.Types.TypeOf(reflect.TypeFor[T]())))}
}

// Get returns the variable in a leaf. It is a fault if the agent's tree lacks it.
func (v Var[T]) Get(a Agent) T {
	return load[T](v.handle().In(a.inner.Block).Address(a.inner.Block.Record(a.inner.Row)))
}

// Set changes the variable in a leaf. A shared one changes when the frame ends.
func (v Var[T]) Set(a Agent, value T) {
	store(a.inner.Block.Target(v.handle().In(a.inner.Block), a.inner.Row), value)
}

// Load returns an agent's variable between frames.
func (v Var[T]) Load(e ecs.Entity) (T, error) {
	var storage vm.Storage
	err := v.handle().Load(adapter.Entity(e), &storage)
	return load[T](unsafe.Pointer(&storage)), err
}

// Store changes an agent's variable between frames, also before its first tick.
func (v Var[T]) Store(e ecs.Entity, value T) error {
	var storage vm.Storage
	store(unsafe.Pointer(&storage), value)
	return v.handle().Store(adapter.Entity(e), &storage)
}

// Shared reaches a variable with scope: shared, of which there is one for all
// systems made from the same [Leaves].
type Shared[T Value] struct {
	variables *bind.Variables
	variable  *vm.Shared
}

// NewShared returns the handle for a shared variable. It panics if the variable
// is known with another type.
func NewShared[T Value](leaves *Leaves, name string) Shared[T] {
	r := leaves.registry()
	return Shared[T]{&r.Variables, r.Variables.NewShared(name, r.Types.TypeOf(reflect.TypeFor[T]()))}
}

// Get returns the variable, in a leaf or between frames.
func (s Shared[T]) Get() T { return load[T](unsafe.Pointer(&s.variable.Value)) }

// Set changes the variable from a leaf, when the frame ends. Of several writers,
// the one with the highest entity ID wins.
func (s Shared[T]) Set(a Agent, value T) {
	store(a.inner.Block.SharedTarget(s.variable, a.inner.Row), value)
}

// Store changes the variable between frames.
func (s Shared[T]) Store(value T) {
	var storage vm.Storage
	store(unsafe.Pointer(&storage), value)
	s.variables.StoreShared(s.variable, &storage)
}

// Every Value is stored as Go lays it out, but an int always takes 64 bits.

func load[T Value](at unsafe.Pointer) (value T) {
	if bits.UintSize < 64 {
		if n, isInt := any(&value).(*int); isInt {
			*n = int(*(*int64)(at))
			return value
		}
	}
	return *(*T)(at)
}

func store[T Value](at unsafe.Pointer, value T) {
	if bits.UintSize < 64 {
		if n, isInt := any(value).(int); isInt {
			*(*int64)(at) = int64(n)
			return
		}
	}
	*(*T)(at) = value
}
