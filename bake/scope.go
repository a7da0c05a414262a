package bake

import (
	"maps"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// scope says what the names of one use of a tree stand for.
type scope struct {
	tree *Tree
	// prefix starts the names of the use's private variables.
	prefix string
	names  map[string]*binding
	// partial says that a node is disabled, so that a name may only seem unused.
	partial bool
}

// binding is a variable of the baked tree, or else a constant.
type binding struct {
	decl     *Variable
	variable string
	// value is the constant as written. A parameter of the root tree has both:
	// its default serves where only a constant can stand.
	value    any
	hasValue bool
	// t is the variable's type, or the declared type of the constant.
	t        blob.Type
	readOnly bool
	used     bool
	// symbols, if set, are the only constants that it may meet, sorted.
	symbols []string
	// holder is a variable that was made to hold the constant.
	holder *binding
}

// declared is a variable of the baked tree.
type declared struct {
	blob.Variable
	at blob.Position
}

func (f *flattener) newScope(t *Tree, prefix string) *scope {
	s := &scope{tree: t, prefix: prefix, names: make(map[string]*binding, len(t.Params)+len(t.Vars))}
	f.scopes = append(f.scopes, s)
	return s
}

func (f *flattener) rootScope() *scope {
	s, given := f.newScope(f.template(f.root), ""), f.preset(f.root)
	e := element{flattener: f, scope: s, n: &Node{Position: f.root.Position}}
	for i := range s.tree.Params {
		p := &s.tree.Params[i]
		if arg, passed := given[p.Name]; passed {
			delete(given, p.Name)
			f.bind(s, e.pass(s, p, arg, true), true)
			continue
		}
		if like := f.root.Like; like != nil && p.required() {
			f.needsCaller(func() { f.errorf(orAt(like.Position, f.root.Position), "%s needs the parameter %q", like.Name, p.Name) })
		}
		b := f.declare(s, p, p.Default)
		b.value, b.hasValue = p.Default, p.Default != nil && !p.Out
		f.bind(s, b, true)
	}
	e.refuse(s, given)
	f.declareVars(s)
	return s
}

func (f *flattener) declareVars(s *scope) {
	for i := range s.tree.Vars {
		v := &s.tree.Vars[i]
		f.bind(s, f.declare(s, v, v.Default), false)
	}
}

func (f *flattener) bind(s *scope, b *binding, isParam bool) {
	switch v, at := b.decl, orAt(b.decl.Position, s.tree.Position); {
	case v.Name == "":
		f.errorf(at, "a variable needs a name")
	case s.names[v.Name] != nil:
		f.errorf(at, "%q is declared twice", v.Name)
	case isParam && v.Shared:
		f.errorf(at, "the parameter %q cannot be shared", v.Name)
	case !isParam && v.Out:
		f.errorf(at, `"out" is for parameters, and %q is a variable`, v.Name)
	}
	f.spend(b.decl.Name)
	s.names[b.decl.Name] = b
}

// declare adds a variable to the baked tree.
func (f *flattener) declare(s *scope, v *Variable, initial any) *binding {
	d := declared{
		Variable: blob.Variable{Name: s.prefix + v.Name, Default: blob.Value{Type: v.Type}, Shared: v.Shared},
		at:       orAt(v.Position, s.tree.Position),
	}
	if v.Shared {
		d.Name = v.Name
	}
	if initial != nil {
		if value, err := constant(initial, v.Type); err != nil {
			f.errorf(d.at, "the default of %q: %v", v.Name, err)
		} else {
			d.Default = value
		}
	}
	switch first, taken := f.vars[d.Name]; {
	case !f.spend(d.Name + d.Default.Text):
	case len(f.vars) == blob.MaxNodes && !taken:
		f.errorf(f.root.Position, "the tree has more than the limit of %d variables", blob.MaxNodes)
	case !taken:
		f.vars[d.Name] = d
	case s.names[v.Name] != nil: // bind reports it
	case !d.Shared || first.Variable != d.Variable:
		f.errorf(d.at, "the variable %q is declared with another type, default or scope%s", d.Name, otherAt(first.at))
	}
	b := &binding{decl: v, variable: d.Name, t: d.Default.Type, symbols: f.symbolsOf(v, d.Default.Type, d.at)}
	if initial != nil {
		f.listed(b, syntax.Const(d.Default), d.at)
	}
	return b
}

// lookup returns what a name stands for, or reports it and returns nil.
func (e element) lookup(name string, at blob.Position) *binding {
	b := e.scope.names[name]
	if b == nil {
		e.failed = true
		e.unknown(at, "variable", name, maps.Keys(e.scope.names))
		return nil
	}
	b.used = true
	return b
}

// expr returns the binding as a term of an expression.
func (b *binding) expr() (blob.Expr, blob.Type, error) {
	if b.variable != "" {
		return blob.Expr{Op: blob.OpVar, Name: b.variable}, b.t, nil
	}
	v, err := constant(b.value, b.t)
	return syntax.Const(v), v.Type, err
}

func article(t blob.Type) string {
	if t == blob.TypeAuto || t == blob.TypeInt || t == blob.TypeEntity {
		return "an " + t.String()
	}
	return "a " + t.String()
}

func (f *flattener) warnUnused() {
	seen := map[*Tree]bool{}
	for _, s := range f.scopes {
		if seen[s.tree] || s.partial {
			continue
		}
		seen[s.tree] = true
		for what, decls := range map[string][]Variable{"parameter": s.tree.Params, "variable": s.tree.Vars} {
			for _, v := range decls {
				if !s.names[v.Name].used {
					f.report(Warning, orAt(v.Position, s.tree.Position), "the %s %q is unused in the tree", what, v.Name)
				}
			}
		}
	}
}
