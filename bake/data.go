package bake

import (
	"github.com/thicket/thicket/blob"
	"github.com/thicket/thicket/internal/lang/kinds"
	"github.com/thicket/thicket/internal/lang/syntax"
)

// data bakes the node's settings, or returns nil for a kind without any.
func (e element) data() *blob.Data {
	k := e.kind
	if k.Value == nil && len(k.Settings) == 0 || k.Baked == blob.KindUninterruptible {
		return nil
	}
	d := &blob.Data{}
	if k.Value != nil && k.Value.Type == kinds.Name {
		d.Name = e.name(k.Value)
	}
	if k.With {
		d.Args = e.parameters(e.n.Args)
	}
	switch k.Baked {
	case blob.KindAlways:
		d.Name = e.choice(k.Value)
	case blob.KindWait:
		d.Value, d.Upper = e.span()
	case blob.KindCheck:
		d.Value = e.expression(e.field(k.Value), blob.TypeBool)
	case blob.KindSet:
		d.Args = e.assignments()
	case blob.KindParallel:
		d.Value, d.Upper = e.threshold(k.Setting("succeed")), e.threshold(k.Setting("fail"))
	case blob.KindUtility:
		d.Value = e.amount(k.Setting("margin"))
	case blob.KindGuard:
		d.Force = e.flag(k.Setting("force"))
		if every := e.amount(k.Setting("every")); every.Op == blob.OpVar || every.Const.Int > 0 {
			d.Value = every
		}
	case blob.KindRepeat, blob.KindRetry:
		d.SameTick = e.flag(k.Setting("same_tick"))
		if e.word(k.Value) == "" {
			d.Value = e.amount(k.Value)
		}
	case blob.KindTimeout, blob.KindTimer, blob.KindDelay, blob.KindChance:
		d.Value = e.amount(k.Value)
	case blob.KindCooldown:
		d.Value, d.Name, d.FromStart = e.amount(k.Value), e.name(k.Setting("key")), e.choice(k.Setting("from")) == "start"
	case blob.KindLimit:
		d.Value, d.Name = e.amount(k.Value), e.name(k.Setting("key"))
	case blob.KindSemaphore:
		d.Value, d.Per, d.AgentScope = e.amount(k.Setting("max")), e.per(), e.choice(k.Setting("scope")) == "agent"
	case blob.KindRequestState:
		d.Force = e.flag(k.Setting("force"))
	}
	return d
}

func (e element) span() (least, most blob.Expr) {
	field := e.field(e.kind.Value)
	list, isRange := items(e.substitute(field.Value))
	if !isRange {
		return e.quantity(field, kinds.Duration), blob.Expr{}
	}
	if len(list) != 2 {
		e.errorf(e.at(field), "wait takes a duration, or a list of two")
		return least, most
	}
	least, most = e.quantity(field.holding(list[0]), kinds.Duration), e.quantity(field.holding(list[1]), kinds.Duration)
	if least.Op == blob.OpConst && most.Op == blob.OpConst && least.Const.Int > most.Const.Int {
		e.errorf(e.at(field), "wait: the range is reversed; write the shorter duration first")
	}
	return least, most
}

func (e element) threshold(s *kinds.Setting) blob.Expr {
	children := int64(len(e.n.Children))
	switch e.word(s) {
	case "all":
		return syntax.Const(syntax.Int(children))
	case "any":
		return syntax.Const(syntax.Int(1))
	}
	x := e.amount(s)
	if x.Const.Int > children {
		e.errorf(e.at(e.field(s)), "%s: %d is impossible, since the parallel's child count is %d", s.Key, x.Const.Int, children)
	}
	return x
}

func (e element) per() blob.Expr {
	field, given := e.find(e.kind.Setting("per"))
	if !given {
		return blob.Expr{}
	}
	name, ok := reference(field.Value)
	if !ok {
		e.errorf(e.at(field), "per takes a variable, such as $prey")
		return blob.Expr{}
	}
	b := e.lookup(name, e.at(field))
	if b == nil {
		return blob.Expr{}
	}
	if b.variable == "" {
		// Permits are told apart by a variable's value, so a constant gets one.
		if b.holder == nil {
			b.holder = e.declare(e.scope, b.decl, b.value)
		}
		b = b.holder
	}
	if b.t == blob.TypeVec2 || b.t == blob.TypeVec3 {
		e.errorf(e.at(field), "per cannot take a vector")
	}
	return blob.Expr{Op: blob.OpVar, Name: b.variable}
}

func (e element) weight() float64 {
	field, given := e.find(&kinds.Weight)
	if !given {
		return 1
	}
	if value, ok := e.fixed(field); ok {
		if x := e.quantity(field.holding(value), kinds.Number); x.Op == blob.OpConst {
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
		if name, ok := reference(field.Name); ok && e.scope.names[field.Name] == nil {
			field.Name = name
		}
		b := e.lookup(field.Name, e.at(field))
		if b == nil {
			continue
		}
		if b.readOnly {
			e.errorf(e.at(field), `the parameter %q needs "out: true" to be written`, field.Name)
			continue
		}
		fields = append(fields, Field{Name: b.variable, Value: e.expression(field, b.t), Position: field.Position})
	}
	var args []blob.Arg
	for _, field := range e.args(fields) {
		args = append(args, blob.Arg{Name: field.Name, Value: field.Value.(blob.Expr)})
	}
	return args
}

func (e element) parameters(fields []Field) []blob.Arg {
	var args []blob.Arg
	for _, field := range e.args(fields) {
		args = append(args, blob.Arg{Name: field.Name, Value: e.parameter(field, 1)})
	}
	return args
}

// parameter bakes a value under a leaf's "with".
func (e element) parameter(field Field, depth int) blob.Expr {
	if depth > blob.MaxDepth {
		e.errorf(e.at(field), "%s is deeper than the limit of %d", field.Name, blob.MaxDepth)
		return blob.Expr{}
	}
	if !e.spend("") {
		return blob.Expr{}
	}
	if name, ok := reference(field.Value); ok {
		return e.boundParameter(field, name, depth)
	}
	if list, ok := items(field.Value); ok {
		x := blob.Expr{Op: blob.OpList}
		for i := 0; i < len(list) && !e.exhausted(); i++ {
			x.Args = append(x.Args, e.parameter(field.holding(list[i]), depth+1))
		}
		return x
	}
	if pairs, ok := entries(field.Value); ok {
		x := blob.Expr{Op: blob.OpMap}
		for i := 0; i < len(pairs) && e.spend(pairs[i].Name); i++ {
			x.Args = append(x.Args, syntax.Const(syntax.Symbol(pairs[i].Name)), e.parameter(field.holding(pairs[i].Value), depth+1))
		}
		return x
	}
	v, err := scalar(field.Value)
	e.check(field, err)
	e.spent += len(v.Text)
	return parameterConstant(v)
}

func (e element) boundParameter(field Field, name string, depth int) blob.Expr {
	b := e.lookup(name, e.at(field))
	switch {
	case b == nil:
		return blob.Expr{}
	case b.variable != "" && depth == 1:
		return blob.Expr{Op: blob.OpVar, Name: b.variable}
	}
	value, _ := e.fixed(field)
	if b.t == blob.TypeAuto {
		return e.parameter(field.holding(value), depth+1)
	}
	v, _ := constant(value, b.t) // checked where it was bound
	e.spent += len(v.Text)
	return parameterConstant(v)
}
