package host

import (
	"bytes"
	"errors"
	"fmt"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/engine"
)

// Handle finds a variable in whatever tree an agent has.
type Handle struct {
	handleKey
	registry *Registry
	// index is its place in Program.Handles.
	index int
	// fixed is set instead in a leaf's parameter, which belongs to one program.
	fixed   *engine.Variable
	program *engine.Program
}

type handleKey struct {
	name string
	typ  blob.Type
}

// Handle returns the handle for variables of that name and type.
func (r *Registry) Handle(name string, typ blob.Type) *Handle {
	r.mustBeIdle()
	key := handleKey{name, typ}
	if r.handles[key] == nil {
		r.handles[key] = &Handle{handleKey: key, registry: r, index: len(r.handles)}
		for _, s := range r.systems {
			for v := range s.eachVersion {
				r.resolveHandles(v.Program)
			}
		}
	}
	return r.handles[key]
}

func (r *Registry) resolveHandles(p *engine.Program) {
	p.Handles = make([]*engine.Variable, len(r.handles))
	for _, v := range p.Variables {
		if h := r.handles[handleKey{v.Name, v.Type}]; h != nil {
			p.Handles[h.index] = v
		}
	}
}

// In returns the variable in the block's current tree, or panics.
func (h *Handle) In(b *engine.Block) *engine.Variable {
	if h == nil {
		panic(engine.Misuse("the Var was not made by NewVar"))
	}
	if h.program == b.Program {
		return h.fixed
	}
	if h.fixed != nil || b.Host.(*worker).system.registry != h.registry {
		panic(engine.Misuse("the Var belongs to other Leaves, or to the parameters of another tree"))
	}
	if handles := b.Program.Handles; h.index < len(handles) && handles[h.index] != nil {
		return handles[h.index]
	}
	panic(engine.Misuse(h.absent(b.Program).Error()))
}

func (h *Handle) absent(p *engine.Program) error {
	if v := p.Variable(h.name); v != nil {
		return fmt.Errorf("variable %q has type %s in the tree, but %s in the game", h.name, v.Type, h.typ)
	}
	return fmt.Errorf("the agent's tree has no variable %q", h.name)
}

func (h *Handle) of(e ecs.Entity) (agent, *engine.Variable, error) {
	if h == nil {
		return agent{}, nil, engine.Misuse("thicket: the Var was not made by NewVar")
	}
	a, err := h.registry.agent(e)
	if err != nil {
		return a, nil, err
	}
	if h.fixed != nil {
		if a.Program != h.program {
			return a, nil, fmt.Errorf("thicket: %s does not run the tree that the parameter belongs to", own(e))
		}
		return a, h.fixed, nil
	}
	v := a.Handles[h.index]
	if v == nil {
		return a, nil, fmt.Errorf("thicket: %s: %w", own(e), h.absent(a.Program))
	}
	return a, v, nil
}

// Load copies an entity's variable, between frames.
func (h *Handle) Load(e ecs.Entity, to *engine.Storage) error {
	a, v, err := h.of(e)
	if err == nil {
		copy(storageBytes(to), v.Bytes(a.record()))
	}
	return err
}

// Store sets an entity's variable, between frames.
func (h *Handle) Store(e ecs.Entity, from *engine.Storage) error {
	a, v, err := h.of(e)
	switch {
	case err != nil:
		return err
	case v.Shared != nil && v.Shared.Index == engine.Constant:
		return errors.New("thicket: the tree gives the parameter as a constant, which cannot be set")
	case v.Shared == nil || v.Shared.Index != engine.Unbound:
		a.store(v, from)
	}
	return nil
}

func (a agent) store(v *engine.Variable, from *engine.Storage) {
	if v.Shared != nil {
		a.system.registry.shared[v.Shared.Index].set(from)
		return
	}
	stored := v.Bytes(a.record())
	if value := storageBytes(from)[:len(stored)]; !bytes.Equal(stored, value) {
		if copy(stored, value); v.Watched {
			a.wake()
		}
	}
}

func storageBytes(s *engine.Storage) []byte { return (*[unsafe.Sizeof(*s)]byte)(unsafe.Pointer(s))[:] }

type sharedVariable struct {
	engine.Shared
	// settled says that a tree's default or the game has given it a value.
	settled bool
	// initial is the default of the first tree that declared it, if one did.
	initial  engine.Storage
	declared bool
}

func (v *sharedVariable) set(value *engine.Storage) {
	if v.settled = true; v.Value != *value {
		v.Value = *value
		v.Version++
	}
}

func (r *Registry) sharedNamed(name string) *sharedVariable {
	for _, v := range r.shared {
		if v.Name == name {
			return v
		}
	}
	return nil
}

// Shared returns the shared variable of that name.
func (r *Registry) Shared(name string, typ blob.Type) *engine.Shared {
	r.mustBeIdle()
	v := r.sharedNamed(name)
	switch {
	case v == nil:
		v = &sharedVariable{Shared: engine.Shared{Name: name, Type: typ}}
		r.share(v)
	case v.Type != typ:
		panic(engine.Misuse(fmt.Sprintf("shared variable %q has type %s, not %s", name, v.Type, typ)))
	}
	return &v.Shared
}

func (r *Registry) share(v *sharedVariable) {
	v.Index = len(r.shared)
	r.shared = append(r.shared, v)
	for _, s := range r.systems {
		for _, w := range s.workers {
			w.Writes = append(w.Writes, engine.Write{})
		}
	}
}

// StoreShared sets a shared variable, between frames.
func (r *Registry) StoreShared(v *engine.Shared, from *engine.Storage) {
	if r.busy {
		panic(engine.Misuse("a leaf must change a shared variable with Set, not Store"))
	}
	r.shared[v.Index].set(from)
}
