package bake

import (
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// arguments bakes "with" and "bind".
func (e element) arguments(d *blob.Data) {
	with, bind := e.passed()
	d.Args = e.parameters(with)
	for _, field := range bind {
		arg := blob.Arg{Name: field.Name, Value: e.expression(field, blob.TypeAuto)}
		// To the game's code a bound variable is the same as one under "with".
		if arg.Value.Op == blob.OpVar && e.kind.Calls != nil {
			d.Args = append(d.Args, arg)
		} else {
			d.Bind = append(d.Bind, arg)
		}
	}
	slices.SortStableFunc(d.Args, func(a, b blob.Arg) int { return strings.Compare(a.Name, b.Name) })
}

// passed returns the entries of "with" and of "bind", each sorted by name.
func (e element) passed() (with, bind []Field) {
	with, bind = e.args(e.n.Args), e.args(e.n.Bindings)
	if len(with) > 0 && len(bind) > 0 {
		e.args(slices.Concat(with, bind)) // reports a name that both have
	}
	for _, field := range with {
		source, _ := field.Value.(string)
		name, rest, ok := syntax.CutVar(source)
		if b := e.scope.names[name]; ok && b != nil && strings.TrimSpace(rest) != "" {
			b.used = true
			e.report(Warning, e.at(field), `%s: %s is constant text here; to compute it, move it from "with" to "bind", or write $%.80s for text`,
				field.Name, excerpt(source), source)
		}
	}
	return with, bind
}

func (e element) parameters(fields []Field) []blob.Arg {
	var args []blob.Arg
	for _, field := range e.args(fields) {
		args = append(args, blob.Arg{Name: field.Name, Value: e.parameter(field, 1)})
	}
	return args
}

// parameter bakes a value under a leaf's "with".
func (e element) parameter(field Field, depth int) blob.Expr {
	if depth > blob.MaxDepth {
		e.errorf(e.at(field), "%s is deeper than the limit of %d", field.Name, blob.MaxDepth)
		return blob.Expr{}
	}
	if !e.spend("") {
		return blob.Expr{}
	}
	if name, ok := reference(field.Value); ok {
		return e.boundParameter(field, name, depth)
	}
	if list, ok := items(field.Value); ok {
		x := blob.Expr{Op: blob.OpList}
		for i := 0; i < len(list) && !e.exhausted(); i++ {
			x.Args = append(x.Args, e.parameter(field.holding(list[i]), depth+1))
		}
		return x
	}
	if pairs, ok := entries(field.Value); ok {
		x := blob.Expr{Op: blob.OpMap}
		for i := 0; i < len(pairs) && e.spend(pairs[i].Name); i++ {
			x.Args = append(x.Args, syntax.Const(syntax.Symbol(pairs[i].Name)), e.parameter(field.holding(pairs[i].Value), depth+1))
		}
		return x
	}
	v, err := scalar(field.Value)
	e.check(field, err)
	e.spent += len(v.Text)
	return parameterConstant(v)
}

func (e element) boundParameter(field Field, name string, depth int) blob.Expr {
	b := e.lookup(name, e.at(field))
	switch {
	case b == nil:
		return blob.Expr{}
	case b.variable != "" && depth == 1:
		return blob.Expr{Op: blob.OpVar, Name: b.variable}
	}
	value, _ := e.fixed(field)
	if b.t == blob.TypeAuto {
		return e.parameter(field.holding(value), depth+1)
	}
	v, _ := constant(value, b.t) // checked where it was bound
	e.spent += len(v.Text)
	return parameterConstant(v)
}
