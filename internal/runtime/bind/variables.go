package bind

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Handle finds a variable in whatever tree an agent has.
type Handle struct {
	handleKey
	variables *Variables
	// index is its place in Tree.Handles.
	index int
	// fixed is set instead in a leaf's parameter, which belongs to one tree and lies at field there.
	fixed *value.Variable
	tree  *vm.Tree
	field uintptr
	// paramsKey is that of the leaf.
	paramsKey unsafe.Pointer
}

type handleKey struct {
	name string
	typ  blob.Type
}

// Variables holds the game's handles, and the shared variables.
type Variables struct {
	// Shared is indexed by [value.Shared.Index], and Changes counts all their changes.
	Shared  []*Shared
	Changes uint64

	sharedByName map[string]*Shared
	busy         *bool
	systems      Systems
	handles      map[handleKey]*Handle
	// mark is the first of Tree.Handles in each tree that these handles fit.
	mark value.Variable
}

// Systems is what [Variables] needs of the systems that run the trees.
type Systems interface {
	// EachTree calls fn with every tree that is in use.
	EachTree(fn func(*vm.Tree))
	// NoticeReset takes in a reset of the world, if there has been one.
	NoticeReset()
	// Record returns an agent's tree and record, between frames. Only for a write does a new agent get its own.
	Record(e value.Entity, write bool) (*vm.Tree, unsafe.Pointer, error)
	// Run returns the leaf and the record of an intent's run that waits for a report.
	Run(e value.Entity, run uint64) (*vm.Leaf, unsafe.Pointer, bool)
	// Wake ends an agent's sleep.
	Wake(value.Entity)
}

// Handle returns the handle for variables of that name and type.
func (vs *Variables) Handle(name string, typ blob.Type) *Handle {
	mustBeIdle(*vs.busy)
	key := handleKey{name, typ}
	if vs.handles[key] == nil {
		vs.handles[key] = &Handle{handleKey: key, variables: vs, index: len(vs.handles) + 1}
		vs.systems.EachTree(vs.Resolve)
	}
	return vs.handles[key]
}

// Resolve lets the handles find their variables in a tree.
func (vs *Variables) Resolve(t *vm.Tree) {
	t.Handles = make([]*value.Variable, len(vs.handles)+1)
	t.Handles[0] = &vs.mark
	for _, v := range t.Variables {
		if h := vs.handles[handleKey{v.Name, v.Type}]; h != nil {
			t.Handles[h.index] = v
		}
	}
}

// In returns the variable in the block's current tree, or panics.
func (h *Handle) In(b *vm.Block) *value.Variable {
	if h == nil {
		panic(value.Misuse("the Var was not made by NewVar"))
	}
	if h.tree == b.Tree() {
		return h.fixed
	}
	handles := b.Tree().Handles
	if h.fixed != nil || len(handles) > 0 && handles[0] != &h.variables.mark {
		panic(value.Misuse("the Var belongs to other Leaves, or to the parameters of another tree"))
	}
	if h.index < len(handles) && handles[h.index] != nil {
		return handles[h.index]
	}
	panic(value.Misuse(h.absent(b.Tree()).Error()))
}

func (h *Handle) absent(t *vm.Tree) error {
	if v := t.Variable(h.name); v != nil {
		return fmt.Errorf("variable %q has type %s in the tree, but %s in the game", h.name, v.Type, h.typ)
	}
	return fmt.Errorf("the agent's tree has no variable %q", h.name)
}

// within returns the handle's variable in a tree, or nil.
func (h *Handle) within(t *vm.Tree) *value.Variable {
	switch {
	case h.fixed == nil:
		return t.Handles[h.index]
	case h.tree == t:
		return h.fixed
	}
	return nil
}

// CheckHandles reports the variables for which the game has only handles of
// another type.
func (vs *Variables) CheckHandles(tree *blob.Tree, variables []blob.Variable) error {
	var problems []error
	for _, v := range variables {
		other := vs.handleType(v.Name)
		if other != blob.TypeAuto && vs.handles[handleKey{v.Name, v.Default.Type}] == nil {
			problems = append(problems, fmt.Errorf("%s: variable %q has type %s, but the game's Var has type %s",
				program.Where(tree, 0), v.Name, v.Default.Type, other))
		}
	}
	return errors.Join(problems...)
}

