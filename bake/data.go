package bake

import (
	"regexp"
	"strings"

	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// data bakes the node's settings, or returns nil for a kind without any.
func (e element) data() *blob.Data {
	if e.kind.May == 0 {
		return nil
	}
	d := &blob.Data{}
	for _, s := range e.kind.Own {
		if _, given := e.find(s); given || s.Default != "" {
			e.setting(s, d)
		} else if s.Required {
			e.errorf(e.n.Position, "%s needs %q: %s", e.kind.Key, s.Key, strings.ToLower(s.Help[:1])+strings.TrimSuffix(s.Help[1:], "."))
		}
	}
	if e.kind.With {
		e.arguments(d)
	}
	return d
}

// setting bakes one setting into its slot.
func (e element) setting(s *kinds.Setting, d *blob.Data) {
	switch {
	case s.Type == kinds.Name:
		*kinds.At[string](d, s.Slot) = e.nameIn(e.field(s))
	case s.Worded():
		if word := e.choice(s); word != s.Default {
			*kinds.At[string](d, s.Slot) = word
		}
	case s.Type == kinds.Choice:
		*kinds.At[bool](d, s.Slot) = e.choice(s) != s.Default
	case s.Type == kinds.Bool:
		*kinds.At[bool](d, s.Slot) = e.flag(s)
	case s.Type == kinds.Variable:
		*kinds.At[string](d, s.Slot) = e.receiver(s)
	case s.Type == kinds.Assign:
		d.Args = e.assignments()
	case s.Ranged():
		d.Value, d.Upper = e.span(s)
	case s.Quantity():
		*kinds.At[blob.Expr](d, s.Slot) = e.amount(s)
	default:
		x, t := e.computed(s)
		*kinds.At[blob.Expr](d, s.Slot) = x
		if e.kind.ChildSetting == &kinds.Case && !syntax.IsVector(t) {
			d.Cases = e.cases(t)
		}
	}
}

// dashedName matches a name such as "sit-down", which as a difference could give no symbol.
var dashedName = regexp.MustCompile(`^[\pL\d_]+(-[\pL\d_]+)+$`)

// computed bakes a setting that is written as an expression.
func (e element) computed(s *kinds.Setting) (blob.Expr, blob.Type) {
	field := e.field(s)
	if field.Value == nil {
		e.errorf(e.at(field), "%s needs an expression", s.Key)
		return blob.Expr{}, blob.TypeAuto
	}
	if source, _ := field.Value.(string); blob.Type(s.Want()) == blob.TypeSymbol && dashedName.MatchString(source) {
		return syntax.Const(syntax.Symbol(source)), blob.TypeSymbol
	}
	x, t := e.typedExpression(field, blob.Type(s.Want()))
	switch {
	case x.Op == blob.OpNone:
	case s.Gives == kinds.Scalar && syntax.IsVector(t):
		e.errorf(e.at(field), "%s cannot take a vector", s.Key)
	case s.Gives == kinds.Elements && !syntax.IsPath(x):
		e.errorf(e.at(field), "%s takes an array or a slice in a component or a resource, such as Route.Points, not %s", s.Key, excerpt(field.Value))
	case s.Slot == kinds.SlotPer && (x.Op == blob.OpConst || syntax.IsBareWord(x) && !startsUpper(x.Name)):
		return e.holder(field), t
	}
	return x, t
}

// holder returns a variable that holds a parameter's constant, since permits
// are told apart by a value that is read.
func (e element) holder(field Field) blob.Expr {
	name, ok := reference(field.Value)
	if !ok {
		e.errorf(e.at(field), "per takes a variable or an expression, such as $prey")
		return blob.Expr{}
	}
	b := e.scope.names[name]
	if b.holder == nil {
		b.holder = e.declare(e.scope, b.decl, b.value)
	}
	return blob.Expr{Op: blob.OpVar, Name: b.holder.variable}
}

// receiver returns the variable that the node writes.
func (e element) receiver(s *kinds.Setting) string {
	field := e.field(s)
	name, isText := field.Value.(string)
	if !isText {
		e.errorf(e.at(field), "%s takes a variable, such as $target", s.Key)
		return ""
	}
	b := e.writable(name, e.at(field))
	if b == nil {
		return ""
	}
	if s.Required && e.vars[b.variable].Shared {
		e.errorf(e.at(field), "%s cannot take a shared variable, since each agent has its own element", s.Key)
	}
	if s.Gives == kinds.Scalar && syntax.IsVector(b.t) {
		e.errorf(e.at(field), "%s cannot count permits per vector, and %s is %s; give it a list of entities, numbers or symbols",
			e.kind.Key, Var(b.decl.Name), article(b.t))
	}
	return b.variable
}

// writable looks up a variable, written with or without its "$", that a node writes.
func (e element) writable(name string, at blob.Position) *binding {
	if bare, ok := reference(name); ok && e.scope.names[name] == nil {
		name = bare
	}
	b := e.lookup(name, at)
	if b != nil && b.readOnly {
		e.errorf(at, `the parameter %q needs "out: true" to be written`, name)
		return nil
	}
	return b
}

func (e element) weight() float64 {
	field, given := e.find(&kinds.Weight)
	if !given {
		return 1
	}
	if value, ok := e.fixed(field); ok {
		if x := e.constantQuantity(field.holding(value), &kinds.Weight); x.Op == blob.OpConst {
			return x.Const.Float[0]
		}
	}
	return 1
}

func (e element) score() blob.Score {
	field, given := e.find(&kinds.Rating)
	if !given {
		e.errorf(e.n.Position, `a child of utility needs a "score"`)
		return blob.Score{}
	}
	if word, ok := field.Value.(string); ok && syntax.IsWord(word) {
		return blob.Score{Scorer: word}
	}
	parts, isMap := entries(field.Value)
	if !isMap {
		return blob.Score{Value: e.expression(field, blob.TypeFloat)}
	}
	var score blob.Score
	name := Field{Name: "scorer", Position: field.Position}
	for _, part := range parts {
		args, isMap := entries(part.Value)
		switch {
		case part.Name == "scorer":
			name.Value = part.Value
		case part.Name == "with" && (isMap || part.Value == nil):
			score.Args = e.parameters(args)
		default:
			e.errorf(e.at(field), `a score's mapping takes "scorer" and a mapping under "with", not %q`, part.Name)
		}
	}
	score.Scorer = e.nameIn(name)
	return score
}

func (e element) assignments() []blob.Arg {
	if len(e.n.Args) == 0 {
		e.errorf(e.n.Position, "set needs one or more assignments")
	}
	var fields []Field
	for _, field := range e.args(e.n.Args) {
		if b := e.writable(field.Name, e.at(field)); b != nil {
			x := e.listed(b, e.expression(field, b.t), e.at(field))
			fields = append(fields, Field{Name: b.variable, Value: x, Position: field.Position})
		}
	}
	var args []blob.Arg
	for _, field := range e.args(fields) {
		args = append(args, blob.Arg{Name: field.Name, Value: field.Value.(blob.Expr)})
	}
	return args
}
