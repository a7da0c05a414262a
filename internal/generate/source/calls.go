package source

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/catalog"
)

// declarations are what the package's own code says about its types, mostly by calling Thicket.
type declarations struct {
	signals   []catalog.Signal
	variables []catalog.Variable
	// registered are the enums that the game registers itself.
	registered []*Enum
	aliases    []Data
	// handled are the components that have a handle.
	handled []types.Type
	// mentioned are the named types that the package declares or refers to, in the order of its text.
	mentioned []types.Type
	// unread are calls whose names only a run would show. They may explain an error in a tree.
	unread bake.Problems
}

// callReader finds the declarations.
type callReader struct {
	*describer
	declarations
	// initial holds the expressions with which variables are declared.
	initial map[types.Object]ast.Expr
}

func (d *describer) readCalls() *declarations {
	r := &callReader{describer: d, initial: map[types.Object]ast.Expr{}}
	seen := map[types.Type]bool{}
	var calls []*ast.CallExpr
	for _, file := range slices.Concat(d.built, d.others) {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CallExpr:
				calls = append(calls, node)
			case *ast.ValueSpec:
				for i := 0; len(node.Names) == len(node.Values) && i < len(node.Names); i++ {
					r.initial[d.info.Defs[node.Names[i]]] = node.Values[i]
				}
			case *ast.Ident:
				name, ok := d.info.ObjectOf(node).(*types.TypeName)
				if !ok || name.Type() == nil || name.Pkg() == nil {
					continue
				}
				if t, ok := types.Unalias(name.Type()).(*types.Named); ok && !seen[t] && t.TypeParams().Len() == 0 && !types.IsInterface(t) {
					seen[t], r.mentioned = true, append(r.mentioned, t)
				}
			}
		}
	}
	for _, call := range calls {
		r.call(call)
	}
	return &r.declarations
}

// generic returns the name and the type argument of the function of package bt that is called, or "".
func (r *callReader) generic(call *ast.CallExpr) (string, types.Type) {
	callee := ast.Unparen(call.Fun)
	if index, ok := callee.(*ast.IndexExpr); ok {
		callee = index.X
	}
	if selector, ok := callee.(*ast.SelectorExpr); ok {
		callee = selector.Sel
	}
	ident, _ := callee.(*ast.Ident)
	f, ok := r.info.Uses[ident].(*types.Func)
	args := r.info.Instances[ident].TypeArgs
	if !ok || f.Pkg() == nil || f.Pkg().Path() != r.ecs.BT || args.Len() != 1 {
		return "", nil
	}
	concrete := everyPart(args.At(0), func(t types.Type) bool {
		_, open := t.(*types.TypeParam)
		return !open && t != types.Typ[types.Invalid]
	})
	if !concrete {
		return "", nil
	}
	return f.Name(), args.At(0)
}

func (r *callReader) call(call *ast.CallExpr) {
	function, t := r.generic(call)
	name, known := "", false
	if function != "" && len(call.Args) == 2 {
		name, known = r.text(call.Args[1])
	}
	switch function {
	case "Read", "Write", "Lookup", "Edit":
		r.handled = append(r.handled, t)
		return
	case "Enum", "EnumValues":
		known = r.enum(call, t, function == "Enum")
	case "NewSignal":
		r.signals = append(r.signals, catalog.Signal{Name: name, Type: r.typeOf(t).String()})
	case "NewVar", "NewShared":
		r.variables = append(r.variables, catalog.Variable{Name: name, Type: r.typeOf(t).String()})
	case "Alias":
		r.aliases = append(r.aliases, Data{Name: name, Type: t})
	default:
		return
	}
	if !known {
		r.unread.Addf(bake.Note, r.position(call.Pos()), "bt.%s is given no constant here; if trees need it, use constants, or declare it with --leaves", function)
	}
}

func (r *callReader) text(x ast.Expr) (string, bool) {
	if v := r.info.Types[x].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v), true
	}
	return "", false
}

// enum notes that the game registers a type's enum, and reports whether its words are known.
func (r *callReader) enum(call *ast.CallExpr, t types.Type, inOrder bool) bool {
	named, _ := types.Unalias(t).(*types.Named)
	if named == nil || r.scalarType(t) != blob.TypeInt || len(call.Args) == 0 {
		return true // adding a tree reports it
	}
	items, known := call.Args[1:], true
	if len(items) == 1 && (!inOrder || call.Ellipsis.IsValid()) {
		items, known = r.elements(items[0])
	}
	values := map[string]int64{}
	for i, item := range items {
		word, number := item, constant.MakeInt64(int64(i))
		if pair, ok := item.(*ast.KeyValueExpr); ok && inOrder {
			word, number = pair.Value, r.info.Types[pair.Key].Value
		} else if ok {
			word, number = pair.Key, r.info.Types[pair.Value].Value
		} else if _, keyed := items[max(i-1, 0)].(*ast.KeyValueExpr); keyed {
			known = false
		}
		text, isText := r.text(word)
		n, isNumber := numberOf(number)
		values[text], known = n, known && isText && isNumber
	}
	if listed := r.listedEnum(named); !known && listed != nil {
		values, known = listed.Values, true
	}
	if known {
		r.registered = append(r.registered, r.setEnum(named, &Enum{Enum: catalog.Enum{Values: values}, Type: named}))
	} else {
		r.setEnum(named, nil)
	}
	return known
}

// elements returns those of a literal, or of the one with which a variable is declared.
func (r *callReader) elements(x ast.Expr) ([]ast.Expr, bool) {
	if whole, ok := x.(*ast.SliceExpr); ok && whole.Low == nil && whole.High == nil {
		x = whole.X
	}
	if ident, ok := x.(*ast.Ident); ok {
		x = r.initial[r.info.Uses[ident]]
	}
	if literal, ok := x.(*ast.CompositeLit); ok && len(literal.Elts) > 0 {
		return literal.Elts, true
	}
	return nil, false
}
