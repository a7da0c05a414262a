package ecs

import (
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/internal/runtime/bind"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Option declares something that a leaf needs, so that other leaves do not pay
// for it. See [OnEnd], [Timed], [With] and [Scratch].
type Option interface{ apply(*bind.Leaf) }

type optionFunc func(*bind.Leaf)

func (f optionFunc) apply(leaf *bind.Leaf) { f(leaf) }

func configure(leaf *bind.Leaf, options []Option) *bind.Leaf {
	for _, option := range options {
		option.apply(leaf)
	}
	return leaf
}

// OnEnd gives an action, intent or parent a hook that follows each start exactly
// once: right after its last tick, or when it is halted. That includes the removal
// of its entity. The hook sees the leaf's [Memory], and the [Params] of its last call.
func OnEnd(hook func(a Agent, why Outcome)) Option {
	return optionFunc(func(leaf *bind.Leaf) {
		leaf.Code.End = func(a vm.Agent, why value.Outcome) { hook(Agent{a}, Outcome(why)) }
	})
}

// Timed lets a leaf call [Agent.Delta], and an action or parent [Agent.Elapsed]
// and [Agent.Ticks] too.
func Timed() Option { return optionFunc(func(leaf *bind.Leaf) { leaf.Code.Timed = true }) }

// Concurrent lets a parent keep several children running. Without it, a child
// that gives Running halts the one that ran before.
func Concurrent() Option { return optionFunc(func(leaf *bind.Leaf) { leaf.Code.Concurrent = true }) }

// Params reads a leaf's with: as a struct. It is the [Option] that declares it, too.
type Params[T any] struct{ key *bind.TypeKey }

// With declares a leaf's parameters. Each exported field of the struct T is one,
// and defaults holds the values of those that a node leaves out.
//
// A key matches a field's name, or its `bt:"name"` tag, whatever the case and the
// underscores. A field of a variable's type may be given a $variable, and then
// has the agent's current value. A field of type [Var] is bound to the variable,
// so the leaf can set it; the tag `bt:",out"` insists on one. Slices, maps,
// structs and types with an UnmarshalText method take constants.
//
// If T is map[string]any, the leaf accepts any parameters, and a variable appears
// as the text "$name".
func With[T any](defaults T) Params[T] {
	return Params[T]{&bind.TypeKey{Value: reflect.ValueOf(&defaults).Elem()}}
}

func (p Params[T]) apply(leaf *bind.Leaf) { leaf.Params = p.key }

var errForeignParams error = value.Misuse("the leaf reads parameters that it was not registered with")

// Of returns the parameters of the current node, for reading: all its agents share
// them. A write in one of the leaf's first 256 calls is undone, and is a fault. In a
// batch, ask with any of its agents.
func (p Params[T]) Of(a Agent) *T {
	if a.inner.Call.ParamsKey != unsafe.Pointer(p.key) {
		panic(errForeignParams)
	}
	return &(*vm.LeafCallWith[T])(unsafe.Pointer(a.inner.Call)).Params
}

// Memory reaches an action's own storage. It is the [Option] that declares it, too.
type Memory[T any] struct{ key *bind.TypeKey }

// Scratch declares a T for each agent and node, zeroed at each start. It is
// saved with the agent, so T may hold only numbers, bools, entities and symbols,
// in any structs and arrays.
func Scratch[T any]() Memory[T] {
	return Memory[T]{&bind.TypeKey{Value: reflect.New(reflect.TypeFor[T]()).Elem()}}
}

func (m Memory[T]) apply(leaf *bind.Leaf) { leaf.Memory = m.key }

var errForeignMemory error = value.Misuse("the leaf uses memory that it was not registered with")

// Of returns the agent's memory for the current node.
func (m Memory[T]) Of(a Agent) *T {
	if a.inner.Leaf().MemoryKey != unsafe.Pointer(m.key) {
		panic(errForeignMemory)
	}
	return (*T)(a.inner.Memory())
}
