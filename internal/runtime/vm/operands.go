package vm

import (
	"slices"

	"github.com/thicket/thicket/blob"
)

// operands lists the values of the variables and paths in an expression.
func (b *Block) operands(x *expr, r Row, texts []string) []string {
	if x.text == "" {
		for _, arg := range x.args {
			texts = b.operands(arg, r, texts)
		}
		return texts
	}
	value := "missing"
	if !b.wouldFault(x, r) {
		if v, ok := x.eval(b, r); ok {
			value = x.format(v)
		}
	}
	if text := x.text + " is " + value; !slices.Contains(texts, text) {
		texts = append(texts, text)
	}
	return texts
}

// wouldFault reports whether x names a field of a component that the agent lacks.
func (b *Block) wouldFault(x *expr, r Row) bool {
	if x.op == blob.OpField && len(x.args) == 0 {
		return b.Columns[x.member.Column][r.Page()] == nil
	}
	return slices.ContainsFunc(x.args, func(arg *expr) bool { return b.wouldFault(arg, r) })
}

// enum returns the names of x's values, if they have any.
func (x *expr) enum() *Enum {
	if x.isPath() {
		return x.member.Enum
	}
	if x.op == blob.OpVar {
		return x.variable.Enum
	}
	return nil
}

// format spells a value of x.
func (x *expr) format(v value) string {
	if enum := x.enum(); enum != nil {
		return enum.format(v.int())
	}
	return formatWords(x.typ, v.words(x.typ))
}
