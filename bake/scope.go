package bake

import (
	"fmt"
	"maps"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// scope says what the names of one use of a tree stand for.
type scope struct {
	tree *Tree
	// prefix starts the names of the use's private variables.
	prefix string
	names  map[string]*binding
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
	s := f.newScope(f.root, "")
	for i := range s.tree.Params {
		p := &s.tree.Params[i]
		b := f.declare(s, p, p.Default)
		b.value, b.hasValue = p.Default, p.Default != nil && !p.Out
		f.bind(s, b, true)
	}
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
	d := declared{blob.Variable{Name: s.prefix + v.Name, Default: blob.Value{Type: v.Type}, Shared: v.Shared}, orAt(v.Position, s.tree.Position)}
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
	return &binding{decl: v, variable: d.Name, t: d.Default.Type}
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

// inline expands a subtree node.
func (e element) inline(inTest bool) {
	callee := e.callee(e.scope.tree, e.n)
	if callee == nil {
		e.placeholder()
		return
	}
	prefix := callee.Name + "."
	if e.uses[callee.Name]++; e.uses[callee.Name] > 1 {
		prefix = fmt.Sprintf("%s#%d.", callee.Name, e.uses[callee.Name])
	}
	s := e.newScope(callee, prefix)
	args := map[string]Field{}
	for _, arg := range e.args(e.n.Args) {
		args[arg.Name] = arg
	}
	for i := 0; i < len(callee.Params) && e.spend(prefix); i++ {
		p := &callee.Params[i]
		arg, passed := args[p.Name]
		delete(args, p.Name)
		e.bind(s, e.pass(s, p, arg, passed), true)
	}
	for _, name := range slices.Sorted(maps.Keys(args)) {
		e.failed = true
		e.unknown(e.at(args[name]), "parameter of "+callee.Name, name, maps.Keys(s.names))
	}
	if !e.exhausted() {
		e.declareVars(s)
	}
	index := len(e.nodes)
	if callee.Root == nil {
		e.tree(s)
		return
	}
	e.checkKeysOf(callee.Root, nil)
	e.node(s, callee.Root, inTest)
	source := &e.nodes[index].Source
	if source.Subtree = callee.Name; e.n.Label != "" {
		source.Label = e.n.Label
	}
}

// pass binds one parameter of the callee's scope s.
func (e element) pass(s *scope, p *Variable, arg Field, passed bool) *binding {
	value, at := p.Default, orAt(p.Position, s.tree.Position)
	if passed {
		value, at = arg.Value, e.at(arg)
	}
	if name, ok := reference(value); ok && passed {
		from := e.lookup(name, at)
		switch {
		case from == nil:
			return e.declare(s, p, nil)
		case !p.Type.Accepts(from.t) || p.Out && !from.t.Accepts(p.Type):
			e.errorf(at, "the parameter %q takes %s, but %s is %s", p.Name, article(p.Type), Var(name), article(from.t))
			return e.declare(s, p, nil)
		case from.variable == "":
			value = from.value
		case p.Out && from.readOnly:
			e.errorf(at, `the parameter %q is written, so %s needs "out: true"`, p.Name, Var(name))
			fallthrough
		default:
			return &binding{decl: p, variable: from.variable, t: from.t, value: from.value, hasValue: from.hasValue, readOnly: !p.Out}
		}
	}
	if !passed && value == nil {
		if !p.Out && p.Type != blob.TypeAuto && p.Type != blob.TypeEntity {
			e.errorf(e.n.Position, "%s needs the parameter %q", s.tree.Name, p.Name)
		}
		return e.declare(s, p, nil)
	}
	if _, err := constant(value, p.Type); err != nil && (p.Type != blob.TypeAuto || p.Out || !passed) {
		e.errorf(at, "the parameter %q: %v", p.Name, err)
		return e.declare(s, p, nil)
	}
	if p.Out {
		return e.declare(s, p, value)
	}
	return &binding{decl: p, value: value, hasValue: true, t: p.Type, readOnly: true}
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
		if seen[s.tree] {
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
