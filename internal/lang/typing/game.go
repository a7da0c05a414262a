// Package typing fits a baked tree to a game: it decides the types of auto
// variables, resolves names, and checks every expression. Adding a tree and
// checking it against a list of leaves both go through [Game.Bind], so they agree.
package typing

import (
	"fmt"
	"maps"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Game indexes what a game offers its trees.
type Game struct {
	components, resources map[string][]*catalog.Field
	enums                 map[string]map[string]int64
	// numbers holds the different numbers that a word has in all enums.
	numbers map[string][]int64
	leaves  map[string]*catalog.Leaf
	signals map[string]blob.Type
}

// NewGame returns the index of a list, which must not change afterwards.
func NewGame(list *catalog.List) *Game {
	g := &Game{
		components: byName(list.Components), resources: byName(list.Resources), enums: map[string]map[string]int64{},
		numbers: map[string][]int64{}, leaves: map[string]*catalog.Leaf{}, signals: map[string]blob.Type{},
	}
	for _, enum := range list.Enums {
		g.enums[enum.Name] = enum.Values
		for word, number := range enum.Values {
			if !slices.Contains(g.numbers[word], number) {
				g.numbers[word] = append(g.numbers[word], number)
			}
		}
	}
	for i, leaf := range list.Leaves {
		// An action may share its name with a hook, which trees do not call.
		if leaf.Kind != catalog.Hook || g.leaves[leaf.Name] == nil {
			g.leaves[leaf.Name] = &list.Leaves[i]
		}
	}
	for _, signal := range list.Signals {
		g.signals[signal.Name] = TypeNamed(signal.Type)
	}
	return g
}

// AddLeaf adds a leaf to the index.
func (g *Game) AddLeaf(leaf catalog.Leaf) { g.leaves[leaf.Name] = &leaf }

func byName(fields []catalog.Field) map[string][]*catalog.Field {
	index := map[string][]*catalog.Field{}
	for i, f := range fields {
		index[f.Name] = append(index[f.Name], &fields[i])
	}
	return index
}

// TypeNamed returns the type with that name, or auto if there is none.
func TypeNamed(name string) blob.Type { return blob.Type(kinds.TypeNumber(name)) }

// root finds a component or a resource.
func root(all map[string][]*catalog.Field, what, name string) (*catalog.Field, error) {
	switch found := all[name]; len(found) {
	case 0:
		return nil, fmt.Errorf("the world has no %s %s%s; register it before adding the tree", what, name, hint(name, all))
	case 1:
		return found[0], nil
	default:
		return nil, fmt.Errorf("the name %s stands for two %ss, %s and %s; give one another name", name, what, spell(found[0]), spell(found[1]))
	}
}

func hint[V any](name string, known map[string]V) string {
	return suggest.Hint(name, slices.Collect(maps.Keys(known)))
}

// spell names a field's type in a message.
func spell(f *catalog.Field) string {
	switch {
	case f.GoType != "":
		return f.GoType
	case f.Element != nil:
		return "a list"
	case f.Name != "":
		return f.Name
	}
	return "the element"
}

// param returns a parameter of a leaf, or the zero one, which takes anything.
func (g *Game) param(leaf, name string) catalog.Param {
	if l := g.leaves[leaf]; l != nil {
		for _, spelling := range params.Spellings(name) {
			for _, p := range l.Params {
				if suggest.Fold(p.Name) == spelling {
					return p
				}
			}
		}
	}
	return catalog.Param{}
}

// convert gives a constant the type of what it meets. The baker could not know
// that type, so the constant goes by its text.
func (g *Game) convert(v blob.Value, to term) (blob.Value, error) {
	if _, isNumber := syntax.Number(v.Text); v.Type == blob.TypeSymbol && to.typ == blob.TypeInt && !isNumber {
		number, err := g.number(v.Text, to.enum)
		return syntax.Int(number), err
	}
	if to.typ == blob.TypeAuto || v.Type == to.typ {
		return v, nil
	}
	if syntax.IsVector(v.Type) {
		return v, fmt.Errorf("want %v, not %v", to.typ, v.Type)
	}
	return syntax.Parse(syntax.Plain(v), to.typ)
}

// number returns what a word stands for in an enum or, without one, in all that have it.
func (g *Game) number(word, enum string) (int64, error) {
	if enum != "" {
		number, known := g.enums[enum][word]
		if !known {
			return 0, fmt.Errorf("the enum %s has no value %q%s", enum, word, hint(word, g.enums[enum]))
		}
		return number, nil
	}
	switch numbers := g.numbers[word]; len(numbers) {
	case 0:
		return 0, fmt.Errorf("want a whole number, and no enum has the value %q%s", word, hint(word, g.numbers))
	case 1:
		return numbers[0], nil
	}
	return 0, fmt.Errorf("several enums have the value %q; use it beside a field of one", word)
}

// Constant reads a constant under "with" as a value of a type.
func (g *Game) Constant(x blob.Expr, t blob.Type) (blob.Value, error) {
	v := blob.Value{Type: t}
	axes := len(syntax.Axes(v))
	if x.Op == blob.OpConst {
		return g.convert(x.Const, term{typ: t})
	}
	if x.Op != blob.OpList || len(x.Args) != axes || axes == 0 {
		return v, fmt.Errorf("want the type %v, not %.60s", t, syntax.Format(x))
	}
	for i, item := range x.Args {
		axis, err := g.Constant(item, blob.TypeFloat)
		if err != nil {
			return v, err
		}
		v.Float[i] = axis.Float[0]
	}
	return v, nil
}