// Var is what the public Var embeds. Its methods mark a field of a parameter
// struct as one that is bound to a variable of type T.
type Var[T any] struct {
	_   [0]T
	ref Ref
}

// VarOf returns the Var with that handle.
func VarOf[T any](h *Handle) Var[T] { return Var[T]{ref: Ref{Handle: h}} }

type anyVar interface {
	valueType() reflect.Type
	handleField() **Handle
}

func (*Var[T]) valueType() reflect.Type { return reflect.TypeFor[T]() }

func (v *Var[T]) handleField() **Handle { return &v.ref.Handle }

// Ref is what a Var holds.
type Ref struct {
	Handle *Handle
	// Run is that of the intent whose parameters the Var came with, or 0.
	Run uint64
}

// find returns the variable of an agent's tree, or else of one that it has called, and
// the record that holds it.
func (ref Ref) find(e value.Entity, write bool) (*value.Variable, unsafe.Pointer, error) {
	h := ref.Handle
	if h == nil {
		return nil, nil, value.Misuse("thicket: the Var was not made by NewVar")
	}
	t, record, err := h.variables.systems.Record(e, write && ref.Run == 0)
	if err != nil {
		return nil, nil, err
	}
	if ref.Run != 0 {
		return ref.inRun(e)
	}
	v := h.within(t)
	if v == nil {
		t.AnyCall(record, func(c vm.Call) bool {
			v, record = h.within(c.Tree), c.Record
			return v != nil
		})
	}
	switch {
	case v != nil:
		return v, record, nil
	case h.fixed != nil:
		return nil, nil, fmt.Errorf("thicket: %s does not run the tree that the parameter belongs to", e)
	}
	return nil, nil, fmt.Errorf("thicket: %s: %w", e, h.absent(t))
}

// inRun finds the variable that the same parameter has in the run's node now.
func (ref Ref) inRun(e value.Entity) (*value.Variable, unsafe.Pointer, error) {
	h := ref.Handle
	if leaf, record, ok := h.variables.systems.Run(e, ref.Run); ok && leaf.ParamsKey == h.paramsKey {
		return (*Ref)(unsafe.Add(leaf.Params.Constants, h.field)).Handle.fixed, record, nil
	}
	return nil, nil, ErrRunOver
}

// ErrRunOver is the error of a Var that has come with an intent's run, once that no longer waits for a report.
var ErrRunOver = errors.New("thicket: the run that the Var belongs to has been halted, restarted or reported")

// Load returns an entity's variable, between frames.
func (ref Ref) Load(e value.Entity) (value.Storage, error) {
	v, record, err := ref.find(e, false)
	if err != nil {
		return value.Storage{}, err
	}
	return v.Load(record).Storage(v.Type), nil
}

// Store sets an entity's variable, between frames.
func (ref Ref) Store(e value.Entity, to value.Storage) error {
	v, record, err := ref.find(e, true)
	switch {
	case err != nil:
		return err
	case v.Shared != nil && v.Shared.Index == value.Constant:
		return errors.New("thicket: the tree gives the parameter as a constant, which cannot be set")
	case v.Shared == nil || v.Shared.Index != value.Unbound:
		ref.Handle.variables.Store(e, record, v, to)
	}
	return nil
}

// Store sets a variable in an agent's record, or a shared one, between frames.
func (vs *Variables) Store(e value.Entity, record unsafe.Pointer, v *value.Variable, to value.Storage) {
	if v.Shared != nil {
		vs.StoreShared(vs.Shared[v.Shared.Index], to)
	} else if next := to.Load(v.Type); next != v.Load(record) {
		if next.Store(v.Address(record), v.Type); v.Watched {
			vs.systems.Wake(e)
		}
	}
}

// RefOf returns what a Var holds. As a method it would be public.
func RefOf[T any](v Var[T]) Ref { return v.ref }
