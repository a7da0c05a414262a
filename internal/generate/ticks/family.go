package ticks

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/generate/source"
	"github.com/thicket/thicket/internal/lang/syntax"
	"github.com/thicket/thicket/internal/runtime/eval"
)

// family is trees that have the same instructions. The embedded one stands for all.
type family struct {
	*printer
	*tree
	members  []*tree
	number   int
	isCalled bool

	// numbered has the position of each of the tree's terms.
	numbered  map[*eval.Expr]int
	tableType string
	// fields and values are the lines of the table's type and literal, and checks the
	// statements before that. entries finds a field by its value.
	fields, values, checks []string
	entries                map[string]string
}

// print declares the family's code, and returns the arguments of the call that offers it.
func (f *family) print() string {
	f.tableType = f.Names.Fresh("thicketTree" + strconv.Itoa(f.number))
	own, bind := f.Names.Fresh("tick"+strconv.Itoa(f.number)), f.Names.Fresh("bind"+strconv.Itoa(f.number))
	f.numbered = map[*eval.Expr]int{}
	for i, x := range slices.Backward(f.terms) {
		f.numbered[x] = i
	}
	native := fmt.Sprintf("Own: %s.%s, Bind: %[1]s.%[3]s", f.game, own, bind)
	if others := len(f.members) - 1; others > 0 {
		f.line("// %s is the tree %+q, and %d more of its shape.", own, f.Tree.Name(), others)
	} else {
		f.line("// %s is the tree %+q.", own, f.Tree.Name())
	}
	newRole(f, false).print(own)
	if f.isCalled {
		newRole(f, true).print(own + "Called")
		native += fmt.Sprintf(", Called: %s.%sCalled", f.game, own)
	}
	f.line("type %s struct {\n%s}\n", f.tableType, strings.Join(f.fields, ""))
	f.line("func (*%s) %s(%s *%s.Binding) any {", f.gameType, bind, f.binding, f.compiled)
	f.line("%sreturn &%s{\n%s}\n}\n", strings.Join(f.checks, ""), f.tableType, strings.Join(f.values, ""))

	var byHand, digests []string
	for i, c := range f.calls {
		if c == nil {
			byHand = append(byHand, strconv.Itoa(i))
		}
	}
	if byHand != nil {
		native += ", ByHand: []int{" + strings.Join(byHand, ", ") + "}"
	}
	for _, t := range f.members {
		digests = append(digests, fmt.Sprintf("%q, // %+q\n", t.Digest(), t.Tree.Name()))
	}
	return fmt.Sprintf("&%s.Native{%s},\n%s", f.compiled, native, strings.Join(digests, ""))
}

// entry returns the table's field for a value, which is Go that may use the binding.
func (f *family) entry(typ, format string, args ...any) string {
	value := fmt.Sprintf(format, args...)
	if f.entries[value] == "" {
		name := "c" + strconv.Itoa(len(f.fields))
		f.entries[value], f.fields, f.values = name, append(f.fields, name+" "+typ+"\n"), append(f.values, name+": "+value+",\n")
	}
	return f.table + "." + f.entries[value]
}

// agreed returns what spell makes of every member, or "" if they differ.
func (f *family) agreed(spell func(*tree) string) string {
	text := spell(f.tree)
	if text == "" || slices.ContainsFunc(f.members[1:], func(t *tree) bool { return spell(t) != text }) {
		return ""
	}
	return text
}

// constant spells a term that is one.
func (f *family) constant(x *eval.Expr) string {
	term := f.numbered[x]
	if text := f.agreed(func(t *tree) string { return literalOf(t.terms[term]) }); text != "" {
		return text
	}
	reading := map[blob.Type]string{
		blob.TypeBool: "%s.Int() != 0", blob.TypeInt: "%s.Int()", blob.TypeDuration: "%s.Int()", blob.TypeFloat: "%s.Float()",
		blob.TypeSymbol: "uint32(%s.Int())", blob.TypeEntity: "%s.Entity()", blob.TypeVec2: "%s.Vector()", blob.TypeVec3: "%s.Vector()",
	}[x.Type]
	return f.entry(f.goType(x.Type), reading, fmt.Sprintf("%s.Constant(%d)", f.binding, term))
}

func literalOf(x *eval.Expr) string {
	switch {
	case x.Type == blob.TypeBool:
		return strconv.FormatBool(x.Constant.X != 0)
	case x.Type == blob.TypeInt, x.Type == blob.TypeDuration:
		return fmt.Sprintf("int64(%d)", x.Constant.Int())
	case x.Type == blob.TypeFloat && source.IsLiteral(x.Constant.Float()):
		return fmt.Sprintf("float64(%v)", x.Constant.Float())
	}
	return ""
}

// goType returns the type that generated code computes in.
func (p *printer) goType(t blob.Type) string {
	return map[blob.Type]string{
		blob.TypeBool: "bool", blob.TypeInt: "int64", blob.TypeDuration: "int64", blob.TypeFloat: "float64", blob.TypeSymbol: "uint32",
		blob.TypeEntity: p.compiled + ".Entity", blob.TypeVec2: p.compiled + ".Vector", blob.TypeVec3: p.compiled + ".Vector",
	}[t]
}

// wholeType returns the component or resource that a term reads, or nil if generated code cannot name it.
func (p *printer) wholeType(x *eval.Expr) types.Type {
	all := p.Components
	if x.Op == blob.OpResource {
		all = p.Resources
	}
	if i := slices.IndexFunc(all, func(d source.Data) bool { return d.Name == syntax.Steps(x.Name)[0] }); i >= 0 {
		return all[i].Type
	}
	return nil
}

// readsWhole reports whether a term names a component or a resource.
func readsWhole(x *eval.Expr) bool { return x.Member != nil && x.Op != blob.OpIndex }

// whole returns the table's field that finds what a term reads.
func (f *family) whole(x *eval.Expr) string {
	typ := f.Names.Type(f.wholeType(x))
	return f.entry(f.compiled+".Whole["+typ+"]", "%s.WholeOf[%s](%s, %d)", f.compiled, typ, f.binding, f.numbered[x])
}

// ownColumn returns the agent's component that a term reads. The code fits only a game that means the same type.
func (f *family) ownColumn(x *eval.Expr) *column {
	c := f.column(f.wholeType(x))
	if f.entries[c.field] == "" {
		f.entries[c.field] = c.field
		f.checks = append(f.checks, fmt.Sprintf("%s.WholeOf[%s](%s, %d)\n", f.compiled, f.Names.Type(c.component), f.binding, f.numbered[x]))
	}
	return c
}
