// Package bind holds what a game declares, and connects the names in a tree to
// it: leaves and their parameters, components, and variables. It knows nothing
// of frames.
package bind

import (
	"reflect"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
	"github.com/thicket/thicket/internal/runtime/vm"
	"github.com/thicket/thicket/internal/runtime/world"
)

// Registry holds a game's declarations for one world.
type Registry struct {
	World     world.World
	Types     Types
	Columns   Columns
	Leaves    Leaves
	Variables Variables
	// Packages holds the game's generated code.
	Packages []*vm.Package
	// Busy is set while the game's leaves may run.
	Busy bool
	// Era is the count of the world's resets that the systems have taken in.
	Era uint32

	names
	index index
}

// NewRegistry returns an empty registry. The type arguments are the game's names
// for Thicket's three components and for a symbol.
func NewRegistry[State, Brain, Body, Symbol any](w world.World, systems Systems) *Registry {
	r := &Registry{World: w, Types: Types{Entity: w.EntityType(), Symbol: reflect.TypeFor[Symbol]()}}
	r.names = names{enums: map[reflect.Type]*value.Enum{}, aliases: map[reflect.Type]string{}, signals: map[string]blob.Type{}}
	r.keptAlive, r.derived = map[reflect.Type]bool{}, map[reflect.Type]bool{}
	r.Leaves = Leaves{types: r.Types, busy: &r.Busy, byName: map[string]*Leaf{}, hooks: map[string]*Leaf{}}
	r.Variables = Variables{busy: &r.Busy, systems: systems, handles: map[handleKey]*Handle{}}
	r.Columns = Columns{world: w, busy: &r.Busy}
	r.Columns.State = Written[State](&r.Columns)
	r.Columns.Brain = Written[Brain](&r.Columns)
	r.Columns.Body = Written[Body](&r.Columns)
	return r
}

// mustBeIdle panics if the caller is a leaf.
func mustBeIdle(busy bool) {
	if busy {
		panic(value.Misuse("leaves and handles cannot be made while a leaf runs"))
	}
}

// MustBeIdle panics if the caller is a leaf.
func (r *Registry) MustBeIdle() { mustBeIdle(r.Busy) }

// rolesOf lists the leaves that a kind of node can call, the usual one first.
var rolesOf = map[blob.Kind][]Role{
	blob.KindCondition: {Condition},
	blob.KindAction:    {Action, IntentRole},
	blob.KindLeaf:      {Action, IntentRole, Condition},
	blob.KindCustom:    {Parent},
	blob.KindUtility:   {Scorer},
}

// Binding is a tree while its leaves are bound.
type Binding struct {
	*Registry
	Bound *typing.Bound
	// handles are the Vars in the leaves' parameters.
	handles []*Handle
}

// Leaf returns the code of a node that calls the game, with its parameters.
func (b *Binding) Leaf(site resolve.Site) (*vm.Leaf, error) {
	leaf, err := b.Leaves.Find(site.Name, rolesOf[site.Kind]...)
	if err != nil {
		return nil, err
	}
	code := leaf.Code
	first := len(b.handles)
	code.Params, err = b.bindParams(leaf.Params, site.Args)
	for _, h := range b.handles[first:] {
		h.paramsKey = code.ParamsKey
	}
	return &code, err
}

// Finish tells the Vars in the leaves' parameters which tree they belong to, and the tree of the game's.
func (b *Binding) Finish(t *vm.Tree) {
	for _, h := range b.handles {
		h.tree = t
	}
	b.Variables.Resolve(t)
}
