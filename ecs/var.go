package ecs

import (
	"math"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Var reaches a variable of an agent's tree. Get one from [NewVar], or as a
// field of a leaf's parameters; see [With].
type Var[T Value] struct{ bound[T] }

type bound[T any] = bind.Var[T]

// NewVar returns the handle for the variable of that name, in any tree that has
// one. Adding a tree that gives it another type is an error.
func NewVar[T Value](leaves *Leaves, name string) Var[T] {
	r := leaves.registry()
	return Var[T]{bind.VarOf[T](r.Variables.Handle(name, r.Types.TypeOf(reflect.TypeFor[T]())))}
}

// Get returns the variable in a leaf. It is a fault if the agent's tree lacks it.
func (v Var[T]) Get(a Agent) T {
	return load[T](v.ref().Handle.In(a.inner.Block).Address(a.inner.Block.Record(a.inner.Row)))
}

// Set changes the variable in a leaf.
func (v Var[T]) Set(a Agent, to T) {
	a.inner.Block.Set(v.ref().Handle.In(a.inner.Block), a.inner.Row, stored(to))
}

// Load returns an agent's variable between frames.
func (v Var[T]) Load(e ecs.Entity) (T, error) {
	storage, err := v.ref().Load(adapter.Entity(e))
	return load[T](unsafe.Pointer(&storage)), err
}

// Store changes an agent's variable between frames, also before its first tick. A Var
// that has come with a run of an intent refuses once that run is halted or reported.
func (v Var[T]) Store(e ecs.Entity, to T) error { return v.ref().Store(adapter.Entity(e), stored(to)) }

// Shared reaches a variable with scope: shared, of which there is one for all
// systems made from the same [Leaves].
type Shared[T Value] struct {
	variables *bind.Variables
	variable  *bind.Shared
}

// NewShared returns the handle for a shared variable. It panics if the variable
// is known with another type.
func NewShared[T Value](leaves *Leaves, name string) Shared[T] {
	r := leaves.registry()
	return Shared[T]{&r.Variables, r.Variables.NewShared(name, r.Types.TypeOf(reflect.TypeFor[T]()))}
}

// Get returns the variable, in a leaf or between frames.
func (s Shared[T]) Get() T { return load[T](unsafe.Pointer(s.variables.Current(s.variable))) }

// Set changes the variable from a leaf. With Workers it changes when the frame ends, and
// of several writers the one with the highest entity ID wins.
func (s Shared[T]) Set(a Agent, to T) {
	a.inner.Block.SetShared(&s.variable.Shared, a.inner.Row, stored(to))
}

// Store changes the variable between frames. After a reset of the world it has that value again.
func (s Shared[T]) Store(to T) { s.variables.StoreShared(s.variable, stored(to)) }

// Every Value is stored as Go lays it out, but an int always takes 64 bits.

func load[T Value](at unsafe.Pointer) (v T) {
	if bits.UintSize < 64 {
		if n, isInt := any(&v).(*int); isInt {
			*n = int(min(max(*(*int64)(at), math.MinInt), math.MaxInt))
			return v
		}
	}
	return *(*T)(at)
}

func (v Var[T]) ref() bind.Ref { return bind.RefOf(v.bound) }

func stored[T Value](v T) (s value.Storage) {
	if bits.UintSize < 64 {
		if n, isInt := any(v).(int); isInt {
			return value.Storage{uint64(n)}
		}
	}
	*(*T)(unsafe.Pointer(&s)) = v
	return s
}
