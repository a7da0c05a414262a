package ecs

import (
	"reflect"

	adapter "github.com/thicket/thicket/internal/adapter/arche"
	"github.com/thicket/thicket/internal/runtime/bind"
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Enum names the values of one of the game's integer types, from 0 up. Trees can
// then write a name wherever they meet a field or a parameter of that type, and
// the debugger shows it. Call it before adding such a tree; a mistake, such as a
// name used twice, is reported then.
func Enum[T integer](leaves *Leaves, names ...string) {
	numbers := make([]int64, len(names))
	for i := range numbers {
		numbers[i] = int64(i)
	}
	leaves.registry().Enum(reflect.TypeFor[T](), names, numbers, false)
}

// EnumValues is [Enum] for a type whose values are not 0, 1, 2 and so on. Several
// names may stand for one value.
func EnumValues[T integer](leaves *Leaves, values map[string]T) {
	bind.EnumOf(leaves.registry().Registry, values, false)
}

// Alias gives a component or a resource the name that expressions use in place
// of its Go type's. It is for two types of one name, and for generic types. Call
// it before adding a tree that uses either name.
func Alias[T any](leaves *Leaves, name string) { leaves.registry().Alias(reflect.TypeFor[T](), name) }

// Resource lets trees that are added from now on read the resource T, also while the
// world has none. A resource that the world has needs no such call.
func Resource[T any](leaves *Leaves) { adapter.RegisterResource[T](leaves.registry().World) }
