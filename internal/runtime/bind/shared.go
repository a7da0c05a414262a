package bind

import (
	"fmt"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Shared is a variable that all agents share.
type Shared struct {
	vm.Shared
	// Settled says that a tree's default or the game has given it a value.
	Settled bool
	// initial is the default of the first tree that declared it, if one did.
	initial  vm.Storage
	declared bool
}

// Set changes the value.
func (v *Shared) Set(value *vm.Storage) {
	v.Settled = true
	if v.Value != *value {
		v.Value = *value
		v.Version++
	}
}

// Declare notes a tree's default, which counts if it is the first.
func (v *Shared) Declare(initial blob.Value) {
	if !v.declared {
		v.declared = true
		vm.Encode(unsafe.Pointer(&v.initial), initial)
	}
	if !v.Settled {
		v.Set(&v.initial)
	}
}

// SharedNamed returns the shared variable of that name, or nil.
func (vs *Variables) SharedNamed(name string) *Shared {
	for _, v := range vs.Shared {
		if v.Name == name {
			return v
		}
	}
	return nil
}

// NewShared returns the shared variable of that name, which it adds if need be.
func (vs *Variables) NewShared(name string, typ blob.Type) *vm.Shared {
	mustBeIdle(*vs.busy)
	v := vs.SharedNamed(name)
	switch {
	case v == nil:
		v = &Shared{Shared: vm.Shared{Name: name, Type: typ}}
		vs.Share(v)
	case v.Type != typ:
		panic(vm.Misuse(fmt.Sprintf("shared variable %q has type %s, not %s", name, v.Type, typ)))
	}
	return &v.Shared
}

// Share adds a shared variable, whose name must be new.
func (vs *Variables) Share(v *Shared) {
	v.Index = len(vs.Shared)
	vs.Shared = append(vs.Shared, v)
	vs.systems.SharedAdded()
}

// StoreShared sets a shared variable, between frames.
func (vs *Variables) StoreShared(v *vm.Shared, from *vm.Storage) {
	if *vs.busy {
		panic(vm.Misuse("a leaf must change a shared variable with Set, not Store"))
	}
	vs.Shared[v.Index].Set(from)
}

// ResetShared gives each shared variable the default of a tree that declares it,
// or none. It counts as a change, so it wakes the agents that read one.
func (vs *Variables) ResetShared() {
	for _, v := range vs.Shared {
		v.Value, v.Settled = v.initial, v.declared
		v.Version++
	}
}
