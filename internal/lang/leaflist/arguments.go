package leaflist

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/params"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/lang/typing"
)

// arguments checks the entries of "with" and "bind".
func (c *checker) arguments(leaf catalog.Leaf, use Use, bound *typing.Bound) (problems []error) {
	names, given := make([]string, len(leaf.Params)), make([]bool, len(leaf.Params))
	for i, p := range leaf.Params {
		names[i] = p.Name
	}
	for j, arg := range slices.Concat(use.Args, use.Bind) {
		i, err := params.Find(names, arg.Name)
		switch {
		case params.IsOptional(arg.Value):
			continue
		case err != nil:
			problems = append(problems, fmt.Errorf("unknown parameter %q%s", arg.Name, suggest.Hint(arg.Name, names)))
			continue
		case given[i]:
			err = errors.New("it is given twice")
		case arg.Value.Op == blob.OpVar:
			err = c.variable(leaf.Params[i], arg.Value.Name, bound)
		case leaf.Params[i].Out:
			err = errors.New("the leaf writes it, so it takes a variable")
		case j < len(use.Args): // what is computed is checked with the expressions
			err = c.constant(leaf.Params[i], arg.Value)
		}
		given[i] = true
		if err != nil {
			problems = append(problems, fmt.Errorf("the parameter %q: %w", arg.Name, err))
		}
	}
	return problems
}

func (c *checker) variable(p catalog.Param, name string, bound *typing.Bound) error {
	i, _ := slices.BinarySearchFunc(bound.Variables, name, func(v blob.Variable, name string) int { return cmp.Compare(v.Name, name) })
	got, want := bound.Variables[i].Default.Type, typing.TypeNamed(p.Type)
	decoder, t := params.Listed(c.game.Numbers(p.Enum)), params.TypeFor(p)
	switch {
	case p.Out || p.Var:
		if want.Accepts(got) && got.Accepts(want) {
			return nil
		}
	case c.list.Version == 1 || t == nil:
		if want.Accepts(got) {
			return nil
		}
	case decoder.Fits(got, params.Structure(p)):
		return nil
	default:
		return decoder.Check(bound.Values(name), t)
	}
	return fmt.Errorf("want the type %v, but %s has the type %v", want, syntax.Var(name), got)
}

func (c *checker) constant(p catalog.Param, x blob.Expr) error {
	t := params.TypeFor(p)
	if x.Op != blob.OpConst && !params.IsWrapped(x) {
		t = params.Structure(p)
	}
	if t == nil {
		return nil
	}
	if _, isNumber := syntax.Number(syntax.Plain(x.Const)); p.Enum != "" && x.Op == blob.OpConst && !isNumber {
		return nil // a word is checked with the expressions
	}
	return params.Listed(c.game.Numbers(p.Enum)).Decode(reflect.New(t).Elem(), x)
}
