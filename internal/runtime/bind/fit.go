package bind

import (
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/world"
)

// index is the catalog as the type checker wants it. It is kept between trees,
// so that adding one costs the same however much the game has declared.
type index struct {
	// game is nil when a name has changed.
	game       *typing.Game
	components []world.ComponentInfo
	resources  []world.Resource
	// leaves counts those that game has.
	leaves int
}

// Fit decides the types of a tree's variables, and resolves and checks its expressions.
// shared finds a shared variable by its name, or gives nil.
func (r *Registry) Fit(tree *blob.Tree, shared func(string) *Shared) (*typing.Bound, []typing.Problem) {
	return r.Game().Bind(tree, func(v blob.Variable) blob.Type {
		if typ := r.Variables.handleType(v.Name); typ != blob.TypeAuto || !v.Shared || shared(v.Name) == nil {
			return typ
		}
		return shared(v.Name).Type
	})
}

// Game returns the index of what the game has declared so far.
func (r *Registry) Game() *typing.Game {
	in := &r.index
	components, resources := r.components(), r.World.Resources()
	// A world never forgets a type.
	if in.game == nil || len(components) != len(in.components) || len(resources) != len(in.resources) {
		d := newDescriber(r, false)
		*in = index{game: typing.NewGame(d.types(components, resources)), components: components, resources: resources}
	}
	for _, name := range r.Leaves.order[in.leaves:] {
		in.game.AddLeaf(describer{Registry: r}.leaf(name))
	}
	in.leaves = len(r.Leaves.order)
	return in.game
}

// components leaves out Thicket's own, which have no fields to read. A game may
// well have a Body too.
func (r *Registry) components() []world.ComponentInfo {
	own := r.Columns.IDs[:BodyColumn+1]
	return slices.DeleteFunc(r.World.Components(), func(c world.ComponentInfo) bool { return slices.Contains(own, c.ID) })
}

func (vs *Variables) handleType(name string) blob.Type {
	for typ := blob.TypeBool; typ <= blob.TypeVec3; typ++ {
		if vs.handles[handleKey{name: name, typ: typ}] != nil {
			return typ
		}
	}
	return blob.TypeAuto
}
