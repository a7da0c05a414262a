// Package runtimetest serves the tests beside the runtime's packages: a [Game] of plain
// data to compile trees for, and a [Bench] that runs them without an ECS.
package runtimetest

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/thicket/thicket/bake/load"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/compile"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
)

// Game is a [resolve.Game] without code or a world. Its leaves take any parameters.
//
// It has the component Unit with the int HP and the list of entities Foes, the
// resource Sky with the bool Dark, and the signal "noise" that carries an int.
type Game struct {
	Leaves map[string]program.Leaf
	// Sites and Limits record what was asked of Leaf and Semaphore.
	Sites  []resolve.Site
	Limits []int64
}

// NewGame returns a game with the condition Test, the actions Act and Hooked, the
// intent Ask, the scorer Rate and the parent Lead.
func NewGame() *Game {
	return &Game{Leaves: map[string]program.Leaf{
		"Test": {Tests: true}, "Act": {Acts: true}, "Hooked": {Acts: true, Ends: true}, "Ask": {Acts: true, Quiet: true},
		"Rate": {}, "Lead": {Acts: true, Parent: true},
	}}
}

var names = typing.NewGame(&catalog.List{
	Components: []catalog.Field{{Name: "Unit", Fields: []catalog.Field{{Name: "HP", Type: "int"}, {Name: "Foes", Element: &catalog.Field{Type: "entity"}}}}},
	Resources:  []catalog.Field{{Name: "Sky", Fields: []catalog.Field{{Name: "Dark", Type: "bool"}}}},
	Signals:    []catalog.Signal{{Name: "noise", Type: "int"}},
})

// Leaf implements [resolve.Game].
func (g *Game) Leaf(site resolve.Site) (*program.Leaf, error) {
	g.Sites = append(g.Sites, site)
	leaf, known := g.Leaves[site.Name]
	switch {
	case site.Kind == blob.KindInState:
		leaf = program.Leaf{Tests: true}
	case kinds.Of(site.Kind).Body:
		leaf = program.Leaf{Acts: true, Passive: site.Kind == blob.KindWaitState}
	case !known:
		return nil, fmt.Errorf("no leaf %q", site.Name)
	}
	for _, arg := range site.Args {
		if arg.Variable != nil {
			leaf.Inputs = append(leaf.Inputs, arg.Variable)
		}
	}
	return &leaf, nil
}

// Member implements [resolve.Game].
func (*Game) Member(path string, _ bool) (*value.Member, error) {
	switch path {
	case "Unit":
		return &value.Member{}, nil
	case "Unit.HP":
		return scalar(blob.TypeInt, reflect.Int64), nil
	case "Unit.Foes":
		element := func(string) (*value.Member, error) { return scalar(blob.TypeEntity, reflect.Struct), nil }
		return &value.Member{List: &value.List{Offset: 8, Stride: 8, Length: 4, Element: element}}, nil
	}
	return nil, fmt.Errorf("no member %s", path)
}

// Resource implements [resolve.Game].
func (*Game) Resource(string) (*value.Member, error) { return scalar(blob.TypeBool, reflect.Bool), nil }

func scalar(t blob.Type, kind reflect.Kind) *value.Member {
	return &value.Member{Type: t, Parts: []value.Part{{Kind: kind}}}
}

// Shared implements [resolve.Game].
func (*Game) Shared(v blob.Variable) (*value.Shared, error) {
	return &value.Shared{Name: v.Name, Type: v.Default.Type}, nil
}

// Semaphore implements [resolve.Game].
func (g *Game) Semaphore(name string, limit int64) (*value.Semaphore, error) {
	g.Limits = append(g.Limits, limit)
	return &value.Semaphore{Name: name, Max: limit}, nil
}

// Constant implements [resolve.Game].
func (*Game) Constant(x blob.Expr, t blob.Type) (blob.Value, error) { return names.Constant(x, t) }

// SignalType implements [resolve.Game].
func (*Game) SignalType(name string) blob.Type {
	if name == "noise" {
		return blob.TypeInt
	}
	return blob.TypeAuto
}

// Bake returns the trees and machines of a file named main.bt.yaml.
func Bake(t testing.TB, source string) *blob.Store {
	t.Helper()
	store, err := load.Bytes("main.bt.yaml", []byte(source))
	require.NoError(t, err)
	return store
}

// Check returns what the type checker makes of a tree in a [Game].
func Check(tree *blob.Tree) (*typing.Bound, []typing.Problem) {
	return names.Bind(tree, func(blob.Variable) blob.Type { return blob.TypeAuto })
}

// Resolve binds a file's first tree to a game.
func Resolve(t testing.TB, game resolve.Game, source string) (*program.Program, error) {
	t.Helper()
	tree := Bake(t, source).Trees()[0]
	bound, misfits := Check(tree)
	return resolve.Tree(tree, bound, misfits, game)
}

// Compile returns the program of a file's first tree.
func (g *Game) Compile(t testing.TB, source string) *program.Program {
	t.Helper()
	p, err := Resolve(t, g, source)
	require.NoError(t, err)
	require.NoError(t, compile.Compile(p))
	return p
}
