package bind

import (
	"fmt"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Shared is a variable that all agents share.
type Shared struct {
	value.Shared
	// Stored, if HasStored, is what the game has last stored. A new level begins with that.
	Stored    value.Storage
	HasStored bool

	// initial is the default of the first tree that declared it, if one did.
	initial  value.Storage
	declared bool
}

// Declare notes a tree's default, which counts if it is the first.
func (v *Shared) Declare(initial value.Storage) {
	if !v.declared {
		v.declared, v.initial = true, initial
	}
	if !v.Settled {
		v.Set(v.initial)
	}
}

// Redeclare follows a patch that has changed the default.
func (v *Shared) Redeclare(old, initial value.Storage) {
	if v.initial == old {
		v.initial = initial
	}
}

// SharedNamed returns the shared variable of that name, or nil.
func (vs *Variables) SharedNamed(name string) *Shared { return vs.sharedByName[name] }

// NewShared returns the shared variable of that name, which it adds if need be.
func (vs *Variables) NewShared(name string, typ blob.Type) *Shared {
	mustBeIdle(*vs.busy)
	v := vs.SharedNamed(name)
	switch {
	case v == nil:
		v = &Shared{Shared: value.Shared{Name: name, Type: typ}}
		vs.Share(v)
	case v.Type != typ:
		panic(value.Misuse(fmt.Sprintf("shared variable %q has type %s, not %s", name, v.Type, typ)))
	}
	return v
}

// Share adds a shared variable, whose name must be new.
func (vs *Variables) Share(v *Shared) {
	if vs.sharedByName == nil {
		vs.sharedByName = map[string]*Shared{}
	}
	v.Index, v.Changes = len(vs.Shared), &vs.Changes
	vs.Shared, vs.sharedByName[v.Name] = append(vs.Shared, v), v
}

// Current returns a shared variable's storage, in a leaf or between frames.
func (vs *Variables) Current(v *Shared) *value.Storage {
	if !*vs.busy {
		vs.systems.NoticeReset()
	}
	return &v.Value
}

// StoreShared sets a shared variable, between frames.
func (vs *Variables) StoreShared(v *Shared, to value.Storage) {
	if *vs.busy {
		panic(value.Misuse("a leaf must change a shared variable with Set, not Store"))
	}
	v.Set(to)
	v.Stored, v.HasStored = to, true
}

// ResetShared gives each shared variable what the game has last stored, or else the
// default of a tree that declares it, or none. That wakes the agents that read one.
func (vs *Variables) ResetShared(keepStored bool) {
	vs.Changes++
	for _, v := range vs.Shared {
		v.HasStored = v.HasStored && keepStored
		if v.Value, v.Settled = v.initial, v.declared || v.HasStored; v.HasStored {
			v.Value = v.Stored
		}
		v.Version++
	}
}
