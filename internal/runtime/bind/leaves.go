package host

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/thicket/thicket/internal/runtime/engine"
)

// Registry holds a game's leaves and handles for one world.
type Registry struct {
	world      *ecs.World
	symbolType reflect.Type
	// state, brain and body are Thicket's own components.
	state, brain, body *Column

	leaves  map[string]*Leaf
	columns []*Column
	handles map[handleKey]*Handle
	shared  []*sharedVariable
	queues  int
	intents int
	systems []*System
	// problems are mistakes in registration, which System.Add reports.
	problems []error
	// busy is set while the game's leaves may run.
	busy bool
}

// NewRegistry returns an empty registry. The type arguments are the public
// names of [StateComponent], [Brain], [Body] and a symbol.
func NewRegistry[S, Br, Bo, Symbol any](world *ecs.World) *Registry {
	r := &Registry{
		world: world, symbolType: reflect.TypeFor[Symbol](),
		leaves: map[string]*Leaf{}, handles: map[handleKey]*Handle{},
	}
	r.state, r.brain, r.body = WrittenColumn[S](r), WrittenColumn[Br](r), WrittenColumn[Bo](r)
	return r
}

// Role says how a tree may use a [Leaf]. The values are those of the leaves file.
type Role string

// The roles.
const (
	Condition  Role = "condition"
	Action     Role = "action"
	Scorer     Role = "scorer"
	Parent     Role = "parent"
	IntentRole Role = "intent"
	Hook       Role = "hook"
)

// Leaf is a registered piece of the game's code.
type Leaf struct {
	Role Role
	// Code is copied for each node that uses the leaf.
	Code   engine.Leaf
	Hook   func(engine.Agent)
	Params *TypeKey
	Memory *TypeKey

	intent *Intent
}

// TypeKey is the identity of a typed handle for parameters or memory.
type TypeKey struct {
	// Value is of the handle's type, and holds the defaults of parameters.
	Value reflect.Value
}

// Register adds a leaf.
func (r *Registry) Register(name string, leaf *Leaf) {
	r.mustBeIdle()
	if err := r.vet(name, leaf); err != nil {
		r.Complain(fmt.Errorf("%s %q: %w", leaf.Role, name, err))
		return
	}
	r.leaves[name] = leaf
}

// Complain notes a mistake in registration.
func (r *Registry) Complain(err error) { r.problems = append(r.problems, err) }

func (r *Registry) vet(name string, leaf *Leaf) (err error) {
	runs := leaf.Role == Action || leaf.Role == Parent || leaf.Role == IntentRole
	switch {
	case name == "":
		return errors.New("a leaf needs a name")
	case r.leaves[name] != nil:
		return fmt.Errorf("the name is registered already, as %s", withArticle(r.leaves[name].Role))
	case !runs && (leaf.Code.End != nil || leaf.Memory != nil):
		return errors.New("only an action or a parent can have an end hook or memory")
	}
	if leaf.Params != nil {
		if t := leaf.Params.Value.Type(); t.Kind() != reflect.Struct && t != reflect.TypeFor[map[string]any]() {
			return fmt.Errorf("its parameters have type %s, want a struct or map[string]any", t)
		}
		leaf.Code.ParamsKey = unsafe.Pointer(leaf.Params)
	}
	if leaf.Memory != nil {
		leaf.Code.MemoryKey = unsafe.Pointer(leaf.Memory)
		leaf.Code.Memory, err = r.shapeOf(leaf.Memory.Value.Type())
	}
	return err
}

func withArticle(role Role) string {
	if role == Action || role == IntentRole {
		return "an " + string(role)
	}
	return "a " + string(role)
}

// ErrBusy is the error of a call that has to wait until the leaves are done.
var ErrBusy = errors.New("thicket: called from a leaf or hook, which must use its Agent or a command instead")

func (r *Registry) mustBeIdle() {
	if r.busy {
		panic(engine.Misuse("leaves and handles cannot be made while a leaf runs"))
	}
}

// system returns the system that a state belongs to, or nil.
func (r *Registry) system(tag uint16) *System {
	for _, s := range r.systems {
		if s.tag == tag {
			return s
		}
	}
	return nil
}

// Alive is World.Alive for any entity, also one from a future that was rolled
// back. arche panics for an ID that it has not issued, and calls the next
// generation of a free ID alive but panics on its table. It offers no way to ask first.
func (r *Registry) Alive(e ecs.Entity) (alive bool) {
	defer func() {
		if !alive {
			_ = recover()
		}
	}()
	if e.IsZero() || !r.world.Alive(e) {
		return false
	}
	r.world.HasUnchecked(e, r.state.id)
	return true
}

// component returns an entity's component, or nil.
func (r *Registry) component(e ecs.Entity, column *Column) unsafe.Pointer {
	if !r.Alive(e) {
		return nil
	}
	return r.world.GetUnchecked(e, column.id)
}
