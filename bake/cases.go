package bake

import (
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// cases bakes the constants of each child of a switch, whose value has the type t.
func (e element) cases(t blob.Type) [][]blob.Value {
	name, _ := reference(e.n.Value)
	subject := e.scope.names[name]
	all, seen := make([][]blob.Value, len(e.n.Children)), map[blob.Value]blob.Position{}
	for i, child := range e.n.Children {
		if child == nil {
			continue
		}
		c := e.child(child)
		field, given := c.find(&kinds.Case)
		if !given {
			if i < len(all)-1 {
				e.errorf(child.Position, `only the last child of a switch may have no "case"`)
			}
			continue
		}
		for _, v := range c.constants(field, t) {
			if first, repeated := seen[v]; repeated {
				e.errorf(c.at(field), "the case %.60s is repeated%s", syntax.Plain(v), otherAt(first))
			}
			seen[v] = c.at(field)
			e.listed(subject, syntax.Const(v), c.at(field))
			all[i] = append(all[i], v)
		}
	}
	return all
}

// constants reads a constant, or a list of them.
func (e element) constants(field Field, t blob.Type) (values []blob.Value) {
	written, ok := e.fixed(field)
	if !ok {
		return nil
	}
	list, isList := items(written)
	if !isList {
		list = []any{written}
	}
	if len(list) == 0 || written == nil {
		e.errorf(e.at(field), "%s takes a constant, or a list of one or more", field.Name)
		return nil
	}
	for _, item := range list {
		item, ok := e.fixed(field.holding(item))
		if !ok {
			continue
		}
		v, err := scalar(item)
		if err == nil && t != blob.TypeAuto {
			v, err = constant(item, t)
		} else {
			v = canonical(v)
		}
		if e.check(field, err) && e.spend(v.Text) {
			values = append(values, v)
		}
	}
	return values
}

// symbolsOf returns the values that a declaration allows, or nil if it allows any.
func (f *flattener) symbolsOf(v *Variable, t blob.Type, at blob.Position) (symbols []string) {
	if v.Values == nil {
		return nil
	}
	list, _ := items(v.Values)
	if t != blob.TypeSymbol || len(list) == 0 {
		f.errorf(at, `"values" is for a symbol, and takes a list of one or more`)
		return nil
	}
	for i := 0; i < len(list) && f.spend(""); i++ {
		symbol, err := constant(list[i], blob.TypeSymbol)
		if err != nil {
			f.errorf(at, "the values of %q: %v", v.Name, err)
		}
		symbols = append(symbols, symbol.Text)
	}
	slices.Sort(symbols)
	return symbols
}

// listed checks the constants that x may give against the values that a
// variable lists, if it does. It returns x with its bare words as symbols.
func (f *flattener) listed(b *binding, x blob.Expr, at blob.Position) blob.Expr {
	switch {
	case b == nil || b.symbols == nil:
		return x
	case x.Op == blob.OpCond && len(x.Args) == 3:
		x.Args = []blob.Expr{x.Args[0], f.listed(b, x.Args[1], at), f.listed(b, x.Args[2], at)}
	case syntax.IsBareWord(x):
		x = syntax.Const(syntax.Symbol(x.Name))
	}
	if _, found := slices.BinarySearch(b.symbols, x.Const.Text); x.Const.Type != blob.TypeSymbol || found {
		return x
	}
	const mostShown = 20
	hint := f.hint(x.Const.Text, slices.Values(b.symbols))
	if hint == "" && len(b.symbols) <= mostShown {
		hint = ", which are " + strings.Join(b.symbols, ", ")
	}
	f.errorf(at, "%.60q is not among the values of %s%.400s", x.Const.Text, Var(b.decl.Name), hint)
	return x
}
