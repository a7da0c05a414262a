package bake

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// inline expands a subtree node. With "bind" it becomes a sequence of a set and
// the subtree's root.
func (e element) inline(inTest bool) {
	callee := e.callee(e.scope.tree, e.n)
	if callee == nil {
		e.placeholder()
		return
	}
	prefix := callee.Name + "."
	e.uses[callee.Name]++
	if e.uses[callee.Name] > 1 {
		prefix = fmt.Sprintf("%s#%d.", callee.Name, e.uses[callee.Name])
	}
	s := e.newScope(e.template(callee), prefix)
	bound := e.passAll(s, e.preset(callee))
	if !e.exhausted() {
		e.declareVars(s)
	}
	index, call := len(e.nodes), len(e.calls)
	e.calls = append(e.calls, blob.Call{Subtree: callee.Name, Node: int32(index)})
	if len(bound) > 0 {
		source := blob.Source{Position: e.n.Position}
		e.nodes = append(e.nodes,
			blob.NodeSpec{Type: blob.KindSequence, ChildCount: 2, Weight: 1, Source: source},
			blob.NodeSpec{Type: blob.KindSet, Weight: 1, Data: &blob.Data{Args: bound}, Source: source})
	}
	e.tree(s, inTest)
	source := &e.nodes[index].Source
	source.Subtree, e.calls[call].Label = callee.Name, cmp.Or(e.n.Label, source.Label)
	// The game's own nodes can read their labels, so they keep them.
	if source.Label == "" || kinds.Of(e.nodes[index].Type).Calls == nil {
		source.Label = e.calls[call].Label
	}
}

const notWrittenBack = `the parameter %q is not written back to a variable under "bind"; move it to "with"`

// passAll binds the parameters of the callee's scope s, and returns the
// assignments that the call starts with. The call's own values replace those that are given.
func (e element) passAll(s *scope, given map[string]Field) (bound []blob.Arg) {
	with, bind := e.passed()
	computed := map[string]bool{}
	for i, arg := range slices.Concat(with, bind) {
		given[arg.Name], computed[arg.Name] = arg, i >= len(with)
	}
	for i := 0; i < len(s.tree.Params) && e.spend(s.prefix); i++ {
		p := &s.tree.Params[i]
		arg, passed := given[p.Name]
		delete(given, p.Name)
		if !computed[p.Name] {
			e.bind(s, e.pass(s, p, arg, passed), true)
			continue
		}
		if _, isVariable := reference(arg.Value); isVariable && p.Out {
			e.report(Warning, e.at(arg), notWrittenBack, p.Name)
		}
		b := e.declare(s, p, nil)
		b.readOnly = !p.Out
		bound = append(bound, blob.Arg{Name: b.variable, Value: e.listed(b, e.expression(arg, b.t), e.at(arg))})
		e.bind(s, b, true)
	}
	e.refuse(s, given)
	slices.SortFunc(bound, func(a, b blob.Arg) int { return cmp.Compare(a.Name, b.Name) })
	return bound
}

// refuse reports values for which the scope s has no parameter. Its variables are not bound yet.
func (e element) refuse(s *scope, left map[string]Field) {
	for _, name := range slices.Sorted(maps.Keys(left)) {
		e.failed = true
		e.unknown(e.at(left[name]), "parameter of "+s.tree.Name, name, maps.Keys(s.names))
	}
}

// required says whether each caller must pass the parameter.
func (v *Variable) required() bool {
	return v.Default == nil && !v.Out && v.Type != blob.TypeAuto && v.Type != blob.TypeEntity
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
			b := &binding{decl: p, variable: from.variable, t: from.t, value: from.value, hasValue: from.hasValue, readOnly: !p.Out, symbols: from.symbols}
			if b.symbols == nil {
				b.symbols = e.symbolsOf(p, cmp.Or(p.Type, blob.TypeSymbol), at)
			}
			return b
		}
	}
	if !passed && value == nil {
		if p.required() {
			e.errorf(e.n.Position, "%s needs the parameter %q", s.tree.Name, p.Name)
		}
		return e.declare(s, p, nil)
	}
	v, err := constant(value, p.Type)
	if err != nil && (p.Type != blob.TypeAuto || p.Out || !passed) {
		e.errorf(at, "the parameter %q: %v", p.Name, err)
		return e.declare(s, p, nil)
	}
	if p.Out {
		return e.declare(s, p, value)
	}
	b := &binding{decl: p, value: value, hasValue: true, t: p.Type, readOnly: true, symbols: e.symbolsOf(p, v.Type, at)}
	e.listed(b, syntax.Const(v), at)
	return b
}
