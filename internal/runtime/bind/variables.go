package bind

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Handle finds a variable in whatever tree an agent has.
type Handle struct {
	handleKey
	variables *Variables
	// index is its place in Program.Handles.
	index int
	// fixed is set instead in a leaf's parameter, which belongs to one program.
	fixed   *vm.Variable
	program *vm.Program
}

type handleKey struct {
	name string
	typ  blob.Type
}

// Variables holds the game's handles, and the shared variables.
type Variables struct {
	// Shared is indexed by [vm.Shared.Index].
	Shared []*Shared

	busy    *bool
	systems Systems
	handles map[handleKey]*Handle
	// mark is the first of Program.Handles in each program that these handles fit.
	mark vm.Variable
}

// Systems is what [Variables] needs of the systems that run the trees.
type Systems interface {
	// EachProgram calls fn with every program that is in use.
	EachProgram(fn func(*vm.Program))
	// SharedAdded follows each addition to [Variables.Shared].
	SharedAdded()
	// Record returns an agent's program and record, between frames.
	Record(vm.Entity) (*vm.Program, unsafe.Pointer, error)
	// Wake ends an agent's sleep.
	Wake(vm.Entity)
}

// Handle returns the handle for variables of that name and type.
func (vs *Variables) Handle(name string, typ blob.Type) *Handle {
	mustBeIdle(*vs.busy)
	key := handleKey{name, typ}
	if vs.handles[key] == nil {
		vs.handles[key] = &Handle{handleKey: key, variables: vs, index: len(vs.handles) + 1}
		vs.systems.EachProgram(vs.Resolve)
	}
	return vs.handles[key]
}

// Resolve lets the handles find their variables in a program.
func (vs *Variables) Resolve(p *vm.Program) {
	p.Handles = make([]*vm.Variable, len(vs.handles)+1)
	p.Handles[0] = &vs.mark
	for _, v := range p.Variables {
		if h := vs.handles[handleKey{v.Name, v.Type}]; h != nil {
			p.Handles[h.index] = v
		}
	}
}

// In returns the variable in the block's current tree, or panics.
func (h *Handle) In(b *vm.Block) *vm.Variable {
	if h == nil {
		panic(vm.Misuse("the Var was not made by NewVar"))
	}
	if h.program == b.Program {
		return h.fixed
	}
	handles := b.Program.Handles
	if h.fixed != nil || len(handles) > 0 && handles[0] != &h.variables.mark {
		panic(vm.Misuse("the Var belongs to other Leaves, or to the parameters of another tree"))
	}
	if h.index < len(handles) && handles[h.index] != nil {
		return handles[h.index]
	}
	panic(vm.Misuse(h.absent(b.Program).Error()))
}

func (h *Handle) absent(p *vm.Program) error {
	if v := p.Variable(h.name); v != nil {
		return fmt.Errorf("variable %q has type %s in the tree, but %s in the game", h.name, v.Type, h.typ)
	}
	return fmt.Errorf("the agent's tree has no variable %q", h.name)
}

// of returns the variable of an agent's tree, or else of one that it has called, and
// the record that holds it.
func (h *Handle) of(e vm.Entity) (*vm.Variable, unsafe.Pointer, error) {
	if h == nil {
		return nil, nil, vm.Misuse("thicket: the Var was not made by NewVar")
	}
	p, record, err := h.variables.systems.Record(e)
	if err != nil {
		return nil, nil, err
	}
	v := h.within(p)
	if v == nil {
		p.AnyFrame(record, func(f vm.Frame) bool {
			v, record = h.within(f.Program), f.Record
			return v != nil
		})
	}
	switch {
	case v != nil:
		return v, record, nil
	case h.fixed != nil:
		return nil, nil, fmt.Errorf("thicket: %s does not run the tree that the parameter belongs to", e)
	}
	return nil, nil, fmt.Errorf("thicket: %s: %w", e, h.absent(p))
}

// within returns the handle's variable in a program, or nil.
func (h *Handle) within(p *vm.Program) *vm.Variable {
	switch {
	case h.fixed == nil:
		return p.Handles[h.index]
	case h.program == p:
		return h.fixed
	}
	return nil
}

// Load copies an entity's variable, between frames.
func (h *Handle) Load(e vm.Entity, to *vm.Storage) error {
	v, record, err := h.of(e)
	if err == nil {
		copy(storageBytes(to), v.Bytes(record))
	}
	return err
}

// Store sets an entity's variable, between frames.
func (h *Handle) Store(e vm.Entity, from *vm.Storage) error {
	v, record, err := h.of(e)
	switch {
	case err != nil:
		return err
	case v.Shared != nil && v.Shared.Index == vm.Constant:
		return errors.New("thicket: the tree gives the parameter as a constant, which cannot be set")
	case v.Shared == nil || v.Shared.Index != vm.Unbound:
		h.variables.Store(e, record, v, from)
	}
	return nil
}

// Store sets a variable in an agent's record, or a shared one, between frames.
func (vs *Variables) Store(e vm.Entity, record unsafe.Pointer, v *vm.Variable, from *vm.Storage) {
	if v.Shared != nil {
		vs.Shared[v.Shared.Index].Set(from)
		return
	}
	stored := v.Bytes(record)
	value := storageBytes(from)[:len(stored)]
	if bytes.Equal(stored, value) {
		return
	}
	copy(stored, value)
	if v.Watched {
		vs.systems.Wake(e)
	}
}

func storageBytes(s *vm.Storage) []byte { return (*[unsafe.Sizeof(*s)]byte)(unsafe.Pointer(s))[:] }

// CheckHandles reports the variables for which the game has only handles of
// another type.
func (vs *Variables) CheckHandles(tree *blob.Tree, variables []blob.Variable) error {
	var problems []error
	for _, v := range variables {
		other := vs.handleType(v.Name)
		if other != blob.TypeAuto && vs.handles[handleKey{v.Name, v.Default.Type}] == nil {
			problems = append(problems, fmt.Errorf("%s: variable %q has type %s, but the game's Var has type %s",
				vm.Where(tree, 0), v.Name, v.Default.Type, other))
		}
	}
	return errors.Join(problems...)
}

// Var is what the public Var embeds. Its methods mark a field of a parameter
// struct as one that is bound to a variable of type T.
type Var[T any] struct {
	_      [0]T
	handle *Handle
}

// VarOf returns the Var with that handle.
func VarOf[T any](h *Handle) Var[T] { return Var[T]{handle: h} }

// HandleOf returns the Var's handle. As a method it would be public.
func HandleOf[T any](v Var[T]) *Handle { return v.handle }

type anyVar interface {
	valueType() reflect.Type
	handleField() **Handle
}

func (*Var[T]) valueType() reflect.Type { return reflect.TypeFor[T]() }

func (v *Var[T]) handleField() **Handle { return &v.handle }
