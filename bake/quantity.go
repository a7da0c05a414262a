package bake

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/base/suggest"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// span reads an amount, or the two ends of a range.
func (e element) span(s *kinds.Setting) (least, most blob.Expr) {
	field := e.field(s)
	ends, isRange := items(e.substitute(field.Value))
	if !isRange {
		return e.amount(s), blob.Expr{}
	}
	what, lesser := "duration", "shorter"
	if s.Type == kinds.CountSpan {
		what, lesser = "number", "smaller"
	}
	if len(ends) != 2 {
		e.errorf(e.at(field), "%s takes a %s, or a list of two", s.Key, what)
		return least, most
	}
	least, most = e.quantity(field.holding(ends[0]), s), e.quantity(field.holding(ends[1]), s)
	if least.Op == blob.OpConst && most.Op == blob.OpConst && least.Const.Int > most.Const.Int {
		e.errorf(e.at(field), "%s: the range is reversed; write the %s %s first", s.Key, lesser, what)
	}
	return least, most
}

// amount reads a count, a number or a duration. It is zero where it is baked as missing.
func (e element) amount(s *kinds.Setting) blob.Expr {
	children := int64(len(e.n.Children))
	switch e.word(s) {
	case kinds.Forever:
		return blob.Expr{}
	case kinds.AllOf:
		return syntax.Const(syntax.Int(children))
	case kinds.AnyOf:
		return syntax.Const(syntax.Int(1))
	}
	f := e.field(s)
	if word, ok := f.Value.(string); ok && len(s.Words) > 0 && syntax.IsWord(word) && (!startsUpper(word) || suggest.Hint(word, s.Words) != "") {
		what := "a whole number"
		if s.Type == kinds.Duration {
			what = "a duration"
		}
		e.check(f, fmt.Errorf("want %s or %s, not %.60q%s", what, strings.Join(s.Words, " or "), word, suggest.Hint(word, s.Words)))
		return blob.Expr{}
	}
	x := e.quantity(f, s)
	switch {
	case s.ZeroIsNone && x.Op == blob.OpConst && x.Const.Int == 0:
		return blob.Expr{}
	case s.Takes(kinds.AllOf) && x.Const.Int > children:
		e.errorf(e.at(f), "%s: %d is impossible, since the %s's child count is %d", s.Key, x.Const.Int, e.kind.Key, children)
	}
	return x
}

// quantity reads a constant, a variable or an expression.
func (e element) quantity(f Field, s *kinds.Setting) blob.Expr {
	t, value := blob.Type(s.Want()), e.substitute(f.Value)
	if name, ok := reference(value); ok {
		b := e.lookup(name, e.at(f))
		if b == nil {
			return blob.Expr{}
		}
		if !t.Accepts(b.t) {
			e.errorf(e.at(f), "%s takes %s, but %s is %s", f.Name, article(t), Var(name), article(b.t))
		}
		e.spend(b.variable)
		return blob.Expr{Op: blob.OpVar, Name: b.variable}
	}
	source, _ := f.Value.(string)
	if _, isParameter := reference(source); isParameter || !e.meantAsExpression(source, t) {
		return e.constantQuantity(f.holding(value), s)
	}
	x := e.expression(f, t)
	if x.Op == blob.OpConst && x.Const.Type == t {
		return e.constantQuantity(f.holding(syntax.Plain(x.Const)), s)
	}
	return x
}

// dashedRange matches "1s-3s", which is hardly meant as a difference.
var dashedRange = regexp.MustCompile(`^[\d.]+[a-zµ]*-[\d.]+[a-zµ]*$`)

// meantAsExpression tells an expression from a constant, even a mistaken one
// such as "1,5s" or "soon", which gets the better message as a constant.
func (e element) meantAsExpression(source string, t blob.Type) bool {
	if _, err := syntax.Parse(source, t); err == nil || dashedRange.MatchString(source) {
		return false
	}
	if syntax.IsWord(source) {
		return startsUpper(source)
	}
	x, err := e.parseScalar(source)
	if err != nil {
		return strings.ContainsAny(source, "$(*")
	}
	return x.Op != blob.OpConst && (x.Op != blob.OpNeg || x.Args[0].Op != blob.OpConst)
}

func (e element) constantQuantity(f Field, s *kinds.Setting) blob.Expr {
	v, err := constant(f.Value, blob.Type(s.Want()))
	source, _ := f.Value.(string)
	switch {
	case err != nil && s.Type == kinds.CountSpan && dashedRange.MatchString(source):
		err = fmt.Errorf("%q is no number; for a range, write [%s]", source, strings.Replace(source, "-", ", ", 1))
	case err != nil:
	case v.Type == blob.TypeInt && (v.Int < 1 || v.Int > blob.MaxCount):
		err = fmt.Errorf("want a number from 1 to %d, not %d", blob.MaxCount, v.Int)
	case s.Type == kinds.Fraction && (v.Float[0] < 0 || v.Float[0] > 1):
		err = fmt.Errorf("want a probability from 0 to 1, not %s", syntax.Plain(v))
	case v.Int < 0 || v.Float[0] < 0:
		err = errors.New(syntax.Plain(v) + " is negative")
	}
	if !e.check(f, err) {
		return blob.Expr{}
	}
	return syntax.Const(v)
}
