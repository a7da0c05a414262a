package main

import (
	"fmt"
	"go/types"
	"strings"
)

// features lists what a user can rely on in a package. A compatible change only
// adds lines.
func features(pkg *types.Package) []string {
	l := lister{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			l.add("const %s %s = %s", name, l.spell(object.Type()), object.Val().ExactString())
		case *types.Var:
			l.add("var %s %s", name, l.spell(object.Type()))
		case *types.Func:
			l.add("func %s%s", name, l.signature(object.Signature()))
		case *types.TypeName:
			l.addType(object)
		}
	}
	return l.lines
}

type lister struct {
	pkg   *types.Package
	lines []string
}

func (l *lister) add(format string, args ...any) {
	l.lines = append(l.lines, short(l.pkg.Path())+": "+fmt.Sprintf(format, args...))
}

func (l *lister) addType(object *types.TypeName) {
	named, ok := object.Type().(*types.Named)
	if !ok {
		l.add("type %s = %s", object.Name(), l.spell(types.Unalias(object.Type())))
		return
	}
	head := "type " + object.Name() + l.typeParams(named.TypeParams())
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		l.add("%s struct", head)
		if types.Comparable(named) {
			l.add("%s is comparable", head)
		}
		l.addFields(head, underlying)
	case *types.Interface:
		l.addInterface(head, underlying)
		return
	default:
		l.add("%s %s", head, l.spell(underlying))
	}
	ofValue := types.NewMethodSet(named)
	for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
		if fn, receiver := method.Obj().(*types.Func), "*"+object.Name(); fn.Exported() {
			if ofValue.Lookup(fn.Pkg(), fn.Name()) != nil {
				receiver = object.Name()
			}
			l.add("method (%s) %s%s", receiver, fn.Name(), l.signature(fn.Signature()))
		}
	}
}

func (l *lister) addFields(head string, s *types.Struct) {
	for field := range s.Fields() {
		if field.Exported() {
			l.add("%s, field %s %s", head, field.Name(), l.spell(field.Type()))
		}
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			l.addFields(head, inner)
		}
	}
}

// addInterface lists all methods in one line if users can implement them, since
// another method would then break their types.
func (l *lister) addInterface(head string, t *types.Interface) {
	var methods []string
	for method := range t.Methods() {
		if method.Exported() {
			methods = append(methods, method.Name()+l.signature(method.Signature()))
		}
	}
	switch {
	case !t.IsMethodSet():
		l.add("%s %s", head, l.spell(t))
	case len(methods) == t.NumMethods():
		l.add("%s interface{%s}", head, strings.Join(methods, "; "))
	default:
		l.add("%s interface, sealed", head)
		for _, method := range methods {
			l.add("%s, method %s", head, method)
		}
	}
}

// spell is types.TypeString without the names of parameters.
func (l *lister) spell(t types.Type) string {
	switch t := t.(type) {
	case *types.Signature:
		return "func" + l.signature(t)
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	}
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == l.pkg {
			return ""
		}
		return short(pkg.Path())
	})
}

func (l *lister) signature(s *types.Signature) string {
	params := l.tuple(s.Params())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	results := strings.Join(l.tuple(s.Results()), ", ")
	if s.Results().Len() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace(l.typeParams(s.TypeParams()) + "(" + strings.Join(params, ", ") + ") " + results)
}

func (l *lister) tuple(t *types.Tuple) (spelled []string) {
	for v := range t.Variables() {
		spelled = append(spelled, l.spell(v.Type()))
	}
	return spelled
}

func (l *lister) typeParams(params *types.TypeParamList) string {
	if params.Len() == 0 {
		return ""
	}
	var spelled []string
	for p := range params.TypeParams() {
		spelled = append(spelled, p.Obj().Name()+" "+l.spell(p.Constraint()))
	}
	return "[" + strings.Join(spelled, ", ") + "]"
}
