package bind

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/runtime/vm"
)

// Leaves holds the game's code by name.
type Leaves struct {
	types  Types
	busy   *bool
	byName map[string]*Leaf
	// hooks holds those that share their name with an action.
	hooks map[string]*Leaf
	// order holds the names as they were registered.
	order []string
	// problems are mistakes in registration, which are reported when a tree is added.
	problems []error
}

// Problems returns the mistakes in registration as one error, or nil.
func (ls *Leaves) Problems() error { return errors.Join(ls.problems...) }

// Role says how a tree may use a [Leaf]. The values are those of the leaves file.
type Role string

// The roles.
const (
	Condition  Role = catalog.Condition
	Action     Role = catalog.Action
	Scorer     Role = catalog.Scorer
	Parent     Role = catalog.Parent
	IntentRole Role = catalog.Intent
	Hook       Role = catalog.Hook
)

// Leaf is a registered piece of the game's code.
type Leaf struct {
	Role Role
	// Code is copied for each node that uses the leaf.
	Code   vm.Leaf
	Hook   func(vm.Agent)
	Params *TypeKey
	Memory *TypeKey
}

// TypeKey is the identity of a typed handle for parameters or memory.
type TypeKey struct {
	// Value is of the handle's type, and holds the defaults of parameters.
	Value reflect.Value
}

// Register adds a leaf.
func (ls *Leaves) Register(name string, leaf *Leaf) {
	mustBeIdle(*ls.busy)
	if action := ls.byName[name]; action != nil && action.Role == Action && leaf.Role == Hook && ls.hooks[name] == nil {
		ls.hooks[name] = leaf
		return
	}
	if err := ls.vet(name, leaf); err != nil {
		ls.Complain(fmt.Errorf("%s %q: %w", leaf.Role, name, err))
		return
	}
	ls.byName[name], ls.order = leaf, append(ls.order, name)
}

// Substitute gives a condition or an action other code, and keeps only its
// parameters. An intent becomes an action. A new name takes any parameters.
func (ls *Leaves) Substitute(name string, role Role, code vm.Leaf) error {
	if !ls.Has(name) {
		ls.Register(name, &Leaf{Role: role, Code: code, Params: &TypeKey{Value: reflect.ValueOf(new(map[string]any)).Elem()}})
		return ls.Problems()
	}
	roles := []Role{role}
	if role == Action {
		roles = append(roles, IntentRole)
	}
	old, err := ls.Find(name, roles...)
	if err != nil {
		return err
	}
	code.ParamsKey = old.Code.ParamsKey
	ls.byName[name] = &Leaf{Role: role, Code: code, Params: old.Params}
	return nil
}

// Has reports whether a name is taken.
func (ls *Leaves) Has(name string) bool { return ls.byName[name] != nil }

// Complain notes a mistake in registration.
func (ls *Leaves) Complain(err error) { ls.problems = append(ls.problems, err) }

func (ls *Leaves) vet(name string, leaf *Leaf) (err error) {
	runs := leaf.Role == Action || leaf.Role == Parent || leaf.Role == IntentRole
	switch {
	case name == "":
		return errors.New("a leaf needs a name")
	case ls.byName[name] != nil:
		return fmt.Errorf("the name is registered already, as %s", withArticle(ls.byName[name].Role))
	case leaf.Code.Concurrent && leaf.Role != Parent:
		return errors.New("only a parent has children to run concurrently")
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
		err = ls.types.describeMemory(&leaf.Code, leaf.Memory.Value.Type())
	}
	return err
}

func withArticle(role Role) string {
	if role == Action || role == IntentRole {
		return "an " + string(role)
	}
	return "a " + string(role)
}

// Find returns the leaf of that name, which must have one of the roles.
func (ls *Leaves) Find(name string, roles ...Role) (*Leaf, error) {
	if hook := ls.hooks[name]; hook != nil && roles[0] == Hook {
		return hook, nil
	}
	if leaf := ls.byName[name]; leaf != nil {
		if !slices.Contains(roles, leaf.Role) {
			return nil, fmt.Errorf("%q is registered as %s, but used as %s", name, withArticle(leaf.Role), withArticle(roles[0]))
		}
		return leaf, nil
	}
	var names []string
	for name, leaf := range ls.byName {
		if slices.Contains(roles, leaf.Role) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return nil, fmt.Errorf("unknown %s %q%s", roles[0], name, suggest.Hint(name, names))
}

// Attribute notes that a leaf is a function which some generated code calls itself.
func (ls *Leaves) Attribute(name string, origin *vm.Package) {
	if leaf := ls.byName[name]; leaf != nil {
		leaf.Code.Origin = origin
	}
}
