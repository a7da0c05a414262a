package ticks

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/lang/typing"
	"github.com/thicket/thicket/internal/runtime/body"
	"github.com/thicket/thicket/internal/runtime/compile"
	"github.com/thicket/thicket/internal/runtime/eval"
	"github.com/thicket/thicket/internal/runtime/foreign"
	"github.com/thicket/thicket/internal/runtime/program"
	"github.com/thicket/thicket/internal/runtime/resolve"
	"github.com/thicket/thicket/internal/runtime/value"
)

// tree is a program that was compiled against the package's source.
type tree struct {
	*program.Program
	terms []*eval.Expr
	// calls has an element for each of the program's leaves, which is nil unless generated code calls that itself.
	calls []*call
}

// call is a node's use of one of the package's functions.
type call struct {
	*source.Leaf
	// args holds what the node gives, by parameter.
	args map[*source.Param]resolve.Arg
}

// binder is the package's source as package resolve sees it.
type binder struct {
	*source.Game
	types  *typing.Game
	listed map[string]*catalog.Leaf
	own    map[string]*source.Leaf
	shared map[string]*value.Shared
	// described has the field of each member that has been handed out.
	described map[*value.Member]*catalog.Field
	// called holds the calls of the tree at hand.
	called []*call
}

func newBinder(game *source.Game) *binder {
	b := &binder{
		Game: game, types: typing.NewGame(game.List), listed: map[string]*catalog.Leaf{}, own: map[string]*source.Leaf{},
		shared: map[string]*value.Shared{}, described: map[*value.Member]*catalog.Field{},
	}
	for i, leaf := range game.List.Leaves {
		if leaf.Kind != catalog.Hook {
			b.listed[leaf.Name] = &game.List.Leaves[i]
		}
	}
	for _, leaf := range game.Leaves {
		b.own[leaf.Name] = leaf
	}
	return b
}

// compile does what adding the tree to a system does.
func (b *binder) compile(baked *blob.Tree) (*tree, error) {
	bound, misfits := b.types.Bind(baked, func(v blob.Variable) blob.Type {
		if known := b.shared[v.Name]; known != nil && v.Shared {
			return known.Type
		}
		return b.VariableType(v.Name)
	})
	b.called = nil
	p, err := resolve.Tree(baked, bound, misfits, b)
	if err == nil {
		err = compile.Compile(p)
	}
	if err != nil {
		return nil, err
	}
	return &tree{Program: p, terms: p.Terms(), calls: b.called}, nil
}

// Leaf implements [resolve.Game]. Of a leaf that is not the package's it knows only
// what decides the instructions.
func (b *binder) Leaf(site resolve.Site) (*program.Leaf, error) {
	b.called = append(b.called, nil)
	switch {
	case kinds.Of(site.Kind).Body:
		return body.Facts(site.Kind), nil
	case site.Kind == blob.KindCustom && foreign.Reserved(site.Name):
		leaf, err := foreign.Bind(site.Name, site.Args)
		if err != nil {
			return nil, err
		}
		return leaf.Facts(), nil
	case b.listed[site.Name] == nil:
		return nil, fmt.Errorf("unknown leaf %q", site.Name)
	}
	listed, own := b.listed[site.Name], b.own[site.Name]
	facts := &program.Leaf{Tests: listed.Kind == catalog.Condition, Parent: listed.Kind == catalog.Parent, Quiet: listed.Kind == catalog.Intent}
	facts.Acts = !facts.Tests && listed.Kind != catalog.Scorer
	c := &call{Leaf: own, args: map[*source.Param]resolve.Arg{}}
	names := make([]string, len(listed.Params))
	for i, p := range listed.Params {
		names[i] = p.Name
	}
	for _, arg := range site.Args {
		i, err := params.Find(names, arg.Name)
		if err != nil {
			continue // the leaf takes any parameters
		}
		typ := typing.TypeNamed(listed.Params[i].Type)
		if own != nil {
			c.args[own.Params[i]], typ = arg, b.TypeOf(cmp.Or(own.Params[i].Var, own.Params[i].Type))
		}
		if v := arg.Variable; v != nil && v.Source != "" && typ == blob.TypeFloat {
			v.Type = typ
		}
		if arg.Variable != nil && !listed.Params[i].Var {
			facts.Inputs = append(facts.Inputs, arg.Variable)
		}
	}
	if own != nil && own.Func != nil {
		b.called[len(b.called)-1], facts.Timed, facts.Ends = c, own.Timed(), len(own.Ends) > 0
		if own.Memory != nil {
			facts.Memory = value.Array(1, 8) // its true size moves no instruction
		}
	}
	return facts, nil
}

// Member implements [resolve.Game].
func (b *binder) Member(path string, _ bool) (*value.Member, error) {
	return b.member(&catalog.Field{Fields: b.List.Components}, path)
}

// Resource implements [resolve.Game].
func (b *binder) Resource(path string) (*value.Member, error) {
	return b.member(&catalog.Field{Fields: b.List.Resources}, path)
}

func (b *binder) member(f *catalog.Field, path string) (*value.Member, error) {
	for _, step := range syntax.Steps(path) {
		if f = partOf(f, step); f == nil {
			return nil, fmt.Errorf("the package has no %s", path)
		}
	}
	m := &value.Member{Type: typing.TypeNamed(f.Type)}
	for _, step := range axesOf(f) {
		part := value.Part{Kind: reflect.Float64}
		if axis := partOf(f, step); axis != nil && b.IsFloat32(axis) {
			part.Kind = reflect.Float32
		}
		m.Parts = append(m.Parts, part)
	}
	if b.described[m] = f; f.Element != nil {
		m.List = &value.List{Element: func(path string) (*value.Member, error) { return b.member(f.Element, path) }}
	}
	return m, nil
}

// partOf takes one step of a path, or with "" none. It gives nil if there is no such part.
func partOf(f *catalog.Field, step string) *catalog.Field {
	switch i := slices.IndexFunc(f.Fields, func(inner catalog.Field) bool { return inner.Name == step }); {
	case step == "":
		return f
	case step[0] == '[':
		return f.Element
	case i >= 0:
		return &f.Fields[i]
	}
	return nil
}

// axesOf returns the steps to a field's numbers.
func axesOf(f *catalog.Field) []string {
	switch width := value.Width(typing.TypeNamed(f.Type)); {
	case width == 1:
		return []string{""}
	case f.Element != nil:
		return []string{"[0]", "[1]", "[2]"}[:width]
	default:
		return []string{"X", "Y", "Z"}[:width]
	}
}

// Shared implements [resolve.Game].
func (b *binder) Shared(v blob.Variable) (*value.Shared, error) {
	if b.shared[v.Name] == nil {
		b.shared[v.Name] = &value.Shared{Name: v.Name, Type: v.Default.Type}
	}
	return b.shared[v.Name], nil
}

// Semaphore implements [resolve.Game].
func (*binder) Semaphore(name string, _ int64) (*value.Semaphore, error) {
	return &value.Semaphore{Name: name}, nil
}

// Constant implements [resolve.Game].
func (b *binder) Constant(x blob.Expr, t blob.Type) (blob.Value, error) {
	return b.types.Constant(x, t)
}

// SignalType implements [resolve.Game].
func (b *binder) SignalType(name string) blob.Type {
	if i := slices.IndexFunc(b.List.Signals, func(s catalog.Signal) bool { return s.Name == name }); i >= 0 {
		return typing.TypeNamed(b.List.Signals[i].Type)
	}
	return blob.TypeAuto
}
