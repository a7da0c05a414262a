package parse

import (
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// Functions lists the operations that are written as a call.
var Functions = []blob.Op{
	blob.OpMin, blob.OpMax, blob.OpAbs, blob.OpClamp, blob.OpDistance, blob.OpAlive, blob.OpSelf, blob.OpHas, blob.OpTarget,
	blob.OpResource, blob.OpLen, blob.OpNow, blob.OpLength, blob.OpNormalize, blob.OpDot, blob.OpFloor, blob.OpCurve,
}

func (p *exprParser) call(name string, args []blob.Expr) blob.Expr {
	names := make([]string, len(Functions))
	for i, op := range Functions {
		names[i] = op.String()
	}
	i := slices.Index(names, name)
	if i < 0 {
		return p.failf("unknown function %q%s", name, suggest.Hint(name, names))
	}
	x := blob.Expr{Op: Functions[i], Args: args}
	switch x.Op {
	case blob.OpHas, blob.OpTarget:
		return p.ofComponent(x)
	case blob.OpResource:
		if len(args) != 1 || !syntax.IsBareWord(args[0]) {
			return p.failf("resource takes the name of a resource, as in resource(Weather).Night")
		}
		return blob.Expr{Op: x.Op, Name: args[0].Name}
	case blob.OpCurve:
		return p.spread(x, "curve takes a number and a list of points, as in curve($x, [[0, 0], [1, 1]])")
	case blob.OpMin, blob.OpMax:
		for ; len(x.Args) > 2; x.Args = x.Args[1:] {
			x.Args[1] = blob.Expr{Op: x.Op, Args: []blob.Expr{x.Args[0], x.Args[1]}}
		}
	}
	return x
}

// ofComponent splits the path in has or target into an entity and its component.
func (p *exprParser) ofComponent(x blob.Expr) blob.Expr {
	var entity blob.Expr
	if len(x.Args) == 1 {
		entity = x.Args[0]
	}
	dot := strings.LastIndexByte(entity.Name, '.')
	x.Name = entity.Name[dot+1:]
	switch {
	case !syntax.IsPath(entity) || !syntax.IsWord(x.Name) || entity.Op == blob.OpResource && dot < 0:
		return p.failf("%v takes a component, as in %[1]v(Name) or %[1]v($other.Name)", x.Op)
	case entity.Op == blob.OpField && dot < 0:
		x.Args = entity.Args
	default:
		entity.Name = entity.Name[:max(dot, 0)]
		x.Args = []blob.Expr{entity}
	}
	return x
}

// spread puts the items of x's second argument, which must be a list, in its place.
func (p *exprParser) spread(x blob.Expr, complaint string) blob.Expr {
	if len(x.Args) != 2 || x.Args[1].Op != blob.OpList || len(x.Args[1].Args) == 0 {
		return p.failf("%s", complaint)
	}
	x.Args = slices.Concat(x.Args[:1], x.Args[1].Args)
	return x
}

// member extends a path, starts one on an entity, or picks an element.
func (p *exprParser) member(of blob.Expr, property ast.Node, depth int) blob.Expr {
	name, isName := property.(*ast.StringNode)
	index, isConstant := property.(*ast.IntegerNode)
	switch {
	case isName && !syntax.IsWord(name.Value):
		return p.failf("%q is no field name", name.Value)
	case isName && syntax.IsPath(of):
		of.Name = strings.TrimPrefix(of.Name+"."+name.Value, ".")
	case isName:
		of = blob.Expr{Op: blob.OpField, Name: name.Value, Args: []blob.Expr{of}}
	case !syntax.IsPath(of):
		return p.failf("only an array or a slice in a component or a resource takes an index")
	default:
		if isConstant {
			if element, ok := Element(of, int64(index.Value)); ok {
				return element
			}
		}
		of = blob.Expr{Op: blob.OpIndex, Args: []blob.Expr{of, p.convert(property, depth+1)}}
	}
	return of
}

// Element puts a constant index at the end of a list's path, if a path can hold it there.
func Element(list blob.Expr, index int64) (_ blob.Expr, ok bool) {
	ok = list.Name != "" && index >= 0 && index < 1e9
	list.Name += "[" + strconv.FormatInt(index, 10) + "]"
	return list, ok
}
