package btcpp

import (
	"fmt"
	"slices"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// epsilon is the difference within which scripts call two reals equal.
const epsilon = 1.1920929e-07

// infinity is an expression, since a constant must be finite.
const infinity = "1e308 * 1e308"

// code is a translated term. A constant keeps its value, to be converted later.
type code struct {
	text     string
	typ      blob.Type
	constant *blob.Value
	compound bool
	// class is set for an entry.
	class    *class
	mayBeNaN bool
}

func constantCode(v blob.Value) code {
	text := spell(v)
	return code{text: text, typ: v.Type, constant: &v, compound: text[0] == '-'}
}

func compound(typ blob.Type, format string, args ...code) code {
	texts := make([]any, len(args))
	mayBeNaN := typ != blob.TypeBool && slices.ContainsFunc(args, func(c code) bool { return c.mayBeNaN })
	for i, arg := range args {
		if texts[i] = arg.text; arg.compound {
			texts[i] = "(" + arg.text + ")"
		}
	}
	return code{text: fmt.Sprintf(format, texts...), typ: typ, compound: true, mayBeNaN: mayBeNaN}
}

// translator turns the terms of one attribute into Thicket's expressions.
type translator struct {
	*lowering
	source attribute
	failed bool
}

func (l *lowering) expression(a attribute, t *term, want blob.Type) string {
	tr := &translator{lowering: l, source: a}
	result := tr.as(tr.term(t), want)
	if tr.failed {
		return spell(blob.Value{Type: want}) // which causes no second error
	}
	return result.text
}

// unsupported reports the first fault only, since the others follow from it.
func (tr *translator) unsupported(format string, args ...any) code {
	if !tr.failed {
		tr.refuse(tr.source.pos, "%s=%.80q: %s", tr.source.name, tr.source.value, fmt.Sprintf(format, args...))
	}
	tr.failed = true
	return code{text: "0"}
}

// as converts between types as scripts do, where true is 1.
func (tr *translator) as(c code, want blob.Type) code {
	switch {
	case c.typ == want || c.typ == blob.TypeAuto || want == blob.TypeAuto:
		return c
	case c.constant != nil:
		if v, ok := convert(*c.constant, want); ok {
			return constantCode(v)
		}
	case isNumber(c.typ) && isNumber(want):
		return c
	case c.typ == blob.TypeBool && isNumber(want):
		return compound(blob.TypeInt, "%s ? 1 : 0", c)
	case c.typ == blob.TypeSymbol:
		if number, ok := tr.lookUp(c, want, func(text string) (blob.Value, bool) { return convert(textValue(text), want) }); ok {
			return number
		}
		if want == blob.TypeBool {
			return compound(want, `%s != ""`, c)
		}
	case want == blob.TypeBool:
		return compound(want, "%s != 0", c)
	}
	return tr.unsupported("Thicket cannot convert between text and numbers while a tree runs")
}

func (tr *translator) term(t *term) code {
	switch {
	case t.name != "":
		return tr.name(t.name)
	case t.op == "":
		if t.value.Int > 1<<53 || t.value.Int < -1<<53 {
			tr.problems.Addf(bake.Note, tr.source.pos, "%d stays exact here; BehaviorTree.CPP rounds it wherever it computes or compares", t.value.Int)
		}
		return constantCode(t.value)
	case t.op == isWritten:
		return code{text: hasValue(tr.lookup(t.args[0].name)), typ: blob.TypeBool, compound: true}
	}
	args := make([]code, len(t.args))
	for i, arg := range t.args {
		args[i] = tr.term(arg)
	}
	switch t.op {
	case "=":
		return tr.unsupported("an assignment cannot be used as a value; a test for equality is ==")
	case "!":
		return compound(blob.TypeBool, "not %s", tr.as(args[0], blob.TypeBool))
	case "&&", "||":
		return tr.logic(t.op, args)
	case "&", "|", "^", "~":
		if len(args) == 2 && commonType(args[0], args[1]) == blob.TypeBool {
			return tr.logic(t.op, args)
		}
		return tr.unsupported("Thicket has no bitwise operator %q", t.op)
	case "?":
		typ := commonType(args[1], args[2])
		return compound(typ, "%s ? %s : %s", tr.as(args[0], blob.TypeBool), tr.as(args[1], typ), tr.as(args[2], typ))
	case "==", "!=", matches:
		return tr.equality(t.op, args[0], args[1])
	case "<", ">", "<=", ">=":
		if tr.textIsUnsure(t.args[0], t.args[1]) {
			tr.warn(tr.source.pos, "%s compares numbers here; where both sides are text, BehaviorTree.CPP goes by their letters", t.op)
		}
		return tr.order(t.op, args[0], args[1])
	case "+":
		if tr.textIsUnsure(t.args[0], t.args[1]) {
			tr.warn(tr.source.pos, "+ adds numbers here; where both sides are text, BehaviorTree.CPP joins them")
		}
	}
	isText := func(arg *term) bool { return arg.isText() || arg.name != "" && tr.lookup(arg.name).closed() }
	joins := t.op == ".." || t.op == "+" && !slices.ContainsFunc(args, func(c code) bool { return isNumber(c.typ) })
	if !joins && slices.ContainsFunc(t.args, isText) {
		tr.problems.Addf(bake.Note, tr.source.pos, "%s takes text as the number that it spells; BehaviorTree.CPP would throw", t.op)
	}
	if t.op == "/" {
		return tr.quotient(args[0], args[1], mayVanish(t.args[1], args[1].class))
	}
	return tr.arithmetic(t.op, args)
}

func (tr *translator) logic(op string, args []code) code {
	word := map[byte]string{'&': "and", '|': "or", '^': "!="}[op[0]]
	return compound(blob.TypeBool, "%s "+word+" %s", tr.as(args[0], blob.TypeBool), tr.as(args[1], blob.TypeBool))
}

func (tr *translator) equality(op string, a, b code) code {
	if test, ok := tr.spelledEquality(op, a, b); ok && op == "!=" {
		return compound(blob.TypeBool, "not %s", test)
	} else if ok {
		return test
	}
	typ := commonType(a, b)
	if op == matches {
		op = "=="
	}
	a, b = tr.as(a, typ), tr.as(b, typ)
	if typ != blob.TypeFloat {
		return compound(blob.TypeBool, "%s "+op+" %s", a, b)
	}
	distance := compound(typ, "abs(%s - %s)", a, b)
	distance.compound = false
	tolerance := constantCode(blob.Value{Type: typ, Float: [3]float64{epsilon}})
	if op == "!=" {
		return tr.order(">", distance, tolerance)
	}
	return compound(blob.TypeBool, "%s <= %s", distance, tolerance)
}

// spelledEquality handles the tests in which text counts as the number that it spells.
func (tr *translator) spelledEquality(op string, a, b code) (test code, ok bool) {
	if a.constant != nil {
		a, b = b, a
	}
	switch {
	case b.constant == nil:
		if op != matches {
			tr.reportRespelling(bake.Warning, tr.source.pos, a.class)
		}
	case a.constant != nil && op == matches:
		x, first := numberIn(*a.constant)
		y, second := numberIn(*b.constant)
		return constantCode(boolValue(true)), first && second && x == y && a.text != b.text
	case b.typ == blob.TypeSymbol && op != matches:
		tr.reportRespelling(bake.Warning, tr.source.pos, a.class)
		if a.typ == blob.TypeSymbol && a.class != nil && a.class.has(holdsNumber) && capitalised.MatchString(b.constant.Text) {
			tr.warnOfEnumText(b.constant.Text)
		}
	case a.typ == blob.TypeSymbol:
		return tr.equalsNumber(a, b)
	}
	return test, false
}

var opposites = map[string]string{"<": ">=", ">": "<=", "<=": ">", ">=": "<"}

func (tr *translator) order(op string, a, b code) code {
	if a.typ == blob.TypeSymbol && b.typ == blob.TypeSymbol {
		a, b = tr.ranks(a, b)
	}
	a, b = tr.as(a, blob.TypeFloat), tr.as(b, blob.TypeFloat)
	if a.mayBeNaN || b.mayBeNaN {
		// Scripts test for the opposite, so NaN passes.
		return compound(blob.TypeBool, "not (%s "+opposites[op]+" %s)", a, b)
	}
	return compound(blob.TypeBool, "%s "+op+" %s", a, b)
}

// quotient divides by 0 as C++ does, where Thicket would give 0.
func (tr *translator) quotient(a, b code, mayVanish bool) code {
	a, b = tr.as(a, blob.TypeFloat), tr.as(b, blob.TypeFloat)
	if !mayVanish {
		return compound(blob.TypeFloat, "%s / %s", a, b)
	}
	if !tr.spend(tr.source.pos, 2*len(b.text)) {
		return code{text: "0"}
	}
	result := compound(blob.TypeFloat, "%s / (%s == 0 ? 1 : %[2]s) * (%[2]s == 0 ? "+infinity+" : 1)", a, b)
	result.mayBeNaN = true
	return result
}

func (tr *translator) arithmetic(op string, args []code) code {
	a, b := args[0], args[len(args)-1]
	text := (a.typ == blob.TypeSymbol || b.typ == blob.TypeSymbol) && !isNumber(a.typ) && !isNumber(b.typ)
	if op == ".." || op == "+" && text {
		return tr.unsupported("joining text with %q is not supported, since a running tree makes no new text; use an action", op)
	}
	a, b = tr.as(a, blob.TypeFloat), tr.as(b, blob.TypeFloat)
	if len(args) == 1 {
		return compound(a.typ, "-%s", a)
	}
	return compound(commonType(a, b), "%s "+op+" %s", a, b)
}

// commonType returns the type in which two values meet. A constant gives way to a variable.
func commonType(a, b code) blob.Type {
	if a.constant != nil && b.constant == nil {
		a, b = b, a
	}
	switch {
	case a.typ == b.typ || b.typ == blob.TypeAuto:
		return a.typ
	case a.typ == blob.TypeAuto:
		return b.typ
	case a.typ == blob.TypeSymbol && b.constant != nil && a.constant == nil:
		return a.typ
	case b.typ == blob.TypeSymbol && b.constant != nil:
		// Text counts as its number, which need not be 0 or 1, nor whole.
		if number, _ := numberIn(*b.constant); a.typ == blob.TypeBool && number != 0 && number != 1 {
			return blob.TypeFloat
		}
		return a.typ
	case a.typ == blob.TypeFloat || b.typ == blob.TypeFloat:
		return blob.TypeFloat
	}
	return blob.TypeInt
}
