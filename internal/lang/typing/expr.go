package typing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// term is the type of an expression. It is auto where that is not known, as
// after a problem, so that one mistake gives one message.
type term struct {
	typ blob.Type
	// enum names the enum of an int, if it has one.
	enum string
	// loose says that a constant that meets the expression takes its type.
	loose bool
}

func (b *binder) variable(name string) term {
	return term{typ: b.types[name], loose: b.usages[name].loose}
}

func isNumber(t blob.Type) bool { return t == blob.TypeInt || t == blob.TypeFloat }

// value resolves an expression. What it meets says how to read a word.
func (b *binder) value(x blob.Expr, meets term) (blob.Expr, term) {
	switch {
	case b.namesConstant(x, meets):
		v, err := b.convert(syntax.Symbol(x.Name+x.Const.Text), meets)
		b.report(err)
		return syntax.Const(v), meets
	case x.Op == blob.OpConst && meets.loose && !meets.typ.Accepts(x.Const.Type) && (!isNumber(meets.typ) || !isNumber(x.Const.Type)):
		return syntax.Const(b.loosely(x.Const, meets.typ)), meets
	case x.Op == blob.OpConst:
		return x, term{typ: x.Const.Type, loose: meets.loose}
	case x.Op == blob.OpVar:
		return x, b.variable(x.Name)
	case syntax.IsPath(x):
		return b.read(x)
	case x.Op == blob.OpHas, x.Op == blob.OpTarget:
		return b.ofComponent(x)
	case x.Op == blob.OpLen:
		list, _ := b.list(x.Args[0])
		return blob.Expr{Op: x.Op, Args: []blob.Expr{list}}, term{typ: blob.TypeInt}
	}
	return b.operation(x, meets)
}

// isWord says whether x is one word that is no component with a value of its own.
func (b *binder) isWord(x blob.Expr) bool {
	if !syntax.IsBareWord(x) {
		return false
	}
	found := b.components[x.Name]
	return len(found) == 0 || found[0].Type == ""
}

// namesConstant says whether x is a word, or quoted text, for a symbol or an enum's value.
func (b *binder) namesConstant(x blob.Expr, meets term) bool {
	if meets.enum != "" {
		return b.isWord(x) || x.Const.Type == blob.TypeSymbol
	}
	return b.isWord(x) && (meets.typ == blob.TypeSymbol || meets.typ == blob.TypeInt && len(b.numbers[x.Name]) > 0)
}

func (b *binder) operation(x blob.Expr, meets term) (blob.Expr, term) {
	written := x
	x.Args = slices.Clone(x.Args)
	terms := make([]term, len(x.Args))
	switch {
	case x.Op >= blob.OpEq && x.Op <= blob.OpGe:
		b.pair(x.Args, terms, term{})
	case x.Op == blob.OpCond:
		x.Args[0], terms[0] = b.value(x.Args[0], term{})
		b.pair(x.Args[1:], terms[1:], meets)
	case x.Op == blob.OpIn:
		b.among(x.Args, terms)
	default:
		for i := range x.Args {
			x.Args[i], terms[i] = b.value(x.Args[i], term{})
		}
	}
	types := make([]blob.Type, len(terms))
	for i, t := range terms {
		types[i] = t.typ
	}
	if b.guessing {
		b.guess(written, types)
	}
	t, err := x.Op.Result(types...)
	if err == nil && x.Op == blob.OpAxis && x.Name == "Z" && types[0] == blob.TypeVec2 {
		err = fmt.Errorf("a %v has no Z", types[0])
	}
	b.report(err)
	if x.Op == blob.OpCond && terms[1].typ == terms[2].typ && terms[1].enum == terms[2].enum {
		return x, terms[1]
	}
	return x, term{typ: t}
}

// pair resolves two operands of one type, so that a word is read by the other.
func (b *binder) pair(args []blob.Expr, terms []term, meets term) {
	first, second := 0, 1
	if b.isWord(args[0]) || args[0].Op == blob.OpConst && !b.isWord(args[1]) {
		first, second = 1, 0
	}
	before := len(b.problems)
	args[first], terms[first] = b.value(args[first], meets)
	if len(b.problems) > before && b.isWord(args[second]) {
		return
	}
	if meets.enum == "" && terms[first].typ != blob.TypeAuto {
		meets = terms[first]
	}
	args[second], terms[second] = b.value(args[second], meets)
}

// among resolves the operands of "in".
func (b *binder) among(args []blob.Expr, terms []term) {
	args[0], terms[0] = b.value(args[0], term{})
	for i := 1; i < len(args); i++ {
		terms[i].typ = args[i].Const.Type
		if terms[i].typ != blob.TypeSymbol || terms[0].typ != blob.TypeInt {
			continue
		}
		number, err := b.number(args[i].Const.Text, terms[0].enum)
		b.report(err)
		args[i], terms[i] = syntax.Const(syntax.Int(number)), terms[0]
	}
}

// ofComponent resolves has and target.
func (b *binder) ofComponent(x blob.Expr) (blob.Expr, term) {
	x.Args = b.entity(x)
	component, err := root(b.components, "component", x.Name)
	if err == nil && x.Op == blob.OpTarget && !component.Relation {
		err = fmt.Errorf("%s is no relation, so it has no target", x.Name)
	}
	b.report(err)
	t, _ := x.Op.Result() // without an argument it cannot fail
	return x, term{typ: t}
}

// entity resolves the argument, if there is one, that says whose component x reads.
func (b *binder) entity(x blob.Expr) []blob.Expr {
	if len(x.Args) == 0 {
		return nil
	}
	if b.guessing {
		b.want(x.Args[0], blob.TypeEntity)
	}
	entity, t := b.value(x.Args[0], term{})
	if !blob.TypeEntity.Accepts(t.typ) {
		component, _, _ := strings.Cut(x.Name, ".")
		b.report(fmt.Errorf("%s is read from a value of type %v, want entity", component, t.typ))
	}
	return []blob.Expr{entity}
}
