package btcpp

import (
	"fmt"
	"strings"

	"github.com/thicket/thicket/bake"
	"github.com/thicket/thicket/blob"
)

// epsilon is the difference within which scripts call two reals equal.
const epsilon = "1.1920929e-07"

// code is a translated term. A constant keeps its value, to be converted later.
type code struct {
	text     string
	typ      blob.Type
	constant *blob.Value
	compound bool
}

func constantCode(v blob.Value) code {
	text := spell(v)
	return code{text: text, typ: v.Type, constant: &v, compound: text[0] == '-'}
}

func compound(typ blob.Type, format string, args ...code) code {
	texts := make([]any, len(args))
	for i, arg := range args {
		if texts[i] = arg.text; arg.compound {
			texts[i] = "(" + arg.text + ")"
		}
	}
	return code{text: fmt.Sprintf(format, texts...), typ: typ, compound: true}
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
	case c.typ == blob.TypeSymbol && want == blob.TypeBool:
		return compound(want, `%s != ""`, c)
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
		return constantCode(t.value)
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
	case "==", "!=":
		return tr.equality(t.op, args[0], args[1])
	}
	return tr.arithmetic(t.op, args)
}

func (tr *translator) name(name string) code {
	e := tr.lookup(name)
	if tr.project.isEnum(e) {
		tr.warn(tr.source.pos, "%s is taken for one of the application's enums, and becomes the text %[1]q", name)
		return constantCode(textValue(name))
	}
	if tr.project.mayBeEnum(e.name) {
		tr.warn(tr.source.pos, "%s is read as a variable; if it is an enum, the game must set it to its number", name)
	}
	return code{text: bake.Var(e.name), typ: e.typ()}
}

func (tr *translator) logic(op string, args []code) code {
	word := map[byte]string{'&': "and", '|': "or", '^': "!="}[op[0]]
	return compound(blob.TypeBool, "%s "+word+" %s", tr.as(args[0], blob.TypeBool), tr.as(args[1], blob.TypeBool))
}

func (tr *translator) equality(op string, a, b code) code {
	typ := commonType(a, b)
	a, b = tr.as(a, typ), tr.as(b, typ)
	if typ != blob.TypeFloat {
		return compound(blob.TypeBool, "%s "+op+" %s", a, b)
	}
	return compound(blob.TypeBool, "abs(%s - %s) "+map[string]string{"==": "<=", "!=": ">"}[op]+" "+epsilon, a, b)
}

func (tr *translator) arithmetic(op string, args []code) code {
	a, b := args[0], args[len(args)-1]
	text := (a.typ == blob.TypeSymbol || b.typ == blob.TypeSymbol) && !isNumber(a.typ) && !isNumber(b.typ)
	if op == ".." || op == "+" && text {
		if a.constant == nil || b.constant == nil {
			return tr.unsupported("joining text with %q is not supported, since a running tree makes no new text; use an action", op)
		}
		return constantCode(textValue(tr.as(a, blob.TypeSymbol).constant.Text + tr.as(b, blob.TypeSymbol).constant.Text))
	}
	a, b = tr.as(a, blob.TypeFloat), tr.as(b, blob.TypeFloat)
	switch {
	case len(args) == 1:
		return compound(a.typ, "-%s", a)
	case strings.ContainsAny(op, "<>"):
		return compound(blob.TypeBool, "%s "+op+" %s", a, b)
	case op == "/":
		return compound(blob.TypeFloat, "%s / %s", a, b)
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
		return a.typ
	case a.typ == blob.TypeFloat || b.typ == blob.TypeFloat:
		return blob.TypeFloat
	}
	return blob.TypeInt
}
