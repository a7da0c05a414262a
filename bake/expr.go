package bake

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/parse"
	"github.com/thicket/thicket/internal/lang/syntax"
)

type parsedExpr struct {
	expr blob.Expr
	err  error
}

// errReported stands for a problem that has been reported already.
var errReported = errors.New("reported")

// expression bakes an expression that must give the wanted type.
func (e element) expression(f Field, want blob.Type) blob.Expr {
	x, err := e.parse(f.Value)
	got := want
	switch {
	case err != nil:
	case want == blob.TypeSymbol && e.bareWord(x):
		x = syntax.Const(syntax.Symbol(x.Name))
	default:
		x, got, err = e.resolve(x, e.at(f))
	}
	switch {
	case errors.Is(err, errReported):
	case err != nil:
		e.errorf(e.at(f), "%s: in %s: %v", f.Name, excerpt(f.Value), err)
	case !want.Accepts(got):
		e.errorf(e.at(f), "%s takes %s, but %s is %s", f.Name, article(want), excerpt(f.Value), article(got))
	case want == blob.TypeFloat && x.Op == blob.OpConst:
		x.Const = syntax.Widen(x.Const)
	}
	return x
}

func excerpt(value any) string {
	if source, ok := value.(string); ok {
		return fmt.Sprintf("%.80q", source)
	}
	return "the value"
}

func (e element) parse(value any) (blob.Expr, error) {
	if list, ok := items(value); ok {
		if len(list) != 2 && len(list) != 3 {
			return blob.Expr{}, errors.New("a vector has two or three numbers")
		}
		x := blob.Expr{Op: blob.OpList, Args: make([]blob.Expr, len(list))}
		var errs [3]error
		for i, item := range list {
			x.Args[i], errs[i] = e.parseScalar(item)
		}
		return x, cmp.Or(errs[:]...)
	}
	return e.parseScalar(value)
}

func (e element) parseScalar(value any) (blob.Expr, error) {
	source, isSource := value.(string)
	if !isSource {
		v, err := scalar(value)
		return syntax.Const(v), err
	}
	if !e.spend(source) {
		return blob.Expr{}, errReported
	}
	p, known := e.parsed[source]
	if !known {
		p.expr, p.err = parse.Expr(source)
		e.parsed[source] = p
	}
	return p.expr, p.err
}

// bareWord says whether x is one word that is no variable with its "$" forgotten.
func (e element) bareWord(x blob.Expr) bool {
	return x.Op == blob.OpField && len(x.Args) == 0 && syntax.IsWord(x.Name) && e.scope.names[x.Name] == nil
}

func startsUpper(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsUpper(first)
}

// resolve binds the variables of a parsed expression and checks its types.
func (e element) resolve(x blob.Expr, at blob.Position) (blob.Expr, blob.Type, error) {
	if !e.spend(x.Name) {
		return x, 0, errReported
	}
	switch x.Op {
	case blob.OpConst:
		return x, x.Const.Type, nil
	case blob.OpVar:
		b := e.lookup(x.Name, at)
		if b == nil {
			return x, 0, errReported
		}
		x, t, err := b.expr()
		e.spent += len(x.Name) + len(x.Const.Text)
		return x, t, err
	case blob.OpField:
		if root, _, _ := strings.Cut(x.Name, "."); len(x.Args) == 0 && e.scope.names[root] != nil && !startsUpper(root) {
			return x, 0, fmt.Errorf("bare text is never a variable (did you mean %q?)", Var(root))
		}
	}
	written := x.Args
	x.Args = make([]blob.Expr, len(written))
	types := make([]blob.Type, len(written))
	var failure error
	for i := range written {
		var err error
		if x.Args[i], types[i], err = e.resolve(written[i], at); failure == nil || errors.Is(failure, errReported) {
			failure = cmp.Or(err, failure)
		}
	}
	if failure != nil {
		return x, 0, failure
	}
	if x.Op == blob.OpEq || x.Op == blob.OpNe {
		for i := range written {
			if written[1-i].Op == blob.OpVar && types[1-i] == blob.TypeSymbol && e.bareWord(written[i]) && !startsUpper(written[i].Name) {
				x.Args[i], types[i] = syntax.Const(syntax.Symbol(written[i].Name)), blob.TypeSymbol
			}
		}
	}
	if x.Op == blob.OpField && len(types) == 1 && types[0] != blob.TypeEntity {
		return member(x, types[0])
	}
	t, err := x.Op.Result(types...)
	if err != nil {
		return x, 0, err
	}
	narrow(x, types)
	return fold(x, t), t, nil
}

// narrow turns 2.0 into 2 where that changes nothing: in a comparison, and
// beside a float that is no constant. So the two spellings hash alike.
func narrow(x blob.Expr, types []blob.Type) {
	alike := x.Op >= blob.OpEq && x.Op <= blob.OpGe
	for i, arg := range x.Args {
		alike = alike || types[i] == blob.TypeFloat && arg.Op != blob.OpConst
	}
	for i := 0; alike && i < len(x.Args); i++ {
		x.Args[i].Const = syntax.Narrow(x.Args[i].Const)
	}
}

// member decides what a dot after a value of type of means.
func member(x blob.Expr, of blob.Type) (blob.Expr, blob.Type, error) {
	axis := x.Name == "X" || x.Name == "Y" || x.Name == "Z" && of != blob.TypeVec2
	switch {
	case axis && (of == blob.TypeAuto || of == blob.TypeVec2 || of == blob.TypeVec3):
		x.Op = blob.OpAxis
		return x, blob.TypeFloat, nil
	case of == blob.TypeAuto:
		return x, blob.TypeAuto, nil
	}
	return x, 0, fmt.Errorf("%s has no field %q", article(of), x.Name)
}

// fold makes constants of "-1" and "[1, 2]", so that they equal a parameter with that value.
func fold(x blob.Expr, t blob.Type) blob.Expr {
	if x.Op != blob.OpNeg && x.Op != blob.OpList {
		return x
	}
	v := blob.Value{Type: t}
	for i, arg := range x.Args {
		if arg.Op != blob.OpConst {
			return x
		}
		v.Float[i] = syntax.Widen(arg.Const).Float[0]
	}
	if x.Op == blob.OpNeg {
		v = x.Args[0].Const
		v.Int = -v.Int
		for i, f := range v.Float {
			v.Float[i] = syntax.Float(-f).Float[0]
		}
	}
	return syntax.Const(v)
}
