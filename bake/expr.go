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
	x, _ := e.typedExpression(f, want)
	return x
}

// typedExpression also returns the type. After an error both are zero.
func (e element) typedExpression(f Field, want blob.Type) (blob.Expr, blob.Type) {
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
	default:
		if want == blob.TypeFloat && x.Op == blob.OpConst {
			x.Const = syntax.Widen(x.Const)
		}
		e.warnOfComment(f)
		return x, got
	}
	return blob.Expr{}, blob.TypeAuto
}

func (e element) warnOfComment(f Field) {
	source, _ := f.Value.(string)
	if comment := parse.Comment(source); comment != "" {
		e.report(Warning, e.at(f), `%s: %.60q is skipped, since "//" starts a comment; to divide, write "/" or floor(a / b), and for a comment use "#"`, f.Name, comment)
	}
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
	return syntax.IsBareWord(x) && e.scope.names[x.Name] == nil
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
		x.Args[i], types[i], err = e.resolve(written[i], at)
		if failure == nil || errors.Is(failure, errReported) {
			failure = cmp.Or(err, failure)
		}
	}
	if failure != nil {
		return x, 0, failure
	}
	if err := e.operands(x, written, types, at); err != nil {
		return x, 0, err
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

// operands checks and completes the arguments of x that are no plain values:
// bare words, lists and constants. They are resolved from those written.
func (e element) operands(x blob.Expr, written []blob.Expr, types []blob.Type, at blob.Position) error {
	variable := func(i int) *binding {
		if written[i].Op != blob.OpVar {
			return nil
		}
		return e.scope.names[written[i].Name]
	}
	switch x.Op {
	case blob.OpEq, blob.OpNe:
		for i, side := range written {
			other := variable(1 - i)
			if other == nil || types[1-i] != blob.TypeSymbol {
				continue
			}
			if e.bareWord(side) && !startsUpper(side.Name) {
				x.Args[i], types[i] = syntax.Const(syntax.Symbol(side.Name)), blob.TypeSymbol
			}
			x.Args[i] = e.listed(other, x.Args[i], at)
		}
	case blob.OpIn:
		for i := 1; i < len(written); i++ {
			if e.bareWord(written[i]) {
				x.Args[i], types[i] = syntax.Const(syntax.Symbol(written[i].Name)), blob.TypeSymbol
			}
			if x.Args[i].Op != blob.OpConst {
				return fmt.Errorf(`"in" takes a list of constants, and %.60s is none`, syntax.Format(written[i]))
			}
			x.Args[i].Const = syntax.Narrow(x.Args[i].Const)
			e.listed(variable(0), x.Args[i], at)
		}
	case blob.OpCurve:
		for i := 1; i < len(written); i++ {
			if point := x.Args[i].Const; point.Type != blob.TypeVec2 {
				return fmt.Errorf("a point of a curve is two constant numbers, not %.60s", syntax.Format(written[i]))
			} else if i > 1 && point.Float[0] <= x.Args[i-1].Const.Float[0] {
				return errors.New("the points of a curve must go from left to right, each with a higher x")
			}
		}
	case blob.OpLen:
		if len(written) == 1 && !syntax.IsPath(x.Args[0]) {
			return errors.New("len takes an array or a slice in a component or a resource; for a vector, write length")
		}
	case blob.OpIndex:
		if !syntax.IsPath(x.Args[0]) {
			return errors.New("only an array or a slice in a component or a resource takes an index")
		} else if !blob.TypeInt.Accepts(types[1]) {
			return fmt.Errorf("an index is an int, not %s; floor makes one of a float", article(types[1]))
		}
	}
	return nil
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
	case axis && (of == blob.TypeAuto || syntax.IsVector(of)):
		x.Op = blob.OpAxis
		return x, blob.TypeFloat, nil
	case of == blob.TypeAuto:
		return x, blob.TypeAuto, nil
	}
	return x, 0, fmt.Errorf("%s has no field %q", article(of), x.Name)
}

// fold makes constants of "-1" and "[1, 2]", so that they equal a parameter with
// that value. Likewise it puts a constant index in its path.
func fold(x blob.Expr, t blob.Type) blob.Expr {
	if x.Op == blob.OpIndex && x.Args[1].Op == blob.OpConst {
		if element, ok := parse.Element(x.Args[0], x.Args[1].Const.Int); ok {
			element.Name = strings.TrimSuffix(element.Name+"."+x.Name, ".")
			return element
		}
	}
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
